"""Carries out any task the same way: settle the files, have each one written whole, hand in, and repeat if rejected."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import count

from banyan_desktop.agents.roles.compact.checks import syntax_check
from banyan_desktop.agents.roles.compact.drafts import FileDraft
from banyan_desktop.agents.roles.compact.excerpts import digest, paragraphs, read_files, require_short
from banyan_desktop.agents.roles.compact.file_choice import MAX_WRITES, FileChoice, choose, current_paths
from banyan_desktop.agents.roles.compact.paths import mentioned, path_in, sources_of
from banyan_desktop.agents.roles.compact.planner import ACCOUNT, READS
from banyan_desktop.agents.roles.compact.session import CannotGoOn, ReplayableSession, failure_of
from banyan_desktop.agents.tools.commands import Finish
from banyan_desktop.agents.tools.edit import WriteFile
from banyan_desktop.kernel.state.step_records import ResultStep
from banyan_desktop.kernel.worker.protocols import Assignment, Handle

_MAX_HELPFUL = 4
_MAX_FACT = 300


@dataclass(frozen=True)
class _Task:
    request: str
    background: str
    # The compact planner made it, so its write scope lists just the files to write.
    planned: bool
    reads: str


@dataclass(frozen=True)
class _Files:
    write: list[str]
    # Those of `write` that exist.
    old: list[str]
    needed: list[str]
    helpful: list[str]


async def execute(session: ReplayableSession) -> None:
    handle = session.handle
    task = _task_of(handle.assignment)
    require_short(task.request)
    await session.begin(task.request, task.background)
    failure = await _failure_before(handle)
    changed: dict[str, bool] = {}
    # The kernel counts the attempts, and its last verdict ends the loop.
    for attempt in count(1):
        files = await _choose_files(session, attempt, task, failure)
        written = await _write_files(session, attempt, task, files, failure)
        changed |= {path: path in written or changed.get(path, False) for path in files.write}
        rejection = await session.run_final(f"{attempt}/finish", Finish(summary=_summary(changed)))
        if rejection is None:
            return
        failure = rejection.text


def _task_of(assignment: Assignment) -> _Task:
    request, planned, account = assignment.objective.partition(ACCOUNT)
    # A repair task quotes its failing checks, which are run again here and shown in short.
    for check in assignment.checks:
        request = request.partition(f"\n\n$ {check}\n")[0]
    facts = [f"It is one part of: {aim}" for aim in (assignment.goal, *assignment.ancestors[-1:]) if aim not in request]
    facts += [f"Already done: {title}. {summary}" for title, summary in assignment.dependencies[-3:]]
    if assignment.earlier_failure:
        facts.append(f"An earlier try was thrown away: {assignment.earlier_failure}")
    background = "\n".join(fact[:_MAX_FACT] for fact in facts)
    return _Task(request, background, bool(planned), account.partition(READS)[2])


async def _failure_before(handle: Handle) -> str:
    named = filter(None, map(path_in, handle.assignment.scope.writes))
    # That a file cannot be parsed before it exists tells the model nothing.
    obvious = {syntax_check(path) for path in named if path not in handle.assignment.files}
    return "\n".join(
        run.report() for run in await handle.hand_in.baseline() if not run.passed and run.command not in obvious
    )


async def _choose_files(session: ReplayableSession, attempt: int, task: _Task, failure: str) -> _Files:
    """Chooses an attempt's files, and records them, since after a restart they include those that it wrote."""
    name = f"{attempt}/files"
    if settled := session.recall(name):
        return _Files(**settled.files)
    paths = await current_paths(session.handle)
    listed = _listed_files(session.handle.assignment, paths, task.planned)
    if len(listed) == 1 or (task.planned and attempt == 1 and 0 < len(listed) <= MAX_WRITES):
        choice = FileChoice(write=listed)
    else:
        request = paragraphs(task.request, task.background)
        choice = await choose(session, f"{attempt}/choose", request, paths, digest(failure))
    helpful = [*mentioned(paragraphs(task.request, failure), paths), *mentioned(task.reads, paths), *choice.read]
    files = _Files(
        write=choice.write,
        old=[path for path in choice.write if path in paths],
        needed=sources_of(task.request, paths, choice.write),
        helpful=[path for path in dict.fromkeys(helpful) if path not in choice.write][:_MAX_HELPFUL],
    )
    session.record(name, ResultStep(f"To write: {', '.join(files.write)}.", tool="choose_files", files=asdict(files)))
    return files


def _listed_files(assignment: Assignment, paths: Sequence[str], planned: bool) -> list[str]:
    """Returns the files of a write scope that names nothing but single files. Otherwise none."""
    scope = assignment.scope
    listed = []
    for path in map(path_in, scope.writes):
        if path is None or any(other.startswith(f"{path}/") for other in paths):
            return []
        # A new name without a suffix may be a folder's, and a bare name may mean a file further down.
        unclear = "." not in path.rpartition("/")[2] or any(other.endswith(f"/{path}") for other in paths)
        if unclear and path not in paths and not planned:
            return []
        listed.append(path)
    return [path for path in dict.fromkeys(listed) if not scope.refusal(path)]


async def _write_files(session: ReplayableSession, attempt: int, task: _Task, files: _Files, failure: str) -> list[str]:
    texts = await read_files(session, f"{attempt}/read", written=files.old, needed=files.needed, helpful=files.helpful)
    brief = paragraphs(task.background, f"Task: {task.request}")
    written: list[str] = []
    for path in files.write:
        draft = FileDraft(path, texts, must_change=not written and path == files.write[-1])
        content = await draft.ask(session, f"{attempt}/draft/{path}", brief, digest(failure), again=attempt > 1)
        if content != texts.get(path):
            result = await session.run(f"{attempt}/write/{path}", WriteFile(path=path, content=content))
            if problem := failure_of(result):
                raise CannotGoOn(f"{path} could not be written. {problem}")
            texts[path] = content
            written.append(path)
    return written


def _summary(changed: dict[str, bool]) -> str:
    """Summarises the work by rule, since a weak model's own account is not to be trusted."""
    left = ", ".join(path for path in changed if not changed[path])
    return f"Wrote {', '.join(path for path in changed if changed[path])}." + (
        f" Left {left} unchanged." if left else ""
    )
