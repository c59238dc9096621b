"""Errors whose message is written for a person. Every way in shows them as they are, with no traceback."""

from pathlib import Path


class BanyanError(Exception):
    exit_code = 1


class InputError(BanyanError):
    """The arguments, or a file they name, cannot be used. Nothing was changed."""

    exit_code = 2


class MissingFolderError(InputError):
    def __init__(self, folder: Path) -> None:
        super().__init__(f"The folder {folder} does not exist.")
        self.folder = folder


class ConfigurationError(BanyanError):
    """Settings, credentials or the installation need attention before anything can go on."""

    exit_code = 3


class TrustNeededError(ConfigurationError):
    """No work goes on until the user has looked at a change to a project's guards."""

    exit_code = 4


def is_disk_full(error: BaseException) -> bool:
    """Recognises a full disk by the words of the system and of SQLite, since only words come back from git."""
    return any(words in str(error) for words in ("No space left on device", "Disk quota exceeded", "disk is full"))
