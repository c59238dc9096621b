"""What each action on a conversation does. A slash command is the same action, with the text that follows it."""

from functools import partial
from typing import get_args

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from banyan_desktop.app.views import wording
from banyan_desktop.app.views.thread import ReplyItem, Thread
from banyan_desktop.errors import InputError
from banyan_desktop.kernel.conversation.conversations import Mode, has_changes
from banyan_desktop.kernel.state.records import Goal, Recipe, ResultState
from banyan_desktop.memory.access.namespaces import USER_NAMESPACE
from banyan_desktop.settings.config import Autonomy
from banyan_desktop.settings.connections import Effort, ModelChoice
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.conversation import forms, manage
from banyan_desktop.ui.conversation.current import CurrentConversation
from banyan_desktop.ui.conversation.models import ModelShortcuts, pick_model
from banyan_desktop.ui.goal_widgets.results import ResultActions
from banyan_desktop.ui.work.forms import effort


class SlashCommands:
    def __init__(self, current: CurrentConversation, actions: Actions, page: QWidget) -> None:
        session = self._session = current.session
        self._current, self._actions, self._page = current, actions, page
        self._conversations = session.banyan.conversations
        actions.slash_handlers |= {
            "choose_model": self._switch_model,
            "choose_autonomy": self._set_autonomy,
            "show_sandbox": self._show_sandbox,
            "start_plan": self._start,
            "run_checks": self._run_checks,
            "commit_changes": self._commit,
            "show_context": self._show_context,
            "archive_context": self._archive,
            "remember": self._remember,
            **{f"begin_{recipe}": partial(effort.begin, session, page, recipe) for recipe in Recipe},
        }
        actions.bind({key: partial(self._without_text, key) for key in actions.slash_handlers})
        actions.bind(
            {
                "stop_turn": lambda: session.perform(partial(self._conversations.stop, current.id)),
                "copy_reply": lambda: QGuiApplication.clipboard().setText(self._last_reply()),
                "try_again": lambda: session.spawn(self._try_again()),
                "rename": lambda: session.spawn(manage.rename(session, page, self._in_view())),
                "archive": lambda: session.spawn(manage.archive(session, self._in_view(as_listed=True))),
                "export_conversation": lambda: session.spawn(manage.export(session, page, self._require_thread().goal)),
                "delete_conversation": lambda: session.spawn(manage.delete(session, page, self._require_thread().goal)),
                "quiet": lambda: session.layout.setValue("quiet", actions["quiet"].isChecked()),
            }
        )
        actions["quiet"].setCheckable(True)
        actions["quiet"].setChecked(bool(session.layout.value("quiet", False, bool)))
        ModelShortcuts(current, page)
        current.changed.connect(self.allow)
        self.allow()

    def allow(self) -> None:
        current, showing = self._current, self._page.isVisible()
        thread = current.loaded if showing else None
        opened = (
            "export_conversation",
            "delete_conversation",
            "show_context",
            "archive_context",
        )
        anywhere = ("show_sandbox", "run_checks", *(f"mode_{mode}" for mode in Mode))
        anywhere += tuple(f"begin_{recipe}" for recipe in Recipe)
        changed = thread and not current.busy and (has_changes(thread.goal) or thread.goal.result == ResultState.MERGED)
        self._actions.allow(
            dict.fromkeys((*opened, "quiet"), thread)
            | dict.fromkeys(anywhere, showing and self._session.project)
            | dict.fromkeys(("choose_model", "attach_files", "attach_note"), showing)
            | dict.fromkeys(("rename", "archive"), thread or (showing and current.tree_id))
            | {
                "try_again": thread and not current.busy and current.last_message,
                "stop_turn": thread and current.busy,
                "copy_reply": thread and self._last_reply(),
                "start_plan": thread
                and (thread.conversation.plan or (current.mode == Mode.PLAN and self._last_reply())),
                "commit_changes": changed and thread and thread.goal.origin.is_repository,
            }
        )

    def _without_text(self, key: str) -> None:
        self._session.spawn(self._actions.slash_handlers[key](""))

    def _require_thread(self) -> Thread:
        if self._current.loaded is None:
            raise InputError("That needs a conversation. Write to the assistant first.")
        return self._current.loaded

    def _in_view(self, *, as_listed: bool = False) -> Goal:
        """Returns the goal or conversation in view. `as_listed`, a goal stands for the conversation that it is in."""
        current = self._current
        is_goal = current.tree_id and not (as_listed and current.id)
        return current.goal if current.goal and is_goal else self._require_thread().goal

    async def _try_again(self) -> None:
        from banyan_desktop.ui.conversation.messages import try_again

        await try_again(self._current, self._page)

    def _last_reply(self) -> str:
        items = self._current.loaded.items if self._current.loaded else []
        return next((item.text for item in reversed(items) if isinstance(item, ReplyItem)), "")

    async def _switch_model(self, text: str) -> None:
        if not text:
            self._session.spawn(pick_model(self._current, self._page))
            return
        choice, saved = self._current.choice, await self._session.call(self._session.banyan.connections.saved)
        for word in text.split():
            if word in saved:
                choice = ModelChoice(connection=word, model=saved[word].heavy_model, effort=choice.effort)
            elif word in (*get_args(Effort), "default"):
                choice = choice.model_copy(update={"effort": word.removesuffix("default")})
            else:
                choice = choice.model_copy(update={"model": word})
        await self._current.set_choice(choice)

    async def _set_autonomy(self, text: str) -> None:
        if not text:
            self._session.go("settings", "running")
            return
        if text not in list(Autonomy):
            raise InputError(f"“{text}” is no level of autonomy. They are: {', '.join(Autonomy)}.")
        banyan, level = self._session.banyan, Autonomy(text)
        await self._session.change(banyan.settings.change, lambda settings: setattr(settings, "autonomy", level))
        if (await self._session.call(banyan.effective_settings)).autonomy != level:
            raise InputError("It is saved, but BANYAN_AUTONOMY in the environment overrides it.")
        self._session.notify(f"{wording.AUTONOMY[level]}, in all goals and conversations.")

    async def _show_sandbox(self, _: str) -> None:
        self._session.spawn(forms.sandbox(self._session, self._page))

    async def _start(self, goal: str) -> None:
        session, project = self._session, self._session.project
        if goal and project and not self._current.id:
            started = await session.change(session.banyan.work.create_goal, project, goal)
            session.focus(project, started)
        else:
            started = await session.change(self._conversations.start, self._require_thread().goal.id, goal)
        session.kernel.drive(started)

    async def _run_checks(self, _: str) -> None:
        goal = self._current.goal
        if self._current.tree_id and goal and goal.head != goal.snapshot and goal.result != ResultState.MERGED:
            raise InputError("/test checks your folder, which does not have this goal's changes. Merge them first.")
        await self._current.send("The project's checks", self._conversations.test)

    async def _commit(self, message: str) -> None:
        own = self._current.loaded and self._current.loaded.goal
        goal = own if own and has_changes(own) else self._in_view()
        if not await ResultActions(self._session, goal).settle_comments():
            return
        commit = self._conversations.commit if goal.is_conversation else self._session.banyan.work.commit
        name = await self._session.change(commit, goal.id, message)
        await self._session.change(self._session.banyan.result_review.drop_comments, goal.id)
        self._session.notify(f"Committed as {name}.")

    async def _show_context(self, _: str) -> None:
        self._session.focus(self._session.project, self._require_thread().goal.id)
        self._current.wanted.emit("Context")

    async def _archive(self, _: str) -> None:
        await self._current.send(self._require_thread().goal.title, self._conversations.archive)

    async def _remember(self, text: str) -> None:
        session, project = self._session, self._session.project
        assert project
        if not text:
            session.spawn(forms.remember(self._page, self._remember))
            return
        kept = await session.change(session.banyan.remember, project, text)
        undo = partial(session.perform, partial(session.banyan.memory.forget, kept.id))
        scope = "all projects" if kept.namespace == USER_NAMESPACE else project.name
        session.notify(f"Remembered for {scope}. {wording.not_a_rule(kept)}".strip(), ("Undo", undo))
