"""The packs that stand for other tools' are written here from the format's description, not by Banyan."""

import base64
import hashlib
import io
import json
import os
import random
import struct
import uuid
import zipfile

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.errors import InputError
from banyan_desktop.memory.access.callers import Caller
from banyan_desktop.memory.embedding.runtime import ModelEmbedder
from banyan_desktop.memory.records import Draft, Filters
from tests.support.harness import sql

KEY = Ed25519PrivateKey.from_private_bytes(bytes([2]) * 32)
PUBLIC = "ed25519:gTl3Dqh9F19Wo1Rmw0x-zMuNipG07jeiXfYPW4_Js5Q"
REFUNDS = "Refunds are negative line items, so the invoice is never edited."


def entries(text=REFUNDS, **manifest):
    required = {"pack_id": "payments", "name": "Payments", "version": "1.2", "pack_type": "knowledge"}
    required |= {"created_at": "2026-07-07T01:02:03.1234567+00:00", "content_types": ["document"]}
    required |= {"target_scopes": ["user", "agent"], "schema_version": "banyan.pack.manifest.v1", "valid_from": None}
    records = [
        {"record_id": key, "source_id": "s", "kind": "document", "content": said}
        for key, said in (("a", text), ("b", "No"))
    ]
    return {
        "manifest.json": json.dumps(required | manifest).encode(),
        "memories/records.jsonl": b"\xef\xbb\xbf" + "".join(json.dumps(one) + "\r\n" for one in records).encode(),
        "review/queue.jsonl": b'{"record_id": "b", "decision": "reject"}',
    }


def signed(files, key_id=None):
    lines = sorted(f"{name}\n{hashlib.sha256(data).hexdigest()}" for name, data in files.items())
    digest = hashlib.sha256("\n".join(lines).encode()).hexdigest()
    mark = {"algorithm": "ed25519", "key_id": key_id, "digest": digest, "signature": KEY.sign(digest.encode()).hex()}
    return files | {"manifest.sig": json.dumps(mark).encode()}


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def encrypted(files, passphrase):
    salt, nonce = os.urandom(32), os.urandom(12)
    key = hashlib.pbkdf2_hmac("sha256", passphrase.encode(), salt, 1000)
    how = {
        "algorithm": "aes-256-gcm",
        "kdf": "pbkdf2-sha256",
        "salt": base64.b64encode(salt).decode(),
        "iterations": 1000,
    }
    payload = nonce + AESGCM(key).encrypt(nonce, zipped(files), None)
    return {"manifest.json": entries(encryption=how)["manifest.json"], "payload.enc": payload}


def found(memory, *namespaces):
    return [hit.memory.content for hit in memory.search("refunds", Filters(namespaces=namespaces), mode="lexical").hits]


def test_a_format_1_pack_is_stored_once_ranks_like_a_note_and_is_read_only(cli, memory, write, home):
    path = write("p.banyanpack", zipped(entries()))
    assert "not signed" in cli("pack", "mount", path, "--namespace", "team").err
    chunks = sql(home, "SELECT id FROM memory_chunks")
    assert cli.json("pack", "mount", path)["created"] and not cli.json("pack", "mount", path)["created"]
    assert sql(home, "SELECT id FROM memory_chunks") == chunks
    (hit,) = cli.json("memory", "search", "refunds", "--namespace", "team")["hits"]
    raw = bytearray(hashlib.sha256(b"payments:1.2:a").digest()[:16])
    raw[6], raw[8] = raw[6] & 15 | 0x50, raw[8] & 63 | 0x80
    assert (hit["memoryId"], hit["namespace"]) == (str(uuid.UUID(bytes_le=bytes(raw))), "team")
    memory.add(Draft(content=REFUNDS))
    one, other = memory.search("negative refunds").hits
    assert one.score == other.score > 0.5 and memory.files.export(path.with_suffix(".jsonl")) == 1
    for command in (["forget"], ["purge", "--yes"]):
        assert "unmount" in cli("memory", *command, hit["memoryId"], code=2).err
    assert "Say which" in cli("pack", "unmount", "payments", code=2).err
    for namespace in ("team", "default"):
        cli("pack", "unmount", "payments", "--namespace", namespace)
    assert (memory.count(), sql(home, "SELECT count(*) FROM memory_texts")) == (1, [(1,)])


