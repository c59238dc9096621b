"""Tools that change files. None changes a file that is no longer as the agent last saw it."""

import os
import re
from collections.abc import Callable, Sequence
from typing import Literal, Self

from pydantic import BaseModel, Field, model_validator

from banyan_desktop.agents.core.tool import PathAccess, Tool, ToolContext, ToolError
from banyan_desktop.kernel.proof.verification import HOW_TO_ASK
from banyan_desktop.kernel.state.step_records import MessageStep, ResultStep
from banyan_desktop.kernel.worker.protocols import Handle
from banyan_desktop.settings.redaction import MASK
from banyan_desktop.workspace.code.notebooks import CellKind, is_notebook
from banyan_desktop.workspace.commands.policy import Effect
from banyan_desktop.workspace.commands.shell import in_thread
from banyan_desktop.workspace.files import FileError, Files
from banyan_desktop.workspace.sandbox.paths import is_within, is_within_any
from banyan_desktop.workspace.scope import OUTSIDE, pattern_for

MAX_CHANGES = 200


class _Edit(Tool):
    may_write = True
    plain = True


class WriteFile(_Edit):
    """Create a file, or replace all of one."""

    name = "write_file"
    essential = True
    path: str
    content: str

    def touches(self) -> PathAccess:
        return PathAccess(writes=[self.path])

    async def run(self, context: ToolContext) -> ResultStep:
        path = _within_scope(context, self.path)
        context.require(Effect.EDIT, path, self.content)
        context.begin(f"writing {path}")
        return await _change(context, [path], lambda files: _write(context, path, self.content), f"Wrote {path}.")


class EditFile(_Edit):
    """Replace the text `old` in a file with `new`. It must occur exactly once, unless replace_all is set."""

    name = "edit_file"
    essential = True
    path: str
    old: str
    new: str
    replace_all: bool = False

    def touches(self) -> PathAccess:
        return PathAccess(writes=[self.path])

    async def run(self, context: ToolContext) -> ResultStep:
        path = _within_scope(context, self.path)
        context.require(Effect.EDIT, path, _replacing(self.old, self.new))
        context.begin(f"editing {path}")
        return await _change(
            context,
            [path],
            lambda files: files.edit(path, self.old, self.new, everywhere=self.replace_all),
            f"Edited {path}.",
        )


class EditNotebook(_Edit):
    """Replace, insert or delete a notebook's cell. A new cell gets that number. A changed one loses its output."""

    name = "edit_notebook"
    path: str
    cell: int = Field(ge=1)
    action: Literal["replace", "insert", "delete"] = "replace"
    source: str = ""
    kind: CellKind = "code"

    @classmethod
    def is_available(cls, handle: Handle) -> bool:
        assignment = handle.assignment
        said = [assignment.objective, *assignment.scope.writes, *(one.text for one in handle.steps.all(MessageStep))]
        return bool(re.search(r"(?i)notebook|ipynb", " ".join(said))) or handle.workspace.survey.has_notebooks

    def touches(self) -> PathAccess:
        return PathAccess(writes=[self.path])

    async def run(self, context: ToolContext) -> ResultStep:
        path = _within_scope(context, self.path)
        if not is_notebook(path) or (self.action != "delete" and "source" not in self.model_fields_set):
            raise ToolError("Give the path of an .ipynb file, and the cell's `source` unless you delete it.")
        context.require(Effect.EDIT, path, f"{self.action.capitalize()} cell {self.cell}\n{self.source}".strip())
        context.begin(f"editing {path}")

        def apply(files: Files) -> None:
            with files.changing_notebook(path) as notebook:
                if self.action == "insert":
                    notebook.insert(self.cell, self.source, self.kind)
                elif self.action == "delete":
                    notebook.delete(self.cell)
                else:
                    _refuse_masked(context, path, self.source)
                    notebook.replace(self.cell, self.source, self.kind if "kind" in self.model_fields_set else None)

        return await _change(context, [path], apply, f"Edited {path}.")


class PatchChange(BaseModel, extra="forbid"):
    action: Literal["edit", "write", "move", "remove"]
    path: str
    old: str = ""
    new: str = Field(default="", description="The new text, the whole content, or the new path.")

    @model_validator(mode="after")
    def _names_what_is_new(self) -> Self:
        if self.action != "remove" and "new" not in self.model_fields_set:
            raise ValueError(f"“{self.action}” needs `new`")
        return self


