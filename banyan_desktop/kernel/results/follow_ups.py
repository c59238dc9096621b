"""The user's comments on a result, and the tasks that asking for changes makes of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from banyan_desktop.errors import InputError
from banyan_desktop.kernel.conversation import conversations
from banyan_desktop.kernel.goals import lifecycle, tree
from banyan_desktop.kernel.goals.plan import MAX_TEXT, PlanTask
from banyan_desktop.kernel.proof.strengthening import ASKED_TEST
from banyan_desktop.kernel.review import review_rounds
from banyan_desktop.kernel.state import mail
from banyan_desktop.kernel.state.records import Contract, Goal, GoalState, ResultState, Role
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.text import list_some

MAX_COMMENT, MAX_COMMENTS = 4000, 200
# Begins the key of a task that changes finished work.
KEY_PREFIX = "changes-"

_TESTS_WANTED = (
    "No check notices these parts of the finished work. Add tests that fail without them, and that assert what the "
    "goal asks for. Leave the work as it is, unless a test shows that it is wrong."
)


@dataclass(frozen=True)
class Comment:
    path: str
    line: int
    text: str


def comments(store: TaskStore, goal_id: str) -> list[Comment]:
    rows = store.database.rows("SELECT path, line, text FROM comments WHERE goal_id = ? ORDER BY 1, 2", goal_id)
    return [Comment(*row) for row in rows]


def comment(store: TaskStore, goal_id: str, one: Comment) -> None:
    """Replaces the comment on that line. An empty one takes it away."""
    if len(one.text) > MAX_COMMENT:
        raise InputError(f"A comment may have {MAX_COMMENT:,} characters.")
    if _line_of(store, _waiting(store, goal_id), one) is None and one.text.strip():
        raise InputError(f"The result has no line {one.line} in {one.path}.")
    with store.database.transaction(durable=True):
        place = (goal_id, one.path, one.line)
        store.database.execute("DELETE FROM comments WHERE goal_id = ? AND path = ? AND line = ?", *place)
        if one.text.strip():
            if len(comments(store, goal_id)) >= MAX_COMMENTS:
                raise InputError(f"A result may have {MAX_COMMENTS} comments. Ask for those changes first.")
            store.database.execute("INSERT INTO comments VALUES (?, ?, ?, ?)", *place, one.text.strip())
        store.journal.record("comment", goal_id)


def ask_for_changes(store: TaskStore, goal_id: str, remark: str) -> int:
    """Adds a task for each file with comments and for the remark, or sends a message. Returns how many wishes."""
    goal, written = _waiting(store, goal_id), comments(store, goal_id)
    wishes = {
        f"Your comments on {path}": "\n\n".join(
            f"{path}, line {one.line}, which reads: {_line_of(store, goal, one) or '(nothing)'}\n"
            f"The user says: {one.text}"
            for one in group
        )
        for path, group in groupby(written, lambda one: one.path)
    }
    wishes |= (
        {f"Your request: {' '.join(remark.split())[:60]}": f"The user says: {remark.strip()}"} if remark.strip() else {}
    )
    if not wishes or any(len(wish) > MAX_TEXT - 100 for wish in wishes.values()):
        raise InputError(f"Comment on a line, or say what should change, in at most {MAX_TEXT:,} characters.")
    with store.database.transaction(durable=True):
        _waiting(store, goal_id)
        store.database.execute("DELETE FROM comments WHERE goal_id = ?", goal_id)
        store.database.update("goals", goal_id, reviewed_head=goal.head)
        if goal.is_conversation:
            conversations.change(store, goal_id, mode=conversations.Mode.BUILD)
            conversations.send(
                store, goal_id, mail.MailKind.ORDER, "\n\n".join(["Make these changes.", *wishes.values()])
            )
            return len(wishes)
        root, added = store.task(goal_id), []
        for title, wish in wishes.items():
            key = f"{KEY_PREFIX}{store.next_position(goal_id)}"
            objective = f"The user reviewed the finished work, and asks for a change.\n\n{wish}"
            # The user may ask for a change to any file that some task did not have to leave alone.
            contract = store.build_repair_contract(root, objective, review_rounds.final_checks(store, root))
            contract = replace(contract, writes=[])
            added.append(
                tree.add_task(store, goal_id, goal_id, PlanTask(id=key, title=title[:200], objective=wish), contract)
            )
        store.journal.record("goal.revised", goal_id, added=added)
        lifecycle.reopen(store, [root], goal_id)
    return len(wishes)


def answer_pull_request(store: TaskStore, goal_id: str, wish: str, quoted: str) -> None:
    """Reopens a published goal with one more task. `quoted` is what others said, which no rule reads as a request."""
    with store.database.transaction(durable=True):
        goal, root = store.goal(goal_id), store.task(goal_id)
        if goal.result != ResultState.PUBLISHED or goal.is_conversation:
            raise InputError("Only a published goal that is not merged into your folder can be followed up.")
        require_installed_packages(store, goal)
        store.database.update("goals", goal_id, result=None, reviewed_head=goal.head)
        objective = f"{wish}\n\n$ the pull request\n{quoted}"
        planned = PlanTask(
            id=f"{KEY_PREFIX}{store.next_position(goal_id)}", title="Answer the pull request", objective=wish
        )
        # These are other people's words, so the task gets no file that the user has not approved for the goal.
        contract = store.build_repair_contract(root, objective, review_rounds.final_checks(store, root))
        added = tree.add_task(store, goal_id, goal_id, planned, contract)
        store.database.update("tasks", added, role=Role.REPAIR)
        store.journal.record("goal.revised", goal_id, added=[added])
        lifecycle.reopen(store, [root], goal_id)


def ask_for_tests(store: TaskStore, goal_id: str, places: Sequence[tuple[str, int]] = ()) -> int:
    """Adds a task that tests the uncovered parts at these paths and lines, or all of them. Returns how many parts."""
    with store.database.transaction(durable=True):
        goal, root = _waiting(store, goal_id), store.task(goal_id)
        uncovered = root.evidence.uncovered if root.evidence else []
        gaps = [gap for gap in uncovered if not places or (gap.path, gap.line) in places][:MAX_COMMENTS]
        if not gaps:
            raise InputError("No uncovered part begins there." if uncovered else "This result has no uncovered part.")
        store.database.update("goals", goal_id, reviewed_head=goal.head)
        objective = "\n".join([_TESTS_WANTED, *(f"- {gap.path}, from line {gap.line}. {gap.why}" for gap in gaps)])
        if goal.is_conversation:
            conversations.change(store, goal_id, mode=conversations.Mode.BUILD)
            conversations.send(store, goal_id, mail.MailKind.ORDER, f"{objective}\nThen run the checks.")
            return len(gaps)
        title = f"Add tests for {list_some(list(dict.fromkeys(gap.path for gap in gaps)))}"[:200]
        planned = PlanTask(id=f"{ASKED_TEST}{store.next_position(goal_id)}", title=title, objective=objective)
        added = tree.add_task(
            store, goal_id, goal_id, planned, Contract(objective, checks=review_rounds.final_checks(store, root))
        )
        store.journal.record("goal.revised", goal_id, added=[added])
        lifecycle.reopen(store, [root], goal_id)
    return len(gaps)


def require_installed_packages(store: TaskStore, goal: Goal) -> None:
    """Refuses to reopen a goal whose checks would now run on the packages that it replaced."""
    layers = store.repository(goal).area / "dependencies"
    if not all((layers / name).exists() for name in filter(None, (goal.dependencies or "").split(","))):
        raise InputError("The packages that this goal installed are no longer kept. Merge it, or state a new goal.")


def _waiting(store: TaskStore, goal_id: str) -> Goal:
    goal = store.goal(goal_id)
    if goal.state != GoalState.DONE or goal.result or not goal.head or goal.only_reports:
        raise InputError("Changes can be asked of a result that waits to be merged, and this is none.")
    require_installed_packages(store, goal)
    return goal


def _line_of(store: TaskStore, goal: Goal, one: Comment) -> str | None:
    repository = store.repository(goal)
    assert goal.head and goal.snapshot
    tree = next((tree for tree in (goal.head, goal.snapshot) if repository.size(tree, one.path) is not None), None)
    if tree is None:
        return None
    lines = repository.blob(f"{tree}:{one.path}").decode(errors="replace").split("\n")
    if not 1 <= one.line <= len(lines):
        return None
    return lines[one.line - 1].strip()[:300] if tree == goal.head else "(the file was removed)"
