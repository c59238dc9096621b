"""Decides when weak proof is worth another try: a missing test, a document's figures, or tests by another agent."""

import re
from itertools import chain

from banyan_desktop.kernel.budget import budgets
from banyan_desktop.kernel.change import lexing, sides
from banyan_desktop.kernel.change.parts import SplitChange
from banyan_desktop.kernel.checks import check_kinds
from banyan_desktop.kernel.proof.conflict_markers import RESOLVING
from banyan_desktop.kernel.proof.grading import GradingResult
from banyan_desktop.kernel.run.context import GoalRun
from banyan_desktop.kernel.state.records import Role, Task
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.workspace.scope import PROTECTED

# How the key of a task begins that the user added with “Ask for a test”.
ASKED_TEST = "tests-"
# These count only among the first words, since a feature may well come “with a docstring”.
_UPKEEP = re.compile(
    r"(?i)\W*(?:\S+ ){,2}(refactor|renam|reorgani[sz]|restructur|tidy|clean ?up|reformat|reword|docstring|typo"
    r"|type (hint|annot)|upgrade|bump|dead code|unused)"
)
_KEEPS_BEHAVIOUR = re.compile(r"(?i)\b((no|without( any)?) chang\w+ (in |of |to )?(its |the )?|same )behaviou?r")
_SAMPLE_TESTS = ("tests/test_new.py", "test_new.py", "test/new.test.js", "src/new.test.ts", "new_test.go")


def find_goal_suites(store: TaskStore, task: Task) -> list[str]:
    """Returns the goal's own test suites if this is its only task, since they are then as good as the task's."""
    root = store.task(task.goal_id)
    suites = [one for one in root.contract.checks if check_kinds.is_suite(one) and one not in task.contract.checks]
    return suites if suites and store.is_only_task(task) else []


def should_be_tested(run: GoalRun, task: Task) -> bool:
    """Tells whether a task is meant to change behaviour, and a test suite would run a new test of it."""
    is_planned_work = (
        task.role == Role.EXECUTOR and not task.is_dispensable and not task.key.startswith((RESOLVING, ASKED_TEST))
    )
    texts = (task.title, task.contract.objective[:300])
    if (
        not is_planned_work
        or not run.can_lead
        or any(_UPKEEP.match(one) or _KEEPS_BEHAVIOUR.search(one) for one in texts)
    ):
        return False
    return any(map(check_kinds.is_suite, task.contract.checks)) or bool(find_goal_suites(run.store, task))


def wants_independent_tests(run: GoalRun, task: Task) -> bool:
    if not run.goal().is_thorough or not should_be_tested(run, task):
        return False
    scope = run.store.scope(task)
    named = [re.sub(r"\*+", "_", pattern).strip("/") for pattern in scope.writes]
    is_other_work = [sides.is_test(f"{path}/_") or ("." in path and not lexing.is_program(path)) for path in named]
    return not (named and all(is_other_work)) and any(scope.refusal(path) != PROTECTED for path in _SAMPLE_TESTS)


def describe_missing_proof(run: GoalRun, task: Task, change: SplitChange, grade: GradingResult) -> str:
    """Returns what to ask of an agent whose work has passed, or nothing if it should stand as it is. Blocks."""
    if not run.can_lead or not budgets.has_room(run.store, task, run.settings().limits, times=0.5):
        return ""
    if grade.document_faults:
        faults = "\n".join(grade.document_faults[:20])
        return f"The checks pass, but the inputs disagree:\n{faults}\nCorrect what is wrong, then finish again."
    changes_code = any(lexing.is_program(part.path) for part in change.effective_work)
    if not (grade.lacks_test and changes_code and should_be_tested(run, task)):
        return ""
    scope = run.store.scope(task)
    if all(scope.refusal(path) for path in chain(_SAMPLE_TESTS, filter(sides.is_test, run.pool.files))):
        return ""
    return (
        f"The checks pass, but they do not prove the work. {' '.join(grade.evidence.reasons)} Add a test that fails "
        "without your change and asserts what the objective asks for, then finish again. If the change is not meant "
        "to alter behaviour, just finish again."
    ).replace("  ", " ")
