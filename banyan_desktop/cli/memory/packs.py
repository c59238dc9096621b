"""`banyan pack`."""

import json
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from banyan_desktop.cli.commands import Commands
from banyan_desktop.cli.options import AsJson, Namespace, Until
from banyan_desktop.cli.output import show, show_json, show_notice
from banyan_desktop.cli.session import CliSession
from banyan_desktop.cli.terminal import read_secret, showing_progress
from banyan_desktop.errors import InputError
from banyan_desktop.text import list_some, plural

if TYPE_CHECKING:
    from banyan_desktop.app.governance.packs import Inspection, Packs
    from banyan_desktop.memory.packs.mounts import PackMount

commands = Commands("pack", "Signed, read-only bundles of knowledge.")

PackId = Annotated[str, typer.Argument(metavar="PACK_ID")]
Version = Annotated[str, typer.Option("--version", help="One of the mounted versions.")]
Passphrase = Annotated[
    str,
    typer.Option(
        envvar="BANYAN_PACK_PASSPHRASE",
        callback=lambda given: read_secret(given, "Passphrase", "--passphrase"),
        help="Or - to read it from stdin.",
    ),
]
SignKey = Annotated[str, typer.Option(help="Sign with this seed, in base64, or with the file that holds it.")]
KeyId = Annotated[str, typer.Option(help="The signer's NID.")]
Sign = Annotated[bool, typer.Option("--sign", help="Sign with this data folder's own key.")]
Embed = Annotated[bool, typer.Option(help="Include the search model's vectors.")]


def _packs(session: CliSession) -> "Packs":
    session.resources.enter_context(closing(session.banyan.memory))
    return session.banyan.governance.packs


def _show_inspection(found: "Inspection", as_json: bool) -> None:
    manifest, trust = found.manifest, found.trust
    if as_json:
        facts = {"encrypted": found.encrypted, "records": found.records, "problem": found.problem or None}
        show_json({"manifest": manifest.model_dump(mode="json"), "trust": asdict(trust) if trust else None, **facts})
        return
    lines = [
        f"{manifest.name} ({manifest.pack_id} {manifest.version}), format {manifest.format_version}",
        manifest.description,
        f"Publisher, in its own words: {manifest.publisher}" if manifest.publisher else None,
        None if found.records is None else plural(found.records, "record"),
        f"Vectors of {manifest.embedder_profile}" if manifest.embedder_profile else None,
        f"Valid until {manifest.valid_until:%Y-%m-%d}" if manifest.valid_until else None,
        "Encrypted" if found.encrypted else None,
        f"{trust.outcome}. {trust.reason}" if trust else "Give --passphrase to see the rest.",
        found.problem,
    ]
    show("\n".join(filter(None, lines)))


def _show_mount(mount: "PackMount") -> None:
    from banyan_desktop.app.governance.packs import describe

    show(f"{mount.pack_id} {mount.version} in {mount.namespace}: {describe(mount)}")


@commands.command()
def build(
    session: CliSession,
    path: Annotated[Path | None, typer.Argument(help="A file or folder of .md, .txt, .json and .csv.")] = None,
    namespace: Namespace = None,
    out: Path | None = None,
    pack_id: str = "",
    name: str = "",
    version: str = "0.1.0",
    description: str = "",
    publisher: str = "",
    pack_type: str = "knowledge",
    content_types: str = "document",
    target_scopes: str = "user,agent",
    until: Until = "",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list what it would hold.")] = False,
    embed: Embed = True,
    passphrase: Passphrase = "",
    sign: Sign = False,
    sign_key: SignKey = "",
    key_id: KeyId = "",
    as_json: AsJson = False,
) -> None:
    """Make a pack from files, or from the memories of --namespace."""
    from banyan_desktop.app.governance.packs import PackOptions
    from banyan_desktop.memory.access.grants import parse_expiry
    from banyan_desktop.memory.packs import SUFFIX, building, records

    if (path is None) == (not namespace):
        raise InputError("Give either a path or --namespace.")
    packs, source = _packs(session), path or namespace or ""
    manifest = building.make_manifest(
        pack_id=pack_id,
        name=name or pack_id or (path.resolve().stem if path else Path(namespace or "").name),
        version=version,
        description=description,
        publisher=publisher,
        pack_type=pack_type,
        content_types=content_types.replace(",", " ").split(),
        target_scopes=target_scopes.replace(",", " ").split(),
        valid_until=parse_expiry(until),
    )
    archive = packs.drafted(source, manifest, encrypted=bool(passphrase) or dry_run)
    if path and (left_out := building.list_left_out(path.expanduser().resolve())):
        show_notice(f"Left out {list_some(left_out)}. A pack takes {', '.join(building.SUFFIXES)}, or a namespace.")
    if dry_run:
        paths = [draft.location for _, draft in records.drafts(archive)]
        show(json.dumps(paths) if as_json else "\n".join(paths))
        return
    target = out or Path(f"{manifest.pack_id}-{manifest.version.replace('/', '-')}{SUFFIX}")
    options = PackOptions(embed=embed, sign=sign, sign_key=sign_key, key_id=key_id, passphrase=passphrase)
    with showing_progress() as progress:
        _show_inspection(packs.write(archive, target, options, progress), as_json)
    show_notice(f"Wrote {target}.")


@commands.command("sign")
def sign_(
    session: CliSession, path: Path, sign_key: SignKey = "", key_id: KeyId = "", passphrase: Passphrase = ""
) -> None:
    """Sign a pack in place, with this data folder's own key unless another is given."""
    migrate(session, path, path, embed=False, sign=True, sign_key=sign_key, key_id=key_id, passphrase=passphrase)


