"""What the kernel saw of a task: its grade, checks, attempts and changes, and what it was given and cost."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from banyan_desktop.app.views import wording
from banyan_desktop.app.views.records import CheckView, MemoryUsed, TaskDetail
from banyan_desktop.kernel.proof.attempts import AttemptOutcome
from banyan_desktop.kernel.state.records import Goal, Role, Task, TaskState
from banyan_desktop.ui.goal_widgets.proof import TestRequest, proof_parts
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.style.state_icons import CHECKS
from banyan_desktop.ui.widgets.controls import link_row
from banyan_desktop.ui.widgets.icons import Glyph
from banyan_desktop.ui.widgets.layout import card, column, remark, row, section
from banyan_desktop.ui.widgets.lists import Row, link_list
from banyan_desktop.ui.widgets.markdown import Markdown
from banyan_desktop.ui.widgets.pictures import Picture
from banyan_desktop.ui.widgets.text import Line, Text

_MAX_LISTED, _MAX_GAPS = 30, 5


def evidence(
    session: WindowSession, goal: Goal, task: Task, detail: TaskDetail, memories: list[MemoryUsed]
) -> Iterator[QWidget]:
    if task.role == Role.ADVISER or task.is_stage:
        yield _report(task, detail)
    else:
        if task.proof and task.role != Role.SCOUT and not goal.only_reports:
            yield from _proof(session, goal, task)
        yield from _work(session, task, detail, memories)
    if detail.usage.input_tokens:
        yield section("Cost")
        yield Text(wording.usage(detail.usage))


def _proof(session: WindowSession, goal: Goal, task: Task) -> Iterator[QWidget]:
    yield card(*proof_parts(task, detail_lines=12), gap=4)
    if gaps := task.uncovered:
        yield section("Parts that no check covers")
        for one in gaps[:_MAX_GAPS]:
            yield column(Text(f"{one.path}:{one.line}", "mono"), Text(wording.gap_note(one), "small", "dim"), gap=2)
        if len(gaps) > _MAX_GAPS:
            yield Text(f"And {len(gaps) - _MAX_GAPS:,} more, marked under Changes.", tone="dim")
        yield from (row(link, None) for link in TestRequest(session, goal, task).links())


def _work(session: WindowSession, task: Task, detail: TaskDetail, memories: list[MemoryUsed]) -> Iterator[QWidget]:
    if task.state in (TaskState.FAILED, TaskState.CANCELLED) and task.reason:
        # What follows the first paragraph is a check's output, which is shown below.
        reason = task.reason.partition("\n\n")[0] if detail.attempts else task.reason
        yield card(Text(reason, max_lines=12), surface="outline" if task.contract.is_rival else "failed")
    yield section("Checks, run by Banyan")
    # Of very many, those that failed matter most.
    many = len(detail.checks) > _MAX_LISTED
    checks = sorted(detail.checks, key=lambda check: check.passed is not False) if many else detail.checks
    yield from map(_check_card, checks[:_MAX_LISTED])
    if many:
        yield Text(f"And {len(checks) - _MAX_LISTED:,} more, each shown with its task.", tone="dim")
    if not checks:
        yield Text("This has no check of its own.", tone="dim")
    if detail.attempts:
        yield section("Attempts")
    for number, attempt in list(enumerate(detail.attempts, 1))[-_MAX_LISTED:]:
        icon, tone = CHECKS[attempt.outcome == AttemptOutcome.PASSED]
        yield remark(icon, f"{number} · {wording.ATTEMPTS[attempt.outcome]}", tone)
        if attempt.feedback:
            yield card(Text(attempt.feedback, "mono", "dim", max_lines=8).scroll_to_end())
    if detail.difference and (files := detail.difference.files):
        yield section("Changed")
        for change in files[:_MAX_LISTED]:
            added, removed = ("binary", "") if change.added is None else (f"+{change.added}", f"-{change.removed}")
            yield row(
                Line(change.path, "mono"),
                Line(added, "mono", "accent", fixed=True),
                Line(removed, "mono", "failed", fixed=True),
            )
        if len(files) > _MAX_LISTED:
            yield Text(f"And {len(files) - _MAX_LISTED:,} more, under Changes.", tone="dim")
    if detail.screenshots:
        yield section("Seen in a browser")
    for shot in detail.screenshots:
        yield Text(shot.page if shot.is_current else f"{shot.page}, before later changes", "mono", "dim")
        yield Picture(session, shot.image_id)
    for note in task.notes:
        yield remark("warning", f"It {note}.", "needs_you")
    if task.summary and not task.is_root:
        yield section("In the agent's words")
        yield Markdown(task.summary)
    if memories:
        yield section("Memory used")
        yield link_list("Memory used", [_memory_row(one) for one in memories], partial(session.go, "memory"))


def _report(task: Task, detail: TaskDetail) -> QWidget:
    if detail.artifact:
        return Markdown(detail.artifact)
    if task.state == TaskState.DONE and task.summary:
        return Text(task.summary, tone="dim")
    if task.state.ended:
        return card(Text(f"It gave no report. {task.reason or 'It was cancelled.'}", max_lines=12), surface="failed")
    return Text("Its report appears here.", tone="dim")


def _memory_row(memory: MemoryUsed) -> Row:
    state = "forgotten" if memory.text is None else "changed since" if memory.changed_since else ""
    return Row(memory.id, memory.text or "A memory", "brain", pills=((state, "needs_you"),) if state else ())


def _check_card(check: CheckView) -> QWidget:
    run = check.latest
    verdict = Text(wording.evidence(check), "small", "dim")
    verdict.setToolTip(f"On tree {run.tree[:7]}" if run else "")
    parts: list[QWidget] = [Text(check.command, "mono", max_lines=8), verdict]
    if run and run.output.strip():
        output = Text(run.output.rstrip(), "mono", "dim", max_lines=14).scroll_to_end()
        if run.passed:
            output.hide()
            parts.append(link_row("Output", lambda: output.setVisible(output.isHidden())))
        parts.append(output)
    seconds = Line(wording.duration(run.seconds) if run else "", "small", "dim", fixed=True)
    return row(Glyph(*CHECKS[check.passed]), column(*parts, gap=4), seconds, margin=12, surface="card", top=True)
