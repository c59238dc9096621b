"""The actions on the goal and the task in view: when each can be used, and what it calls."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from banyan_desktop.app.reports.run_export import export_run
from banyan_desktop.app.views.records import GoalView
from banyan_desktop.kernel.state.records import GoalPhase, GoalState, ResultState, Task, TaskState
from banyan_desktop.store.request_payloads import MergeOffer
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.goal_widgets.results import ResultActions
from banyan_desktop.ui.session import Notice, WindowSession
from banyan_desktop.ui.work.forms import plan_editor
from banyan_desktop.ui.work.forms.caps import change_caps
from banyan_desktop.ui.work.forms.effort import change_effort
from banyan_desktop.ui.work.forms.fork import retry_from
from banyan_desktop.ui.work.forms.machine import choose_machine
from banyan_desktop.ui.work.report import show_report

_STOPPED = (TaskState.FAILED, TaskState.CANCELLED)
_KEYS = (
    *("approve_plan", "new_plan", "replan_task", "add_task", "edit_task", "remove_task", "change_caps"),
    *("change_effort", "choose_machine", "export_run"),
    *("pause", "resume", "retry_goal", "retry_task", "retry_from", "cancel_task", "cancel_goal"),
    *("review_result", "report", "merge", "merge_unverified", "publish", "keep", "discard", "undo_merge", "commit"),
)


class GoalActions:
    def __init__(self, session: WindowSession, actions: Actions, parent: QWidget) -> None:
        self._session, self._actions, self._parent = session, actions, parent
        self._possible: dict[str, Callable[[], object]] = {}
        actions.bind({key: partial(self._perform, key) for key in _KEYS}, enabled=False)

    def present(self, view: GoalView, task: Task) -> None:
        self._possible = self._plan_actions(view, task) | self._run_actions(view, task) | self._result_actions(view)
        self._actions.allow({key: key in self._possible for key in _KEYS})

    def disable_all(self) -> None:
        self._possible = {}
        self._actions.allow(dict.fromkeys(_KEYS, False))

    def _perform(self, key: str) -> None:
        self._possible[key]()

    def _plan_actions(self, view: GoalView, task: Task) -> dict[str, Callable[[], object]]:
        session, parent, goal_id = self._session, self._parent, view.goal.id
        goal, possible = view.goal, dict[str, Callable[[], object]]()
        if goal.result or goal.state in (GoalState.DONE, GoalState.CANCELLED):
            return possible
        possible["change_caps"] = lambda: session.spawn(change_caps(session, parent, view.root.task))
        possible["choose_machine"] = lambda: session.spawn(choose_machine(session, parent, goal))
        if goal.phase == GoalPhase.PLANNING or goal.only_reports:
            return possible
        possible["change_effort"] = lambda: session.spawn(change_effort(session, parent, view))
        # The request names the plan on screen, so one that was replaced meanwhile is not approved by mistake.
        if goal.phase == GoalPhase.PLANNED and (request := next(iter(view.requests), None)):
            approve = partial(session.banyan.inbox.approve, request.id)
            possible["approve_plan"] = lambda: session.perform(approve, then_drive=goal_id)
        beside = task if task.is_planned and not task.is_root else None
        possible["new_plan"] = lambda: session.spawn(plan_editor.ask_for_new_plan(session, parent, goal_id, goal_id))
        possible["add_task"] = lambda: session.spawn(plan_editor.edit_task(session, parent, view, None, beside))
        if task.is_root:
            possible["edit_task"] = lambda: session.spawn(plan_editor.edit_final_checks(session, parent, view))
        elif beside and task.state != TaskState.DONE:
            possible["edit_task"] = lambda: session.spawn(plan_editor.edit_task(session, parent, view, task, None))
            possible["remove_task"] = lambda: session.spawn(plan_editor.remove_task(session, task))
            if goal.phase == GoalPhase.APPROVED:
                again = partial(plan_editor.ask_for_new_plan, session, parent, goal_id, task.id)
                possible["replan_task"] = lambda: session.spawn(again())
        return possible

    def _run_actions(self, view: GoalView, task: Task) -> dict[str, Callable[[], object]]:
        session, work, goal = self._session, self._session.banyan.work, view.goal

        def retry(target: Task) -> None:
            session.perform(partial(work.retry, target.id), then_drive=goal.id)

        def cancel(target: Task) -> None:
            done = Notice(f"Cancelled “{target.title}”.", offer=("Retry", partial(retry, target)))
            session.perform(partial(work.cancel, target.id), done, then_drive=goal.id)

        possible: dict[str, Callable[[], object]] = {}
        if goal.state == GoalState.BLOCKED or (goal.state == GoalState.RUNNING and view.driven):
            possible["pause"] = lambda: session.perform(partial(work.pause, goal.id))
        elif goal.state in (GoalState.PAUSED, GoalState.RUNNING):
            possible["resume"] = lambda: session.perform(partial(work.resume, goal.id), then_drive=goal.id)
        if not goal.state.ended:
            possible["cancel_goal"] = partial(cancel, view.root.task)
        elif goal.state != GoalState.DONE and not goal.result:
            possible["retry_goal"] = partial(retry, view.root.task)
        if goal.phase == GoalPhase.APPROVED and not goal.result and not task.is_root:
            if task.state in _STOPPED and not task.contract.is_rival:
                possible["retry_task"] = partial(retry, task)
            if task.state not in (TaskState.DONE, TaskState.CANCELLED):
                possible["cancel_task"] = partial(cancel, task)
            if task.role.writes and task.started_at and not task.is_dispensable and goal.state != GoalState.CANCELLED:
                possible["retry_from"] = lambda: session.spawn(retry_from(session, self._parent, task))
        possible["export_run"] = lambda: session.spawn(self._export(goal.id))
        if goal.snapshot:
            possible["report"] = lambda: session.spawn(show_report(session, self._parent, goal.id))
        return possible

    async def _export(self, goal_id: str) -> None:
        folder = await self._session.call(export_run, self._session.banyan, goal_id)
        self._session.notify(f"Exported to {folder}.")

    def _result_actions(self, view: GoalView) -> dict[str, Callable[[], object]]:
        goal, result = view.goal, ResultActions(self._session, view.goal)
        request = next((one for one in view.requests if isinstance(one.payload, MergeOffer)), None)
        nothing = goal.head == goal.snapshot or (goal.state == GoalState.DONE and not request and not goal.result)
        if not goal.state.ended or nothing:
            return {}
        possible: dict[str, Callable[[], object]] = {}
        if request:
            possible["review_result"] = partial(self._session.go, "approvals", request.id)
        if goal.result != ResultState.MERGED:
            is_done = goal.state == GoalState.DONE
            possible["merge" if is_done else "merge_unverified"] = partial(result.merge, unverified=not is_done)
        if goal.result in (ResultState.MERGING, ResultState.MERGED, ResultState.UNDOING):
            possible["undo_merge"] = result.undo
        elif goal.result != ResultState.DISCARDED:
            possible["discard"] = result.discard
        if goal.origin.is_repository and not goal.branch:
            possible["keep"] = result.keep
        if goal.origin.is_repository and goal.state == GoalState.DONE:
            possible["publish"] = result.publish
        if goal.origin.is_repository and goal.result == ResultState.MERGED:
            possible["commit"] = result.commit
        return possible
