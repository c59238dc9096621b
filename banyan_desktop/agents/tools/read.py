"""Tools that change nothing."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from pydantic import Field

from banyan_desktop.agents.core.excerpts import read_part, without_base64
from banyan_desktop.agents.core.tool import PathAccess, Tool, ToolContext, ToolError, listing
from banyan_desktop.errors import BanyanError
from banyan_desktop.kernel.state.step_records import ResultStep
from banyan_desktop.workspace.code.search import FoundLine
from banyan_desktop.workspace.commands.policy import Effect
from banyan_desktop.workspace.commands.shell import in_thread


class ReadFile(Tool):
    """Read a file as numbered lines, both ends included. It also reads PDF, office files, notebooks and images."""

    name = "read_file"
    essential = True
    path: str
    start_line: int = Field(default=1, ge=1)
    end_line: int = Field(default=0, ge=0)

    def touches(self) -> PathAccess:
        return PathAccess([self.path])

    async def run(self, context: ToolContext) -> str | ResultStep:
        if 0 < self.end_line < self.start_line:
            raise ToolError("end_line is before start_line.")
        context.require(Effect.READ, self.path)
        context.begin(f"reading {self.path}")
        files = context.handle.workspace.files
        return await in_thread(partial(read_part, files, self.path, self.start_line, self.end_line))


class ListFiles(Tool):
    """List a folder."""

    name = "list_files"
    essential = True
    path: str = "."

    def touches(self) -> PathAccess:
        return PathAccess([self.path])

    async def run(self, context: ToolContext) -> str:
        context.require(Effect.READ, f"the list of files in {self.path}")
        context.begin(f"listing {self.path}")
        entries = await in_thread(partial(context.handle.workspace.files.entries, self.path))
        return listing(entries, otherwise="[The folder is empty.]")


class Glob(Tool):
    """Find files by a .gitignore-style pattern, such as *.py or src/**/test_*. Ignored files are left out."""

    name = "glob"
    pattern: str

    def touches(self) -> PathAccess:
        return PathAccess(["."])

    async def run(self, context: ToolContext) -> str:
        context.require(Effect.READ, f"the names of files like {self.pattern}")
        context.begin(f"finding {self.pattern}")
        return listing(
            await in_thread(lambda: context.handle.workspace.files.glob(self.pattern)), otherwise="[No file matches.]"
        )


class Grep(Tool):
    """Find lines that match a Perl-style regular expression, in a folder or a file. Ignored files are left out."""

    name = "grep"
    essential = True
    pattern: str
    path: str = "."
    glob: str = Field(default="", description="Only files like *.py")
    context: int = Field(default=0, ge=0, le=100, description="Lines around each match.")
    count: bool = Field(default=False, description="Only count the matching lines of each file.")
    ignore_case: bool = False

    def touches(self) -> PathAccess:
        # It stages every file before it searches.
        return PathAccess(["."])

    async def run(self, context: ToolContext) -> str:
        context.require(Effect.READ, f"lines in {self.path} that match {self.pattern}")
        context.begin(f"searching for {self.pattern}")
        grep = partial(context.handle.workspace.files.grep, self.pattern, self.path, self.glob)
        found = await in_thread(partial(grep, around=self.context, ignore_case=self.ignore_case))
        if self.count:
            lines = [f"{path}:{number}" for path, number in Counter(one.path for one in found if one.matches).items()]
        elif self.context:
            lines = _group_lines(found)
        else:
            lines = [f"{one.path}:{one.number}:{one.text}" for one in found]
        return listing(list(map(without_base64, lines)), otherwise="[No line matches.]")


def _group_lines(found: Sequence[FoundLine]) -> list[str]:
    """Names each file once. As in grep, a colon follows the number of a match, and a hyphen that of another line."""
    lines, last = [], None
    for one in found:
        if last is None or last.path != one.path:
            lines.append(one.path)
        elif last.number + 1 != one.number:
            lines.append("--")
        lines.append(f"{one.number}{':' if one.matches else '-'}{one.text}")
        last = one
    return lines


class RecallMemory(Tool):
    """Search the user's memory: notes, wiki, and facts about this project. The query [[Title]] reads one whole."""

    name = "recall"
    plain = True
    query: str = Field(min_length=1)

    def touches(self) -> PathAccess:
        return PathAccess()

    async def run(self, context: ToolContext) -> ResultStep:
        assert context.memory
        context.require(Effect.READ, f"memories about {self.query}")
        context.begin(f"recalling {self.query}")
        try:
            found = await context.memory.recall(self.query)
        except BanyanError as error:
            raise ToolError(str(error)) from error
        return ResultStep(f"Memories found: {len(found)}.", memories=found)


READING: list[type[Tool]] = [ReadFile, ListFiles, Glob, Grep, RecallMemory]
