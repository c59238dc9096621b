"""One window for each data folder. A second launch hands its path to the first, and ends."""

import json
import secrets
import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from banyan_desktop.errors import BanyanError, ConfigurationError

PATIENCE_SECONDS = 15
_LONGEST_MESSAGE = 65_536


class Instance(QObject):
    # The path that a later launch was given, or nothing.
    summoned = Signal(str)

    def __init__(self, home: Path) -> None:
        super().__init__()
        self._lock = QLockFile(str(home / "window.lock"))
        self._lock.setStaleLockTime(0)
        self._address = home / "window.address"
        self._server = QLocalServer(self)
        self._server.newConnection.connect(self._accept)

    def claim_or_hand_over(self, message: str | None) -> bool:
        """True if this is the first. Otherwise the first gets the path, or with None is left alone."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        # The first may be starting or ending just now.
        while not self._lock.tryLock(50):
            if self._lock.error() != QLockFile.LockError.LockFailedError:
                raise ConfigurationError(
                    f"Nothing can be written in {self._address.parent}. Make it writable and free some space, or point "
                    "BANYAN_HOME elsewhere."
                )
            if message is None or self._hand_over(message):
                return False
            if time.monotonic() > deadline:
                raise BanyanError("Banyan is already open, but does not answer. End it, and start again.")
        # A name that other users cannot guess, and so cannot take first.
        name = f"banyan-{secrets.token_hex(8)}"
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.listen(name)
        self._address.write_text(name)
        return True

    def stop_listening(self) -> None:
        self._server.close()

    def release(self) -> None:
        self._lock.unlock()

    def _hand_over(self, message: str) -> bool:
        socket = QLocalSocket()
        socket.connectToServer(self._address.read_text() if self._address.exists() else "")
        if not socket.waitForConnected(1000):
            return False
        socket.write(json.dumps(message).encode() + b"\n")
        return socket.waitForReadyRead(PATIENCE_SECONDS * 1000)

    def _accept(self) -> None:
        socket = self._server.nextPendingConnection()
        socket.setReadBufferSize(_LONGEST_MESSAGE)
        socket.readyRead.connect(partial(self._read, socket))
        socket.disconnected.connect(socket.deleteLater)
        self._read(socket)

    def _read(self, socket: QLocalSocket) -> None:
        if socket.canReadLine():
            message = json.loads(bytes(socket.readLine().data()))
            socket.write(b"\n")
            socket.disconnectFromServer()
            self.summoned.emit(message)
