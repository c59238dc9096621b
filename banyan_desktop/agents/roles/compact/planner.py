"""Builds a plan of one task around the files that the model picks."""

import json
import re
from posixpath import basename

from banyan_desktop.agents.roles.compact import checks
from banyan_desktop.agents.roles.compact.behaviour import PlannedWork
from banyan_desktop.agents.roles.compact.excerpts import digest, paragraphs, read_files, require_short
from banyan_desktop.agents.roles.compact.file_choice import choose, current_paths
from banyan_desktop.agents.roles.compact.paths import sources_of
from banyan_desktop.agents.roles.compact.session import ReplayableSession
from banyan_desktop.kernel.goals.plan import Plan, PlanTask
from banyan_desktop.kernel.worker.protocols import Assignment
from banyan_desktop.workspace.environment.test_command import find_test_command
from banyan_desktop.workspace.scope import pattern_for

# In an objective, what follows this is not part of the request: it is for the person, and names files to read.
ACCOUNT = "\n\nAbout the checks: "
READS = "\nAlso reads: "
_ABOUT_TESTS = re.compile(r"\b(tests?|fail\w*|pass(es|ing)?)\b", re.IGNORECASE)
_TURNED_DOWN = re.compile(r"The user turned down this plan:\n(.*)\nThey said: ((?s:.*))")


async def plan(session: ReplayableSession) -> None:
    handle = session.handle
    request, turned_down = _request(handle.assignment)
    require_short(request)
    await session.begin(request)
    paths = await current_paths(handle)
    test_command = find_test_command(handle.workspace.files, paths)

    failure = ""
    # Shown with any other goal, a failing test would draw the model away from what was asked.
    if test_command and _ABOUT_TESTS.search(request):
        trial = await session.try_command(test_command)
        failure = digest(trial.output) if trial.runs and trial.passes is False else ""
    choice = await choose(session, "choose", paragraphs(request, turned_down), paths, failure)

    old = [path for path in choice.write if path in paths]
    # Read now, so that files that are too large are refused before anyone is asked to approve.
    texts = await read_files(
        session, "read", written=old, needed=sources_of(request, paths, choice.write), helpful=choice.read
    )
    reads = [path for path in texts if path not in old]
    proof = await checks.derive(session, PlannedWork(request, paths, choice.write, texts, test_command))

    title = f"{'Change' if old else 'Create'} {', '.join(basename(path)[:80] for path in choice.write)}"
    task = PlanTask(
        id="change",
        title=f"{title} ({proof.caveat})" if proof.caveat else title,
        objective=request + ACCOUNT + proof.account + (READS + ", ".join(reads) if reads else ""),
        writes=[pattern_for(path) for path in choice.write],
        checks=proof.checks,
    )
    handle.delegation.delegate("plan", Plan(goal=handle.assignment.goal, tasks=[task]))


def _request(assignment: Assignment) -> tuple[str, str]:
    """Returns the goal with every note that the user has added since, and a word on the plan that they turned down."""
    if assignment.is_part:
        return paragraphs(assignment.objective, (assignment.earlier_failure or "").partition("They said: ")[2]), ""
    found = _TURNED_DOWN.fullmatch(assignment.earlier_failure or "")
    if not found:
        return assignment.goal, ""
    task = json.loads(found[1])["tasks"][0]
    earlier, planned_here, _ = task.get("objective", "").partition(ACCOUNT)
    writes = ", ".join(pattern.removeprefix("/") for pattern in task.get("writes", [])[:10])
    request = f"{earlier if planned_here else assignment.goal}\n{found[2]}"
    return request, f"(The user turned down a plan to write {writes}.)" if writes else ""
