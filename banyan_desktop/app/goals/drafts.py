"""Keeps what was typed and not sent. Calls return at once, and take effect in their order."""

from concurrent.futures import Future, ThreadPoolExecutor

from banyan_desktop.store.database import Database


class DraftStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._thread = ThreadPoolExecutor(1, "drafts")
        self._unwritten: dict[str, str] = {}

    def save(self, place: str, body: str) -> None:
        """Replaces the draft of a place, which begins with the id of its goal or conversation if it has one."""
        self._unwritten[place] = body.encode(errors="replace").decode()
        self._thread.submit(self._write, place)

    def load(self, place: str) -> Future[str]:
        return self._thread.submit(lambda: self._database.value("SELECT body FROM drafts WHERE place = ?", place) or "")

    def close(self) -> None:
        """Waits until everything is written."""
        self._thread.shutdown()

    def _write(self, place: str) -> None:
        # Of several keystrokes that waited, only the last is written.
        if (body := self._unwritten.pop(place, None)) is None:
            return
        with self._database.transaction():
            self._database.execute("DELETE FROM drafts WHERE place = ?", place)
            if body:
                self._database.insert("drafts", place=place, body=body)
