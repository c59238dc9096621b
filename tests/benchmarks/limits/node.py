"""The HTTP node, and what its clients may hold."""

import http.client
import io
import json
import socket
import time
import zipfile
from contextlib import ExitStack, closing

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.errors import InputError
from banyan_desktop.memory.access.callers import Caller
from banyan_desktop.memory.records import Draft, Filters
from tests.benchmarks.limits.trying import MEGA, banyan, whole_if
from tests.memory import test_packs
from tests.node.test_identity import KEY
from tests.support.served import PASSWORD, operator, serving


def asked(request):
    """An answer that is no success counts as a refusal."""
    with serving(fresh=True) as node:
        started, answer = time.perf_counter(), request(node)
        return 2 * answer.is_error, time.perf_counter() - started, f"{answer.status_code} {answer.text}"


def posted(size):
    body = json.dumps({"content": "A note"}).ljust(size)
    return asked(lambda node: node.post("/api/memory", content=body, headers={"Content-Type": "application/json"}))


def connected(count):
    def request(node):
        with ExitStack() as others:
            for _ in range(count - 1):
                others.enter_context(socket.create_connection(("127.0.0.1", node.base_url.port)))
            return node.get("/alive")

    return asked(request)


def repeated(count, request):
    """Judged by the last answer."""
    return asked(lambda node: [request(node, number) for number in range(count)][-1])


def uploaded(size):
    def pack(filler):
        with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
            for name, content in (test_packs.entries() | {"filler": bytes(filler)}).items():
                archive.writestr(name, content)
        return data

    data = pack(size - pack(0).tell())
    return asked(
        lambda node: node.post("/api/packs/upload", files={"file": ("a", data)}, headers=operator(banyan, node))
    )


def registering(node, number):
    return node.post("/v1/agents/register", json={"pub_key": KEY, "identifier": f"agent{number}"})


def logging_in(count):
    """The last attempt has the right password, and counts as one until it is known to be right."""
    banyan("init", "--admin-password", PASSWORD)
    passwords = [*["a wrong password"] * (count - 1), PASSWORD]
    return repeated(
        count, lambda node, n: node.post("/api/auth/login", json={"username": "admin", "password": passwords[n]})
    )


def paced(rate):
    """A burst until one is refused, then a steady rate for 20 s, which begins 5 requests behind."""
    with serving(fresh=True) as node, closing(http.client.HTTPConnection("127.0.0.1", node.base_url.port)) as link:

        def refusal():
            link.request("GET", "/alive")
            text = (answer := link.getresponse()).read().decode()
            return "" if answer.status == 200 else text

        assert next(number for number in range(MEGA) if refusal()) >= 1000
        started = time.perf_counter()
        for number in range(5, 20 * rate):
            time.sleep(max(0, started + number / rate - time.perf_counter()))
            if said := refusal():
                break
        return 2 * bool(said), time.perf_counter() - started, said


def queried(count):
    with open("a.jsonl", "w") as rows:
        rows.writelines(json.dumps({"content": f"Row {number}"}) + "\n" for number in range(count))
    banyan("memory", "import", "a.jsonl", "--namespace", "default")
    banyan("memory", "share", "anonymous")
    outcome = asked(lambda node: node.post("/api/memory/query", json={"limit": count}))
    return whole_if(outcome, json.loads(outcome[2][4:])["count"] == count)


def recalled(size):
    banyan("memory", "add", "Fox".ljust(size, "."), "--namespace", "default")
    recall = {"name": "recall", "arguments": {"query": "fox"}}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": recall}
    accepted = {"Accept": "application/json, text/event-stream"}
    outcome = asked(lambda node: node.post("/mcp", json=message, headers=accepted))
    return whole_if(outcome, "Fox".ljust(size, ".") in outcome[2])


def as_clients(count, act):
    """So many commands would take too long, so this calls the service as a server does."""
    started = time.perf_counter()
    with closing(Banyan().memory) as memory:
        try:
            for number in range(count):
                act(memory, number)
        except InputError as error:
            return 2, time.perf_counter() - started, str(error)
    return 0, time.perf_counter() - started, ""


def visiting(memory, number):
    memory.as_caller(Caller.client(f"client{number}")).add(Draft(content="A note", namespace=f"n{number}"))


def beginning(memory, number):
    """The default namespace is the first grant."""
    memory.as_caller(Caller.client("one")).add(Draft(content="A note", namespace=f"n{number}" if number else "default"))


def requesting(count):
    def ask(memory, number):
        memory.add(Draft(content="A note", namespace=f"n{number}"))
        memory.as_caller(Caller.client("one")).search("note", Filters(namespaces=(f"n{number}",)))

    return whole_if(as_clients(count, ask), len(json.loads(banyan("inbox", "--json")[2])) == count)


LIMITS = {
    "the node's body": (16 * MEGA, posted),
    "the node's hits": (1000, lambda n: asked(lambda node: node.get(f"/api/memory/search?q=fox&k={n}"))),
    "the node's connections": (500, connected),
    "the node's uploaded bytes": (500 * MEGA, uploaded),
    "the node's requests a second": (500, paced),
    "the node's registrations": (20, lambda n: repeated(n, registering)),
    "the node's logins": (5, logging_in),
    "the node's queried rows": (200, queried),
    "the node's recalled characters": (4000, recalled),
    "clients": (1000, lambda n: as_clients(n, visiting)),
    "a client's grants": (500, lambda n: as_clients(n, beginning)),
    "a client's open requests": (10, requesting),
}
