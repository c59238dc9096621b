import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.support.harness import FINISH, shell

# Dask's own scheduler and worker, as a team would run them. They know nothing of Banyan.
CLUSTER = """
import asyncio, pathlib, sys
from distributed import Scheduler, Security, Worker
async def main():
    security = Security.temporary()
    for name in ("ca_file", "client_cert", "client_key"):
        pathlib.Path(name).write_text(getattr(security, f"tls_{name}"))
    options = {"security": security, "protocol": "tls", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    scheduler = await Scheduler(**options)
    await Worker(scheduler.address, nthreads=3, **options)
    print(scheduler.address, flush=True)
    await asyncio.to_thread(sys.stdin.read)
asyncio.run(main())
"""


@contextmanager
def running_cluster(folder):
    """Gives its address. The certificates are written to the folder."""
    variables = {**os.environ, "XDG_CACHE_HOME": str(folder / "cache")}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", CLUSTER], cwd=folder, env=variables, text=True, **pipes) as cluster:
        try:
            yield cluster.stdout.readline().strip()
        finally:
            cluster.kill()


@pytest.mark.slow
def test_a_cluster_is_given_by_its_address_and_certificates(cli, tmp_path):
    with running_cluster(tmp_path) as address:
        files = ["--tls-ca", tmp_path / "ca_file", "--tls-cert", tmp_path / "client_cert"]
        added = cli("machine", "add", "team", "--via", address, *files, "--tls-key", tmp_path / "client_key")
        assert "team: Ready" in added.out and "3 commands at once" in added.out
        cli.act(shell("echo new > a.txt"), FINISH, checks=["grep -q new a.txt"], options=["--on", "team"])
        assert "run on team" in cli("status").out and cli.result() == {"a.txt": "new\n"}
        cli("machine", "remove", "team")
        assert not list((tmp_path / "cache").iterdir())
