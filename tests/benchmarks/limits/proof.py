"""Trials, grades and checked documents. Past one of these limits, work must never pass for more than was tried."""

import json
from pathlib import Path

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.errors import InputError
from tests.benchmarks.limits.trying import MEGA, banyan, whole_if
from tests.benchmarks.limits.work import planned
from tests.support.harness import FINISH, put, shell, task

SALES, TOTAL = "region,amount\nNorth,400\nSouth,750\n", "Total sales in sales.csv were 1,150.\n"


def graded(server, work, is_whole, before=None, checks=()):
    """Has an agent copy `work` into the project, and judges by the goal's status."""
    put(Path("project"), {"sales.csv": SALES, ".gitignore": "incoming\n", **(before or {})})
    put(Path("project/incoming"), work)
    put(Path("home"), {"settings.toml": "[limits]\nproof_seconds = 5"})
    server.script("Do work.", shell("cp -r incoming/. ."), FINISH)
    server.always("", FINISH)
    planned(task("work", checks=list(checks)))
    banyan("approve", "root")
    outcome, found = banyan("run"), json.loads(banyan("status", "--json")[2])
    code, seconds, _ = whole_if(outcome, is_whole(found))
    return code, seconds, " ".join([found["proof"] or "", *found["evidence"]]) if code != 1 else outcome[2]


def is_proven(found):
    return found["proof"] == "proven"


def has_gaps(count):
    return lambda found: len(found["uncovered"]) == count


def filled(text, size):
    return text + ("\n" + "Words. " * 1000).join([""] * (size // 7000 + 2))[: size - len(text)]


def with_numbers(server, count):
    lines = "".join(f"North sold 400 in the {'very ' * (line % 7)}end.\n" for line in range(count - 1))
    return graded(server, {"report.md": TOTAL + lines}, is_proven)


def with_named_input(server, size):
    head, row = "region,amount,note\n", "North,1,"
    rows = "".join(f"{row.ljust((size - 2000) // 1150, 'x')}\n" for _ in range(1149))
    return graded(server, {"report.md": TOTAL}, is_proven, {"sales.csv": f"{head}{rows}{row}".ljust(size, "x")})


def with_other_inputs(server, files):
    return graded(server, {"report.md": f"{TOTAL}The depot has 77 vans.\n"}, is_proven, files)


def program(parts):
    return "".join(f"def f{number}():\n    return {number}\n\n\n" for number in range(parts))


def is_split(path):
    return lambda found: sum(gap["path"] == path for gap in found["uncovered"]) > 1


def with_files(server, count):
    return graded(server, {f"f{one:03}.py": "" for one in range(count - 1)} | {"z.py": program(2)}, is_split("z.py"))


def with_checks(server, count):
    checks = [*(f"grep -q North sales.csv # {number}" for number in range(count - 1)), "grep -qx new a.txt"]
    return graded(server, {"a.txt": "new\n"}, is_proven, {"a.txt": "old\n"}, checks)


def tried(count):
    planned(task("work", checks=[f"test -f {number}" for number in range(count)]))
    outcome = banyan("status", "--json")
    return whole_if(outcome, len(json.loads(outcome[2])["trial"]["checks"]) == count)


def with_red_tests(server, count):
    """Past the limit they cannot be excused, so the goal fails."""
    red = "".join(f"    def test_{number}(self): self.fail()\n" for number in range(count))
    tests = {"test_old.py": f"import unittest\nclass Old(unittest.TestCase):\n{red}    def test_fine(self): pass\n"}
    code, seconds, said = graded(server, {"a.txt": "new\n"}, bool, tests, ["python3 -m unittest"])
    return code and 2, seconds, said


def commented(server, count):
    """All but the last comment are made as the window makes them."""
    graded(server, {"a.txt": "a\n" * count}, bool)
    app, goal = Banyan(), json.loads(banyan("status", "--json")[2])["id"]
    try:
        for line in range(1, count):
            app.result_review.comment(goal, "a.txt", line, "Why?")
    except InputError as error:
        return 1, 0, str(error)
    return banyan("recovery", "comment", "a.txt", count, "Why?")


def limits(server):
    return {
        "a checked document's bytes": (
            2 * MEGA,
            lambda n: graded(server, {"report.md": TOTAL, "more.md": filled("", n)}, is_proven),
        ),
        "a checked document's numbers": (5000, lambda n: with_numbers(server, n)),
        "named inputs' bytes": (30 * MEGA, lambda n: with_named_input(server, n)),
        "other inputs' bytes": (
            3 * MEGA,
            lambda n: with_other_inputs(server, {"notes.md": filled("The depot has 77 vans.", n)}),
        ),
        "inputs": (
            2000,
            lambda n: with_other_inputs(
                server, {f"n{one}.md": "Words." for one in range(n - 2)} | {"z.md": "The depot has 77 vans."}
            ),
        ),
        "split files": (500, lambda n: with_files(server, n)),
        "a split file's bytes": (MEGA, lambda n: graded(server, {"a.py": program(2).ljust(n)}, is_split("a.py"))),
        "a split file's hunks": (1000, lambda n: graded(server, {"a.py": program(n)}, is_split("a.py"))),
        "listed parts": (1000, lambda n: graded(server, {"a.py": program(n - 1), "b.py": program(1)}, has_gaps(n))),
        "compared checks": (20, lambda n: with_checks(server, n)),
        "tried checks": (20, tried),
        "compared failing tests": (2000, lambda n: with_red_tests(server, n)),
        "a result's comments": (200, lambda n: commented(server, n)),
    }
