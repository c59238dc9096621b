"""The files, images and notes of the message that is being written."""

import asyncio
import base64
import json
from dataclasses import asdict
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QImage, QImageReader
from PySide6.QtWidgets import QFileDialog, QWidget

from banyan_desktop.errors import InputError
from banyan_desktop.kernel.state import mail
from banyan_desktop.kernel.state.mail import Attachment
from banyan_desktop.memory.access.callers import Caller
from banyan_desktop.memory.records import UnknownMemoryError
from banyan_desktop.models.images import IMAGE_SUFFIXES, MAX_IMAGE_CHARACTERS, MAX_IMAGES
from banyan_desktop.ui.conversation.current import CurrentConversation
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.widgets.controls import Field, icon_button
from banyan_desktop.ui.widgets.dialogs import choose_paths, run_dialog
from banyan_desktop.ui.widgets.icons import Glyph
from banyan_desktop.ui.widgets.layout import Slot, row
from banyan_desktop.ui.widgets.lists import Row
from banyan_desktop.ui.widgets.picker import Picker
from banyan_desktop.ui.widgets.text import Line

# Providers scale larger images down to this anyway.
_LARGEST_IMAGE = QSize(1568, 1568)
_NOTES_OFFERED = 20


class Attachments(Slot):
    def __init__(self, current: CurrentConversation) -> None:
        super().__init__(gap=2)
        self._current, self._session, self._place = current, current.session, ""
        self.files: list[Attachment] = []
        # The text of each is the picture, in base64.
        self.images: list[Attachment] = []
        # They are not stored, so that purging a note leaves no word of it.
        self._titles: dict[str, str] = {}
        self.hide()

    def move_to(self, place: str, *, carry: bool) -> None:
        """Shows those of another place's draft. With `carry`, the present ones go along."""
        if (place := f"{place}/attachments") != self._place:
            carried = (self.files, self.images) if carry else ([], [])
            if carry:
                self.remove([*self.files, *self.images])
            self._place, (self.files, self.images) = place, carried
            self._show()
            self._session.spawn(self._load(place))

    def remove(self, gone: list[Attachment]) -> None:
        self._change([one for one in self.files if one not in gone], [one for one in self.images if one not in gone])

    async def pick_files(self) -> None:
        await self.add_files(await choose_paths(self, "Attach files or images", QFileDialog.FileMode.ExistingFiles))

    async def pick_note(self) -> None:
        picker = _NotePicker(self._session, self)
        if await run_dialog(picker) and picker.matches.key:
            await self.add_note(picker.matches.key)

    async def add_files(self, paths: list[Path]) -> None:
        """Adds all that can be added, and then names the others."""
        from banyan_desktop.app.goals.attachments import read_attachment

        problems = []
        for path in paths[: mail.MAX_ATTACHMENTS + MAX_IMAGES + 1]:
            try:
                if path.suffix.lower() in IMAGE_SUFFIXES:
                    await self.add_image(await self._session.call(_read_image, path), path.name)
                else:
                    read = await self._session.call(read_attachment, path)
                    self._change([*self.files, read], self.images)
            except InputError as error:
                problems.append(str(error))
        if problems:
            raise InputError(" ".join(dict.fromkeys(problems)))

    async def add_image(self, image: QImage, name: str = "Pasted image") -> None:
        session, choice, connections = self._session, self._current.choice, self._session.banyan.connections
        chosen = await session.call(connections.choose, choice.connection, choice.model)
        facts, _ = await session.on_kernel(connections.facts(chosen))
        if not facts.images:
            raise InputError(
                f"{chosen.models[0]} is not known to take images. If it does, say so in Settings, under Models."
            )
        encoded = await session.call(_encode, image, name)
        self._change(self.files, [*self.images, Attachment(name, encoded)])

    async def add_note(self, memory_id: str) -> None:
        banyan, caller = self._session.banyan, Caller.assistant_of(self._session.folder)
        try:
            note = await self._session.call(lambda: banyan.memory.as_caller(caller).get(memory_id))
        except UnknownMemoryError as error:
            raise InputError("The assistant may not read that note here. Settings › Access says who may.") from error
        self._titles[note.id] = note.title or " ".join(note.content[:60].split())
        self._change([*self.files, Attachment("A note", memory_id=note.id, version=note.version)], self.images)

    async def _load(self, place: str) -> None:
        stored = await asyncio.wrap_future(self._session.banyan.drafts.load(place))
        if place == self._place and (stored or self.files or self.images):
            files, images = ([Attachment(**one) for one in kind] for kind in json.loads(stored or "[[], []]"))
            self._change([*files, *self.files], [*images, *self.images])

    def _change(self, files: list[Attachment], images: list[Attachment]) -> None:
        files, images = list(dict.fromkeys(files)), list(dict.fromkeys(images))
        mail.check("A message", [one.text for one in images], files)
        self.files, self.images = files, images
        stored = json.dumps([list(map(asdict, kind)) for kind in (files, images)]) if files or images else ""
        self._session.banyan.drafts.save(self._place, stored)
        self._show()

    def _show(self) -> None:
        icons = {one: "note" if one.memory_id else "file-text" for one in self.files} | dict.fromkeys(
            self.images, "image"
        )
        names = [self._titles.get(one.memory_id, one.name) for one in icons]
        self.fill(
            row(Glyph(icon), Line(name), icon_button(f"Remove {name}", partial(self.remove, [one]), "x"))
            for (one, icon), name in zip(icons.items(), names, strict=True)
        )
        self.setVisible(bool(icons))


class _NotePicker(Picker):
    def __init__(self, session: WindowSession, parent: QWidget) -> None:
        super().__init__(parent.window(), "Attach a note", Field("Words", hint="Search your notes"), "Notes found")
        self._session = session
        Refresh(session, self, self._load, self.words.textChanged)

    async def _load(self) -> None:
        banyan, caller, words = self._session.banyan, Caller.assistant_of(self._session.folder), self.words.text()

        def find() -> list[Row]:
            memory = banyan.memory.as_caller(caller)
            hits = memory.search(words, k=_NOTES_OFFERED, typing=True).hits if words.strip() else ()
            notes = [hit.memory for hit in hits] if words.strip() else memory.browse(limit=_NOTES_OFFERED)
            return [Row(one.id, one.title or one.content[:80], "note", notes=((one.location, "dim"),)) for one in notes]

        self.offer(await self._session.call(find), "Nothing found")


def _read_image(path: Path) -> QImage:
    reader = QImageReader(str(path))
    reader.setAutoTransform(True)
    return reader.read()


def _encode(image: QImage, name: str) -> str:
    if image.size().boundedTo(_LARGEST_IMAGE) != image.size():
        image = image.scaled(
            _LARGEST_IMAGE, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
    buffer = QBuffer()
    if not image.save(buffer, "PNG"):  # type: ignore[call-overload]
        raise InputError(f"{name} cannot be read as an image.")
    # A photograph is many times larger as a PNG.
    if buffer.size() * 4 // 3 > MAX_IMAGE_CHARACTERS:
        image.save(buffer := QBuffer(), "JPEG", 90)  # type: ignore[call-overload]
    return base64.b64encode(buffer.data().data()).decode()
