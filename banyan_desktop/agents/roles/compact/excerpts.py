"""What a model is shown, within sizes that leave room for its reply in a window of 8,192 tokens."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from banyan_desktop.agents.core.tool import ToolContext, ToolError
from banyan_desktop.agents.roles.compact.session import CannotGoOn, ReplayableSession, failure_of
from banyan_desktop.agents.tools.read import ReadFile
from banyan_desktop.settings.formats.office import is_office_or_pdf
from banyan_desktop.workspace.commands.policy import Effect
from banyan_desktop.workspace.commands.shell import in_thread
from banyan_desktop.workspace.files import FileError

# In characters. A file is written whole, so it has to fit in one reply.
MAX_WRITTEN = 6_000
MAX_SHOWN = 12_000
MAX_REQUEST = 3_000
_MAX_OUTPUT = 1_200
_ADVICE = "Use a larger model with the full profile."
_LANGUAGES = {".py": "python", ".js": "javascript", ".ts": "typescript", ".md": "markdown", ".txt": "text"}


class _ReadWhole(ReadFile):
    """A part would not do: the model would rewrite or summarise it as if it were all."""

    to_rewrite: bool

    async def run(self, context: ToolContext) -> str:
        context.require(Effect.READ, self.path)
        context.begin(f"reading {self.path}")
        files, is_document = context.handle.workspace.files, is_office_or_pdf(self.path)
        read = files.read_for_model if is_document and not self.to_rewrite else files.read
        try:
            text = await in_thread(lambda: read(self.path))
        except FileError as error:
            if self.to_rewrite or is_document:
                raise
            # A task may well name a picture.
            return f"[{error}]"
        limit = MAX_WRITTEN if self.to_rewrite else MAX_SHOWN
        if len(text) > limit:
            raise ToolError(
                f"{self.path} is too large for the compact profile: it has {len(text):,} characters, "
                f"and the limit is {limit:,}. {_ADVICE}"
            )
        return text


async def read_files(
    session: ReplayableSession, name: str, *, written: Sequence[str], needed: Sequence[str], helpful: Sequence[str] = ()
) -> dict[str, str]:
    """Returns the text of each file. Only one that is merely `helpful` may be left out."""
    texts: dict[str, str] = {}
    for path in dict.fromkeys([*written, *needed, *helpful]):
        result = await session.run(f"{name}/{path}", _ReadWhole(path=path, to_rewrite=path in written))
        problem = failure_of(result)
        if not problem and (size := sum(map(len, texts.values())) + len(result.text)) > MAX_SHOWN:
            problem = (
                f"{', '.join(texts)} and {path} are together too large for the compact profile: they have "
                f"{size:,} characters, and the limit is {MAX_SHOWN:,}. {_ADVICE}"
            )
        if not problem:
            texts[path] = result.text
        elif path in written or path in needed:
            raise CannotGoOn(problem)
    return texts


def require_short(request: str) -> None:
    if len(request) > MAX_REQUEST:
        raise CannotGoOn(
            f"The task is too long for the compact profile: it has {len(request):,} characters, "
            f"and the limit is {MAX_REQUEST:,}. {_ADVICE}"
        )


def language_of(path: str) -> str:
    suffix = PurePosixPath(path).suffix.lower()
    return _LANGUAGES.get(suffix, suffix[1:] if re.fullmatch(r"\.[a-z][a-z0-9]{0,11}", suffix) else "text")


def fenced(text: str, language: str = "") -> str:
    ticks = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", text))])
    return f"{ticks}{language}\n{text.rstrip()}\n{ticks}"


def digest(output: str) -> str:
    """Returns output without its rules and underlines, and without its middle if it is long."""
    text = "\n".join(line for line in output.splitlines() if line.strip(" =-_^~+?"))
    half = _MAX_OUTPUT // 2
    return text if len(text) <= _MAX_OUTPUT else f"{text[:half]}\n[…]\n{text[-half:]}"


def paragraphs(*parts: str | None) -> str:
    return "\n\n".join(filter(None, parts))
