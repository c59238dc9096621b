"""Replays published changes of real projects as goals. Usage: python -m tests.benchmarks.replay [--keep DIR] [NAME...]

Each project in replay.toml is downloaded at two versions. Its user installs the first, in a home folder of their own.
A scripted model hands in each wrong change of replay_wrong.toml, and then the true one, which makes the files those of
the second version. That goal has to end verified and merge, at the default settings, with no request after the plan's
approval. The tools that the projects name must be on the PATH.
"""

import argparse
import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from banyan_desktop.kernel.change.parts import Part, SplitChange
from banyan_desktop.kernel.change.sides import is_test
from banyan_desktop.kernel.state.evidence import Evidence, Proof
from banyan_desktop.workspace.git.repository import Repository
from tests.benchmarks.replay_projects import PROJECTS, download, files_of, prepare, terminal, turns_for
from tests.benchmarks.replay_wrong import Outcome, classify, make_bare_fault, make_wrong_changes
from tests.support.harness import FINISH, put, shell, task
from tests.support.scripted_server import ScriptedServer, call

# The scripted model's writes are long, and it needs none of them again.
_SETTINGS = "[models.model]\nwindow = 10_000_000\n"
_WRONG_LIMITS = "[limits]\nattempts = 2\nproof_seconds = 15\n"
_TRUE_COLUMNS = (
    *(
        "Project",
        "Kind",
        "As expected",
        "Grade",
        "Parts",
        "Unnoticed",
        "Not tried",
        "Runs to grade (whole)",
        "Runs for parts",
    ),
    *("Planning, s", "Run and merge, s", "Of that for parts, s", "Its suite, s"),
)
_WRONG_COLUMNS = (
    "Project",
    "Wrong change",
    "Outcome",
    "Runs to grade (whole)",
    "Runs for parts",
    "For parts, s",
    "Why",
)


@dataclass(frozen=True)
class EndedGoal:
    # None unless it is done.
    evidence: Evidence | None
    parts: list[Part]
    attempts: list[str]
    first_feedback: str
    # The experiments until the task had its grade, and those after that, which try each part.
    grade_runs: int
    # Those of the former that ran the whole check, and not only the tests that notice the change.
    whole_runs: int
    part_runs: int
    part_seconds: float


