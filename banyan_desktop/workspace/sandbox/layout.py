"""Lays out one worktree's sandbox: what is mounted where, and which ignored files are copied into the worktree."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from banyan_desktop.workspace.environment.host import Host
from banyan_desktop.workspace.environment.survey import Survey, holds_dependencies
from banyan_desktop.workspace.git.worktree import Worktree
from banyan_desktop.workspace.sandbox import copies, layers
from banyan_desktop.workspace.sandbox.confinement import MOUNTED_CHANNEL, Layout, Mount, Sandbox, Writes
from banyan_desktop.workspace.sandbox.git_view import write_view
from banyan_desktop.workspace.sandbox.layers import HOME, Layer, is_in_project, list_sources
from banyan_desktop.workspace.sandbox.paths import home_folder, is_system, is_within, trace_links
from banyan_desktop.workspace.sandbox.secrets import is_private_repository

# Without overlays, a larger folder is not copied. It is read-only if it holds dependencies, and otherwise not shown.
MAX_COPIED_FILES, MAX_COPIED_BYTES = 300_000, 4 * 1024**3


@dataclass(frozen=True)
class Stack:
    """The layers of one workspace."""

    # Lowest first.
    installed: Sequence[Layer] = ()
    # The one that keeps what this workspace installs.
    own: Layer | None = None
    warm: Layer | None = None


class LayoutBuilder:
    def __init__(self, sandbox: Sandbox, worktree: Worktree, survey: Survey, host: Host, stack: Stack) -> None:
        self._sandbox, self._worktree, self._survey, self._host, self._stack = sandbox, worktree, survey, host, stack
        self._project = str(worktree.repository.folder)
        self._mounted = sandbox.kind == "bubblewrap"
        self._mounts: dict[str, Mount] = {}
        # The places whose changes go to the scratch folder, and where.
        self.scratch_places: dict[str, Path] = {}
        # Some of the user's build output is shown with its own times.
        self.shows_dated_output = False

    def build(self) -> Layout:
        worktree, scratch = self._worktree, self._worktree.scratch
        for folder in ("tmp", "channel", "home", "empty"):
            (scratch / folder).mkdir(parents=True, exist_ok=True)
        (scratch / "nothing").touch()
        self._place_project()
        git_mounts = write_view(worktree, self._host.history, mounted=self._mounted)
        if not self._mounted:
            return self._unmounted_layout(git_mounts)
        home = home_folder() if home_folder() != "/" else "/run/banyan/home"
        self._replace_home(home)
        self._place_toolchains()
        for folder in ("/tmp", "/var/tmp"):
            self._add(Mount(folder, (), Writes.KEPT, str(scratch / "tmp")))
        self._add(Mount(self._project, (), Writes.KEPT, str(worktree.path)))
        self._place_masks()
        self._place_settings()
        for target, source in {**git_mounts, MOUNTED_CHANNEL: str(scratch / "channel")}.items():
            self._add(Mount(target, (source,)))
        self._mask_stored_secrets(git_mounts)
        variables = {**self._host.variables, "HOME": home, "TMPDIR": "/tmp"}
        return Layout(
            self._project, scratch, list(self._mounts.values()), self._make_links(), _with_java_home(variables)
        )

    def _unmounted_layout(self, git_mounts: dict[str, str]) -> Layout:
        """Lists what may be read and written where the system cannot put folders in other places."""
        worktree, toolchains = self._worktree, self._host.toolchains
        readable = [*toolchains.programs, *toolchains.writable, *git_mounts.values(), str(worktree.scratch)]
        writable = [worktree.path, worktree.scratch / "home", worktree.scratch / "tmp"]
        mounts = [Mount(path, (path,)) for path in readable if not is_within(path, self._project)]
        mounts += [Mount(str(path), (), Writes.KEPT, str(path)) for path in writable]
        variables = {**self._host.variables, "HOME": str(writable[1]), "TMPDIR": str(writable[2])}
        search = [folder.replace(f"{self._project}/", f"{worktree.path}/") for folder in variables["PATH"].split(":")]
        variables["PATH"] = ":".join(search)
        # The home is another folder here, so the tools that live in the user's are pointed at by name.
        for name, folder in (("CARGO_HOME", ".cargo"), ("PYENV_ROOT", ".pyenv"), ("PYTHONUSERBASE", ".local")):
            variables.setdefault(name, f"{home_folder()}/{folder}")
        return Layout(str(worktree.path), worktree.scratch, mounts, {}, _with_java_home(variables))

    def _place_project(self) -> None:
        survey, stack, worktree = self._survey, self._stack, self._worktree
        kept = [*stack.installed, *filter(None, [stack.own])]
        installed = [place for layer in kept for place in layer.index.places if is_in_project(place)]
        dependencies = dict.fromkeys([*survey.dependencies, *installed] if self._mounted else [])
        built = [place for place in (stack.warm.index.places if stack.warm else ()) if is_in_project(place)]
        users_places = {*survey.dependencies, *survey.outputs, *survey.generated}
        copied = []
        for place in dict.fromkeys([*dependencies, *survey.outputs, *survey.generated, *built]):
            own = f"{self._project}/{place}" if place in users_places else None
            sources = list_sources(place, own, [*kept, *filter(None, [stack.warm])])
            parent = (worktree.path / place).parent
            if not sources or parent.resolve() != parent:
                continue
            is_folder = os.path.isdir(sources[-1]) and not os.path.islink(sources[-1])
            is_packages = place in dependencies and (place in survey.dependencies or self._is_packages(place, sources))
            if is_folder and is_packages and self._can_mount(place):
                self._place_writable(place, f"{self._project}/{place}", own)
            elif is_folder and any(map(layers.is_large, sources)) and self._sandbox.has_overlays:
                self._place_large_output(place, sources, own)
            elif not layers.is_large(sources[-1], MAX_COPIED_FILES, MAX_COPIED_BYTES):
                self._copy(place, sources, own)
                copied.append(place)
        worktree.exclude(copied)
        points = [os.path.relpath(target, self._project) for target in self._mounts]
        worktree.make_folders([*points, *survey.submodules])

    def _is_packages(self, place: str, sources: Sequence[str]) -> bool:
        return any(holds_dependencies(Path(source)) for source in sources) or self._is_own(place)

    def _is_own(self, place: str) -> bool:
        return bool(self._stack.own and place in self._stack.own.index.places)

    def _can_mount(self, place: str) -> bool:
        """Tells whether a mount would hide neither existing files nor those that the task is to deliver."""
        target = self._worktree.path / place
        is_empty = not os.path.lexists(target) or (
            not target.is_symlink() and target.is_dir() and not os.listdir(target)
        )
        return is_empty and not any(is_within(output, place) for output in self._worktree.outputs)

    def _place_large_output(self, place: str, sources: Sequence[str], own: str | None) -> None:
        if self._can_mount(place):
            upper = self.scratch_places[place] = self._worktree.scratch / "upper" / layers.digest(place)
            upper.mkdir(parents=True, exist_ok=True)
            self._worktree.overlays[place] = upper
            self._add(Mount(f"{self._project}/{place}", tuple(sources), Writes.KEPT, str(upper)))
            self.shows_dated_output |= own in sources

    def _copy(self, place: str, sources: Sequence[str], own: str | None) -> None:
        # The package managers' settings are placed later, without their logins.
        settings = (os.path.relpath(path, self._project) for path in self._host.registries.files)
        worktree, withheld = self._worktree, {*self._survey.withheld, *settings}

        def should_skip(target: Path) -> bool:
            path = target.relative_to(worktree.path).as_posix()
            return path in withheld or is_private_repository(path) or worktree.is_declared(path)

        copies.copy_into_worktree(worktree, place, sources, own, should_skip)

    def _place_writable(self, place: str, target: str, own: str | None) -> None:
        """Mounts dependencies or a cache. Changes go to the workspace's own layer, or are thrown away."""
        layer, sources = self._stack.own, list_sources(place, own, self._stack.installed)
        if own and any(point != own and is_within(point, own) for point in self._host.mount_points):
            self._add(Mount(target, (own,)))
        elif layer and layer.index.places.get(place):
            self._add(Mount(target, (), Writes.KEPT, str(layer.open(place))))
        elif layer and (self._sandbox.has_overlays or not sources):
            self._add(Mount(target, tuple(sources), Writes.KEPT, str(layer.open(place))))
        elif self._sandbox.has_overlays:
            self._add(Mount(target, tuple(sources), Writes.DISCARDED))
        elif layers.is_large(sources[-1], MAX_COPIED_FILES, MAX_COPIED_BYTES):
            self._add(Mount(target, tuple(sources[-1:])))
        else:
            copy = self._worktree.area / "copies" / layers.digest(place)
            copies.mirror(sources, copy)
            if layer:
                layer.take(place, copy, replaces=True)
            self._add(Mount(target, (), Writes.KEPT, str(layer.path_of(place) if layer else copy)))

    def _replace_home(self, home: str) -> None:
        if self._stack.own:
            self._place_writable(HOME, home, None)
            return
        sources = list_sources(HOME, None, [*self._stack.installed, *filter(None, [self._stack.warm])])
        upper = self.scratch_places[HOME] = self._worktree.scratch / "home"
        if sources and not self._sandbox.has_overlays:
            copies.mirror(sources, upper)
            sources = []
        self._add(Mount(home, tuple(sources), Writes.KEPT, str(upper)))

    def _place_toolchains(self) -> None:
        toolchains, stack = self._host.toolchains, self._stack
        writable = {*toolchains.writable, *filter(None, [self._host.enclosing])}
        paths = sorted(path for path in {*toolchains.programs, *writable} if not is_within(path, self._project))
        for path in paths:
            above = [other for other in paths if other != path and is_within(path, other)]
            if writable.intersection(above) or (above and path not in writable):
                continue
            is_copyable = self._sandbox.has_overlays or (path in writable and path != self._host.enclosing)
            is_wanted = path in writable or (stack.own and os.access(path, os.W_OK) and path != sys.prefix)
            # An overlay cannot hold its own upper folder.
            holds_data = is_within(str(self._worktree.repository.home), path)
            if os.path.isdir(path) and is_wanted and is_copyable and not holds_data:
                self._place_writable(path, path, path)
            else:
                self._add(Mount(path, tuple(list_sources(path, path, stack.installed))))

    def _place_masks(self) -> None:
        withheld = [f"{self._project}/{path}" for path in self._survey.withheld]
        for path in [*self._host.masks, *withheld]:
            if self._is_shown(path):
                empty = self._worktree.scratch / ("empty" if os.path.isdir(path) else "nothing")
                holds_mounts = any(is_within(target, path) for target in self._mounts)
                self._add(Mount(path, () if holds_mounts else (str(empty),)))

    def _mask_stored_secrets(self, git_mounts: dict[str, str]) -> None:
        """Hides git's own copy of a file of secrets, which a stash or a snapshot of format 8 may have made."""
        for blob in self._survey.withheld_blobs:
            for target, store in git_mounts.items():
                if os.path.isfile(f"{store}/{blob[:2]}/{blob[2:]}"):
                    self._add(Mount(f"{target}/{blob[:2]}/{blob[2:]}", (str(self._worktree.scratch / "nothing"),)))

    def _place_settings(self) -> None:
        """Shows the package managers' settings without their credentials."""
        for path, text in self._host.registries.files.items():
            place = os.path.relpath(path, self._project)
            if is_within(path, self._project) and not self._is_shown(path):
                if place in self._survey.files or place in self._survey.included:
                    continue
                if self._worktree.is_free(place) and (self._worktree.path / place).parent.is_dir():
                    self._worktree.forget_known_edits()
                    self._worktree.exclude([place])
                    (self._worktree.path / place).write_text(text, encoding="utf-8")
                continue
            # Named by its content, so that it is written once and not for every command.
            if not (copy := self._worktree.area / f"settings-{layers.digest(text)}").exists():
                copy.with_suffix(".draft").write_text(text, encoding="utf-8")
                copy.with_suffix(".draft").replace(copy)
            folder = os.path.realpath(os.path.dirname(path))
            target = os.path.realpath(path) if is_system(folder) else f"{folder}/{os.path.basename(path)}"
            self._add(Mount(target, (str(copy),)))

    def _is_shown(self, path: str) -> bool:
        """Tells whether the user's own file at this path would be seen."""
        if (nearest := self._nearest_mount(path)) is None:
            return is_system(path) and os.path.exists(path)
        is_users = nearest.target in nearest.sources or "/copies/" in (nearest.upper or "")
        return is_users and nearest.target != path and os.path.exists(path)

    def _make_links(self) -> dict[str, str]:
        """Makes the links by which the user's paths lead to what is shown. Returns those that bubblewrap must make."""
        links = {**self._host.toolchains.links, **trace_links(os.path.expanduser("~"))}
        for path in self._host.registries.files:
            links |= trace_links(os.path.dirname(path))
        remaining = {}
        for link, target in links.items():
            nearest = self._nearest_mount(link)
            if nearest is None and not is_system(link):
                remaining[link] = target
            elif nearest and nearest.upper and nearest.target != self._project and not self._is_shown(link):
                _make_link(Path(nearest.upper, os.path.relpath(link, nearest.target)), target)
        return remaining

    def _nearest_mount(self, path: str) -> Mount | None:
        above = [mount for target, mount in self._mounts.items() if is_within(path, target)]
        return max(above, key=lambda mount: len(mount.target), default=None)

    def _add(self, mount: Mount) -> None:
        self._mounts[mount.target] = mount


def _make_link(link: Path, target: str) -> None:
    with suppress(OSError):
        if link.parent.resolve() == link.parent:
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(target)


def _with_java_home(variables: dict[str, str]) -> dict[str, str]:
    """Tells Java of the home folder where that is not the one in the password database, which it would take."""
    if os.path.expanduser(f"~{os.environ.get('USER', 'root')}") == variables["HOME"]:
        return variables
    options = f'{variables.get("JAVA_TOOL_OPTIONS", "")} "-Duser.home={variables["HOME"]}"'
    return variables | {"JAVA_TOOL_OPTIONS": options.strip()}
