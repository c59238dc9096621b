"""The rounds of review and repair that follow a thorough goal's final checks. Code counts them, and no model can."""

from collections.abc import Sequence
from dataclasses import replace

from banyan_desktop.kernel.goals import tree
from banyan_desktop.kernel.review import findings, panel
from banyan_desktop.kernel.review.findings import Finding, FindingState
from banyan_desktop.kernel.run.context import GoalRun
from banyan_desktop.kernel.state import artifacts, graph, steps
from banyan_desktop.kernel.state.artifacts import Artifact
from banyan_desktop.kernel.state.limits import Limits
from banyan_desktop.kernel.state.records import Contract, Effort, StageKind, Task, TaskState
from banyan_desktop.kernel.state.step_records import IntentStep
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.text import plural
from banyan_desktop.workspace.scope import Scope, pattern_for

ROUNDS = {Effort.STANDARD: 1, Effort.DEEP: 2}
MAX_OWNERS = 12

_PATHS_NAMED = 40


def add_next_stage(run: GoalRun, root: Task, head: str) -> bool:
    """Adds a round of review or repair, or returns False. Call it in a transaction, once `head` has passed."""
    store, goal, tree_of = run.store, run.goal(), run.pool.repository.tree_of
    if not (goal.effort in ROUNDS and goal.snapshot and run.can_lead):
        return False
    stages = artifacts.stages(store, goal.id)
    reviews, fixes = (
        [one for one in stages if one.contract.stage_kind == stage_kind]
        for stage_kind in (StageKind.REVIEW, StageKind.FIX)
    )
    # A later round looks at what changed since the one before.
    seen = _reviewed_files(run, reviews[-1]) if len(reviews) == 1 else goal.snapshot
    if len(reviews) < ROUNDS[goal.effort] and tree_of(seen) != tree_of(head):
        contract, title, number = (
            Contract(stage_kind=StageKind.REVIEW, diff_range=[seen, head]),
            "Review panel",
            len(reviews) + 1,
        )
    elif len(fixes) < min(len(reviews), ROUNDS[goal.effort]) and _fixable(store, root):
        contract, title, number = Contract(stage_kind=StageKind.FIX), "Fix the findings", len(fixes) + 1
    else:
        return False
    key = f"stage:{contract.stage_kind}"
    if number > 1:
        key, title = f"{key}-{number}", f"{title}, round {number}"
    added = tree.add_stage_task(store, root, key, title, contract)
    store.journal.record("goal.grown", goal.id, root.id, added=[added], background=False)
    store.move_task(root, TaskState.RUNNING, tree=head)
    graph.start_added(store, [added])
    return True


def _reviewed_files(run: GoalRun, first_round: Task) -> str:
    """Returns the files that were reviewed, with the user's later edits, which are not the goal's work."""
    repository, snapshot, (started_from, seen) = (
        run.pool.repository,
        run.goal().snapshot,
        first_round.contract.diff_range,
    )
    assert snapshot
    if snapshot == started_from:
        return seen
    merged = repository.merge_cleanly(base=started_from, ours=snapshot, theirs=seen)
    return repository.commit(merged, snapshot, "What was reviewed") if merged else snapshot


def undone_fixes(run: GoalRun, head: str) -> list[int]:
    """Lists the findings whose fixes later work undid. Blocks."""
    fixed = (one for one in findings.read(run.store, run.goal_id) if one.state == FindingState.FIXED)
    trees = ((one, one.owner_id and run.store.task(one.owner_id).tree) for one in fixed)
    return [one.id for one, tree in trees if tree and findings.is_undone(run.pool.repository, one, tree, head)]


