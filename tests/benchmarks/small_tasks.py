"""Takes each goal in small_tasks.toml through the command line, and judges the result by a check the model never saw.

    .venv/bin/python tests/benchmarks/small_tasks.py [--model MODEL_ID] [--tasks FILE] [--keep FOLDER] [NAME ...]

The model must be installed. The hidden checks run the model's code outside the sandbox, in a temporary folder.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path

TASKS = Path(__file__).with_suffix(".toml")


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


def hidden_failure(task, folder):
    """Why the folder does not meet the task, or nothing."""
    before, after = task["files"], files_in(folder)
    changed = {path for path in (*before, *after) if before.get(path) != after.get(path)}
    if strays := changed - set(task["changes"]):
        return f"also changed {', '.join(sorted(strays))}"
    program = f"before = {before!r}\ndef text(path): return open(path).read()\n{task['check']}"
    try:
        done = subprocess.run([sys.executable, "-Bc", program], cwd=folder, capture_output=True, text=True, timeout=30)
    except subprocess.TimeoutExpired:
        return "timed out"
    return done.stderr.strip().rpartition("\n")[2] or "failed" if done.returncode else ""


def attempt(task, area, model):
    folder = area / "project"
    for name, content in task["files"].items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("BANYAN_")}
    environment |= {"BANYAN_HOME": str(area / "home"), "BANYAN_EMBEDDER": "hashing"}

    def banyan(*arguments):
        command = [sys.executable, "-m", "banyan_desktop", "-C", folder, *(["--model", model] if model else [])]
        done = subprocess.run(
            [*command, *arguments], env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
        if done.returncode not in (0, 1):
            sys.exit(done.stderr or done.stdout)
        return done

    started = time.monotonic()
    if banyan("chat", task["goal"]).returncode == 0:
        banyan("approve", "root")
        banyan("run")
    seconds = time.monotonic() - started
    status = json.loads(banyan("status", "--json").stdout)
    if status["state"] != "done":
        return status["state"], "no result", seconds
    banyan("recovery", "merge", "root")
    return "verified" if status["verified"] else "unverified", hidden_failure(task, folder), seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--model")
    parser.add_argument("--tasks", type=Path, default=TASKS)
    parser.add_argument("--keep", type=Path, help="a new folder in which to keep the projects and their journals")
    options = parser.parse_args()
    tasks = tomllib.loads(options.tasks.read_text(encoding="utf-8"))["task"]
    results = []
    print("| Task | Kind | Banyan said | Hidden check | Seconds |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for task in tasks:
            if not options.names or task["name"] in options.names:
                said, failure, seconds = attempt(task, (options.keep or Path(scratch)) / task["name"], options.model)
                results.append((said, failure, seconds))
                print(
                    f"| {task['name']} | {task['kind']} | {said} | {failure or 'passed'} | {seconds:.0f} |", flush=True
                )
    passed = sum(not failure for _, failure, _ in results)
    wrongly = sum(said == "verified" and bool(failure) for said, failure, _ in results)
    median = statistics.median(seconds for *_, seconds in results)
    print(f"\n{passed} of {len(results)} passed; {wrongly} verified yet wrong; median {median:.0f} s.")


if __name__ == "__main__":
    main()
