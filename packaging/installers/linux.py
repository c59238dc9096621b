"""The .deb and the bundle."""

import datetime
import email.utils
import gzip
import hashlib
import os
import re
import subprocess
import tarfile
from pathlib import Path
from xml.sax.saxutils import escape

from installers.project import (
    ICON,
    IDENTIFIER,
    NAME,
    PREFIX,
    PROJECT,
    ROOT,
    TARGET,
    VERSION,
    BuildError,
    Job,
    draw_icon,
    filled,
    link_tree,
    run,
    say,
    write,
)
from installers.runtime import Parts, Runtime

VALIDATORS = ("desktop-file-validate", "appstreamcli")
PROGRAMS = (*PROJECT["scripts"], *PROJECT["gui-scripts"])
_DEPENDS = (
    *("git", "bubblewrap", "ca-certificates", "libstdc++6", "libglib2.0-0t64 | libglib2.0-0", "libgssapi-krb5-2"),
    *("libdbus-1-3", "libegl1", "libgl1", "libfontconfig1", "libwayland-client0", "libwayland-cursor0"),
    *("libx11-xcb1", "libxkbcommon-x11-0", "libxcb-randr0", "libxcb-render0", "libxcb-shape0", "libxcb-shm0"),
    *("libxcb-sync1", "libxcb-xfixes0", "libxcb-xkb1", "libgomp1"),
)
_ICON_SIDES = (16, 24, 32, 48, 64, 128, 256)


def deb(job: Job, parts: Parts) -> Path:
    root = job.work / "deb"
    link_tree(parts.desktop.root, root / PREFIX.lstrip("/"))
    say("Making the .deb.")
    (root / "usr" / "bin").mkdir()
    for program in PROGRAMS:
        (root / "usr" / "bin" / program).symlink_to(os.path.relpath(f"{PREFIX}/bin/{program}", "/usr/bin"))
    share = root / "usr" / "share"
    _describe(job, share)
    write(share / NAME / "apparmor-profile", filled("apparmor-profile"))
    write(share / "lintian" / "overrides" / NAME, filled("lintian-overrides"))
    write(share / "doc" / NAME / "copyright", filled("copyright"))
    changes = f"{NAME} ({VERSION}) stable; urgency=medium\n\n  * Version {VERSION}.\n\n"
    changes += f" -- {job.maintainer}  {email.utils.formatdate(localtime=True)}\n"
    (share / "doc" / NAME / "changelog.gz").write_bytes(gzip.compress(changes.encode(), mtime=0))
    _set_modes(root)

    files = sorted(path for path in root.rglob("*") if path.is_file() and not path.is_symlink())
    sums = [f"{hashlib.md5(path.read_bytes()).hexdigest()}  {path.relative_to(root)}\n" for path in files]
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    control = filled(
        "control",
        architecture=architecture,
        maintainer=job.maintainer,
        size=str(sum(path.stat().st_size // 1024 + 1 for path in files)),
        depends=", ".join([f"libc6 (>= {oldest_glibc(parts.desktop)})", *_DEPENDS]),
    )
    write(root / "DEBIAN" / "control", control + (f"Homepage: {job.homepage}\n" if job.homepage else ""))
    write(root / "DEBIAN" / "md5sums", "".join(sums))
    for script in ("postinst", "postrm"):
        write(root / "DEBIAN" / script, filled(script), executable=True)
    (root / "DEBIAN").chmod(0o755)
    package = job.work / f"{NAME}_{VERSION}_{architecture}.deb"
    run("dpkg-deb", "--root-owner-group", "-Zxz", "-z0" if job.fast else "-z6", "--build", root, package)
    return package


def bundle(job: Job, parts: Parts) -> Path:
    root = job.work / "bundle" / f"{NAME}-{VERSION}"
    link_tree(parts.desktop.root, root)
    say("Making the bundle.")
    (root / NAME).symlink_to(f"bin/{NAME}")
    write(root / "README.txt", filled("README.txt", glibc=oldest_glibc(parts.desktop)))
    _describe(job, root / "share")
    _set_modes(root)

    def ownerless(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid, member.gid, member.uname, member.gname = 0, 0, "root", "root"
        return member

    package = job.work / f"{root.name}-{TARGET}.tar.xz"
    with tarfile.open(package, "w:xz", preset=0 if job.fast else 6) as archive:
        archive.add(root, root.name, filter=ownerless)
    return package


def oldest_glibc(runtime: Runtime) -> str:
    """The oldest that every wheel accepts."""
    floors = [
        min(map(int, minors))
        for wheel in runtime.packages.glob("*.dist-info/WHEEL")
        if (minors := re.findall(r"manylinux_2_(\d+)", wheel.read_text("utf-8")))
    ]
    return f"2.{max(floors)}"


def metainfo(homepage: str) -> str:
    link = f'<url type="homepage">{escape(homepage)}</url>' if homepage else ""
    return filled("metainfo.xml", identifier=IDENTIFIER, homepage=link, date=datetime.date.today().isoformat())


def _describe(job: Job, share: Path) -> None:
    """The menu entry, the type of packs, the icons and the AppStream data."""
    entry = write(share / "applications" / f"{NAME}.desktop", (ROOT / f"resources/desktop/{NAME}.desktop").read_text())
    run("desktop-file-validate", entry)
    write(share / "mime" / "packages" / f"{NAME}.xml", (ROOT / f"resources/desktop/{NAME}.xml").read_text())
    description = write(share / "metainfo" / f"{IDENTIFIER}.metainfo.xml", metainfo(job.homepage))
    _validate_metainfo(description)
    icons = share / "icons" / "hicolor"
    write(icons / "scalable" / "apps" / f"{NAME}.svg", ICON.read_text())
    for side in _ICON_SIDES:
        draw_icon(icons / f"{side}x{side}" / "apps" / f"{NAME}.png", side)


def _validate_metainfo(path: Path) -> None:
    done = subprocess.run(["appstreamcli", "validate", "--no-net", "--no-color", path], capture_output=True, text=True)
    say(done.stdout.strip())
    # Newer validators want a home page, which only --homepage can give. Older ones cannot be told to allow that.
    faults = re.findall(r"^[EW]: \S+ (\S+)", done.stdout, re.MULTILINE)
    if done.returncode and faults != ["url-homepage-missing"]:
        raise BuildError(f"The AppStream data is not valid. {done.stderr}")


def _set_modes(root: Path) -> None:
    """Readable by all and writable by the owner alone, whatever the builder's umask and the wheels say."""
    for path in (root, *root.rglob("*")):
        if not path.is_symlink():
            path.chmod(0o755 if path.is_dir() or (path.parent.name == "bin" and os.access(path, os.X_OK)) else 0o644)
