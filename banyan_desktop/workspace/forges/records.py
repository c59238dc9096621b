"""A project on a forge, and what is said there of a pull request. Its texts are other people's: data, not orders."""

import re
from dataclasses import dataclass
from typing import Protocol
from urllib.parse import urlsplit


@dataclass(frozen=True)
class HostedProject:
    # Such as https://github.com.
    site: str
    # Such as owner/name.
    path: str

    @classmethod
    def parse(cls, address: str) -> "HostedProject | None":
        """Reads a remote's address. None for one that is on no server, such as a folder."""
        if found := re.fullmatch(r"(?:[\w.-]+@)?(\w[\w.-]+):(?!//)/?(.+)", address):
            address = f"ssh://{found[1]}/{found[2]}"
        try:
            parts = urlsplit(address)
        except ValueError:
            return None
        path = parts.path.strip("/").removesuffix(".git")
        if parts.scheme not in ("http", "https", "ssh", "git") or not parts.hostname or "/" not in path:
            return None
        is_web = parts.scheme.startswith("http")
        host = parts.netloc.rpartition("@")[2] if is_web else re.sub(r"^(alt)?ssh\.(?=git)", "", parts.hostname)
        return cls(f"{parts.scheme if is_web else 'https'}://{host}", path)

    @property
    def host(self) -> str:
        return self.site.partition("://")[2]

    @property
    def address(self) -> str:
        return f"{self.site}/{self.path}"


@dataclass(frozen=True)
class ForgeCheck:
    name: str
    # None while it is still to come.
    passed: bool | None
    # The job whose log tells why it failed, if it is one of the forge's own.
    job: str = ""


@dataclass(frozen=True)
class ReviewComment:
    id: str
    author: str
    text: str
    # A file and line, if it is about one.
    place: str = ""
    # An agent has been given it, and has finished.
    is_followed_up: bool = False


@dataclass(frozen=True)
class PullRequest:
    address: str
    # Such as “open” or “merged”.
    state: str
    checks: list[ForgeCheck]
    comments: list[ReviewComment]

    @property
    def needs_work(self) -> bool:
        has_new_comment = any(not one.is_followed_up for one in self.comments)
        return self.state == "open" and (has_new_comment or any(one.passed is False for one in self.checks))


class Forge(Protocol):
    """A project, reached through a tool that is signed in to its site."""

    def open_pull_request(self, branch: str, base: str, title: str, body: str) -> str:
        """Opens one, or gives this text to the branch's open one. Returns its address."""

    def read_pull_request(self, branch: str) -> PullRequest: ...

    def read_log(self, job: str) -> str: ...

    def read_issue(self, number: str) -> tuple[str, str]:
        """Returns its title and text."""
