"""Tries stated limits from both sides. Usage: python -m tests.benchmarks.limits [WORD...]

Each command is a process of its own, capped at 3 GB of data and 300 s. The model is a scripted server.
"""

import os
import resource
import sys
import tempfile

from tests.benchmarks.limits import memory, node, projects, proof, tools, work
from tests.support.scripted_server import ScriptedServer


def main(words):
    os.environ.update(BANYAN_EMBEDDER="hashing", BANYAN_HEAVY_MODEL="scripted", PYTHONPATH=os.getcwd())
    with ScriptedServer() as server:
        os.environ["BANYAN_LLM_BASE_URL"] = server.url
        limits = dict(node.LIMITS)
        for group in (memory, work, projects, proof, tools):
            limits |= group.limits(server)
        for name, (limit, attempt) in limits.items():
            for value in (limit, limit + 1) if not words or any(word in name for word in words) else ():
                with tempfile.TemporaryDirectory() as scratch:
                    os.chdir(scratch)
                    os.mkdir("project")
                    os.environ.update(HOME=f"{scratch}/user", BANYAN_HOME=f"{scratch}/home", BANYAN_WORKSPACE="project")
                    server.forget()
                    server.requests.clear()
                    code, seconds, said = attempt(value)
                verdict = "as stated" if bool(code) == (value > limit) and code in (0, 2, 3) else "WRONG"
                why = said.strip().rpartition("\n")[2][-150:] if code else ""
                print(f"{name}, {value:,}: {verdict}, exit code {code} in {seconds:.1f} s. {why}", flush=True)
    print(f"The most that any process held: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000:.0f} MB")


main(sys.argv[1:])
