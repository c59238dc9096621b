"""Web pages, other computers, sandboxed agents, limits and junk."""

import base64
import datetime
import json
import random
import select
import socket
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import msgpack
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.errors import InputError
from banyan_desktop.identity.verifier import Verifier
from banyan_desktop.node.http.connections import MAX_CONNECTIONS
from banyan_desktop.node.lite import frames
from banyan_desktop.settings.node import NodeSettings
from banyan_desktop.workspace.network.web import USER_AGENT
from tests.support.harness import FINISH, shell, task
from tests.support.served import nid, operator, outcome


def test_no_route_answers_a_web_page_and_limits_refuse_at_once(start):
    node = start("--rate", 1)
    paths = [*node.get("/openapi.json").json()["paths"], "/mcp", "/openapi.json", "/nothing"]
    pages = [
        {"Host": "rebound.example"},
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ]
    assert {
        node.request(verb, path, headers=page).status_code
        for path in paths
        for page in pages
        for verb in ("GET", "POST")
    } == {403}
    assert outcome(node.get("/api/memory", headers={"User-Agent": USER_AGENT})) == (403, "SANDBOX-FORBIDDEN")
    with socket.create_connection(("127.0.0.1", node.base_url.port)) as link:
        link.sendall(b"POST /api/memory HTTP/1.1\r\nHost: localhost\r\nContent-Length: 16000001\r\n\r\n")
        assert link.recv(12) == b"HTTP/1.1 413"
    assert node.post("/api/memory", content=(b" " * 1_000_000 for _ in range(17))).status_code == 413
    refused = next(answer for _ in range(100) if (answer := node.get("/api/memory")).status_code != 200)
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
    assert node.get("/alive").status_code == 200
    assert any(node.get("/openapi.json").status_code == 429 for _ in range(100))


def test_a_connection_that_never_finishes_asking_is_closed(node):
    asking = b"GET /alive HTTP/1.1\r\nHost: localhost\r\n"
    with ExitStack() as stack:
        address = ("127.0.0.1", node.base_url.port)
        silent, halfway, again, writing = (stack.enter_context(socket.create_connection(address, 60)) for _ in range(4))
        writing.sendall(b'POST /api/memory HTTP/1.1\r\nHost: localhost\r\nContent-Length: 17\r\n\r\n{"content"')
        halfway.sendall(asking)
        again.sendall(asking + b"\r\n")
        answer = b""
        while not answer.endswith(b"}"):
            answer += again.recv(1000)
        again.sendall(asking)
        assert [link.recv(1) for link in (silent, halfway, again)] == [b""] * 3
        writing.sendall(b': "Hi"}')
        assert writing.recv(10) == b"HTTP/1.1 2"


def posting(stack, node, length, start):
    link = stack.enter_context(socket.create_connection(("127.0.0.1", node.base_url.port), 60))
    head = f"POST /api/memory HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: {length}"
    link.sendall(f"{head}\r\n\r\n".encode() + start)
    return link


def test_stalled_bodies_shut_nobody_out_and_are_ended(start):
    node = start("--rate", 100_000)
    with ExitStack() as stack:
        stalled = [posting(stack, node, 100, b"{") for _ in range(MAX_CONNECTIONS)]
        # Each has a second before it must give up its place.
        (first := select.poll()).register(stalled[0], select.POLLIN)
        assert not first.poll(1500)
        assert node.get("/api/memory").status_code == 200 and stalled[0].recv(12) == b""
        assert stalled[1].recv(12) == b"HTTP/1.1 408"


def test_large_bodies_take_turns_and_small_ones_do_not_wait(node):
    body = json.dumps({"content": "Tea"}).encode().ljust(15_000_000)
    with ExitStack() as stack, ThreadPoolExecutor(1) as sender:
        # More than any socket's buffers hold, so the node is reading it.
        first = posting(stack, node, len(body), body[:-1])
        second = sender.submit(posting, stack, node, len(body), body)
        assert node.post("/api/memory", json={"content": "Small"}).is_success
        assert not wait([second], timeout=0.5).done
        first.sendall(body[-1:])
        assert [link.recv(10) for link in (first, second.result())] == [b"HTTP/1.1 2"] * 2


