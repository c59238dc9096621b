"""Reads what is written in Markdown: skills and custom agents."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, AliasChoices, BaseModel, BeforeValidator, Field

from banyan_desktop.errors import ConfigurationError
from banyan_desktop.extensions.discovery import Discovery
from banyan_desktop.extensions.parts import ExtensionPart, Kind, fingerprint, list_scripts
from banyan_desktop.settings.connections import Tier
from banyan_desktop.settings.extensions import Name
from banyan_desktop.settings.formats.documents import Document
from banyan_desktop.workspace.scope import check_pattern

SKILL_FOLDERS = (".agents/skills", ".claude/skills")
AGENT_FOLDERS = (".banyan/agents", ".claude/agents")
MAX_INSTRUCTION_CHARACTERS = 32_000
MAX_IN_A_FOLDER = 500
# Other tools take these as they are typed, colons and all, which YAML does not.
_PROSE = re.compile(r"(?m)^(description|argument-hint):[ \t]+([^\"'|>\s].*)$(?!\n[ \t]+\S)")
_PATTERNS = re.compile(r"(?m)^((?:globs|paths|applyTo):[ \t]+(?!\[)|[ \t]*- (?=[*{]))(\S.*)$")
# Keys of other tools' skills and agents that would change what one does.
_UNSUPPORTED_KEYS = ("hooks", "mcpServers", "mcp-servers", "permissionMode", "maxTurns", "skills", "memory", "handoffs")
# As agents that were written for other tools name them.
TOOL_NAMES = {
    "Read": ["read_file", "list_files"],
    "LS": ["list_files"],
    "Grep": ["grep"],
    "Glob": ["glob"],
    "Bash": ["run", "start_job", "stop_job", "wait_for"],
    "Write": ["write_file"],
    "Edit": ["edit_file", "patch", "revert_file"],
    "MultiEdit": ["edit_file", "patch"],
    "NotebookEdit": ["edit_notebook"],
    "WebFetch": ["fetch"],
    "WebSearch": ["web_search"],
}
# VS Code's tools and sets of tools, by the names above.
_EDITOR_TOOLS = {
    **dict.fromkeys(("read", "readFile", "view"), ("Read",)),
    **dict.fromkeys(("search", "codebase", "usages"), ("Read", "Grep", "Glob")),
    **dict.fromkeys(("edit", "editFiles", "createFile", "create"), ("Edit", "Write")),
    **dict.fromkeys(("execute", "bash", "shell", "runCommands", "runInTerminal"), ("Bash",)),
    "textSearch": ("Grep",),
    "fileSearch": ("Glob",),
    "listDirectory": ("LS",),
    "web": ("WebFetch", "WebSearch"),
    "fetch": ("WebFetch",),
}


def _split_list(value: object) -> object:
    return re.findall(r"[^,\s(]+(?:\([^)]{0,200}\))?", value) if isinstance(value, str) else value


def _check_patterns(patterns: list[str]) -> list[str]:
    for pattern in patterns:
        check_pattern(pattern)
    return ["**" if pattern == "always" else pattern for pattern in patterns]


def _translate_tools(names: list[str]) -> list[str]:
    known = dict.fromkeys(one for name in names for one in _from_editor_name(name))
    return [ours for name in known for ours in TOOL_NAMES.get(name, [name])]


def _from_editor_name(name: str) -> tuple[str, ...]:
    """Translates VS Code's `set`, `set/tool` and `server/tool`."""
    group, slash, tool = name.partition("/")
    if group in _EDITOR_TOOLS:
        return _EDITOR_TOOLS.get(tool or group, (name,))
    return (f"mcp__{group}__{tool}",) if slash and not name.startswith("mcp__") and "(" not in name else (name,)


def translate_whole_tools(names: list[str]) -> list[str]:
    """Returns Banyan's names for the tools. A part of one, such as `Bash(rm:*)`, stands for all of it."""
    return _translate_tools([name.partition("(")[0] for name in names])


class Skill(BaseModel, frozen=True):
    name: Name
    description: Annotated[str, Field(min_length=1), AfterValidator(lambda text: " ".join(text.split()))]
    body: str
    only_by_hand: bool = Field(default=False, alias="disable-model-invocation")


class CustomAgent(Skill, frozen=True):
    # Patterns of names. With none, all that its role has.
    tools: Annotated[list[str], BeforeValidator(_split_list), AfterValidator(_translate_tools)] = []
    denied: Annotated[
        list[str],
        BeforeValidator(_split_list),
        AfterValidator(translate_whole_tools),
        Field(validation_alias=AliasChoices("disallowedTools", "disallowed-tools", "disallowed_tools")),
    ] = []
    readonly: bool = False
    tier: Tier = "fast"
    # Patterns of paths. With any, it joins the review panel of a change to one of them.
    trigger: Annotated[list[str], BeforeValidator(_split_list), AfterValidator(_check_patterns)] = []


SkillT = TypeVar("SkillT", bound=Skill)


def find_repository_root(folder: Path) -> Path:
    """Returns the root of the folder's repository, or the folder. A home folder that is kept in git does not count."""
    above = (one for one in (folder, *folder.parents) if not Path.home().is_relative_to(one))
    return next((one for one in above if (one / ".git").exists()), folder)