def test_versions_are_upgraded_pinned_and_rolled_back(cli, memory, write):
    def mount(version):
        cli("pack", "mount", write("p", zipped(entries(f"Refunds {version}", version=version))))
        return found(memory)

    assert (mount("1.9"), mount("1.10"), mount("1.2")) == (["Refunds 1.9"], ["Refunds 1.10"], ["Refunds 1.10"])
    cli("pack", "rollback", "payments")
    cli("pack", "pin", "payments")
    assert mount("2.0") == ["Refunds 1.9"] and "pinned" in cli("pack", "upgrade", "payments", code=2).err
    cli("pack", "unpin", "payments")
    cli("pack", "upgrade", "payments")
    assert found(memory) == ["Refunds 2.0"]
    cli("pack", "unmount", "payments", "--version", "2.0")
    assert (found(memory), len(cli.json("pack", "list"))) == (["Refunds 1.10"], 3)
    assert "other contents" in cli("pack", "mount", write("p", zipped(entries(version="1.9"))), code=2).err


def test_a_publishers_key_is_accepted_and_its_pack_stops_being_served_when_that_or_its_time_ends(
    cli, memory, write, home
):
    path, guest = (
        write("p", zipped(encrypted(signed(entries(format_version=2)), "süß"))),
        memory.as_caller(Caller.client("g")),
    )
    assert cli.json("pack", "inspect", path)["trust"] is None
    assert "UntrustedPublisher" in cli("pack", "verify", path, "--passphrase", "süß", code=1).out
    cli("pack", "verify", path, "--passphrase", "süß", "--key", base64.b64encode(bytes([2]) * 32).decode())
    assert "not known here" in cli("pack", "mount", path, "--passphrase", "süß", code=2).err
    cli("pack", "trust", PUBLIC, "--name", "Accounts")
    cli("pack", "mount", path, "--passphrase", "süß", "--namespace", "team")
    assert found(guest) == []
    cli("access", "grant", "g", "pack:payments")
    assert guest.search("refunds").hits[0].memory.namespace == "pack:payments@1.2"
    assert "was signed" in cli("pack", "mount", write("u", zipped(entries(version="9"))), code=2).err
    cli("pack", "trust", PUBLIC, "--remove")
    assert (found(guest), found(memory)) == ([], [REFUNDS])
    cli("pack", "trust", PUBLIC)
    sql(home, "UPDATE packs SET valid_until = 1")
    assert found(guest) == []


def test_a_nid_of_the_local_authority_signs_until_it_is_revoked(cli, write, tmp_path):
    cli("ca", "info", code=3)
    assert cli.json("ca", "init")["caNid"] == "urn:nps:ca:local.banyan:root"
    nid = cli.json("agent", "issue", "--id", "press", "--key-out", tmp_path / "seed")["nid"]
    old, new = write("old", zipped(entries())), tmp_path / "new"
    cli("pack", "migrate", old, "--out", new, "--sign-key", tmp_path / "seed", "--key-id", nid)
    assert "format 2" in cli("pack", "verify", new).out and cli("agent", "verify", nid).out == f"VALID {nid}\n"
    assert "BadSignature" in cli("pack", "verify", write("forged", zipped(signed(entries(), nid))), code=1).out
    cli("agent", "revoke", nid)
    assert "revoked" in cli("pack", "mount", new, code=2).err
    cli("pack", "sign", old)
    assert "signed by You" in cli("pack", "verify", old).out