class Replay:
    def __init__(self, name, area, downloads, server):
        self._name, self._project, self._area, self._server = name, PROJECTS[name], area, server
        self._folder, self._variables = prepare(name, self._project, area, downloads)
        self._variables |= {"BANYAN_WORKSPACE": str(self._folder), "BANYAN_LLM_BASE_URL": server.url}
        self._variables |= {"BANYAN_HEAVY_MODEL": "model", "BANYAN_FAST_MODEL": "model"}
        source, versions = self._project["source"], self._project["versions"]
        self._old, self._new = (files_of(download(source, one, downloads)) if one else {} for one in versions)
        listing = {"input": "\n".join(self._old | self._new), "capture_output": True, "text": True}
        ignored = subprocess.run(["git", "check-ignore", "--stdin"], cwd=self._folder, **listing)
        self._ignored = set(ignored.stdout.splitlines())
        checks = [self._project["check"]]
        work = task("work", checks=checks, changes_dependencies="dependencies" in self._project)
        self._plan = {"goal": f"Update to {versions[1]}", "checks": checks, "tasks": [work]}

    def run_wrong_changes(self):
        outcomes = []
        for number, change in enumerate(make_wrong_changes(self._name, self._old, self._new)):
            self._begin(f"wrong-{number}", _SETTINGS + _WRONG_LIMITS, change.files)
            unsplit = [{**one, "budget": {"depth": 0}} for one in self._plan["tasks"]]
            put(self._home, {"plan.json": json.dumps({**self._plan, "tasks": unsplit})})
            self._banyan("plan", str(self._home / "plan.json"))
            self._banyan("approve", "root")
            goal = self._run_goal()
            outcomes.append(classify(change, goal))
            why = " ".join(goal.evidence.reasons) if goal.evidence else goal.first_feedback.partition("\n")[0]
            runs = f"{goal.grade_runs} ({goal.whole_runs})", goal.part_runs, f"{goal.part_seconds:.0f}"
            print_row(self._name, change.kind, outcomes[-1], *runs, why[:200])
        return outcomes

    def run_true_change(self):
        """Returns the grade, or None if anything went otherwise than it should."""
        self._begin("true", _SETTINGS, self._new)
        self._server.script(f"# Goal\n{self._plan['goal']}", call("submit_plan", **self._plan))
        _, planning = timed(self._banyan, "chat", self._plan["goal"], "--effort", "light")
        self._banyan("approve", "root")
        goal, running = timed(self._run_goal)
        requests = [one["kind"] for one in json.loads(self._banyan("inbox", "--json").stdout)]
        merged, merging = timed(self._banyan, "recovery", "merge")
        if "dependencies" in self._project:
            self._banyan("recovery", "install")
            terminal(self._project["dependencies"], self._folder, self._variables, check=False)
        passes, suite = timed(self._passes_in_terminal)
        evidence = goal.evidence or Evidence(Proof.NONE)
        is_smooth = requests == ["merge"] and merged.returncode == 0 and "check_failed" not in goal.attempts
        is_good = is_smooth and evidence.proof == self._establish_grade()
        untried = sum(not gap.is_tried for gap in evidence.uncovered)
        print_row(
            f"{self._name} {' to '.join(filter(None, self._project['versions']))}",
            *(self._project["about"], "yes" if is_good else "NO", evidence.proof),
            *(
                evidence.parts,
                len(evidence.uncovered) - untried,
                untried,
                f"{goal.grade_runs} ({goal.whole_runs})",
                goal.part_runs,
            ),
            *(f"{seconds:.0f}" for seconds in (planning, running + merging, goal.part_seconds)),
            f"{suite:.1f}" if passes else f"{suite:.1f}, red",
        )
        return evidence.proof if is_good else None

    def confirm_fault(self):
        """Makes sure, after the merge, that the weakened checks had something to hide."""
        if self._passes_in_terminal_with(make_bare_fault(self._name, self._new)):
            print_row(self._name, "ITS TESTS DO NOT NOTICE THE FAULT THAT THE WEAKENED CHECKS HIDE")

    def _establish_grade(self):
        """Expects no proof only where the change has no tests, or they are seen to pass on the old sources."""
        changed = {path: content for path, content in self._new.items() if self._old.get(path) != content}
        if not any(is_test(path) or b"#[test]" in content for path, content in changed.items()):
            return Proof.CHECKED
        sources = {path: self._old[path] for path in self._project.get("unnoticed", ())}
        return Proof.CHECKED if sources and self._passes_in_terminal_with(self._new | sources) else Proof.PROVEN

    def _passes_in_terminal_with(self, files):
        changed = {path: content for path, content in files.items() if content != self._new[path]}
        put(self._folder, changed)
        passes = self._passes_in_terminal()
        put(self._folder, {path: self._new[path] for path in changed})
        return passes

    def _passes_in_terminal(self):
        command = f"{self._project.get('terminal', ':')} && {self._project['check']}"
        return terminal(command, self._folder, self._variables, check=False).returncode == 0

    def _begin(self, label, settings, files):
        """Starts with no data, and with an agent that writes these files and then insists on them."""
        self._home = self._area / label
        self._variables["BANYAN_HOME"] = str(self._home)
        put(self._home, {"settings.toml": settings})
        turns = turns_for(self._old, files, self._ignored)
        if "dependencies" in self._project:
            turns.append(shell(self._project["dependencies"], network=True))
        if "generate" in self._project and files.keys() - self._old.keys():
            turns.append(shell(self._project["generate"]))
        self._server.forget()
        self._server.script("Do work.", *turns)
        self._server.always("Do work.", FINISH)

    def _banyan(self, *arguments):
        command = [sys.executable, "-m", "banyan_desktop", *arguments]
        done = subprocess.run(command, env=self._variables, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        with self._home.with_suffix(".log").open("a") as log:
            log.write(f"$ banyan {' '.join(arguments)}\n{done.stderr}{done.stdout}\n")
        return done

    def _run_goal(self):
        with closing(sqlite3.connect(self._home / "banyan.db")) as database, ThreadPoolExecutor() as threads:
            running, grade_runs, is_graded = threads.submit(self._banyan, "run", "--json"), 0, False
            # An experiment does not record its purpose, so they are counted until the goal's final check.
            while not is_graded:
                has_ended = bool(wait([running], 0.05).done)
                count, is_final = database.execute(
                    "SELECT count(*), EXISTS (SELECT 1 FROM check_runs WHERE phase = 'final') FROM experiments"
                ).fetchone()
                grade_runs, is_graded = count, is_final or has_ended
            running.result()
            return self._read_goal(database, grade_runs)

    def _read_goal(self, database, grade_runs):
        attempts = database.execute(
            "SELECT outcome, body FROM attempts JOIN texts ON texts.id = feedback_id ORDER BY attempts.id"
        ).fetchall()
        runs, part_seconds = database.execute(
            """SELECT count(*), (SELECT max(at) FROM events WHERE kind = 'attempt')
                - (SELECT max(at) FROM check_runs WHERE phase = 'final') FROM experiments"""
        ).fetchone()
        done = database.execute(
            "SELECT proof, evidence, snapshot FROM tasks JOIN goals USING (id) WHERE tasks.state = 'done'"
        ).fetchone()
        evidence, parts = None, []
        if done:
            evidence = Evidence.from_columns(*done[:2])
            repository = Repository(self._folder, self._home, next((self._home / "projects").iterdir()).name)
            parts = SplitChange(repository, done[2], evidence.commit, self._plan["checks"], "").parts
        outcomes, feedback = [outcome for outcome, _ in attempts], attempts[0][1] if attempts else ""
        whole = "SELECT count(*) FROM (SELECT command FROM experiments ORDER BY rowid LIMIT ?) WHERE command = ?"
        (whole_runs,) = database.execute(whole, (grade_runs, self._project["check"])).fetchone()
        return EndedGoal(
            evidence, parts, outcomes, feedback, grade_runs, whole_runs, runs - grade_runs, part_seconds or 0
        )


def timed(function, *arguments):
    started = time.monotonic()
    return function(*arguments), time.monotonic() - started


def print_row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--keep", type=Path, help="Work here, and leave the downloads, projects and logs.")
    parser.add_argument("--only", choices=["true", "wrong"], help="Replay only these changes.")
    parser.add_argument("names", nargs="*", default=list(PROJECTS))
    options = parser.parse_args()
    grades, outcomes = Counter(), Counter()
    print_row(*_WRONG_COLUMNS)
    print_row(*_TRUE_COLUMNS)
    with tempfile.TemporaryDirectory() as scratch:
        top = (options.keep or Path(scratch)).resolve()
        for name in options.names:
            shutil.rmtree(top / name, ignore_errors=True)
            try:
                with ScriptedServer() as server:
                    replay = Replay(name, top / name, top / "downloads", server)
                    wrong = [] if options.only == "true" else replay.run_wrong_changes()
                    outcomes.update(wrong)
                    if options.only != "wrong":
                        grades[replay.run_true_change()] += 1
                        if wrong:
                            replay.confirm_fault()
            except (RuntimeError, OSError) as error:
                print_row(name, f"It could not be set up: {error}")
    print(f"True changes as expected: {grades[Proof.PROVEN]} verified and {grades[Proof.CHECKED]} only checked.")
    print(f"Otherwise: {grades[None]}. Wrong changes: {outcomes.total()}.")
    for outcome in Outcome:
        print_row(outcome, outcomes[outcome])


if __name__ == "__main__":
    main()
