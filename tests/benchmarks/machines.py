"""Measures commands on other machines: real workers behind real sshds, in network namespaces of this computer.

Run it as root, with OpenSSH and iproute2: python tests/benchmarks/machines.py [latency] [scaling] [cost] [faults]
A relay in SSH's ProxyCommand adds the delay and counts the bytes, since not every kernel has netem.
"""

import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, asynccontextmanager, contextmanager
from pathlib import Path

import psutil

DELAY_SECONDS = 0.01
_RELAY = """
import asyncio, os, sys
async def carry(read, write, count):
    loop, total = asyncio.get_running_loop(), 0
    while data := await read():
        total += len(data)
        os.pwrite(count, b"%20d" % total, 0)
        loop.call_later(float(sys.argv[2]), write, data)
async def main():
    far, to_far = await asyncio.open_connection(sys.argv[1], 22)
    near = asyncio.StreamReader()
    await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(near), sys.stdin)
    up, down = (os.open(sys.argv[3] + way, os.O_CREAT | os.O_WRONLY) for way in (".up", ".down"))
    back = lambda data: (sys.stdout.buffer.write(data), sys.stdout.flush())
    ways = [carry(lambda: near.read(65536), to_far.write, up), carry(lambda: far.read(65536), back, down)]
    await asyncio.wait(map(asyncio.create_task, ways), return_when=asyncio.FIRST_COMPLETED)
    await asyncio.sleep(2 * float(sys.argv[2]))
asyncio.run(main())
"""


def sh(*command):
    subprocess.run(list(map(str, command)), check=True, capture_output=True)


@contextmanager
def server(root, number):
    """Starts an sshd in a namespace of its own, and yields the command that reaches it."""
    space, key, address = f"banyan-bench-{number}", root / "key", f"10.213.{number}.2"
    sh("ip", "netns", "add", space)
    try:
        sh("ip", "-n", "banyan-bench", "link", "add", f"near{number}", "type", "veth", "peer", "far", "netns", space)
        for where, device, own in (("banyan-bench", f"near{number}", f"10.213.{number}.1"), (space, "far", address)):
            sh("ip", "-n", where, "address", "add", f"{own}/24", "dev", device)
            sh("ip", "-n", where, "link", "set", device, "up")
        options = [f"HostKey {key}", f"AuthorizedKeysFile {key}.pub", "StrictModes no", "PidFile none"]
        (root / f"sshd{number}").write_text("\n".join([*options, f"SetEnv XDG_CACHE_HOME={root}/box{number}"]))
        relay = f"{sys.executable} {root}/relay.py {address} {DELAY_SECONDS} {root}/bytes{number}"
        options = [
            f"ProxyCommand ip netns exec banyan-bench {relay}",
            f"IdentityFile {key}",
            f"UserKnownHostsFile {root}/known{number}",
        ]
        (root / f"ssh{number}").write_text("\n".join([*options, "StrictHostKeyChecking accept-new", "LogLevel ERROR"]))
        with subprocess.Popen(
            ["ip", "netns", "exec", space, "/usr/sbin/sshd", "-D", "-f", root / f"sshd{number}"]
        ) as sshd:
            try:
                while subprocess.run(
                    ["ssh", "-F", root / f"ssh{number}", "box", "true"], capture_output=True
                ).returncode:
                    assert sshd.poll() is None
                yield f"ssh -F {root}/ssh{number} box"
            finally:
                for process in [*psutil.Process(sshd.pid).children(recursive=True), sshd]:
                    process.kill()
    finally:
        sh("ip", "netns", "delete", space)


@asynccontextmanager
async def open_pool(banyan, folder, names, pinned=""):
    from banyan_desktop.workspace.git.repository import Repository
    from banyan_desktop.workspace.machines.cluster import Cluster
    from banyan_desktop.workspace.machines.placement import MachineChoice, Placement
    from banyan_desktop.workspace.pool import WorkspacePool

    pool = WorkspacePool(Repository(folder, banyan.home, folder.name), banyan.sandbox)
    pool.survey_folder(pool.repository.snapshot())
    cluster = Cluster(banyan.sandbox, banyan.home, banyan.machines.reach)
    choice = MachineChoice({name: banyan.settings.load().machines[name] for name in names}, pinned)
    placement = Placement(cluster, pool, lambda: choice, print, lambda *_: None)
    # So that only the workers count.
    placement.free_cores = 0
    pool.machines = lambda: placement if names else None
    try:
        yield pool
    finally:
        pool.release_spare()
        await cluster.close()


def make_project(folder, count):
    for number in range(count):
        (path := folder / f"part{number % 200}" / f"file{number}.txt").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"Line {number}\n" * 40)
    return folder


async def check(pool, command):
    from banyan_desktop.workspace.task_workspace import Dependencies, TaskWorkspace

    workspace = TaskWorkspace(pool, Dependencies())
    try:
        await workspace.reset(pool.snapshot)
        return await workspace.shell.run(command, 600, alone=True)
    finally:
        await workspace.close()


