"""Reads which tests failed from what a test runner printed."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

MAX_FAILURES = 2000
_LONGEST_LINE = 1000
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}[A-Za-z]")
_STOPS_EARLY = re.compile(
    r"(^|\s)(--bail|--fail-?fast|-failfast|--stop-on-failure)\b|unittest.*\s-f\b|(mocha|jest).*\s-b\b"
)


@dataclass(frozen=True)
class TestReport:
    __test__ = False

    failed: tuple[str, ...]
    # None for a runner that does not say.
    passed: int | None
    # The runner came to its end, and every failure that it counted is named.
    is_complete: bool


def read_test_report(command: str, output: str) -> TestReport | None:
    """Reads the output of every runner that a command started. None if there was none that is known."""
    text = "\n".join(line[:_LONGEST_LINE].rstrip() for line in _COLOUR.sub("", output).splitlines()) + "\n"
    reports = [report for reader in _READERS if (report := reader(text))]
    if not reports:
        return None
    failed = sorted(name for report in reports for name in report.failed)
    counts = [report.passed for report in reports if report.passed is not None]
    # A package manager prints the script that it runs.
    commands = "\n".join([command, *_lines(r"[>$] \S.*", text)])
    is_complete = all(report.is_complete for report in reports) and not _STOPS_EARLY.search(commands)
    # Gradle leaves out the other modules once one has failed.
    is_complete &= "--continue" in command or not _lines(r"Execution failed for task ':\S+:\S+'.*", text)
    return TestReport(
        tuple(failed[:MAX_FAILURES]), sum(counts) if counts else None, is_complete and len(failed) <= MAX_FAILURES
    )


def _lines(pattern: str, text: str) -> list[str]:
    return re.findall(f"(?m)^{pattern}$", text)


def _count(word: str, summaries: list[str]) -> int:
    return sum(int(number) for summary in summaries for number in re.findall(rf"\b(\d{{1,9}}) (?:{word})\b", summary))


def _total(pattern: str, text: str) -> int:
    """Adds up the numbers that stand for `N` in the lines that match."""
    return sum(map(int, _lines(pattern.replace("N", r"(\d{1,9})"), text)))


def _report(failed: list[str], counted: int, passed: int | None, *, stopped: object = False) -> TestReport:
    return TestReport(tuple(failed), passed, len(failed) >= counted and not stopped)


def _read_pytest(text: str) -> TestReport | None:
    summaries = _lines(r"=* ?(\d+ (?:passed|failed|error|skipped|deselected|xfailed).* in \d[\d.]*s).*", text)
    listed = text.partition(" short test summary info ")[2]
    if not summaries and not listed:
        return None
    names = _lines(r"(?:FAILED|ERROR|SUBFAILED\S*|SUBFAIL) (\S[^\[\n]*?(?:\[.*?\])?)(?: - .*)?", listed)
    stopped = _lines(r"!+ (?:stopping after|Interrupted|KeyboardInterrupt|_pytest\.outcomes\.Exit).*", text)
    passed = _count("passed", summaries) if summaries else None
    return _report(names, _count("failed|errors?", summaries), passed, stopped=stopped)


def _read_unittest(text: str) -> TestReport | None:
    if not _lines(r"Ran \d+ tests? in .*", text):
        return None
    endings = " ".join(_lines(r"FAILED \((.*)\)", text)).replace("expected failures", "")
    counted = sum(map(int, re.findall(r"(?:failures|errors|successes)=(\d{1,9})", endings)))
    names = re.findall(r"(?m)^={70}\n(?:FAIL|ERROR|UNEXPECTED SUCCESS): (.+)$", text)
    remarks = " ".join(_lines(r"(?:OK|FAILED) \((.*)\)", text))
    left_out = sum(map(int, re.findall(r"(?:skipped|expected failures)=(\d{1,9})", remarks)))
    return _report(names, counted, max(_total("Ran N tests? in .*", text) - counted - left_out, 0))


def _read_vitest(text: str) -> TestReport | None:
    if not (summaries := _lines(r" +Tests  (.*)", text)) or not _lines(" +Test Files  .*", text):
        return None
    names = _lines(r" FAIL  (.+?)(?: \[ .+ \])?", text)
    stopped = _lines(r" +Errors  \d+ errors?", text)
    return _report(names, _count("failed", summaries), _count("passed", summaries), stopped=stopped)


def _read_jest(text: str) -> TestReport | None:
    if not (summaries := _lines(r"Tests: +(.*\d+ total)", text)):
        return None

    def failures() -> Iterator[str]:
        file = ""
        for line in text.partition("\nSummary of all failing tests\n")[0].split("\n"):
            if found := re.fullmatch(r" ?(?:FAIL|PASS) +(.+?)(?: \([\d.]+ m?s\))?", line):
                file = found[1]
            elif line.startswith("  ● ") and line != "  ● Console":
                yield f"{file} › {line[4:]}"

    return _report(list(failures()), _count("failed", summaries), _count("passed", summaries))


def _read_mocha(text: str) -> TestReport | None:
    if not _lines(r"  \d+ passing \(.*\)", text):
        return None
    listed = "\n".join(re.split(r"(?m)^  \d+ failing$", text)[1:])
    titles = re.findall(r"(?m)^  \d+\) ((?:.+\n){0,12}?.*):$", listed)
    names = [" › ".join(line.strip() for line in title.split("\n")) for title in titles]
    hooks = [name for name in names if re.search(r'"(before|after) (all|each)" hook', name)]
    return _report(names, _total("  N failing", text), _total(r"  N passing \(.*\)", text), stopped=hooks)


def _read_tap(text: str) -> TestReport | None:
    passed, failed = _lines(r" *ok \d+.*", text), _lines(r" *not ok \d+(?: -)? ?(.*)", text)
    if not passed and not failed:
        return None
    names = [re.sub(r" # time=.*", "", name) for name in failed if not re.search(r"# (TODO|SKIP)", name, re.I)]
    ran = [line for line in passed if not re.search(r"# (TODO|SKIP)", line, re.I)]
    planned = _total(r"1\.\.N(?: .*)?", text)
    stopped = _lines("Bail out!.*", text) or not planned or planned > len(_lines(r"(?:not )?ok \d+.*", text))
    return _report(names, _total(r"# fail +N", text), len(ran), stopped=stopped)


def _read_node(text: str) -> TestReport | None:
    if not _lines(r"ℹ fail \d+", text):
        return None
    names = _lines(r"✖ (.+?)(?: \([\d.]+ms\))?", text.partition("\n✖ failing tests:\n")[2])
    return _report(names, _total("ℹ fail N", text) + _total("ℹ cancelled N", text), _total("ℹ pass N", text))


def _read_cargo(text: str) -> TestReport | None:
    if not (summaries := _lines(r"test result: \w+\. (.*)", text)):
        return None
    lists = re.findall(r"(?m)^failures:\n((?:    .+\n)+)\ntest result", text)
    names = [re.sub(r" \(line \d+\)", "", line.strip()) for listed in lists for line in listed.splitlines()]
    failed_targets = _lines(r"error: (?:doc)?test failed, to rerun.*", text)
    crashed = len(failed_targets) > len(_lines(r"test result: FAILED.*", text))
    stopped = crashed or (failed_targets and not _lines(r"error: \d+ targets? failed:", text))
    return _report(names, _count("failed", summaries), _count("passed", summaries), stopped=stopped)


def _read_go(text: str) -> TestReport | None:
    if not _lines(r"(?:ok  |FAIL)\t\S+[\t ].*", text):
        return None
    names, pending, is_broken = list[str](), list[str](), False
    for line in text.split("\n"):
        if found := re.fullmatch(r" *--- FAIL: (\S+) .*", line):
            pending.append(found[1])
        elif found := re.fullmatch(r"FAIL\t(\S+)[\t ].*", line):
            is_broken |= not pending
            names, pending = [*names, *(f"{found[1]} {name}" for name in pending)], []
    passed = len(_lines(r" *--- PASS: .*", text)) or None
    return _report(names, 0, passed, stopped=is_broken or pending or _lines("panic: .*", text))


def _read_ctest(text: str) -> TestReport | None:
    if not _lines(r"\d+% tests passed.* out of \d+", text):
        return None
    names = _lines(r"\t *\d+ - (.+) \((?!Disabled|Skipped)[^()]+\).*", text.partition("The following tests FAILED:")[2])
    counted = _total(r"\d+% tests passed, N tests? failed out of \d+", text)
    return _report(names, counted, _total(r"\d+% tests passed.* out of N", text) - counted)


def _read_surefire(text: str) -> TestReport | None:
    pattern = r"(?m)^(?:\[\w+\] )?Tests run: (\d{1,9}), Failures: (\d{1,9}), Errors: (\d{1,9}), Skipped: (\d{1,9})$"
    if not (totals := [tuple(map(int, numbers)) for numbers in re.findall(pattern, text)]):
        return None
    run, failures, errors, skipped = map(sum, zip(*totals, strict=True))
    names = _lines(r"(?:\[ERROR\] )?(?!.*Tests run:)(\S.*?) (?:--| )? ?Time elapsed: .* <<< (?:FAILURE|ERROR)!", text)
    # With -q there is no summary of modules, and only the advice on resuming shows that there are several.
    stopped = _lines(r"\[INFO\] .* SKIPPED", text) or (" -rf :" in text and "Reactor Summary" not in text)
    return _report(
        [name.strip() for name in names], failures + errors, run - failures - errors - skipped, stopped=stopped
    )


def _read_gradle(text: str) -> TestReport | None:
    if not (summaries := _lines(r"(\d+ tests? completed, .*)", text)):
        return None
    counted = _count("failed", summaries)
    passed = _count("tests? completed", summaries) - counted - _count("skipped", summaries)
    has_other_failure = len(set(_lines(r"Execution failed for task '(\S+)'.*", text))) > len(summaries)
    return _report(_lines(r"([^>\s].* > .+) FAILED", text), counted, passed, stopped=has_other_failure)


def _read_automake(text: str) -> TestReport | None:
    if not _lines(r"# TOTAL: +\d+", text):
        return None
    names = sorted(set(_lines(r"(?:FAIL|ERROR|XPASS): (\S+).*", text)))
    return _report(names, min(_total("# (?:FAIL|ERROR|XPASS): +N", text), 1), _total("# PASS: +N", text))


_READERS: tuple[Callable[[str], TestReport | None], ...] = (
    *(_read_pytest, _read_unittest, _read_vitest, _read_jest, _read_mocha, _read_tap, _read_node),
    *(_read_cargo, _read_go, _read_ctest, _read_surefire, _read_gradle, _read_automake),
)
