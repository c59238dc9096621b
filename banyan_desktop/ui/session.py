"""What the pages share: the open project, a way to call the app off the UI thread, and signals for what changed.

Pages never call each other. They act through the session, and redraw from the database when it announces a change.
"""

import asyncio
import sqlite3
import threading
import time
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial, reduce
from pathlib import Path
from typing import Any, Literal, ParamSpec, TypeVar

from PySide6.QtCore import QEvent, QObject, QSettings, Signal, SignalInstance
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.desktop.node_process import NodeProcess, NodeState
from banyan_desktop.app.maintenance.error_log import explained
from banyan_desktop.app.runtime.kernel_thread import KernelThread
from banyan_desktop.app.views.announcements import Announcement
from banyan_desktop.errors import BanyanError, MissingFolderError
from banyan_desktop.memory.records import Memory
from banyan_desktop.settings.config import Settings
from banyan_desktop.store.journal import FOLLOW_SECONDS

T = TypeVar("T")
P = ParamSpec("P")
PageName = Literal["work", "approvals", "schedules", "memory", "wiki", "activity", "settings"]
# Before a memory's id in `go`, it opens an imported one in the reader.
READ = "read:"
# Before a question in `go`, it has Memory answer it.
ASK = "ask:"
_BATCH_SECONDS, _SETTLE_SECONDS = 0.1, 0.5
_BUSY_STREAK, _BUSY_SECONDS = 5, 1


@dataclass(frozen=True)
class Notice:
    text: str
    is_error: bool = False
    offer: tuple[str, Callable[[], object]] | None = None


@dataclass
class UnsavedEdit:
    """An edit of a wiki page, and the version that it began from."""

    base: Memory
    text: str

    @property
    def is_changed(self) -> bool:
        return self.text != self.base.content


