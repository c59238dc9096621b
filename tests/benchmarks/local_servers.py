"""Runs the presets' scenarios against a real server. Usage: python -m tests.benchmarks.local_servers PRESET URL MODEL

The real server reads every request, and gives the window, the count of tokens and any refusal. Only the words of each
reply are scripted, since no model that is small enough follows a script. `doctor --live` then meets the server alone.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx2
import pytest

from tests.models.presets.scenarios import SCENARIOS, connect
from tests.support.scripted_server import status
from tests.support.vendors import VENDORS
from tests.support.vendors.server import CountedRequest, require


def put_in_front(preset, root, model):
    """Returns the preset's strict server, which asks the real one at `root` for all but the reply."""
    real, strict = httpx2.Client(base_url=root, timeout=1200, trust_env=False), VENDORS[preset]

    class ReadByTheServer(strict.chat):
        def read(self):
            body = {name: value for name, value in self.body.items() if name != "stream_options"}
            answer = real.post(self.posted.path, json=body | {"stream": False, "max_tokens": 1})
            require(answer.is_success, answer.text, answer.status_code)
            usage = answer.json()["usage"]
            return CountedRequest(
                usage["prompt_tokens"], usage.get("prompt_tokens_details", {}).get("cached_tokens", 0)
            ), []

    class Front(strict):
        chat, context = ReadByTheServer, 8192

        def list_models(self):
            return [model]

        def look_up(self, path, headers, body):
            answer = real.request("GET" if body is None else "POST", path, json=body)
            return answer.json() if answer.is_success else status(answer.status_code, answer.text)

    return Front()


def main(preset, root, model):
    for name, scenario in SCENARIOS.items():
        with tempfile.TemporaryDirectory() as top, pytest.MonkeyPatch.context() as patch:
            home, project, started = Path(top, "home"), Path(top, "project"), time.monotonic()
            project.mkdir()
            patch.setenv("BANYAN_HOME", str(home))
            patch.setenv("BANYAN_WORKSPACE", str(project))
            with put_in_front(preset, root, model) as server:
                scenario(connect(server, project, home, patch, "--model", model))
            tokens, cached = (sum(getattr(one, field) for one in server.counts) for field in ("tokens", "cached"))
            counts = f"{len(server.counts)} requests, {tokens:,} tokens, {cached:,} cached"
            print(f"{name}: {counts}, refused {server.refusals}, {time.monotonic() - started:.0f} s", flush=True)
    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
        patch.setenv("BANYAN_HOME", home)
        banyan = [sys.executable, "-m", "banyan_desktop"]
        subprocess.run([*banyan, "connection", "add", preset, "--base-url", f"{root}/v1"], check=True)
        found = subprocess.run([*banyan, "doctor", "--live", "--json"], capture_output=True)
        for check in json.loads(found.stdout)["checks"]:
            print(f"{check['name']}: {check['state']}. {check['detail']}")


if __name__ == "__main__":
    main(*sys.argv[1:])
