"""Settings for memory: the search model and linked folders."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from banyan_desktop.app.views import wording
from banyan_desktop.memory.access.grants import parse_expiry
from banyan_desktop.memory.access.namespaces import namespace_label
from banyan_desktop.memory.importing.report import LinkedFolder
from banyan_desktop.settings.memory import EMBEDDERS
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.memory.operations.transfers import TransferBar, Transfers
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.widgets.controls import ActionButton, Button, Dropdown, Field, check_box, labelled
from banyan_desktop.ui.widgets.dialogs import Form
from banyan_desktop.ui.widgets.layout import Slot, arrange, card, item, row, section
from banyan_desktop.ui.widgets.text import Text


class SearchSettings(QFrame):
    def __init__(self, session: WindowSession, actions: Actions, transfers: Transfers) -> None:
        super().__init__()
        self._session, self._transfers = session, transfers
        self._model = Dropdown("Search model")
        self._rerank = check_box("Rerank the best results with a second model: slower, and more accurate")
        self._state = Text(tone="dim")
        self._download = Button("Download", transfers.download_models, "download-simple", "primary")
        self._folders = Slot()
        search = card(
            labelled(self._model),
            self._rerank,
            row(self._state, self._download),
            surface="outline",
        )
        self._ocr_state, self._get_ocr = Text(tone="dim"), Button("Get text recognition", transfers.download_ocr)
        parts = [
            *(TransferBar(transfers), section("Search"), search),
            *(section("Scans and pictures"), card(row(self._ocr_state, self._get_ocr), surface="outline")),
            *(section("Linked folders"), self._folders, row(ActionButton(actions["link_folder"]), None)),
        ]
        arrange(QVBoxLayout(self), parts)
        self._download.hide()
        self._model.activated.connect(lambda: transfers.use_embedder(self._model.value))
        self._rerank.clicked.connect(lambda on: session.set_setting("memory.rerank", on))
        Refresh(session, self, self._load, session.settings_changed, session.memory_changed, transfers.changed)

    async def _load(self) -> None:
        memory = self._session.banyan.memory
        settings, info, folders, offered = await self._session.call(
            lambda: (
                memory.models.settings(),
                memory.embedder_info(),
                memory.files.linked_folders(),
                memory.models.offered(),
            )
        )
        self._model.offer({**offered, settings.embedder: EMBEDDERS.get(settings.embedder, settings.embedder)})
        self._model.choose(settings.embedder)
        self._model.setEnabled(not info.overridden and not self._transfers.busy)
        self._rerank.setChecked(settings.rerank)
        no_reranker = settings.rerank and not info.reranker_ready
        state = [
            info.notice or f"{info.serving} is on this computer. Searching never uses the network.",
            "BANYAN_EMBEDDER in the environment chooses the model." if info.overridden else "",
            "The reranking model is not downloaded yet." if no_reranker else "",
            info.problem,
        ]
        self._state.setText(" ".join(filter(None, state)))
        self._download.setVisible((info.downloadable or no_reranker) and not self._transfers.busy)
        has_ocr = await self._session.call(memory.files.has_ocr)
        self._ocr_state.setText(
            "Imports read their text, on this computer."
            if has_ocr
            else "Reading their text needs a download that takes 300 MB on disk."
        )
        self._get_ocr.setVisible(not has_ocr and not self._transfers.busy)
        if self._folders.has_changed(folders):
            about = Text(
                "A linked folder stays in step with memory, deletions included. Banyan never changes it.", tone="dim"
            )
            self._folders.fill([about, *map(self._folder, folders)])

    def _folder(self, folder: LinkedFolder) -> QWidget:
        until = f", served until {wording.day(folder.expires_at)}" if folder.expires_at else ""
        state = folder.problem or f"In {namespace_label(folder.namespace)}{until}"
        check = Button("Check…", lambda: self._session.spawn(self._transfers.check_folder(folder)))
        limit = Button("Limit…", lambda: self._session.spawn(self._limit(folder)))
        unlink = Button("Unlink…", lambda: self._session.spawn(self._unlink(folder.path)))
        return item(
            "folder-simple", str(folder.path), state, check, limit, unlink, tone="failed" if folder.problem else "dim"
        )

    async def _limit(self, folder: LinkedFolder) -> None:
        memory, part = self._session.banyan.memory, Field("Only this folder inside it", hint="All of it")
        until = Field(
            "For", folder.expires_at.isoformat(timespec="seconds") if folder.expires_at else "", "Ever, or such as 30d"
        )

        async def limit() -> None:
            path, expires_at = folder.path / part.text().strip(), parse_expiry(until.text())
            if path != folder.path:
                await self._transfers.run("Importing", partial(memory.files.narrow_folder, path))
            await self._transfers.run("Importing", partial(memory.files.link_folder, path, expires_at=expires_at))

        about = Text("Beyond these limits, its memories are kept and served to you alone.", tone="dim")
        await Form(self, f"Limit {folder.path.name}", "Save", about, row(labelled(part), labelled(until))).run(limit)

    async def _unlink(self, path: Path) -> None:
        forget, memory = check_box("Also forget what came from it"), self._session.banyan.memory

        async def unlink() -> None:
            await self._session.change(memory.files.unlink_folder, path, forget=forget.isChecked())

        about = Text("Its files stay as they are. Its memories are then served to you alone.")
        await Form(self, f"Unlink {path.name}?", "Unlink", about, forget).run(unlink)
        self._transfers.changed.emit()
