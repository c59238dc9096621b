"""What each role is told. Of other agents it hears objectives, findings and summaries, and never a transcript."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from banyan_desktop.agents.context.framing import framed
from banyan_desktop.kernel.state.decisions import Decision, Question
from banyan_desktop.kernel.worker.protocols import Assignment, Handle, Lead
from banyan_desktop.settings.paths import resource
from banyan_desktop.workspace.environment.test_command import find_test_command

INDEPENDENT_TESTS = "Tests that another agent wrote for this task"

_LISTING_CHARACTERS, _NAMES_IN_FOLDER, _MANY_ALIKE = 6000, 50, 5
_MAY_INSTALL = (
    "Your commands can reach the package registries. Install into the project, such as .venv or node_modules, and "
    "record each package in its manifest, which you may change. The checks and later tasks get what you install."
)


@cache
def system_prompt(role: str) -> str:
    return resource(f"prompts/{role}.md").read_text(encoding="utf-8")


def planner_brief(handle: Handle, material: Sequence[tuple[str, str]]) -> str:
    assignment = handle.assignment
    earlier = "One agent could not do it, so split it in two or more" if assignment.must_split else "An earlier plan"
    part = [(f"Plan only this part: {assignment.title}", assignment.objective), *_contract(assignment)]
    return sections(
        *(part if assignment.is_part else [("Goal", assignment.goal)]),
        (earlier, assignment.earlier_failure),
        *material,
        ("The envelope", ", ".join(f"{unit}: {limit}" for unit, limit in assignment.limits.by_unit.items())),
        ("The project's test command seems to be", find_test_command(handle.workspace.files, assignment.files)),
        ("Files", _list_files(assignment.files) or "The folder is empty."),
    )


def _list_files(paths: Sequence[str]) -> str:
    """Lists the files of each folder on one line, the shallowest first. A crowded folder is cut, and not the others."""
    by_folder: dict[str, list[str]] = defaultdict(list)
    for path in paths:
        folder, _, name = path.rpartition("/")
        by_folder[folder].append(name)
    # Translations and fixtures often repeat one folder many times.
    alike = Counter(tuple(names) for names in by_folder.values() if not names[0].startswith(("__init__", "index.")))
    lines, room = dict[str, str](), _LISTING_CHARACTERS
    for folder in sorted(by_folder, key=lambda one: (one.count("/"), one.startswith("."), one)):
        names = by_folder[folder]
        more = f" [and {len(names) - _NAMES_IN_FOLDER:,} more]" if len(names) > _NAMES_IN_FOLDER else ""
        if (copies := alike[tuple(names)]) >= _MANY_ALIKE:
            more, alike[tuple(names)] = f"{more} [and the same in {copies - 1:,} more folders]", -1
        lines[folder] = f"{folder or '.'}/: {', '.join(names[:_NAMES_IN_FOLDER])}{more}" if copies >= 0 else ""
        if (room := room - len(lines[folder])) < 0:
            break
    hidden = [f"[and {len(by_folder) - len(lines):,} more folders]"] if len(by_folder) > len(lines) else []
    return "\n".join([*(lines[folder] for folder in sorted(lines) if lines[folder]), *hidden])


def executor_brief(assignment: Assignment) -> str:
    return sections(
        (f"Your task: {assignment.title}", assignment.objective),
        *_contract(assignment),
        *frame_material(assignment),
        ("An earlier try was thrown away", assignment.earlier_failure),
    )


def frame_material(assignment: Assignment) -> list[tuple[str, str]]:
    return [(heading, text and framed(text)) for heading, text in assignment.material]


def lead_brief(assignment: Assignment, lead: Lead, question: Question, decided: Iterable[Decision]) -> str:
    return sections(
        ("A question from an agent that you lead", question.text),
        *question.particulars.items(),
        ("The goal", assignment.goal),
        ("The part that you lead", lead.objective if lead.objective != assignment.goal else None),
        ("Decided so far", _bullets([f"{one.question} {one.answer}" for one in decided])),
    )


def _contract(assignment: Assignment) -> list[tuple[str, str | None]]:
    scope = assignment.scope
    return [
        ("What to hand back", assignment.artifact),
        (
            "It is one part of",
            _bullets([one.replace("\n", "\n  ") for one in (assignment.goal, *assignment.ancestors)]),
        ),
        ("Already done", _bullets([f"{title}: {summary}" for title, summary in assignment.dependencies])),
        ("You may change", _bullets(scope.writes) or "Any file."),
        ("You may not change", _bullets(scope.protect)),
        ("Installed dependencies", _MAY_INSTALL if assignment.changes_dependencies else None),
        ("Checks that must pass", _bullets(assignment.checks)),
    ]


def _bullets(lines: Sequence[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def sections(*sections: tuple[str, str | None]) -> str:
    return "\n\n".join(f"# {heading}\n{body}" for heading, body in sections if body)
