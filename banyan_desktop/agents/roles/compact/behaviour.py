"""Derives checks of behaviour from the person's own words and files: examples, doctests, and tests that they name."""

import builtins
import re
import shlex
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from banyan_desktop.agents.roles.compact import example_commands, examples
from banyan_desktop.agents.roles.compact.example_commands import JAVASCRIPT, Module, PythonModule
from banyan_desktop.agents.roles.compact.examples import Call, Example, ScriptRun
from banyan_desktop.agents.roles.compact.paths import mentioned
from banyan_desktop.agents.roles.compact.search import FindPrograms
from banyan_desktop.agents.roles.compact.session import ReplayableSession
from banyan_desktop.kernel.change.sides import asks_to_change_checks, is_test
from banyan_desktop.kernel.checks.check_kinds import EXAMPLES_MARK
from banyan_desktop.workspace.commands.policy import refusal

_MAX_NAMED_TESTS = 3
# After such work, a function may not be where it is now.
_MOVES = re.compile(r"(?i)\b(mov(e|ing)|renam(e|ing)|extract|split) (?!\w*\()(\S+ ){1,4}(to|into|out)\b")
_ASKS_FOR_FIX = re.compile(r"(?i)\b(fix|implement|finish|complete)\b")
_ASKS_FOR_DOCTESTS = re.compile(r"(?i)\b(doctests?|docstrings?'?s? examples?|examples? in \w+ docstrings?)\b.* pass")
_CHANGES_DOCTESTS = re.compile(
    r"(?i)\b(fix|update|change|correct|remove|rewrite|ignore) (\S+ ){0,3}(doc\w+|examples?|comments?|typos?)\b"
    r"|\b(doc\w+|examples?) (\S+ ){0,3}(is|are) (wrong|out|stale)"
)
_ASKS_TO_PASS = re.compile(r"(?i)\b(pass(es)?|fix|green)\b")
_DECLINES = re.compile(r"(?i)\b(not|never|ignore|leave|unrelated|except|but|skip|known)\b|n['’]t\b")


@dataclass(frozen=True)
class PlannedWork:
    request: str
    paths: Sequence[str]
    writes: Sequence[str]
    # Of the files that the model is shown.
    texts: Mapping[str, str]
    test_command: str | None

    @property
    def only_program(self) -> str | None:
        programs = [path for path in self.writes if path.endswith((".py", *JAVASCRIPT)) and not is_test(path)]
        return programs[0] if len(programs) == 1 else None


@dataclass(frozen=True)
class DerivedCheck:
    command: str
    # As in “the goal's example”.
    origin: str
    fails_now: bool


async def derive_checks(session: ReplayableSession, work: PlannedWork) -> list[DerivedCheck]:
    stated = examples.read_goal(work.request)
    candidates = dict.fromkeys(await _spell_examples(session, work, stated), "what the goal gives as an example")
    # The rest are not the goal's own words, so they count only by failing: the goal may mean to change what passes.
    stated_commands = set(candidates)
    for name, doctests in _find_doctests(work, stated).items():
        candidates |= dict.fromkeys(await _spell_examples(session, work, doctests), f"the doctests of {name}")
    candidates |= await _find_named_tests(session, work)
    checks = []
    for command, origin in candidates.items():
        if refusal(command):
            continue
        trial = await session.try_command(command)
        fails = trial.passes is False
        # A module that is missing here would be missing after right work too.
        is_wanted = command in stated_commands or (fails and "ModuleNotFoundError" not in trial.output)
        if trial.runs and is_wanted:
            checks.append(DerivedCheck(command, origin, fails))
    return checks


async def _spell_examples(session: ReplayableSession, work: PlannedWork, stated: Sequence[Example]) -> list[str]:
    commands, returned = [], defaultdict[Module, list[tuple[Call, object]]](list)
    for example in stated:
        subject = example.subject
        if isinstance(subject, ScriptRun):
            if run := await _spell_script(session, work, subject, is_wish=example.is_wish):
                commands.append(example_commands.compare_output(run, str(example.expected)))
            continue
        module = await _find_function(session, work, subject.name, is_wish=example.is_wish)
        if not module or not module.can_spell(subject, example.expected):
            continue
        if example.is_printed:
            commands.append(example_commands.compare_output(module.run(subject), str(example.expected)))
        else:
            returned[module].append((subject, example.expected))
    compared = [module.compare(calls) for module, calls in returned.items()]
    return [command + EXAMPLES_MARK for command in (*compared, *commands)]


async def _spell_script(
    session: ReplayableSession, work: PlannedWork, script: ScriptRun, *, is_wish: bool
) -> str | None:
    known = list(dict.fromkeys([*work.paths, *work.writes]))
    named = [script.path] if script.path in known else mentioned(script.path, known)
    path = next(iter(named), None) if script.path else work.only_program
    if path is None or (path in work.paths and not is_wish):
        return None
    run = example_commands.run_script(path, script.arguments or ())
    # A script that fails when it is run bare may need arguments, which the goal does not give.
    if path in work.paths and script.arguments is None and not (await session.try_command(run)).passes:
        return None
    return run


