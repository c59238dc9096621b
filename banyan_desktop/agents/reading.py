"""Tools that change nothing."""

from pydantic import Field

from banyan_desktop.agents.tools import MAX_RESULT_CHARACTERS, Noted, Tool, ToolError, Use, listing
from banyan_desktop.errors import BanyanError
from banyan_desktop.workspace.policy import Effect
from banyan_desktop.workspace.shell import in_thread


class ReadFile(Tool):
    """Read a text file. A long one comes in parts."""

    name = "read_file"
    path: str
    start_line: int = Field(default=1, ge=1)

    async def use(self, use: Use) -> str:
        use.require(Effect.READ, self.path)
        use.begin(f"reading {self.path}")
        text = await in_thread(lambda: use.handle.desk.files.read(self.path))
        rest = "\n".join(text.split("\n")[self.start_line - 1 :])
        if len(rest) <= MAX_RESULT_CHARACTERS:
            return rest or "[Nothing is there.]"
        part = rest[:MAX_RESULT_CHARACTERS].rsplit("\n", 1)[0]
        following = self.start_line + part.count("\n") + 1
        return f"{part}\n[The file goes on. Read it again with start_line={following}.]"


class ListFiles(Tool):
    """List a folder."""

    name = "list_files"
    path: str = "."

    async def use(self, use: Use) -> str:
        use.require(Effect.READ, f"the list of files in {self.path}")
        use.begin(f"listing {self.path}")
        return listing(use.handle.desk.files.entries(self.path), otherwise="[The folder is empty.]")


class Glob(Tool):
    """Find files by a .gitignore-style pattern, such as *.py or src/**/test_*. Ignored files are left out."""

    name = "glob"
    pattern: str

    async def use(self, use: Use) -> str:
        use.require(Effect.READ, f"the names of files like {self.pattern}")
        use.begin(f"finding {self.pattern}")
        return listing(
            await in_thread(lambda: use.handle.desk.files.glob(self.pattern)), otherwise="[No file matches.]"
        )


class Grep(Tool):
    """Find lines that match a Perl-style regular expression, in a folder or a file. Ignored files are left out."""

    name = "grep"
    pattern: str
    path: str = "."

    async def use(self, use: Use) -> str:
        use.require(Effect.READ, f"lines in {self.path} that match {self.pattern}")
        use.begin(f"searching for {self.pattern}")
        lines = await in_thread(lambda: use.handle.desk.files.grep(self.pattern, self.path))
        return listing(lines, otherwise="[No line matches.]")


class Recall(Tool):
    """Search the user's memory: their notes, and facts and decisions about this project."""

    name = "recall"
    query: str = Field(min_length=1)

    async def use(self, use: Use) -> Noted:
        assert use.memory
        use.require(Effect.READ, f"memories about {self.query}")
        use.begin(f"recalling {self.query}")
        try:
            found = await use.memory.recall(self.query)
        except BanyanError as error:
            raise ToolError(str(error)) from error
        return Noted(f"Memories found: {len(found)}.", {"memories": found})


READING: list[type[Tool]] = [ReadFile, ListFiles, Glob, Grep, Recall]
