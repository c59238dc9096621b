"""Use cases that state a goal with an effort or a recipe. None calls a model: the caller has the goal driven."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from banyan_desktop.app.goals.conversations import Conversations
from banyan_desktop.app.goals.work import GoalService
from banyan_desktop.app.setup.connections import ChosenConnection
from banyan_desktop.errors import ConfigurationError, InputError
from banyan_desktop.kernel.conversation import review_subjects
from banyan_desktop.kernel.conversation.review_subjects import Subject
from banyan_desktop.kernel.goals import lifecycle
from banyan_desktop.kernel.state.limits import Limits
from banyan_desktop.kernel.state.records import Effort, GoalState, Recipe
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.store.request_payloads import MergeOffer
from banyan_desktop.workspace.git.user_repository import is_repository

STAYS_LIGHT = "The compact profile can neither lead nor review, so the effort stays light."


def require_tool_calling(chosen: ChosenConnection, recipe: Recipe) -> None:
    if chosen.connection.compact and recipe != Recipe.DEEP:
        raise ConfigurationError(
            "This needs a model that calls tools, and the embedded model and the compact profile call none. "
            "Connect another in Settings, or with “banyan connection add”."
        )


class Recipes:
    def __init__(self, store: TaskStore, work: GoalService, conversations: Conversations) -> None:
        self._store, self._work, self._conversations = store, work, conversations

    def create_goal(
        self, folder: Path, text: str, caps: Limits, effort: Effort | None, chosen: ChosenConnection
    ) -> str:
        """Creates a goal. With no effort, the planner proposes one."""
        if effort == Effort.DEEP:
            return self.begin(folder, text, Recipe.DEEP, chosen, caps)
        with self._store.database.transaction(durable=True):
            goal_id = self._work.create_goal(folder, text, caps)
            if effort and not chosen.connection.compact:
                lifecycle.set_effort(self._store, goal_id, effort)
        return goal_id

    def begin(
        self,
        folder: Path,
        text: str,
        recipe: Recipe,
        chosen: ChosenConnection,
        caps: Limits | None = None,
        *,
        about: Sequence[str] = (),
        conversation_id: str = "",
    ) -> str:
        require_tool_calling(chosen, recipe)
        text = text.strip()
        if not text and recipe == Recipe.LEARN:
            text = f"Learn {folder.name}"
        with self._store.database.transaction(durable=True):
            if conversation_id and text:
                goal_id = self._conversations.start(conversation_id, text)
            else:
                goal_id = self._work.create_goal(folder, text, caps)
            if not chosen.connection.compact:
                lifecycle.begin_recipe(self._store, goal_id, recipe, about)
        return goal_id

    def subject(self, folder: Path, branch: str = "", base: str = "", goal_id: str = "") -> Subject | None:
        """Chooses what to review, if anything. The default is the uncommitted changes, or else a result that waits."""
        folder = self._work.project(folder)
        waiting = "" if branch or base or goal_id else self._waiting_result(folder)
        choose = partial(review_subjects.choose, self._store, folder, branch, base)
        found = choose(goal_id) if not waiting or is_repository(folder) else None
        return found or (choose(waiting) if waiting else None)

    def is_waiting(self, goal_id: str) -> bool:
        """Tells whether a goal's result waits to be merged."""
        return any(
            one.goal_id == goal_id and isinstance(one.payload, MergeOffer) for one in self._store.requests.open()
        )

    def set_effort(self, goal_id: str, effort: Effort, chosen: ChosenConnection) -> None:
        if chosen.connection.compact and effort != Effort.LIGHT:
            raise InputError(STAYS_LIGHT)
        lifecycle.set_effort(self._store, goal_id, effort)

    def _waiting_result(self, folder: Path) -> str:
        merges = {request.goal_id for request in self._store.requests.open()}
        done = self._store.goals("path = ? AND state = ? AND result IS NULL", str(folder), GoalState.DONE)
        return next((goal.id for goal in done if goal.id in merges), "")
