"""Banyan.app in a disk image. It has never been built or run on macOS, and is signed ad hoc, not notarised."""

import plistlib
from pathlib import Path

from installers.project import IDENTIFIER, NAME, TARGET, VERSION, Job, draw_icon, link_tree, run, write
from installers.runtime import Parts


def app(job: Job, parts: Parts) -> Path:
    disk = job.work / "disk"
    lay_out(parts.desktop.root, disk / "Banyan.app")
    run("codesign", "--force", "--sign", "-", disk / "Banyan.app")
    (disk / "Applications").symlink_to("/Applications")
    package = job.work / f"{NAME}-{VERSION}-{TARGET}.dmg"
    compression = "UDZO" if job.fast else "ULMO"
    run("hdiutil", "create", "-volname", "Banyan", "-srcfolder", disk, "-format", compression, package)
    return package


def lay_out(runtime: Path, bundle: Path) -> None:
    contents = bundle / "Contents"
    link_tree(runtime, contents / "Resources" / "runtime")
    draw_icon(contents / "Resources" / "banyan.icns", 1024)
    start = f'#!/bin/sh\nexec "$(dirname "$0")/../Resources/runtime/bin/{NAME}" "$@"\n'
    write(contents / "MacOS" / "Banyan", start, executable=True)
    description = {
        "CFBundleExecutable": "Banyan",
        "CFBundleIconFile": "banyan.icns",
        "CFBundleIdentifier": IDENTIFIER,
        "CFBundleName": "Banyan",
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": VERSION,
        "CFBundleVersion": VERSION,
        "LSApplicationCategoryType": "public.app-category.developer-tools",
        # A script has no architecture, and without this macOS would start it under Rosetta.
        "LSArchitecturePriority": ["arm64"],
        "NSHighResolutionCapable": True,
    }
    (contents / "Info.plist").write_bytes(plistlib.dumps(description))