async def _find_function(session: ReplayableSession, work: PlannedWork, name: str, *, is_wish: bool) -> Module | None:
    """Returns the module from which right work must let this function be called, if that is certain."""
    defining = await _search(session, name, rf"(def|function\*?|const|let|var) +{name}\b|exports\.{name} *=")
    defining = [path for path in defining or () if not is_test(path)]
    defining = [path for path in defining if path in work.writes] or defining
    if len(defining) == 1 and is_wish and not _MOVES.search(work.request):
        path, existing = defining[0], name
    elif not defining and work.only_program and await _is_new_function(session, work, name):
        path, existing = work.only_program, None
    else:
        return None
    module = example_commands.find_module(path, [*work.paths, *work.writes])
    if module is None or (isinstance(module, PythonModule) and _says(work, r"async\w*|coroutine|generator")):
        return None
    if path in work.paths:
        return module if (await session.try_command(module.probe(existing))).passes else None
    # A new script may read its input as soon as it is loaded, and need export nothing.
    is_library = not _says(work, "script|program") if isinstance(module, PythonModule) else _says(work, r"export\w*")
    return module if is_library else None


async def _is_new_function(session: ReplayableSession, work: PlannedWork, name: str) -> bool:
    if not _says(work, "functions?") or _says(work, "methods?|class") or hasattr(builtins, name):
        return False
    uses = await _search(session, name, rf"\b{name} *[(=:]")
    return uses is not None and all(map(is_test, uses))


def _find_doctests(work: PlannedWork, stated: Sequence[Example]) -> dict[str, list[Example]]:
    """Returns the doctests that the goal is about. They are copied into the check, out of the model's reach."""
    wants_all = _ASKS_FOR_DOCTESTS.search(work.request) and not _DECLINES.search(work.request)
    if _CHANGES_DOCTESTS.search(work.request):
        return {}
    overruled = {one.subject.name for one in stated if isinstance(one.subject, Call)}
    fixing = " ".join(filter(_ASKS_FOR_FIX.search, _list_wishes(work.request)))
    return {
        name: doctests
        for path in work.writes
        if path.endswith(".py")
        for name, doctests in examples.read_docstrings(work.texts.get(path, "")).items()
        if name not in overruled and (wants_all or re.search(rf"\b{name}\b(?!\.\w)", fixing))
    }


async def _find_named_tests(session: ReplayableSession, work: PlannedWork) -> dict[str, str]:
    """Returns a command for each test, or else each test file, that the goal asks to have pass."""
    if asks_to_change_checks(work.request, work.writes):
        return {}
    asking = " ".join(filter(_ASKS_TO_PASS.search, _list_wishes(work.request)))
    files = [path for path in mentioned(asking, work.paths) if is_test(path)]
    named = []
    for name in list(dict.fromkeys(re.findall(r"\btest_\w+\b(?!\.py)", asking, re.ASCII)))[:_MAX_NAMED_TESTS]:
        defining = await _search(session, name, rf"def {name}\(") or []
        defining = [path for path in defining if path in files] or defining
        if len(defining) == 1:
            named.append((defining[0], name))
    commands = {}
    for path, name in (named or [(path, "") for path in files])[:_MAX_NAMED_TESTS]:
        if path not in work.writes and (command := _spell_test(work, path, name)):
            commands[command] = f"the test {name or path}"
    return commands


def _spell_test(work: PlannedWork, path: str, name: str) -> str | None:
    if path.endswith(JAVASCRIPT):
        # Where the project has a runner, its tests may need that.
        return None if work.test_command else shlex.join(["node", "--test", f"./{path}"])
    runner = re.match(r"python3 -m (pytest -q|unittest)", work.test_command or "")
    if not runner or not re.fullmatch(r"\w[\w/]*\.py", path):
        return None
    return f"{runner[0]} {path} -k {name}" if name else f"{runner[0]} {path}"


async def _search(session: ReplayableSession, name: str, pattern: str) -> list[str] | None:
    """Returns the programs that match, or None if the search was not allowed."""
    result = await session.run(f"find/{pattern}", FindPrograms(word=name, pattern=pattern))
    return None if result.failed else result.text.splitlines()


def _says(work: PlannedWork, words: str) -> bool:
    return bool(re.search(rf"(?i)\b({words})\b", work.request))


def _list_wishes(request: str) -> list[str]:
    """Lists the sentences of a request, without those that make an exception."""
    return [one for one in re.split(r"[.!?]\s|\n", request) if not _DECLINES.search(one)]