@commands.command()
def migrate(
    session: CliSession,
    path: Path,
    out: Annotated[Path, typer.Option()],
    embed: Embed = True,
    sign: Sign = False,
    sign_key: SignKey = "",
    key_id: KeyId = "",
    passphrase: Passphrase = "",
) -> None:
    """Write a pack again as format 2."""
    from banyan_desktop.app.governance.packs import PackOptions

    options = PackOptions(embed=embed, sign=sign, sign_key=sign_key, key_id=key_id, passphrase=passphrase)
    with showing_progress() as progress:
        _show_inspection(_packs(session).rewrite(path, out, options, progress), False)


@commands.command()
def inspect(session: CliSession, path: Path, passphrase: Passphrase = "", as_json: AsJson = False) -> None:
    """Show what a pack is, and who signed it."""
    _show_inspection(_packs(session).inspect(path, passphrase), as_json)


@commands.command()
def verify(
    session: CliSession,
    path: Path,
    key: Annotated[str, typer.Option(help="Check against this key alone: ed25519:…, or a private seed.")] = "",
    public: Annotated[bool, typer.Option("--public", help="--key is a public key in plain base64.")] = False,
    passphrase: Passphrase = "",
    as_json: AsJson = False,
) -> None:
    """Exit 0 only if a trusted publisher signed the pack, and it is unchanged and valid now."""
    from banyan_desktop.identity import keys

    if key and not public and not key.startswith(keys.PREFIX):
        key = keys.Signer.given(key).public
    found = _packs(session).inspect(path, passphrase, key=key)
    _show_inspection(found, as_json)
    if not found.trust or found.trust.outcome != "Trusted" or found.problem:
        raise typer.Exit(1)


@commands.command()
def mount(
    session: CliSession,
    path: Path,
    namespace: Namespace = None,
    passphrase: Passphrase = "",
    mounted_by: str = "",
    untrusted: Annotated[bool, typer.Option("--untrusted", help="Take it as unsigned, whoever signed it.")] = False,
    as_json: AsJson = False,
) -> None:
    """Add a pack's records to what is found in a namespace."""
    from banyan_desktop.app.governance.packs import UntrustedError

    try:
        with showing_progress() as progress:
            mounted, created = _packs(session).mount(
                path,
                namespace or "",
                passphrase=passphrase,
                mounted_by=mounted_by,
                untrusted=untrusted,
                progress=progress,
            )
    except UntrustedError as error:
        if error.trust.outcome != "BadSignature":
            error.args = (f"{error} Accept the key with “banyan pack trust KEY”, or add --untrusted.",)
        raise
    if not mounted.signer:
        show_notice("This pack is not signed by anyone you trust, and agents will read it.")
    if as_json:
        show_json({"created": created, "mount": asdict(mounted)})
    else:
        _show_mount(mounted)


@commands.command("list")
def list_(session: CliSession, namespace: Namespace = None, as_json: AsJson = False) -> None:
    """List the mounted packs."""
    mounts = _packs(session).mounts.listed(namespace=namespace or "")
    if as_json:
        show_json(list(map(asdict, mounts)))
        return
    for one in mounts:
        _show_mount(one)
    if not mounts:
        show("No pack is mounted.")


@commands.command()
def upgrade(session: CliSession, pack_id: PackId, namespace: Namespace = None, version: Version = "") -> None:
    """Use the newest mounted version."""
    _show_mount(_packs(session).mounts.upgrade(pack_id, namespace or "", version))


@commands.command()
def rollback(session: CliSession, pack_id: PackId, namespace: Namespace = None, version: Version = "") -> None:
    """Use the version before the present one."""
    _show_mount(_packs(session).mounts.roll_back(pack_id, namespace or "", version))


@commands.command()
def pin(session: CliSession, pack_id: PackId, namespace: Namespace = None, version: Version = "") -> None:
    """Keep to a version, whatever is mounted later."""
    _show_mount(_packs(session).mounts.pin(pack_id, namespace or "", version))


@commands.command()
def unpin(session: CliSession, pack_id: PackId, namespace: Namespace = None) -> None:
    """Let the version change again."""
    _show_mount(_packs(session).mounts.pin(pack_id, namespace or "", pinned=False))


@commands.command()
def unmount(session: CliSession, pack_id: PackId, namespace: Namespace = None, version: Version = "") -> None:
    """Take a pack out of memory: one version, or all. Its file stays."""
    gone = _packs(session).unmount(pack_id, namespace or "", version)
    show(f"Unmounted {pack_id} {', '.join(one.version for one in gone)}.")


@commands.command()
def trust(
    session: CliSession,
    key: Annotated[str, typer.Argument(help="A publisher's public key. With none, list those accepted.")] = "",
    name: str = "",
    remove: Annotated[bool, typer.Option("--remove", help="Its packs are then served to you alone.")] = False,
    as_json: AsJson = False,
) -> None:
    """Accept a publisher's key."""
    publishers = _packs(session).publishers
    if remove:
        publishers.remove(key)
    elif key:
        publishers.accept(key, name)
    accepted = publishers.accepted()
    if as_json:
        show_json([{"key": one, "name": whose} for one, whose in accepted.items()])
    else:
        show("\n".join(f"{one}  {whose}" for one, whose in accepted.items()) or "No publisher is accepted.")
