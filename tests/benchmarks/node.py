"""What HTTP adds to a search, and 16 clients at once. Usage: python tests/benchmarks/node.py SETS STORE

STORE is a data folder that `memory_speed.py --scratch DIR` left. It is copied, and not changed. The window is
offscreen, on its Memory page. Each client has a NID, and sends its next request as soon as it has an answer.
"""

import asyncio
import http.client
import json
import multiprocessing
import os
import random
import shutil
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import numpy as np
from memory_sets import rows_of, timed

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.identity.authority import READ, WRITE
from banyan_desktop.identity.frames import make_auth_header
from banyan_desktop.memory.access.callers import Caller
from banyan_desktop.memory.records import Filters
from banyan_desktop.settings.memory import DEFAULT_EMBEDDER

CLIENTS, SECONDS, TICK = 16, 60, 0.01


class Client:
    def __init__(self, url, header):
        self.link = http.client.HTTPConnection(urlsplit(url).netloc)
        self.headers = {"Content-Type": "application/json", **({"Authorization": header} if header else {})}

    def ask(self, method, path, body=None):
        self.link.request(method, f"/api/memory{path}", body and json.dumps(body).encode(), self.headers)
        answer = self.link.getresponse()
        return answer.status, json.load(answer)

    def search(self, text):
        return self.ask("GET", f"/search?{urlencode({'q': text})}")


def single_searches(home, url, header, queries):
    """Each query goes each way in turn, in a changing order."""
    Banyan(home).governance.grants.share("everyone", None)
    memory = Banyan(home).memory.as_caller(Caller.client("direct"))
    anonymous, identified = Client(url, ""), Client(url, header)
    ways = {"In process": memory.search, "Over HTTP": anonymous.search, "Over HTTP with a NID": identified.search}
    times, chance = {name: [] for name in ways}, random.Random(1)
    memory.search("warm up")
    for text in queries:
        for place, name in enumerate(chance.sample(list(ways), len(ways))):
            with timed(times[name]):
                # The ending differs, or the node would have the query's vector from the request before.
                ways[name](text + ".!;"[place])
    memory.close()
    base = np.median(times["In process"], axis=0)[0]
    for name, samples in times.items():
        median = np.median(samples, axis=0)[0]
        print(f"{name}: median {median * 1000:.1f} ms, {(median - base) * 1000:+.1f}", flush=True)


def one_client(url, header, number, queries):
    """Of ten requests, six search, one reads, two write and one changes. Returns what it was told is stored."""
    client, chance, stored, times, errors = Client(url, header), random.Random(number), {}, [], []
    end = time.monotonic() + SECONDS
    while time.monotonic() < end:
        text, kind = chance.choice(queries), chance.choice("ssssssrwwc") if stored else "w"
        content, known = f"Client {number}, request {len(times)}: {text}", chance.choice([*stored] or [""])
        with timed(times):
            match kind:
                case "s":
                    status, body = client.search(text)
                case "r":
                    status, body = client.ask("GET", f"/{known}")
                case "w":
                    status, body = client.ask("POST", "", {"content": content, "namespace": f"client {number}"})
                case "c":
                    status, body = client.ask("PUT", f"/{known}", {"content": content})
        if status != 200 or (kind == "r" and body["content"] != stored[known]):
            errors.append(body)
        elif kind in "wc":
            stored[body.get("memoryId", known)] = content
    return stored, times, errors


def crowd(home, url, headers, queries):
    with ThreadPoolExecutor(CLIENTS) as threads:
        results = list(threads.map(lambda number: one_client(url, headers[number], number, queries), range(CLIENTS)))
    stored = {key: text for one, _, _ in results for key, text in one.items()}
    times = [wall * 1000 for _, samples, _ in results for wall, _ in samples]
    errors = [error for _, _, some in results for error in some]
    theirs = Filters(namespaces=tuple(f"client {number}" for number in range(CLIENTS)))
    found = {one.id: one.content for one in Banyan(home).memory.browse(theirs, limit=1_000_000)}
    print(f"{len(times):,} requests, median {np.median(times):.0f} ms, p99 {np.percentile(times, 99):.0f} ms")
    print(
        f"Errors: {len(errors)} {errors[:3]}; lost or wrong of {len(stored):,}: {len(stored.items() ^ found.items())}"
    )


async def measure(home, queries):
    from banyan_desktop.ui.desktop.application import build_window
    from banyan_desktop.ui.desktop.launch import tune_interpreter
    from banyan_desktop.ui.shell.frame import MainWindow

    banyan, frame, loop = Banyan(home), MainWindow(home), asyncio.get_running_loop()
    banyan.settings.change(
        lambda settings: (setattr(settings.node, "enabled", True), setattr(settings.node, "port", 0))
    )
    authority = banyan.governance.authority
    authority.ensure()
    issued = [authority.issue_with_key(f"client-{number}", [READ, WRITE])[0] for number in range(CLIENTS)]
    headers = [make_auth_header(one.frame) for one in issued]
    frame.show()
    window = build_window(banyan, frame, None)
    tune_interpreter()
    window.session.go("memory")
    while not (url := window.session.node.state.url):
        await asyncio.sleep(0.1)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as apart:
        await loop.run_in_executor(apart, single_searches, home, url, headers[0], queries)
        running, delays = loop.run_in_executor(apart, crowd, home, url, headers, queries), []
        while not running.done():
            with timed(delays):
                await asyncio.sleep(TICK)
        await running
    late = [(wall - TICK) * 1000 for wall, _ in delays]
    print(f"The window's loop was late by {np.percentile(late, 99):.0f} ms (p99), and {max(late):.0f} ms at most")
    await window.shut_down()


def main():
    os.environ |= {"BANYAN_EMBEDDER": DEFAULT_EMBEDDER, "QT_QPA_PLATFORM": "offscreen"}
    import qasync
    from PySide6.QtWidgets import QApplication

    queries = [row["query"] for row in rows_of(Path(sys.argv[1], "locomo", "queries.jsonl"))][:400]
    with tempfile.TemporaryDirectory() as scratch, qasync.QEventLoop(QApplication([])) as loop:
        loop.run_until_complete(measure(Path(shutil.copytree(sys.argv[2], Path(scratch, "home"))), queries))


if __name__ == "__main__":
    main()
