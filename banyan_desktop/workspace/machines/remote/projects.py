"""A machine's copies of projects: their git objects, and the dependencies that their set-up commands installed."""

import asyncio
import os
import re
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from filelock import AsyncFileLock

from banyan_desktop.workspace.commands.shell import in_thread
from banyan_desktop.workspace.environment.manifests import is_manifest
from banyan_desktop.workspace.environment.survey import SandboxGrants, Survey
from banyan_desktop.workspace.git.repository import Repository
from banyan_desktop.workspace.git.worktree import remove_folder
from banyan_desktop.workspace.machines.messages import Preparation, ProjectVersion
from banyan_desktop.workspace.machines.transfer import store_delta
from banyan_desktop.workspace.pool import WorkspacePool
from banyan_desktop.workspace.sandbox.confinement import Sandbox
from banyan_desktop.workspace.sandbox.layers import digest
from banyan_desktop.workspace.task_workspace import SETUP_LAYER

# What no run has used for this long is removed.
KEPT_DAYS = 30
_ALSO_READ = re.compile(r"(\.lock|(requirements|constraints).*\.(txt|in))$")


class ProjectCopies:
    def __init__(self, home: Path) -> None:
        self._home, self._sandbox = home, Sandbox.probe(home)
        # Each with the layers of its set-up command.
        self.prepared: dict[ProjectVersion, tuple[WorkspacePool, tuple[str, ...]]] = {}

    def list_trees(self, project_id: str) -> list[str]:
        """Returns the tree that the project was last prepared with, if any."""
        with suppress(FileNotFoundError):
            return (self._home / "projects" / project_id / "tree").read_text().split()
        return []

    async def prepare(self, request: Preparation) -> None:
        project = request.project
        repository = Repository(Path(project.folder), self._home, project.id)
        grants = SandboxGrants(domains=project.domains, setup=project.setup)
        pool = WorkspacePool(repository, self._sandbox, lambda: grants)
        async with AsyncFileLock(repository.area / "preparing.lock"):
            await in_thread(partial(_store, repository, request))
            pool.survey = Survey(await in_thread(partial(repository.files, project.tree)))
            layers = (await _install(pool, project),) if project.setup else ()
        await asyncio.to_thread(pool.host)
        for other, (earlier, _) in self.prepared.items():
            if other.id == project.id:
                earlier.release_spare()
        self.prepared[project] = pool, layers

    def remove_unused(self) -> None:
        oldest = time.time() - KEPT_DAYS * 86_400
        for folder in (*self._home.glob("projects/*/dependencies/*"), *self._home.glob("projects/*")):
            with suppress(OSError):
                if folder.stat().st_mtime < oldest:
                    remove_folder(folder)


def _store(repository: Repository, request: Preparation) -> None:
    repository.create()
    store_delta(repository, request.delta)
    (repository.path / "info" / "exclude").write_bytes(request.excludes)
    (draft := repository.area / "tree.draft").write_text(request.project.tree)
    draft.replace(repository.area / "tree")


async def _install(pool: WorkspacePool, project: ProjectVersion) -> str:
    """Returns the set-up command's layer. It runs again only if a file that it is likely to read has changed."""
    find = partial(pool.repository.objects.find, project.tree)
    named = {os.path.normpath(word) for word in re.findall(r"[^\s'\"=;&|<>()]+", project.setup)}
    inputs = (path for path in pool.files if is_manifest(path) or path in named or _ALSO_READ.search(path))
    manifests = [(path, find(path).blob) for path in inputs]
    name = f"shared{SETUP_LAYER}{digest(project.setup, project.folder, manifests or project.tree)}"
    if not pool.has_layer(name):
        await pool.run_setup(name, await in_thread(partial(pool.repository.commit, project.tree, None, "Start")))
    os.utime(pool.layer(name).folder)
    return name