def read_skills(found: Discovery, folder: Path, *, only_new: bool = False) -> None:
    """Reads a folder of skills. With `only_new`, one whose name is taken counts as a copy for another tool."""
    for path in find_files(found, folder, "*/SKILL.md"):
        with found.attempt():
            skill = _parse(found, path, Skill, path.parent.name)
            if only_new and _is_taken(found, "skill", skill.name):
                continue
            scripts = list(list_scripts(path.parent)) if found.within else []
            shown = shorten(skill.description)
            shown += "".join(f"\nHas the script {one.relative_to(path.parent)}" for one in scripts)
            if skill.only_by_hand:
                shown += "\nIt is not for models. You can send it as a command."
            mark = fingerprint(skill.name, scripts) if scripts else ""
            found.parts.append(ExtensionPart("skill", skill.name, path, skill, shown, mark))


def add_skill(found: Discovery, path: Path, description: str, body: str) -> None:
    """Adds a single file as a skill."""
    fields = {"name": path.name.partition(".")[0], "description": description, "body": body.strip()}
    skill = Document(path, "").checked(Skill.model_validate, fields)
    found.parts.append(ExtensionPart("skill", skill.name, path, skill, shorten(skill.description)))


def read_agents(found: Discovery, folder: Path, *, only_new: bool = False) -> None:
    for path in find_files(found, folder, "**/*.md"):
        with found.attempt(restricts=_is_reviewer(found, path)):
            if only_new and not split_file(found.read(path))[0].get("description"):
                found.leave_out(path, "all of it", "An agent needs a description in its front matter")
                continue
            agent = _parse(found, path, CustomAgent, path.stem.removesuffix(".agent").removesuffix(".chatmode"))
            add_agent(found, path, agent, only_new=only_new)


def add_agent(found: Discovery, path: Path, agent: CustomAgent, *, only_new: bool = True) -> None:
    if only_new and _is_taken(found, "agent", agent.name):
        found.leave_out(path, f"the agent “{agent.name}”", "Another of that name is used")
        return
    if agent.readonly:
        writing = translate_whole_tools(["Write", "Edit", "NotebookEdit", "Bash"])
        agent = agent.model_copy(update={"denied": [*agent.denied, *writing]})
    powers = _describe_powers(agent)
    mark = fingerprint(f"{agent.name} {powers}") if found.within else ""
    found.parts.append(ExtensionPart("agent", agent.name, path, agent, f"{shorten(agent.description)}\n{powers}", mark))


def _is_taken(found: Discovery, kind: Kind, name: str) -> bool:
    return any(part.kind == kind and part.name == name for part in found.parts)


def _describe_powers(agent: CustomAgent) -> str:
    """Returns what the agent may do. Trust covers this text, so a change to its wording asks every user again."""
    foreign = [one for one in agent.tools if one[0].isupper()]
    tools = ", ".join(one for one in agent.tools if one not in foreign) or "no tools"
    facts = [f"{agent.tier.capitalize()} model", tools if agent.tools else "its role's tools"]
    lists = {"never": agent.denied, "cannot have": foreign, "reviews changes to": agent.trigger}
    return " · ".join(facts + [f"{label} {', '.join(names)}" for label, names in lists.items() if names])


def _is_reviewer(found: Discovery, path: Path) -> bool:
    """Checks whether the file seems to have a trigger, without parsing it, which may fail."""
    with suppress(ConfigurationError):
        return bool(re.search(r"(?m)^trigger\s*:", found.read(path).text.partition("\n---")[0]))
    return False


def split_file(document: Document) -> tuple[dict[str, Any], str]:
    """Returns a file's front matter, which may be empty, and the rest."""
    from banyan_desktop.settings.formats.front_matter import FrontMatterError, split_front_matter

    if not document.text.lstrip().startswith("---"):
        return {}, document.text
    head, rule, rest = document.text.partition("\n---")
    head = _PROSE.sub(lambda key: f"{key[1]}: {json.dumps(key[2].strip(), ensure_ascii=False)}", head)
    head = _PATTERNS.sub(lambda key: key[1] + json.dumps(key[2].strip(), ensure_ascii=False), head)
    try:
        return split_front_matter(head + rule + rest)
    except FrontMatterError as error:
        advice = "Put a value that has a colon, or starts with *, in quotes"
        raise document.problem(error.line, f"its front matter is not valid YAML ({error}). {advice}") from error


def _parse(found: Discovery, path: Path, shape: type[SkillT], name: str) -> SkillT:
    front, body = split_file(document := found.read(path))
    if not front:
        raise document.problem(1, "it must begin with front matter between two lines of ---, with a “description”")
    fields: dict[str, Any] = {
        "name": name,
        **front,
        "body": body.strip().replace("${CLAUDE_SKILL_DIR}", str(path.parent)),
    }
    if front.get("tools") == []:
        fields["disallowedTools"] = ["*"]
    found.leave_out_keys(path, [key for key in _UNSUPPORTED_KEYS if key in front])
    return document.checked(shape.model_validate, fields)


def find_files(found: Discovery, folder: Path, pattern: str) -> list[Path]:
    paths = []
    with found.attempt():
        paths = sorted(folder.glob(pattern))
        if len(paths) > MAX_IN_A_FOLDER:
            raise ConfigurationError(f"{folder}: only the first {MAX_IN_A_FOLDER} are used.")
    return paths[:MAX_IN_A_FOLDER]


def shorten(text: str) -> str:
    line = " ".join(text[:600].split())
    return line if len(line) <= 300 else f"{line[:299]}…"