def reviewers(run: GoalRun, stage: Task) -> list[tuple[str, Contract]]:
    """Returns the title and contract of each reviewer that a change needs. Blocks."""
    repository, diff_range = run.pool.repository, stage.contract.diff_range
    files = repository.sizes_with_moves(*diff_range)
    patch = repository.patch(*diff_range, renames=True)
    names = panel.pick(files, patch, has_spec=not run.goal().only_reports) if files else []
    objective = f"Review the change to: {', '.join(one.path for one in files[:_PATHS_NAMED])}"
    brief = Contract(objective, stage_kind=StageKind.REVIEW, diff_range=diff_range)
    own = [
        name
        for name, agent in run.extensions.setup.agents.items()
        if agent.trigger and any(not Scope(agent.trigger, []).refusal(one.path) for one in files)
    ]
    chosen = []
    for perspective in names:
        # One of the user's takes the place of a built-in reviewer of the same name.
        if parts := [name for name in panel.split_perspective(perspective) if name not in own]:
            budget = Limits(tier="heavy" if set(parts) & set(panel.HARD) else None)
            chosen.append(replace(brief, perspective="+".join(parts), budget=budget))
    chosen += [replace(brief, perspective=name, agent=name) for name in own]
    return [(panel.title_of(contract.perspective), contract) for contract in chosen]


def check_and_merge(run: GoalRun, stage: Task, members: Sequence[Task]) -> list[Finding]:
    """Returns the findings of a stage's reviewers, checked and merged. Blocks."""
    done = ((one, artifacts.of(run.store, one.id)) for one in members if one.state == TaskState.DONE)
    reports = {one.contract.perspective: report.data["findings"] for one, report in done if report}
    (old, new), is_first = stage.contract.diff_range, stage.key == f"stage:{StageKind.REVIEW}"
    return findings.check_and_merge(run.pool.repository, old if is_first else run.goal().snapshot or old, new, reports)


def conclude_review(store: TaskStore, stage: Task, members: Sequence[Task], merged: Sequence[Finding]) -> Artifact:
    findings.save(store, stage.goal_id, stage.id, merged)
    return Artifact(account(members, merged, complete=all(one.state == TaskState.DONE for one in members)))


def account(members: Sequence[Task], found: Sequence[Finding], *, complete: bool) -> str:
    ran = dict.fromkeys(one.title for one in members if one.state == TaskState.DONE)
    not_run = [one for one in members if one.state in (TaskState.CANCELLED, TaskState.FAILED)]
    notes = dict.fromkeys(note for one in members for note in one.notes)
    parts = [f"Reviewed for: {'; '.join(ran) or 'nothing'}."]
    parts += [f"A reviewer {note}." for note in notes]
    parts += [f"**Not run: {one.title}.** {one.reason or 'It was cancelled.'}" for one in not_run]
    listed = [findings_text(found)] if found else []
    return "\n\n".join([f"**{give_verdict(found, complete=complete)}**", *listed, *parts])


def give_verdict(found: Sequence[Finding], *, complete: bool) -> str:
    remaining = [one for one in found if one.remains]
    if serious := sum(one.is_serious for one in remaining):
        return f"Not ready: {plural(serious, 'serious finding')} to fix first."
    if not complete:
        so_far = "Nothing serious" if remaining else "No findings"
        return f"No verdict: the review is incomplete. {so_far} from the reviewers that ran."
    if remaining:
        return f"Nothing blocks it, but {plural(len(remaining), 'finding is', 'findings are')} worth a look."
    return "Ready: no finding is open." if found else "Ready: no findings."


def findings_text(found: Sequence[Finding]) -> str:
    groups = {
        "Findings": [one for one in found if one.state not in (FindingState.EXISTING, FindingState.DROPPED)],
        "Problems that were there before": [one for one in found if one.state == FindingState.EXISTING],
        "Dropped, since they cite code that does not exist": [
            one for one in found if one.state == FindingState.DROPPED
        ],
    }
    parts = [f"## {heading}\n\n" + "\n".join(map(_bullet, group)) for heading, group in groups.items() if group]
    return "\n\n".join(parts)