class WindowSession(QObject):
    work_changed = Signal()
    memory_changed = Signal()
    settings_changed = Signal()
    # The audit log has grown, or a client has come by.
    audited = Signal()
    # The memory node has started, stopped or failed.
    node_changed = Signal()
    # Another project or goal is in view.
    focus_changed = Signal()
    # Ten times a second while agents work here, and once when they stop.
    streamed = Signal()
    noticed = Signal(Notice)
    # A page, and the item on it to show.
    navigated = Signal(str, str)
    # Text for the goal box.
    suggested = Signal(str)
    # Files, and a note's id, for the next message.
    files_offered = Signal(list)
    note_offered = Signal(str)
    # A project whose folder is gone.
    relocate_requested = Signal(Path)
    # A result was pushed from this window.
    published = Signal()
    # The schedules' runs are over, for now.
    summed_up = Signal(Announcement)
    # The window is wanted in front.
    raise_requested = Signal()

    def __init__(self, banyan: Banyan, layout: QSettings) -> None:
        super().__init__()
        self.banyan = banyan
        self.layout = layout
        self.project: Path | None = None
        # A conversation has an id among the goals, and is shown by it too.
        self.goal_id = ""
        self.unsaved_pages: dict[str, UnsavedEdit] = {}
        self._loop = asyncio.get_running_loop()
        self.kernel = KernelThread(banyan, lambda error: self._loop.call_soon_threadsafe(self.show_error, error))
        self.node = NodeProcess(banyan.home, self._on_node_changed)
        self._threads = ThreadPoolExecutor(8, "window")
        # One at a time, so that the last change of a setting is the one that stays.
        self._saving = ThreadPoolExecutor(1, "settings")
        self._tasks: set[asyncio.Task[None]] = set()
        self._wake_follower = threading.Event()
        self._follower = threading.Thread(target=self._follow, name="follow", daemon=True)
        self._closed = False
        # Set once it is known which project and goal the window opens on.
        self.started = asyncio.Event()

    async def call(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Calls a function off the UI thread."""
        return await self._loop.run_in_executor(self._threads, partial(function, *args, **kwargs))

    async def change(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Calls something that writes, and has the pages look at once."""
        try:
            return await self.call(function, *args, **kwargs)
        finally:
            self._wake_follower.set()

    async def on_kernel(self, coroutine: Coroutine[Any, Any, T]) -> T:
        return await asyncio.wrap_future(self.kernel.submit(coroutine))

    def spawn(self, coroutine: Coroutine[Any, Any, object]) -> asyncio.Task[None]:
        """Runs a coroutine on the UI thread, and shows its error, if any."""

        async def guarded() -> None:
            try:
                await coroutine
            except Exception as error:
                self.show_error(error)

        task = self._loop.create_task(guarded())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: coroutine.close())
        if self._closed:
            task.cancel()
        return task

    def perform(self, function: Callable[[], object], notice: Notice | None = None, *, then_drive: str = "") -> None:
        """Runs a change in the background. `then_drive` names a goal that may be able to go on afterwards."""

        async def run() -> None:
            await self.change(function)
            if then_drive:
                self.kernel.drive(then_drive)
            if notice:
                self.noticed.emit(notice)

        self.spawn(run())

    def configure(self, edit: Callable[[Settings], object]) -> None:
        if not self._closed:
            self.perform(self._saving.submit(self.banyan.settings.change, edit).result)

    def set_setting(self, name: str, value: object) -> None:
        """Saves one setting. `name` is its dotted path, such as "node.port"."""
        *tables, key = name.split(".")
        self.configure(lambda settings: setattr(reduce(getattr, tables, settings), key, value))

    def copy(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self.notify("Copied.")

    def notify(self, text: str, offer: tuple[str, Callable[[], object]] | None = None) -> None:
        self.noticed.emit(Notice(text, offer=offer))

    def show_error(self, error: BaseException) -> None:
        offer = None
        if isinstance(error, MissingFolderError):
            offer = "Find it…", partial(self.relocate_requested.emit, error.folder)
        self.noticed.emit(Notice(explained(error, self.banyan.home), is_error=True, offer=offer))

    def go(self, page: PageName, item: str = "") -> None:
        self.navigated.emit(page, item)

    @property
    def folder(self) -> Path:
        """Returns the project, or with none open the place of conversations that are about no folder."""
        return self.project or self.banyan.work.no_folder

    def focus(self, project: Path | None, goal_id: str = "") -> None:
        project = None if project == self.banyan.work.no_folder else project
        if (project, goal_id) != (self.project, self.goal_id):
            self.project, self.goal_id = project, goal_id
            self.layout.setValue("project", str(project))
            self.focus_changed.emit()

    def show_goal(self, project: Path | None, goal_id: str = "") -> None:
        self.focus(project, goal_id)
        self.go("work")

    async def open_project(self, folder: str | Path) -> None:
        project = await self.change(lambda: self.banyan.work.open_project(folder))
        self.spawn(self._ask_for_trust(project))
        recent = await self.call(self.banyan.history.recent, project)
        latest = min(recent, key=lambda one: one.foremost.state.ended, default=None)
        is_over = latest is None or (latest.goal.result and not latest.goal.is_conversation)
        self.focus(project, latest.goal.id if latest and not is_over else "")

    async def _ask_for_trust(self, project: Path) -> None:
        # Reading a hundred skills would compete with the window's first paint.
        await asyncio.sleep(_SETTLE_SECONDS)
        await self.change(lambda: self.banyan.extensions.read_and_ask_for_trust(project))

    async def open_sample(self) -> None:
        project, goal = await self.change(self.banyan.work.copy_sample)
        self.focus(project)
        self.suggested.emit(goal)
        self.go("work")

    async def start(self, folder: Path | None) -> None:
        """Opens the folder or the last project, and takes up the goals that were running."""
        Refresh(self, self, lambda: self.call(self._follow_node), self.settings_changed).request()
        self._follower.start()
        for goal in await self.call(self.banyan.views.interrupted_goals):
            self.kernel.drive(goal.id)
        try:
            await self.call(self.banyan.work.prepare_no_folder)
            recent, last = await self.call(self.banyan.work.recent_projects), self.layout.value("project")
            last_open = [one for one in recent if str(one) == last]
            if wanted := folder or (None if last == str(None) else next(iter(last_open or recent), None)):
                await self.open_project(wanted)
        except BanyanError as error:
            self.show_error(error)
        finally:
            self.started.set()
        self.focus_changed.emit()
        self.perform(lambda: self.banyan.memory.start_background())
        self.perform(self.kernel.adopt_login)
        self.kernel.start_learning()
        self.kernel.start_schedules(self.summed_up.emit)

    async def close(self) -> None:
        self._closed = True
        others = self._tasks - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
        self._wake_follower.set()
        if self._follower.is_alive():
            await self.call(self._follower.join)
        await asyncio.gather(self.call(self.kernel.stop), self.call(self.node.close))
        await self.call(self._saving.shutdown)
        await self.call(self.banyan.drafts.close)
        await self.call(lambda: self.banyan.memory.close())
        self._threads.shutdown(wait=False, cancel_futures=True)
        self.layout.sync()

    def _follow_node(self) -> None:
        # Settings that cannot be read are reported by the pages, and leave the node as it is.
        with suppress(BanyanError):
            self.node.follow(self.banyan.settings.load().node)

    def _on_node_changed(self, state: NodeState) -> None:
        self.node_changed.emit()
        if state.problem:
            self.noticed.emit(Notice(f"The memory is not being served. {state.problem}", is_error=True))

    def _follow(self) -> None:
        """Polls for changes and emits their signals. It has its own thread, so that an idle window never wakes."""
        banyan = self.banyan
        signals = (self.work_changed, self.memory_changed, self.settings_changed, self.audited)
        seen: tuple[object, ...] = (None,) * len(signals)
        working = streak = 0
        while not self._closed:
            self._wake_follower.clear()
            with suppress(sqlite3.Error):
                now = (
                    (banyan.activity.latest_id(), banyan.spending.count_calls_today()),
                    banyan.memory.revision(),
                    banyan.extensions.revision(self.project),
                    banyan.memory.audit_revision(),
                )
                for signal, before, after in zip(signals, seen, now, strict=True):
                    if before != after:
                        signal.emit()
                memory_changed = now[1] != seen[1]
                streak = streak + 1 if memory_changed else 0
                seen = now
            was_working, working = working, self.kernel.busy_workers or self.kernel.streaming
            if working or was_working:
                self.streamed.emit()
            # While clients or an import write without a pause, looking less often leaves the cores to them.
            interval = _BUSY_SECONDS if streak > _BUSY_STREAK else FOLLOW_SECONDS
            self._wake_follower.wait(_BATCH_SECONDS if working else interval)


class Refresh(QObject):
    """Runs `load` when any of `signals` fires, and never twice at once. For a widget, only while it shows.

    With `on_show` it also runs each time the widget is shown, for things whose changes nothing announces.
    """

    def __init__(
        self,
        session: WindowSession,
        owner: QObject,
        load: Callable[[], Awaitable[None]],
        *signals: SignalInstance,
        on_show: bool = False,
    ) -> None:
        super().__init__(owner)
        self._session, self._owner, self._load = session, owner, load
        self._wanted, self._on_show = True, on_show
        self._running: asyncio.Task[None] | None = None
        owner.destroyed.connect(lambda: self._running and self._running.cancel())
        if isinstance(owner, QWidget):
            owner.installEventFilter(self)
        for signal in signals:
            signal.connect(self.request)

    def request(self) -> None:
        self._wanted = True
        self._start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._wanted = self._wanted or self._on_show
            self._start()
        return False

    @property
    def _due(self) -> bool:
        return self._wanted and (not isinstance(self._owner, QWidget) or self._owner.isVisible())

    def _start(self) -> None:
        if self._due and not self._running:
            self._running = self._session.spawn(self._run())

    async def _run(self) -> None:
        try:
            while self._due:
                self._wanted, started = False, time.monotonic()
                await self._load()
                # A view that is slow to load, such as a huge tree, is loaded less often.
                if self._wanted and (took := time.monotonic() - started) > _BATCH_SECONDS:
                    await asyncio.sleep(min(took, 1))
        finally:
            self._running = None
