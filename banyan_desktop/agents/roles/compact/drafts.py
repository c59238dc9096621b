"""Has the model write one whole file, and turns down the replies that weak models are known for."""

import re
from collections import Counter
from dataclasses import dataclass
from posixpath import basename

from banyan_desktop.agents.roles.compact.excerpts import fenced, language_of, paragraphs
from banyan_desktop.agents.roles.compact.session import ReplayableSession, UnusableReplyError
from banyan_desktop.models.fences import MARKDOWN, unfence
from banyan_desktop.models.messages import FenceShape, Reply

_ELISION = re.compile(
    r"^\W*(the )?(rest of (the )?\w+|existing \w+|other \w+|remaining \w+)\b.*(unchanged|same|here|\.\.\.|…)\W*$",
    re.IGNORECASE | re.MULTILINE,
)
_DEFINITION = re.compile(r"^[ \t]*(?:\w+ ){0,2}(?:def|class|function|func|fn) (\w+)", re.MULTILINE)
_FENCE = re.compile(r"^```+(.*)$", re.MULTILINE)
_LINES_WORTH_GUARDING = 6


@dataclass
class FileDraft:
    path: str
    # The files that the model is shown. This one is among them unless it is new.
    texts: dict[str, str]
    must_change: bool
    _warned_of_loss: bool = False

    async def ask(self, session: ReplayableSession, name: str, brief: str, failure: str, *, again: bool) -> str:
        path, old = self.path, self.texts.get(self.path)
        others = {other: text for other, text in self.texts.items() if other != path}
        if old is None:
            order = f"Write the new file `{path}`."
        elif again:
            order = f"Fix that error. Write all of the corrected `{path}`."
        else:
            order = f"Make the change that the task asks for in `{path}`, and write out the whole changed file."
        # The embedded model does not read an unchanged beginning again, and heeds what comes last the most.
        prompt = paragraphs(
            *(f"`{other}`, for reference:\n{fenced(text, language_of(other))}" for other, text in others.items()),
            None if old is None else f"`{path}` as it is now:\n{fenced(old, language_of(path))}",
            brief,
            failure and f"This check fails:\n{fenced(failure)}",
            order,
        )
        return await session.ask(name, "compact-write", prompt, self._shapes(), self._accept, after_failure=again)

    def _shapes(self) -> list[FenceShape]:
        language, old = language_of(self.path), self.texts.get(self.path)
        # Markdown gets a longer fence, which the embedded model often fails to close. Plain prose can do without.
        if language in MARKDOWN and old and not _FENCE.search(old):
            return [FenceShape(), FenceShape(language)]
        return [FenceShape(language, nests_markdown="markdown" in _FENCE.findall(old or ""))]

    def _accept(self, reply: Reply) -> str:
        if reply.truncated:
            raise UnusableReplyError(f"{self.path} was cut off, because it is too long for one reply.")
        text = reply.text.partition("</think>")[2] if reply.text.lstrip().startswith("<think>") else reply.text
        new, old = unfence(text), self.texts.get(self.path)
        if new is None:
            raise UnusableReplyError(f"it did not hold {self.path} in a code block.")
        if not new.strip() and (old or self.must_change):
            raise UnusableReplyError(f"{self.path} was empty.")
        if _has_stray_fence(new) and not _has_stray_fence(old or ""):
            raise UnusableReplyError(f"it had a stray code fence inside {self.path}.")
        if old is None:
            return new
        new = self._without_label(new, old)
        if language_of(self.path) in MARKDOWN and _ends_announcing(new) and not _ends_announcing(old):
            raise UnusableReplyError(f"it had remarks of yours at the end of {self.path}.")
        if new.strip() == old.strip():
            if self.must_change:
                raise UnusableReplyError(f"it left {self.path} unchanged, so the task is not done.")
            return old
        if new.count("\n") < old.count("\n") and len(_ELISION.findall(new)) > len(_ELISION.findall(old)):
            raise UnusableReplyError(f"it left out part of {self.path}, with a remark in its place.")
        lines = Counter(filter(str.strip, old.splitlines()))
        if len(lines) > 2 and Counter(new.splitlines()) >= lines + lines:
            raise UnusableReplyError(f"it held {self.path} twice.")
        # Removing may be the task, so a model that does it twice is believed.
        if (lost := _loss(old, new)) and not self._warned_of_loss:
            self._warned_of_loss = True
            raise UnusableReplyError(
                f"it dropped {lost} {self.path}. Unless the task asks for that, write the whole file."
            )
        return new if old.endswith("\n") or not old else new.removesuffix("\n")

    def _without_label(self, new: str, old: str) -> str:
        """Removes the comment with the file's name that models like to start a code block with."""
        label = re.match(rf"(#|//) ?(\S*/)?{re.escape(basename(self.path))}\n+", new)
        rest = new[label.end() :] if label and not old.startswith(label[0].strip()) else new
        # If the label is all that changed, it may be what was asked for.
        return new if rest.strip() == old.strip() else rest


def _has_stray_fence(text: str) -> bool:
    """Finds the mark of a model that closed its reply, changed its mind and went on talking."""
    labels = _FENCE.findall(text)
    return len(labels) % 2 == 1 or "markdown" in labels


def _ends_announcing(text: str) -> bool:
    """Finds talk inside the fence, which a model closes where it means to begin the file again."""
    return text.rstrip().endswith(":")


def _loss(old: str, new: str) -> str | None:
    before, after = _DEFINITION.findall(old), _DEFINITION.findall(new)
    if len(after) < len(before) and (gone := [name for name in before if name not in after]):
        return f"{', '.join(gone[:5])} from"
    lines, kept = (len(list(filter(str.strip, text.splitlines()))) for text in (old, new))
    return "most of" if lines >= _LINES_WORTH_GUARDING and kept * 2 < lines else None
