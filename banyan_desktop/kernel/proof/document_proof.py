"""Checks the documents of a change, and puts what was found beside its parts."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from banyan_desktop.kernel.change.parts import Part, SplitChange
from banyan_desktop.kernel.documents.checking import DocumentProblem, DocumentReport, check_documents, find_new_lines
from banyan_desktop.kernel.documents.inputs import is_document
from banyan_desktop.kernel.state.evidence import Gap


def check_changed_documents(change: SplitChange, request: str) -> DocumentReport:
    """Checks the documents of a change that has nothing else. Beside code, their numbers are about the code."""
    lines, unsplit = defaultdict[str, set[int]](set), dict[str, Collection[int]]()
    if any(map(is_document, change.files)) and _is_only_documents(change):
        for part in change.work_side:
            lines[part.path].update(index + 1 for index in part.indexes)
            if change.is_unsplit(part):
                unsplit[part.path] = find_new_lines(change.repository, change.old, change.new, part.path)
    changed = {path: found for path, found in (lines | unsplit).items() if found}
    return check_documents(change.repository, change.old, change.new, changed, request)


def is_all_checked(change: SplitChange) -> bool:
    """Tells whether nothing was changed but documents that are checked. One that is named like a test is not."""
    return _is_only_documents(change) and not any(is_document(part.path) for part in change.check_side)


def index_problems(problems: Sequence[DocumentProblem]) -> Callable[[Part], Gap | None]:
    """Returns a function that gives a part's first problem. A part with no lines is its whole file."""
    by_path = defaultdict[str, dict[int, str]](dict)
    for one in problems:
        by_path[one.path].setdefault(one.line - 1, one.text)

    def find(part: Part) -> Gap | None:
        texts = by_path[part.path]
        inside = (texts[index] for index in (part.indexes if part.old or part.new else texts) if index in texts)
        return next((Gap(part.path, part.line, text) for text in inside), None)

    return find


def _is_only_documents(change: SplitChange) -> bool:
    return all(is_document(part.path) for part in change.work_side)
