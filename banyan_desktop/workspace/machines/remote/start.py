"""The program that is started on a machine: `start.py describe`, or `start.py serve NAME SLOTS SILENCE`."""

import asyncio
import fcntl
import json
import os
import platform
import sys
import traceback
from pathlib import Path


def describe(home: Path) -> None:
    from banyan_desktop.workspace.environment.versions import TOOLS, ask_versions
    from banyan_desktop.workspace.sandbox.confinement import Sandbox

    sandbox = Sandbox.probe(home)
    facts = {
        "cores": len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1,
        "system": f"{platform.system()} {platform.machine()}",
        "toolchains": ask_versions(list(TOOLS)),
        "problem": "" if sandbox.kind == "bubblewrap" else sandbox.problem or "Only bubblewrap, on Linux, will do.",
    }
    print(f"\n{json.dumps(facts)}")


async def serve(home: Path, name: str, slots: int, silence: float) -> None:
    from banyan_desktop.workspace.machines.dask import worker
    from banyan_desktop.workspace.machines.remote.projects import ProjectCopies
    from banyan_desktop.workspace.machines.remote.sessions import Sessions

    (projects := ProjectCopies(home)).remove_unused()
    sessions = Sessions(name, projects)
    try:
        await worker.serve(name, slots, silence, str(home / "dask"), sessions.answer)
        await sessions.close()
    except Exception as error:
        traceback.print_exception(error.__cause__ or error)
    # Dask's own shutdown would wait for a scheduler that may be cut off. The sandboxes die with this process.
    os._exit(0)


def main() -> None:
    home = Path(__file__).resolve().parent
    # Held until this process ends, so that the folder is not deleted while it is written in.
    fcntl.flock(os.open(home, os.O_RDONLY), fcntl.LOCK_SH)
    if not (home / "python").exists():
        sys.exit("The worker has been removed.")
    sys.path[:0] = [str(home / "code"), str(home / "libraries")]
    from banyan_desktop.settings.login_path import LoginPath

    # A command that comes through SSH lacks what the user's login scripts put on the PATH.
    LoginPath().adopt()
    if sys.argv[1] == "describe":
        describe(home)
    else:
        asyncio.run(serve(home, sys.argv[2], int(sys.argv[3]), float(sys.argv[4])))


if __name__ == "__main__":
    main()
