"""Does for a host of an existing Dask cluster what `ssh host sh` does, so that it can be a machine like any other.

It unpickles what that cluster sends, so it runs in a sandbox too. With no host, it prints each host's threads.
"""

import asyncio
import json
import os
import secrets
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from distributed import Client, Security
from distributed.comm.addressing import get_address_host

from banyan_desktop.workspace.machines.dask import piped_shells

_CONNECT_SECONDS = 15
# Functions are pickled by name, so the worker is given their module under the same one.
_LOAD = """import sys, types
parts = name.split(".")
for count in range(1, len(parts) + 1):
    sys.modules.setdefault(".".join(parts[:count]), types.ModuleType(".".join(parts[:count])))
if not hasattr(sys.modules[name], "start"):
    exec(source, vars(sys.modules[name]))"""


async def _bridge(address: str, host: str, authority: str, certificate: str, key: str) -> int:
    security = (
        Security(tls_ca_file=authority, tls_client_cert=certificate, tls_client_key=key or None) if authority else None
    )
    client = await Client(address, security=security, asynchronous=True, timeout=_CONNECT_SECONDS)
    hosts, threads = {}, Counter[str]()
    for worker, count in (await client.nthreads()).items():
        hosts[get_address_host(worker)] = worker
        threads[get_address_host(worker)] += count
    if not host:
        print(json.dumps(threads), flush=True)
        return 0
    if host not in hosts:
        raise LookupError(f"The cluster no longer has a worker on {host}.")

    async def call(function: Any, *arguments: object) -> Any:
        return (await client.run(function, *arguments, workers=[hosts[host]]))[hosts[host]]

    async def forward_input() -> None:
        while data := await asyncio.to_thread(os.read, 0, 1 << 20):
            await call(piped_shells.write, shell, data)
        await call(piped_shells.write, shell, b"")

    source, shell = Path(piped_shells.__file__).read_text(encoding="utf-8"), secrets.token_hex(16)
    await call(exec, _LOAD, {"name": piped_shells.__name__, "source": source})
    await call(piped_shells.start, shell)
    forwarding = asyncio.create_task(forward_input())
    while True:
        if forwarding.done():
            forwarding.result()
        for number, data in await call(piped_shells.read, shell):
            if number == 0:
                return int(data)
            stream = sys.stdout.buffer if number == 1 else sys.stderr.buffer
            await asyncio.to_thread(stream.write, data)
            stream.flush()


async def _run() -> None:
    try:
        exit_code = await _bridge(*sys.argv[1:6])
    except Exception as error:
        print(error, error.__cause__ or "", file=sys.stderr, flush=True)
        exit_code = 1
    # A thread may still be waiting for input.
    os._exit(exit_code)


def main() -> None:
    asyncio.run(_run())