def owners(store: TaskStore, stage: Task) -> list[tuple[str, Contract]]:
    """Groups the findings into repair tasks, so that no file is in the hands of two."""
    root, groups = store.task(stage.goal_id), list[tuple[set[str], list[Finding]]]()
    for one in _fixable(store, root):
        files, found = {one.file, *one.fix_in}, [one]
        for group in [group for group in groups if group[0] & files]:
            groups.remove(group)
            files, found = files | group[0], group[1] + found
        groups.append((files, found))
    checks = final_checks(store, root)
    return [
        (
            f"Findings in {found[0].file}",
            Contract(
                "\n\n".join(f"Finding {one.id}: {_bullet(one)[2:]}\nThe code: {one.quote}" for one in found),
                writes=[pattern_for(path) for path in sorted(files)],
                checks=checks,
                stage_kind=StageKind.FIX,
                perspective="+".join(str(one.id) for one in found),
            ),
        )
        for files, found in groups[:MAX_OWNERS]
    ]


def final_checks(store: TaskStore, root: Task) -> list[str]:
    done = (task for task in store.subtree(root) if task.is_root or (task.state == TaskState.DONE and task.is_planned))
    return list(dict.fromkeys(command for task in done for command in task.contract.checks))


def numbers_of(perspective: str) -> list[int]:
    """Returns the ids of an owner's findings."""
    return [int(number) for number in perspective.split("+")]


def assign(store: TaskStore, owner_id: str, contract: Contract) -> None:
    for number in numbers_of(contract.perspective):
        store.database.update("findings", number, owner_id=owner_id)


def conclude_fixes(store: TaskStore, members: Sequence[Task]) -> Artifact:
    for owner in members:
        history = steps.read_round(store, owner.id, owner.round)
        said = [step for step in history if isinstance(step, IntentStep) and step.verdicts]
        red = store.database.value("SELECT 1 FROM attempts WHERE task_id = ? AND outcome = 'check_failed'", owner.id)
        for number in numbers_of(owner.contract.perspective):
            state, note = said[-1].verdicts[str(number)] if said else (FindingState.OPEN, "")
            if owner.state != TaskState.DONE and state != FindingState.FALSE:
                state, note = (
                    (FindingState.REVERTED, "A check failed with its fix.")
                    if red
                    else (FindingState.OPEN, "Its owner did not finish.")
                )
            store.database.update("findings", number, state=state, note=note)
    owned = {owner.id for owner in members}
    dealt = [one for one in findings.read(store, members[0].goal_id) if one.owner_id in owned] if members else []
    return Artifact(findings_text(dealt))


def _fixable(store: TaskStore, root: Task) -> list[Finding]:
    """Lists the findings worth fixing in files that some task of the approved plan could change."""
    deserving = [one for one in findings.read(store, root.goal_id) if one.needs_fix_task]
    scope = Scope([], [], any_of=store.repaired_scopes(root) if deserving else ())
    narrowed = (replace(one, fix_in=[path for path in one.fix_in if _may_write(scope, path)]) for one in deserving)
    return [one for one in narrowed if one.fix_in or _may_write(scope, one.file)]


def _may_write(scope: Scope, path: str) -> bool:
    return path.isprintable() and ".." not in path.split("/") and not scope.refusal(path)


def _bullet(one: Finding) -> str:
    who = ", ".join(panel.TITLES.get(name, name).lower() for name in one.reviewers)
    state = "" if one.state in (FindingState.OPEN, FindingState.EXISTING) else f"**{one.state.capitalize()}.** "
    lines = (
        f"`{one.file}:{one.line}` {one.title.rstrip('.')} ({one.severity}, {one.confidence:.0%} sure; {who}).",
        one.evidence,
        f"Fix: {one.fix}" if one.fix and one.state != FindingState.FIXED else "",
        state + one.note,
    )
    return "- " + "\n  ".join(" ".join(line.split()) for line in lines if line)
