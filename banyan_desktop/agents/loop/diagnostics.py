"""Tells an agent which errors its edits caused: those of syntax, and those that a language server finds."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

from banyan_desktop.agents.context.framing import framed
from banyan_desktop.kernel.state.step_records import ResultStep
from banyan_desktop.kernel.worker.protocols import Handle
from banyan_desktop.workspace.code.lsp import LanguageServerError
from banyan_desktop.workspace.code.syntax import Diagnostic, find_syntax_errors, has_parser
from banyan_desktop.workspace.commands.policy import Effect
from banyan_desktop.workspace.commands.shell import in_thread
from banyan_desktop.workspace.files import FileError, Files

# A server that takes longer is not asked again after an edit of this task.
SERVER_SECONDS = 15
_MOST_FILES, _MOST_SERVED, _MOST_SHOWN = 50, 5, 10


@dataclass
class EditCheck:
    handle: Handle
    # The text of each file before the edits.
    before: dict[str, str] = field(default_factory=dict)
    # Those that a language server may be asked about.
    served: list[str] = field(default_factory=list)

    @classmethod
    async def begin(cls, handle: Handle, paths: Sequence[str]) -> Self:
        check, workspace = cls(handle), handle.workspace
        if not (paths := [path for path in paths if has_parser(path) or workspace.language_servers.knows(path)]):
            return check
        check.before = await in_thread(partial(_read_texts, workspace.files, paths[:_MOST_FILES]))
        if workspace.shell.contained and handle.permissions.is_auto_approved(Effect.COMMAND):
            search_path = (await in_thread(workspace.host)).variables["PATH"]
            for path in check.before:
                command = workspace.language_servers.find_prompt_server(path, search_path)
                if command and not handle.permissions.permit("diagnostics", Effect.COMMAND, command):
                    check.served.append(path)
        if check.served:
            await handle.prepare_command()
        return check

    async def add_to(self, result: ResultStep) -> ResultStep:
        paths = [path for path in result.changed if path in self.before and not result.failed]
        if not paths:
            return result
        texts, lines = await in_thread(partial(_read_texts, self.handle.workspace.files, paths)), list[str]()
        for path, text in texts.items():
            errors = await in_thread(partial(self._find_new_syntax_errors, path, text))
            if not errors and text and path in self.served[:_MOST_SERVED]:
                errors = await self._ask_server(path, text)
            lines += [one.describe(path) for one in errors]
        if not lines:
            return result
        shown = "\n".join(line[:400] for line in lines[:_MOST_SHOWN])
        more = f"\n[and {len(lines) - _MOST_SHOWN:,} more]" if len(lines) > _MOST_SHOWN else ""
        return replace(result, text=f"{result.text} That caused errors:\n{framed(shown)}{more}")

    def _find_new_syntax_errors(self, path: str, text: str) -> list[Diagnostic]:
        errors = find_syntax_errors(path, text) if has_parser(path) else []
        return _subtract(errors, find_syntax_errors(path, self.before[path])) if errors else []

    async def _ask_server(self, path: str, text: str) -> list[Diagnostic]:
        servers = self.handle.workspace.language_servers
        try:
            errors = [one for one in await servers.diagnostics(path, SERVER_SECONDS, text) if one.severity == "error"]
            if errors and self.before[path]:
                return _subtract(errors, await servers.diagnostics(path, SERVER_SECONDS, self.before[path]))
        except LanguageServerError:
            servers.mark_slow(path)
            return []
        return errors


def _read_texts(files: Files, paths: Sequence[str]) -> dict[str, str]:
    texts = {}
    for path in paths:
        with suppress(FileError):
            texts[files.resolve(path)] = files.read(path) if files.exists(path) else ""
    return texts


def _subtract(now: Sequence[Diagnostic], earlier: Sequence[Diagnostic]) -> list[Diagnostic]:
    """Compares by message, since an edit moves the lines below it."""
    known, new = Counter(one.message for one in earlier), []
    for one in now:
        known[one.message] -= 1
        if known[one.message] < 0:
            new.append(one)
    return new
