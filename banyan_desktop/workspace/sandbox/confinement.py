"""Confines a task's processes to a layout. The state is found by trying, and a missing sandbox is never hidden."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Literal

from banyan_desktop.errors import InputError
from banyan_desktop.store.journal import new_id
from banyan_desktop.workspace.sandbox.paths import SYSTEM, home_folder, is_within

MOUNTED_CHANNEL = "/run/banyan/channel"

# All but the cgroup namespace. In a new one /proc disagrees with the read-only /sys, and Java fails to read its limits.
_NAMESPACES = ("--unshare-user-try", "--unshare-ipc", "--unshare-pid", "--unshare-net", "--unshare-uts")
_ISOLATION = (*_NAMESPACES, "--die-with-parent", "--new-session", "--cap-drop", "ALL")
_DEVICES = ("--dev", "/dev", "--proc", "/proc")
_UPPER_DISKS = ("ext4", "ext3", "xfs", "btrfs", "f2fs", "bcachefs", "tmpfs")
_PRIVATE_ON_MACOS = ("/Users", "/Volumes", "/private/var/root", "/System/Volumes/Data/Users")


class Writes(Enum):
    REFUSED = auto()
    # They last as long as the sandbox.
    DISCARDED = auto()
    KEPT = auto()


@dataclass(frozen=True)
class Mount:
    target: str
    # What is seen there, lowest first. It never changes.
    sources: tuple[str, ...]
    writes: Writes = Writes.REFUSED
    # The folder in which writes are kept.
    upper: str | None = None


@dataclass(frozen=True)
class Layout:
    """All that a sandbox shows besides the system's own folders."""

    # Where commands see the worktree.
    root: str
    scratch: Path
    mounts: Sequence[Mount]
    links: dict[str, str]
    variables: dict[str, str]

    def reachable(self) -> Iterator[Mount]:
        """Yields the mounts, parents first, but for any that a link put in its way would carry elsewhere."""
        mounts = sorted(self.mounts, key=lambda mount: mount.target.count("/"))
        changeable = [mount for mount in mounts if mount.upper]
        for mount in mounts:
            above = [one for one in changeable if one is not mount and is_within(mount.target, one.target)]
            below = mount.target.removeprefix(above[-1].target) if above else ""
            folders = [*above[-1].sources, above[-1].upper] if above else []
            is_direct = all(os.path.realpath(f"{folder}{below}") == f"{folder}{below}" for folder in folders)
            if is_direct and all(map(os.path.exists, mount.sources)):
                yield mount


@dataclass(frozen=True)
class Sandbox:
    kind: Literal["bubblewrap", "seatbelt", "none"]
    # Why there is none, and what to do about it.
    problem: str = ""
    # Folders can be stacked, and so need not be copied. That takes bubblewrap 0.11 and Linux 5.11.
    has_overlays: bool = False

    @property
    def working(self) -> bool:
        return self.kind != "none"

    @classmethod
    def probe(cls, data_folder: Path | None = None) -> "Sandbox":
        """Tries the sandbox. Overlays also need the data folder to be on a disk that can keep their changes."""
        if sys.platform == "darwin":
            problem = _try_command(["sandbox-exec", "-p", "(version 1)(allow default)", "/usr/bin/true"])
            return cls("none", f"sandbox-exec does not work: {problem}") if problem else cls("seatbelt")
        if not sys.platform.startswith("linux"):
            return cls("none", "Banyan has no sandbox for this system.")
        if not shutil.which("bwrap"):
            return cls("none", "bubblewrap is not installed. Install the package “bubblewrap”.")
        plain = ["bwrap", *_ISOLATION, *_system_arguments(), *_DEVICES]
        overlay = ["--overlay-src", "/usr/bin", "--tmp-overlay", "/tmp"]
        if not _try_command([*plain, *overlay, "/bin/sh", "-c", ": >/tmp/file"]):
            return cls("bubblewrap", has_overlays=data_folder is not None and _supports_overlays(data_folder))
        if problem := _try_command([*plain, "/bin/sh", "-c", ":"]):
            return cls(
                "none",
                f"bubblewrap cannot start ({problem}). On Ubuntu 24.04 and later, AppArmor blocks it: install "
                "“apparmor-profiles” and enable its bwrap-userns-restrict profile. Elsewhere, allow user namespaces.",
            )
        return cls("bubblewrap")

    def prefix(self, layout: Layout, *, network: bool, writes: bool, extra_mounts: Sequence[str] = ()) -> list[str]:
        """Returns the arguments that put a command inside the sandbox. `extra_mounts` are for bubblewrap."""
        match self.kind:
            case "bubblewrap":
                return _bubblewrap_arguments(layout, extra_mounts, network=network, writes=writes)
            case "seatbelt":
                return _seatbelt_arguments(layout, network=network, writes=writes)
            case "none":
                return []


def resolve_login_paths(credentials: Sequence[str], data_folder: Path) -> list[Path]:
    """Returns the paths of an outside agent's logins, and refuses any that holds more than those."""
    paths = [Path(os.path.normpath(Path.home() / os.path.expanduser(one))) for one in credentials]
    for path in paths:
        if not os.path.exists(path):
            raise InputError(f"{path} does not exist. Log in with the agent first, so that it makes it.")
        real = path.resolve()
        if (
            Path.home().resolve().is_relative_to(real)
            or data_folder.is_relative_to(real)
            or real.is_relative_to(data_folder)
        ):
            raise InputError(f"{path} holds more than an agent's login. Name the agent's own folder.")
    return paths