def test_it_does_not_start_unsafely_and_serves_tls(cli, start, tmp_path):
    assert "all-required" in cli("serve", "--nid-auth", "sometimes", code=2).err
    assert "--tls-cert" in cli("web", "--host", "0.0.0.0", "--nid-auth", "all-required", code=3).err
    key, name, now = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name.from_rfc4514_string("CN=localhost"),
        datetime.datetime.now(datetime.UTC),
    )
    builder = x509.CertificateBuilder(
        name, name, key.public_key(), 1, now - datetime.timedelta(1), now + datetime.timedelta(1)
    )
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), False)
    private = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    (pem := tmp_path / "tls.pem").write_bytes(
        builder.sign(key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM) + private
    )
    tls = ("--tls-cert", pem, "--tls-key", pem)
    assert "--nid-auth all-required" in cli("serve", "--urls", "https://*:0", *tls, code=3).err
    node = start(*tls, verify=ssl.create_default_context(cafile=pem))
    assert node.url.startswith("https://") and node.get("/alive").json() == {"status": "alive"}
    assert "in use" in cli("serve", "--urls", "http://localhost", "--port", node.base_url.port, code=3).err
    assert "is written as" in cli("serve", "--port", 0, "--trusted-issuer", "=ed25519:" + "A" * 43, code=3).err


def test_the_last_reads_are_audited_when_it_is_terminated(cli):
    cli("memory", "add", "Green tea")
    with cli.process("serve", "--port", "0") as serving:
        try:
            httpx.get(f"{serving.stdout.readline().split()[-1]}/api/memory", trust_env=False)
        finally:
            serving.terminate()
        assert serving.wait() == 143
    assert "memory.read" in [one["action"] for one in cli.json("audit", "list")]


def test_a_sandboxed_agent_with_the_network_is_refused_while_other_programs_are_served(node, cli, project):
    stolen = nid(cli, "editor")
    kept = f"/api/memory/{node.post('/api/memory', json={'content': 'Kept'}).json()['memoryId']}"
    (project / "ask.py").write_text(f"""
import http.client, socket, sys
link = http.client.HTTPConnection("127.0.0.1", {node.base_url.port})
link.request("DELETE", "{kept}", headers={stolen})
link.close()
for headers in ({{}}, {stolen}):
    link = http.client.HTTPConnection("127.0.0.1", {node.base_url.port})
    link.request("GET", "/api/memory", headers=headers)
    print(link.getresponse().read())
socket.create_connection(("127.0.0.1", int(sys.argv[1]))).recv(1)
""")
    with socket.create_server(("127.0.0.1", 0)) as waiting:
        waiting.settimeout(60)
        cli.script("work", shell(f"python3 ask.py {waiting.getsockname()[1]}", network=True), FINISH)
        cli.start(task("work"))
        with cli.process("run", "--autonomy", "yolo") as running:
            with waiting.accept()[0]:
                assert node.get(kept).status_code == 200
            running.communicate()
    assert cli.heard("work")[0].count("SANDBOX-FORBIDDEN") == 2 and not list(cli.home.glob("networked/*"))


@pytest.mark.slow
@pytest.mark.thorough
def test_schemathesis_finds_no_server_error_and_no_answer_that_breaks_the_description(start, cli, tmp_path):
    node = start("--rate", 100_000)
    cli("access", "grant", "anonymous", "wiki:", "--write")
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{node.url}/openapi.json",
        "--seed",
        "1",
        "-n",
        "6",
    ]
    command += ["--checks", "not_a_server_error,response_schema_conformance", "--phases", "examples,fuzzing"]
    # The first would have the node call made-up addresses, and the second end the session.
    command += ["--exclude-path-regex", "/api/ca/server|/api/auth/logout"]
    command += ["-H", f"Authorization: {operator(cli, node)['Authorization']}"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-5000:]


def mutated(chance, data):
    data = bytearray(data)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(data))
        data[at : at + chance.choice((0, 1, 1, 1, 5))] = chance.choice(
            (chance.randbytes(1), b"[" * 3000, b"\x91" * 3000, b"1")
        )
    return bytes(data)


def test_mutated_frames_are_read_or_refused_with_a_cause(cli, node):
    chance, issued = random.Random(1), cli.json("agent", "issue", "--id", "one")
    query = {
        "filter": {"text": "tea", "metadata": {"a": "b"}},
        "limit": 5,
        "vector_search": {"field": "v", "vector": [1.5]},
    }
    for encoding, body in enumerate((json.dumps(query).encode(), msgpack.packb(query))):
        for number in range(3000):
            payload = mutated(chance, body)
            whole = bytes([frames.QUERY, encoding]) + len(payload).to_bytes(2) + payload
            whole = whole if number % 3 else mutated(chance, whole[:4])[:9] + payload[: chance.randrange(200)]
            with suppress(InputError):
                frames.decode(whole)
            if number < 100:
                answer = node.post(
                    "/api/memory/query", content=whole, headers={"Content-Type": "application/x-nps-frame"}
                )
                assert answer.status_code in (200, 400)
    verifier = Verifier(Banyan().governance.authority, NodeSettings())
    for _ in range(3000):
        with suppress(InputError):
            identity = verifier.verify(base64.b64encode(mutated(chance, json.dumps(issued["frame"]).encode())).decode())
            assert (identity.nid, identity.capabilities) == (issued["nid"], {"memory.read", "memory.write"})
