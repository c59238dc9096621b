"""The conversation in view, or the one that the next message will begin. Its widgets read this, and act through it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from banyan_desktop.app.views.thread import MessageItem, Thread
from banyan_desktop.errors import InputError
from banyan_desktop.kernel.conversation.conversations import Mode
from banyan_desktop.kernel.state.records import Goal
from banyan_desktop.settings.connections import ModelChoice
from banyan_desktop.ui.session import Refresh, WindowSession

STEPS_A_PAGE = 300


class CurrentConversation(QObject):
    changed = Signal()
    # A tab beside the thread is wanted in front.
    wanted = Signal(str)

    def __init__(self, session: WindowSession, page: QWidget) -> None:
        super().__init__(page)
        self.session = session
        self.loaded: Thread | None = None
        # The task tree in view.
        self.tree_id = ""
        # The goal that a message would be about: that one, or else the conversation's.
        self.goal: Goal | None = None
        # What `loaded` and `tree_id` were read for.
        self.subject: tuple[Path | None, str] | None = None
        self.pages = 1
        self._mode, self._choice = Mode.BUILD, ModelChoice()
        self._pages_read = self._purges_read = 0
        changes = (session.focus_changed, session.work_changed, session.memory_changed)
        self.refresh = Refresh(session, page, self._load, *changes)

    @property
    def id(self) -> str:
        return self.loaded.goal.id if self.loaded else ""

    @property
    def mode(self) -> Mode:
        return self.loaded.conversation.mode if self.loaded else self._mode

    @property
    def choice(self) -> ModelChoice:
        return self.loaded.conversation.choice if self.loaded else self._choice

    @property
    def busy(self) -> bool:
        return bool(self.loaded and not self.loaded.goal.state.ended)

    @property
    def last_message(self) -> MessageItem | None:
        said = (item for item in reversed(self.loaded.items if self.loaded else []) if isinstance(item, MessageItem))
        return next((item for item in said if item.is_message), None)

    def set_mode(self, mode: str) -> None:
        if self.id and mode != self.mode:
            self.session.perform(partial(self.session.banyan.conversations.set_mode, self.id, Mode(mode)))
        elif mode != self.mode:
            self._mode = Mode(mode)
            self.changed.emit()

    async def set_choice(self, choice: ModelChoice) -> None:
        banyan = self.session.banyan
        chosen = await self.session.call(banyan.connections.choose, choice.connection, choice.model)
        if chosen.missing_downloads:
            raise InputError("That model has not been downloaded. Get it in Settings.")
        self._choice = choice
        if self.id:
            await self.session.change(banyan.conversations.set_model, self.id, choice)
        self.changed.emit()

    async def send(self, title: str, post: Callable[[str], object], *, of_tree: bool = True) -> None:
        """Calls `post` with the conversation's id, and has it driven. If there is none yet, it begins one.

        With `of_tree`, the conversation first takes up the goal in view.
        """
        session, project, known, mode, choice = self.session, self.session.folder, self.id, self.mode, self.choice
        tree_id = self.tree_id if of_tree else ""
        title = self.goal.title if self.goal and tree_id else title

        def begin_and_post() -> str:
            with session.banyan.conversations.starting_turn(known, project, title, mode, choice) as conversation_id:
                if tree_id:
                    session.banyan.conversations.set_subject(conversation_id, tree_id)
                post(conversation_id)
            return conversation_id

        conversation_id = await session.change(begin_and_post)
        session.kernel.drive(conversation_id)
        if not tree_id:
            session.focus(project, conversation_id)

    async def catch_up(self) -> None:
        """Waits until what is in view has been read, so that a message never goes to what was there before."""
        while self.subject != (self.session.project, self.session.goal_id):
            await self._load()

    async def resend(self, step_id: int, text: str = "") -> None:
        conversation_id = self.id
        await self.session.change(self.session.banyan.conversations.resend, conversation_id, step_id, text)
        self.session.kernel.drive(conversation_id)

    def read_earlier(self) -> None:
        self.pages += 1
        self.refresh.request()

    async def _load(self) -> None:
        await self.session.started.wait()
        session, banyan, subject, earlier = self.session, self.session.banyan, self.session.goal_id, self.loaded
        pages = self.pages

        def read() -> tuple[Thread | None, Goal | None]:
            with banyan.reading():
                conversation_id, tree_id = banyan.conversations.around(subject)
                tree = banyan.work.goal(tree_id) if tree_id else None
                if not conversation_id:
                    return None, tree
                same = earlier and earlier.goal.id == conversation_id
                # A purge erases words from steps that have been read.
                purges, self._purges_read = self._purges_read, banyan.memory.count_purges()
                known = earlier if same and (pages, purges) == (self._pages_read, self._purges_read) else None
                steps = STEPS_A_PAGE * pages if same else STEPS_A_PAGE
                return banyan.views.thread(conversation_id, steps, known), tree

        thread, tree = await session.call(read)
        if subject != session.goal_id:
            return
        same = thread and earlier and thread.goal.id == earlier.goal.id
        self.pages, self._pages_read = (self.pages, pages) if same else (1, 1)
        self.loaded, self.tree_id, self.subject = thread, tree.id if tree else "", (session.project, subject)
        self.goal = tree or (thread.started.get(thread.conversation.subject_id or "") if thread else None)
        self.changed.emit()
        if subject and not (thread or tree):
            session.focus(session.project)
