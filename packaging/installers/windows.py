"""A per-user installer, made with NSIS. It has never been built or run on Windows."""

from pathlib import Path

from installers.project import FILES, NAME, TARGET, VERSION, Job, draw_icon, run
from installers.runtime import Parts


def installer(job: Job, parts: Parts) -> Path:
    package = job.work / f"{NAME}-{VERSION}-{TARGET}-setup.exe"
    values = {
        "VERSION": VERSION,
        "RUNTIME": parts.desktop.root,
        "ICON": draw_icon(job.work / "banyan.ico", 256),
        "OUTPUT": package,
        "COMPRESSOR": "zlib" if job.fast else "lzma",
    }
    run("makensis", "-V2", "-WX", *(f"-D{name}={value}" for name, value in values.items()), FILES / "installer.nsi")
    return package