async def latency(banyan, root):
    from banyan_desktop.workspace.task_workspace import Dependencies

    def count_bytes():
        return [int((root / f"bytes1.{way}").read_text()) for way in ("up", "down")]

    async def time_steps(workspace, command, edits):
        times, sizes = [], []
        for number in range(15):
            if edits:
                workspace.files.write("part1/file1.txt", "Line 1\n" * 39 + f"Line {number}\n")
            await workspace.snapshot()
            before, started = count_bytes(), time.perf_counter()
            assert (await workspace.shell.run(command, 60)).exit_code == 0
            await workspace.snapshot()
            times.append(1000 * (time.perf_counter() - started))
            sizes.append([now - then for now, then in zip(count_bytes(), before, strict=True)])
        return f"{statistics.median(times):.0f} ms (at most {max(one[0] for one in sizes)} bytes sent)"

    for count in (200, 20_000):
        folder = make_project(root / f"files{count}", count)
        for name in ("", "box1"):
            async with (
                open_pool(banyan, folder, [name] * bool(name), name) as pool,
                pool.workspace(Dependencies()) as one,
            ):
                await one.reset(pool.snapshot)
                started = time.perf_counter()
                await one.shell.run("true", 60)
                print(f"{count} files, {name or 'here'}: first command {time.perf_counter() - started:.1f} s")
                print("  no change:", await time_steps(one, "true", False))
                print("  after a one-line edit:", await time_steps(one, "true", True))
                print("  that writes a line:", await time_steps(one, "echo more >> part2/file2.txt", False))


async def scaling(banyan, root):
    folder = make_project(root / "small", 20)
    for count in (1, 2, 4):
        async with open_pool(banyan, folder, [f"box{number + 1}" for number in range(count)]) as pool:
            while (
                len(
                    {done.machine for done in await asyncio.gather(*(check(pool, "sleep 1") for _ in range(8)))}
                    - {None}
                )
                < count
            ):
                pass
            slots = asyncio.Semaphore(2 * count)

            async def run_one(pool=pool, slots=slots):
                async with slots:
                    return (await check(pool, "sleep 5")).machine

            started = time.perf_counter()
            places = await asyncio.gather(*(run_one() for _ in range(32)))
            shares = [places.count(place) for place in set(places)]
            print(f"32 checks of 5 s on {count} workers of 2 slots: {time.perf_counter() - started:.1f} s, {shares}")


async def cost(banyan, root):
    def read_cpu():
        """Returns the CPU seconds of this process with its git commands, and of Dask's scheduler."""
        children = psutil.Process().children(recursive=True)
        coordinators = [one for one in children if one.name() != "bwrap" and "coordinator" in " ".join(one.cmdline())]
        return sum(os.times()[:4]), sum(sum(one.cpu_times()[:2]) for one in coordinators)

    async with open_pool(banyan, make_project(root / "costly", 200), ["box1"], "box1") as pool:
        await check(pool, "true")
        before = read_cpu()
        for _ in range(50):
            await check(pool, "true")
        own, dask = (1000 * (now - then) / 50 for now, then in zip(read_cpu(), before, strict=True))
        print(f"CPU here for a check there: {own:.0f} ms, and {dask:.0f} ms in Dask's scheduler")


async def faults(banyan, root):
    from banyan_desktop.workspace.task_workspace import Dependencies

    def list_workers(name):
        found = psutil.process_iter(["cmdline", "cwd"])
        return [one for one in found if "serve" in (one.info["cmdline"] or ()) and f"{root}/{name}/" in one.info["cwd"]]

    folder = make_project(root / "faulty", 20)
    for fault in ("killed", "cut off"):
        async with open_pool(banyan, folder, ["box1", "box2"]) as pool, pool.workspace(Dependencies()) as one:
            await one.reset(pool.snapshot)
            name = (await one.shell.run("touch /tmp/mark", 60)).machine
            (worker,) = list_workers(name)
            running = asyncio.create_task(one.shell.run("echo once >> log; test ! -e /tmp/mark || sleep 500", 600))
            while not any(child.name() == "sleep" for child in worker.children(recursive=True)):
                await asyncio.sleep(0.05)
            there, started = [worker, *worker.children(recursive=True)], time.perf_counter()
            if fault == "killed":
                worker.kill()
            else:
                sh("ip", "-n", "banyan-bench", "link", "set", f"near{name[-1]}", "down")
            done = await running
            seconds, log = time.perf_counter() - started, (one.worktree.path / "log").read_text()
            left = (await asyncio.to_thread(psutil.wait_procs, there, 10))[1]
            sh("ip", "-n", "banyan-bench", "link", "set", f"near{name[-1]}", "up")
            print(f"{name} {fault}: ran again on {done.machine} after {seconds:.1f} s, wrote {log!r}, left {len(left)}")


def main():
    from banyan_desktop.app.banyan import Banyan

    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        root, wanted = Path(folder), sys.argv[1:] or ["latency", "scaling", "cost", "faults"]
        os.makedirs("/run/sshd", exist_ok=True)
        (root / "relay.py").write_text(_RELAY)
        sh("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", root / "key")
        sh("ip", "netns", "add", "banyan-bench")
        stack.callback(sh, "ip", "netns", "delete", "banyan-bench")
        banyan = Banyan(root / "home")
        for number in range(1, 5 if "scaling" in wanted else 3):
            banyan.machines.add(f"box{number}", stack.enter_context(server(root, number)), 2)
        print(f"A round trip takes {2000 * DELAY_SECONDS:.0f} ms.")
        for name in wanted:
            asyncio.run(globals()[name](banyan, root))


if __name__ == "__main__":
    main()