def test_a_built_pack_brings_its_vectors_to_a_computer_with_the_same_model(model, cli, write, tmp_path, monkeypatch):
    write("docs/long.md", "# Soil\n" + "Quinces like a damp, heavy soil. " * 60)
    folder, path = write("docs/refunds.txt", REFUNDS).parent, tmp_path / "p"
    (folder / "link.md").symlink_to(write("outside.md", "Not for others"))
    assert cli.json("pack", "build", folder, "--dry-run") == ["long.md", "refunds.txt"]
    key = cli.json("pack", "build", folder, "--out", path, "--sign", "--passphrase", "open")["trust"]["key"]
    assert set(zipfile.ZipFile(path).namelist()) == {"manifest.json", "payload.enc"}
    monkeypatch.setenv("BANYAN_HOME", str(tmp_path / "other"))
    monkeypatch.setattr(ModelEmbedder, "passages", None)
    assert key in cli("pack", "mount", path, "--passphrase", "open", code=2).err
    cli("pack", "trust", key)
    cli("pack", "mount", path, "--passphrase", "open")
    hit = cli.json("memory", "search", "how is money given back to a customer", "--mode", "vector")["hits"][0]
    assert hit["content"] == REFUNDS and cli.json("embedder", "info")["pending"] == 0


BAD = {
    "changed since it was signed": signed(entries()) | {"memories/records.jsonl": b""},
    "expired on 2020": entries(valid_until="2020-01-01T00:00:00Z"),
    "not valid before": entries(valid_from="2999-01-01T00:00:00Z"),
    "does not allow": entries(permissions={"allow_recall": False}),
    "too large": entries() | {"bomb": bytes(30_000_000)},
    "'../up' has a path": entries() | {"../up": b""},
    "'/root' has a path": entries() | {"/root": b""},
    "passphrase is wrong": encrypted(entries(), "another"),
    "not the one that its manifest names": encrypted(entries(version="9"), "given"),
    "format_version": entries(format_version=3),
    "line 1": entries() | {"memories/records.jsonl": b"{"},
    "vectors.bin is damaged": entries() | {"embeddings/vectors.bin": struct.pack("<iii", 1, 384, 5)},
    "no manifest.json": {"other": b""},
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_pack_is_refused_with_its_cause_and_changes_nothing(cli, memory, write, cause):
    path = write("p", zipped(BAD[cause]))
    assert cause in cli("pack", "mount", path, "--passphrase", "given", "--untrusted", code=2).err
    assert memory.revision() == 0


def test_any_damage_to_a_pack_ends_in_a_mount_or_a_refusal(write):
    banyan, chance = Banyan(), random.Random(9)
    vectors = struct.pack("<iii", 1, 512, 1) + b"a" + struct.pack("<512f", *[0.1] * 512)
    files = entries(embedder_profile="hashing") | {"embeddings/vectors.bin": vectors}
    values = [
        None,
        -1,
        2**70,
        1e400,
        "",
        "\ud800",
        "\0",
        "0001-01-01T00:00:00+23:00",
        "9999-12-31T23:59:59-23:00",
        [],
        {},
    ]

    def damaged(data):
        at = chance.randrange(len(data))
        return data[:at] + chance.randbytes(chance.randrange(4)) + data[at + chance.choice([1, 1, 4, 10**6]) :]

    def attempts():
        for name in [*json.loads(files["manifest.json"]), "valid_until", "encryption", "permissions"]:
            yield from (zipped(entries(**{name: value})) for value in values)
        for _ in range(250):
            yield damaged(zipped(signed(files)))
            whole = chance.choice([files, files, signed(files)])
            yield zipped(whole | {(name := chance.choice(list(whole))): damaged(whole[name])})

    outcomes = set()
    for data in attempts():
        try:
            mount, _ = banyan.governance.packs.mount(write("p", data), untrusted=True)
        except InputError:
            outcomes.add("refused")
        else:
            outcomes.add("mounted")
            banyan.memory.search("refunds")
            banyan.governance.packs.mounts.remove(mount.pack_id)
        assert banyan.database.value("SELECT count(*) FROM memories") == 0
    assert len(outcomes) == 2