def outside_agent_mounts(program: str, logins: Sequence[Path], layout: Layout) -> list[str]:
    """Returns the arguments that show an outside agent its program and its logins."""
    arguments, home = [], layout.variables["HOME"]
    private_home = next(mount.upper for mount in layout.mounts if mount.target == home)
    for path in logins:
        if Path(layout.root).is_relative_to(path.resolve()) or path.resolve().is_relative_to(layout.root):
            raise InputError(f"{path} overlaps the project, which an agent may change only as a copy.")
        is_in_home = path.is_relative_to(Path.home())
        if is_in_home and (place := Path(private_home or "", path.relative_to(Path.home()))).resolve() != place:
            raise InputError(f"A link in the task's home is in the way of {path}.")
        arguments += ["--bind", str(path), str(Path(home, path.relative_to(Path.home())) if is_in_home else path)]
    return arguments if is_within(program, layout.root) else [*arguments, "--ro-bind", program, program]


def _try_command(command: list[str]) -> str:
    """Runs a command, and returns why it failed or nothing."""
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=20)
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return (done.stderr.strip() or f"exit code {done.returncode}") if done.returncode else ""


def _supports_overlays(folder: Path) -> bool:
    """Judges by the kind of disk, since ending a trial overlay would first write out all that the disk has pending."""
    import psutil

    above = [one for one in psutil.disk_partitions(all=True) if is_within(str(folder), one.mountpoint)]
    return bool(above) and max(reversed(above), key=lambda one: len(one.mountpoint)).fstype in _UPPER_DISKS


def _system_arguments() -> list[str]:
    arguments = []
    for path in SYSTEM:
        if os.path.islink(path) and is_within(os.path.realpath(path), "/usr"):
            arguments += ["--symlink", os.readlink(path), path]
        elif os.path.isdir(path):
            arguments += ["--ro-bind", path, path]
    return arguments


def _bubblewrap_arguments(layout: Layout, extra_mounts: Sequence[str], *, network: bool, writes: bool) -> list[str]:
    arguments = ["bwrap", *_ISOLATION, *_system_arguments(), *_DEVICES, "--tmpfs", "/run"]
    if network:
        resolver = os.path.realpath("/etc/resolv.conf")
        arguments += ["--share-net", "--ro-bind-try", resolver, resolver]
    for mount in layout.reachable():
        arguments += _mount_arguments(mount, layout.scratch, may_keep=writes)
    for link, target in layout.links.items():
        arguments += ["--symlink", target, link]
    arguments += extra_mounts
    if not writes:
        arguments += ["--remount-ro", layout.root]
    # The root stays writable, and empty, for tools whose variables name a folder that is not shown.
    return [*arguments, "--chdir", layout.root]


def _mount_arguments(mount: Mount, scratch: Path, *, may_keep: bool) -> list[str]:
    lower = [word for source in mount.sources for word in ("--overlay-src", source)]
    if not mount.sources:
        return ["--bind", mount.upper, mount.target] if mount.upper else ["--tmpfs", mount.target]
    if mount.upper and may_keep:
        (work := scratch / "work" / new_id()).mkdir(parents=True)
        return [*lower, "--overlay", mount.upper, str(work), mount.target]
    if mount.writes != Writes.REFUSED:
        return [*lower, *(["--overlay-src", mount.upper] if mount.upper else []), "--tmp-overlay", mount.target]
    return (
        [*lower, "--ro-overlay", mount.target]
        if len(mount.sources) > 1
        else ["--ro-bind", *mount.sources, mount.target]
    )


def _seatbelt_arguments(layout: Layout, *, network: bool, writes: bool) -> list[str]:
    # Paths go in as parameters, so none can change the profile's meaning. The last rule that matches wins.
    parameters: dict[str, str] = {}

    def under(paths: Sequence[str]) -> str:
        names = [f"P{len(parameters) + number}" for number in range(len(paths))]
        parameters.update(zip(names, paths, strict=True))
        return " ".join(f'(subpath (param "{name}"))' for name in names)

    own = under([mount.target for mount in layout.mounts if mount.upper])
    rules = [
        "(version 1) (allow default) (deny file-write*) (deny network*) (deny appleevent-send) (deny lsopen)",
        # Checking a certificate goes through trustd, which stays reachable.
        '(deny mach-lookup (global-name "com.apple.SecurityServer") (global-name "com.apple.pasteboard.1"))',
        '(allow mach-lookup (global-name "com.apple.trustd") (global-name "com.apple.trustd.agent"))',
        f"(deny file-read-data {under([*_PRIVATE_ON_MACOS, home_folder()])})",
        f"(allow file-read-data {under([mount.target for mount in layout.mounts])})",
        f'(allow file-write* {own} (literal "/dev/null") (subpath "/dev/fd"))',
        '(allow pseudo-tty) (allow file-write* file-ioctl (literal "/dev/ptmx") (regex #"^/dev/ttys[0-9]+$"))',
        f"(deny file-write* {under([f'{layout.root}/.git' if writes else layout.root])})",
        f"(allow network-bind network-inbound network-outbound {own})",
        '(allow network-bind network-inbound (local ip "localhost:*"))',
        '(allow network-outbound (remote ip "localhost:*"))',
        '(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))' if network else "",
    ]
    return ["sandbox-exec", *(f"-D{name}={path}" for name, path in parameters.items()), "-p", "\n".join(rules)]
