"""Collects a command's output in bounded memory, however much it prints."""

import os
import re
import threading
from contextlib import suppress
from pathlib import Path

KEPT_BYTES = 8_000
MAX_LOG_BYTES = 10 * 1024**2
_DRAIN_SECONDS = 0.2
_COLOURS = re.compile(rb"\x1b\[[\d;]*[mK]")


class Output:
    """Reads `descriptor` until every writer is gone, so that a background process never blocks on a full pipe."""

    def __init__(self, descriptor: int, log: Path) -> None:
        self._head = b""
        self._tail = b""
        self._size = 0
        self._lock = threading.Lock()
        self._log = log.open("wb", buffering=0)
        self._logged = 0
        self._reader = threading.Thread(target=self._read, args=(descriptor,), daemon=True)
        self._reader.start()

    def finish(self, log_name: str | None) -> str:
        self._reader.join(_DRAIN_SECONDS)
        with self._lock:
            self._log.close()
        return self.text(log_name)

    def text(self, log_name: str | None) -> str:
        """Returns what has been printed. `log_name` is where its reader can find more."""
        with self._lock:
            left_out = self._size - len(self._head) - len(self._tail)
            if not left_out:
                return to_text(self._head + self._tail)
            pointer = f"; the first {MAX_LOG_BYTES // 1024**2} MB are in {log_name}" if log_name else ""
            if self._logged < min(self._size, MAX_LOG_BYTES):
                pointer = ""
            gap = f"\n[… {left_out:,} of {self._size:,} bytes left out{pointer} …]\n"
            return to_text(self._head) + gap + to_text(self._tail)

    def _read(self, descriptor: int) -> None:
        try:
            while chunk := os.read(descriptor, 1 << 16):
                with self._lock:
                    if self._logged == self._size < MAX_LOG_BYTES and not self._log.closed:
                        # On a full disk the log ends here, and the command goes on.
                        with suppress(OSError):
                            self._logged += self._log.write(chunk[: MAX_LOG_BYTES - self._size])
                    room = KEPT_BYTES - len(self._head)
                    self._head += chunk[:room]
                    self._tail = (self._tail + chunk[room:][-KEPT_BYTES:])[-KEPT_BYTES:]
                    self._size += len(chunk)
        finally:
            os.close(descriptor)
            with self._lock:
                self._log.close()


def to_text(printed: bytes) -> str:
    """Returns what a command printed, without its colours."""
    return _COLOURS.sub(b"", printed).decode(errors="replace")
