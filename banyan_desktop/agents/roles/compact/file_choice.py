"""The model picks the files to read and to write, and code holds it to those that make sense."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from pydantic import BaseModel, ValidationError

from banyan_desktop.agents.roles.compact.excerpts import fenced, paragraphs
from banyan_desktop.agents.roles.compact.paths import mentioned
from banyan_desktop.agents.roles.compact.search import QUOTE, Shortlist
from banyan_desktop.agents.roles.compact.session import CannotGoOn, ReplayableSession, UnusableReplyError, failure_of
from banyan_desktop.kernel.change.sides import is_test
from banyan_desktop.kernel.worker.protocols import Handle
from banyan_desktop.models.messages import JsonShape, Reply
from banyan_desktop.workspace.commands.shell import in_thread
from banyan_desktop.workspace.files import FileError

MAX_WRITES = 4
MAX_READS = 3
_NEW_PATH = r"^[A-Za-z0-9_.][A-Za-z0-9_./-]{0,79}$"
_ASKS_FOR_TEST_EDITS = re.compile(
    r"(?<!not )(?<!n't )(?<!n’t )(?<!never )\b(add|write|extend|update|edit|change|rename|correct)"
    r"( (?!so |until )\S+){0,3}? (\S*[/_.])?(tests?|specs?)(\b|_)",
    re.IGNORECASE,
)


class FileChoice(BaseModel):
    read: list[str] = []
    write: list[str]


async def current_paths(handle: Handle) -> list[str]:
    """Lists the files, with what earlier tasks added, and without names that cannot stand on a prompt's line."""
    paths = await in_thread(partial(handle.workspace.files.glob, "*"))
    return [path for path in paths if path.isprintable() and path == path.strip()]


async def choose(
    session: ReplayableSession, name: str, request: str, paths: Sequence[str], failure: str = ""
) -> FileChoice:
    """Has the model pick the files. `failure` is the output of a check that the work has to make pass."""
    scope = session.handle.assignment.scope
    allowed = [path for path in paths if not scope.refusal(path)]
    only_tests = bool(scope.writes) and all(is_test(f"{pattern}/") for pattern in scope.writes)
    offer = _Offer(session.handle, paths, may_edit_tests=only_tests or bool(_ASKS_FOR_TEST_EDITS.search(request)))
    # A test that must stay is not offered: the model would pick it, and a failing one is shown to the writer anyway.
    offered = [path for path in allowed if not offer.is_kept_test(path)]
    searched = list(dict.fromkeys([*offered, *mentioned(request, paths)]))
    result = await session.run(f"{name}/search", Shortlist(task=paragraphs(request, failure), paths=searched))
    if problem := failure_of(result):
        raise CannotGoOn(problem)
    shown = [line for line in result.text.splitlines() if not line.startswith(QUOTE)]
    prompt = paragraphs(
        f"The project's files, with some of their lines:\n{result.text}" if shown else "There are no files yet.",
        failure and f"This check fails:\n{fenced(failure)}",
        f"Task: {request}",
        f"Only files like these may be written: {', '.join(scope.writes[:20])}" if scope.writes else None,
        "The existing tests must stay as they are." if any(map(offer.is_kept_test, paths)) else None,
        "Which files does the task read, and which does it write?",
    )
    writable = [path for path in shown if not scope.refusal(path) and not offer.is_kept_test(path)]
    new = {"type": "string", "pattern": _NEW_PATH}
    # Leave to name a new file is leave to name a forbidden one, so the second try goes without it.
    options: list[dict[str, Any]] = [{"anyOf": [{"enum": writable}, new]}, {"enum": writable}] if writable else [new]
    shapes = [JsonShape(_schema(shown, option)) for option in options]
    return await session.ask(name, "compact-choose", prompt, shapes, offer.accept)


def _schema(shown: list[str], written: Mapping[str, Any]) -> dict[str, Any]:
    read = {"read": {"type": "array", "items": {"enum": shown}, "maxItems": MAX_READS}} if shown else {}
    fields = {**read, "write": {"type": "array", "items": written, "minItems": 1, "maxItems": MAX_WRITES}}
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


@dataclass(frozen=True)
class _Offer:
    handle: Handle
    paths: Sequence[str]
    may_edit_tests: bool

    def is_kept_test(self, path: str) -> bool:
        """Tells whether a test must stay as it is. A weak model would sooner rewrite it than fix the code."""
        return not self.may_edit_tests and is_test(path) and path in self.paths

    def accept(self, reply: Reply) -> FileChoice:
        # Only the embedded model is held to the shape. Others may think aloud, or add a fence.
        text = reply.text.rpartition("</think>")[2]
        try:
            picked = FileChoice.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
        except ValidationError:
            raise UnusableReplyError(f"it was not JSON like {json.dumps({'read': ['a'], 'write': ['b']})}.") from None
        write, objections = [], []
        for name in picked.write:
            try:
                write.append(self._writable(name))
            except (FileError, OSError, UnusableReplyError) as objection:
                objections.append(str(objection))
        write = list(dict.fromkeys(write))
        if not write:
            raise UnusableReplyError(" ".join(objections[:MAX_WRITES]) or "it named no file to write.")
        if len(write) > MAX_WRITES:
            raise UnusableReplyError(
                f"it named {len(write)} files to write, and the compact profile allows {MAX_WRITES}."
            )
        read = [path for path in dict.fromkeys(picked.read) if path in self.paths and path not in write]
        return FileChoice(read=read[:MAX_READS], write=write)

    def _writable(self, name: str) -> str:
        path = self.handle.workspace.files.resolve(name.strip())
        if path not in self.paths:
            below = any(other.startswith(f"{path}/") or path.startswith(f"{other}/") for other in self.paths)
            if below or path == "." or name.endswith("/") or not path.isprintable() or len(path) > 200:
                raise UnusableReplyError(f"{name[:200]} cannot be a file's path.")
        if objection := self.handle.assignment.scope.refusal(path):
            raise UnusableReplyError(f"{path} {objection}.")
        if self.is_kept_test(path):
            raise UnusableReplyError(f"{path} is a test, and must stay as it is.")
        return path