class Patch(_Edit):
    """Make several changes, in any files, in order. Each `old` must occur once. If one fails, none is made."""

    name = "patch"
    changes: list[PatchChange] = Field(min_length=1, max_length=MAX_CHANGES)

    def touches(self) -> PathAccess:
        targets = (change.new for change in self.changes if change.action == "move")
        return PathAccess(writes=[*(change.path for change in self.changes), *targets])

    async def run(self, context: ToolContext) -> ResultStep:
        paths = list(dict.fromkeys(_within_scope(context, path) for path in self.touches().writes))
        context.require(Effect.EDIT, ", ".join(paths), "\n\n".join(map(_described, self.changes)))
        context.begin(f"patching {', '.join(paths)}")

        def apply(files: Files) -> None:
            with files.all_or_nothing(paths):
                for number, change in enumerate(self.changes, 1):
                    try:
                        _apply(context, change)
                    except FileError as error:
                        raise ToolError(f"Change {number} failed, so none was made. {error}") from error

        return await _change(context, paths, apply, f"Patched {', '.join(paths)}.")


class RevertFile(_Edit):
    """Put a file or folder back as it was before this task. One that is new is removed."""

    name = "revert_file"
    path: str

    async def run(self, context: ToolContext) -> ResultStep:
        context.require(Effect.EDIT, self.path, "Undo this task's changes to it.")
        context.begin(f"reverting {self.path}")
        workspace = context.handle.workspace
        path = os.path.normpath(self.path).removeprefix(f"{workspace.worktree.repository.folder}/")

        def revert() -> dict[str, str]:
            workspace.worktree.restore(path)
            return {one: workspace.files.digest(one) for one in context.handle.steps.digests if is_within(one, path)}

        return ResultStep(f"Reverted {path}.", changed=[path], digests=await in_thread(revert))


def _within_scope(context: ToolContext, path: str) -> str:
    resolved = context.handle.workspace.files.resolve(path)
    if resolved in context.handle.steps.locked_tests:
        raise ToolError(f"Another agent wrote {resolved}, and you cannot edit it. If it is wrong, call dispute_test.")
    scope = context.handle.assignment.scope
    if objection := scope.refusal(resolved) or context.handle.workspace.survey.refusal(resolved):
        allowed, asking = ", ".join(scope.writes) or "other files", f" {HOW_TO_ASK}" if objection == OUTSIDE else ""
        raise ToolError(f"Rejected: {resolved} {objection}. You may write: {allowed}.{asking}")
    return resolved


async def _change(context: ToolContext, paths: Sequence[str], apply: Callable[[Files], None], done: str) -> ResultStep:
    """Applies an edit, unless one of its files has changed since the agent read it."""
    files, digests = context.handle.workspace.files, context.handle.steps.digests
    seen = {path: digests[path] for path in paths if digests.get(path)}

    def change() -> ResultStep:
        if stale := [path for path, digest in seen.items() if files.digest(path) not in (digest, "")]:
            raise ToolError(f"{', '.join(stale)} changed since you read it, so nothing was changed. Read it again.")
        watched = context.handle.assignment.is_assistant
        worktree = context.handle.workspace.worktree
        new = [path for path in paths if watched or not files.exists(path) or is_within_any(path, worktree.copy_stamps)]
        apply(files)
        ignored = [path for path in new if files.is_ignored(path) and not worktree.is_declared(path)]
        if watched:
            # The assistant has no contract, so writing a file by name is how it declares one.
            worktree.outputs += [pattern_for(path)[1:] for path in ignored]
        elif ignored:
            warning = f"Git ignores {', '.join(ignored)}, so neither the checks nor the user will get it."
            advice = "If it is part of the work, ask for it with request_scope."
            return ResultStep(f"{done} {warning} {advice}", changed=paths, ignored=ignored)
        # A person may edit what the assistant wrote, whether or not it ever read the file.
        known = paths if watched else seen
        return ResultStep(done, changed=paths, digests={path: files.digest(path) for path in known})

    return await in_thread(change)


def _apply(context: ToolContext, change: PatchChange) -> None:
    files = context.handle.workspace.files
    match change.action:
        case "edit":
            files.edit(change.path, change.old, change.new)
        case "write":
            _write(context, change.path, change.new)
        case "move":
            files.move(change.path, change.new)
        case "remove":
            files.remove(change.path)


def _write(context: ToolContext, path: str, content: str) -> None:
    _refuse_masked(context, path, content)
    context.handle.workspace.files.write(path, content)


def _refuse_masked(context: ToolContext, path: str, content: str) -> None:
    files = context.handle.workspace.files
    if MASK in content and files.exists(path) and context.handle.redact(old := files.read(path)) != old:
        raise FileError(f"{path} holds a secret that you see as {MASK}, and this would overwrite it. Use edit_file.")


def _replacing(old: str, new: str) -> str:
    return f"Replace:\n{old}\n\nWith:\n{new}"


def _described(change: PatchChange) -> str:
    body = _replacing(change.old, change.new) if change.action == "edit" else change.new
    return f"{change.action.capitalize()} {change.path}\n{body}".strip()


EDITING: list[type[Tool]] = [WriteFile, EditFile, EditNotebook, Patch, RevertFile]
