"""Where each tool keeps its files, in a project and in the user's home."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_config_path

from banyan_desktop.errors import ConfigurationError
from banyan_desktop.extensions import configuration, markdown_parts
from banyan_desktop.extensions.discovery import Discovery
from banyan_desktop.extensions.formats import agent_files, commands, hook_files, rule_files, server_files
from banyan_desktop.extensions.formats.instructions import InstructionReader
from banyan_desktop.extensions.parts import ExtensionPart
from banyan_desktop.settings.formats.documents import Document

# Claude Code keeps its history and caches in the file that has its servers.
_MAX_STATE_BYTES = 100_000_000
_SERVER_FILES = (".mcp.json", ".cursor/mcp.json", ".vscode/mcp.json")
_SETTINGS_FILES = (
    *(".claude/settings.json", ".claude/settings.local.json"),
    *(".codex/hooks.json", ".cursor/hooks.json", ".cursor/cli.json"),
)
_IDLE_KEYS = ("$schema", "version", "description", "enableAllProjectMcpServers", "enabledMcpjsonServers")
_READ_KEYS = ("hooks", "permissions", "disableAllHooks", "disabledMcpjsonServers", "mcp_servers")
_UNSUPPORTED = {
    ".github/hooks": "Copilot's hooks expect its own tools and their arguments",
    ".claude/output-styles": "Banyan has no output styles",
    ".claude/agent-memory": "Bring it into Banyan's memory with “banyan memory import”",
    ".claude-plugin": "Plugins are not loaded",
    ".cursor/environment.json": "Give the project a set-up command with “banyan project --setup”",
    ".codex/environments": "Give the project a set-up command with “banyan project --setup”",
}


def read_project(found: Discovery, folder: Path, key_variables: Collection[str]) -> None:
    files = _ToolFiles(found, folder, key_variables)
    for name in _SETTINGS_FILES:
        files.read_settings(folder / name)
    for name in _SERVER_FILES:
        files.read_servers(folder / name)
    files.read_codex(folder / ".codex")
    if _mentions(found, path := folder / ".vscode/settings.json", '"mcp"'):
        files.read_servers(path, lambda stated: stated.get("mcp", {}))
    if os.path.lexists(folder / ".cursorignore"):
        with found.attempt(restricts=True):
            rule_files.read_ignore_file(found, folder / ".cursorignore")
    InstructionReader(found, folder).read_project()
    for name in reversed(markdown_parts.SKILL_FOLDERS):
        markdown_parts.read_skills(found, folder / name)
    for name in reversed(markdown_parts.AGENT_FOLDERS):
        markdown_parts.read_agents(found, folder / name)
    for name in (".claude/commands", ".cursor/commands", ".github/prompts"):
        commands.read_commands(found, folder / name)
    files.read_skills_and_agents(folder / ".codex", folder / ".cursor", folder / ".github")
    markdown_parts.read_agents(found, folder / ".github/chatmodes", only_new=True)
    for name, reason in _UNSUPPORTED.items():
        if os.path.lexists(folder / name):
            found.leave_out(folder / name, "all of it", reason)
    if found.within and found.within != folder:
        for name in (*_SETTINGS_FILES, *_SERVER_FILES, ".codex/config.toml", ".claude/commands", ".claude/skills"):
            if os.path.lexists(found.within / name):
                found.leave_out(found.within / name, "all of it", "It is above the folder that you opened")


def find_claude_folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def read_home(found: Discovery, instructions: InstructionReader, folder: Path | None) -> None:
    home, files = Path.home(), _ToolFiles(found, folder or Path.home(), ())
    claude, cursor = find_claude_folder(), home / ".cursor"
    codex = Path(os.environ.get("CODEX_HOME") or home / ".codex")
    instructions.read_file(claude / "CLAUDE.md")
    instructions.read_rules(home, ".claude/rules", claude / "rules")
    instructions.read_folder(codex)
    for path in (claude / "settings.json", codex / "hooks.json", cursor / "hooks.json", cursor / "cli-config.json"):
        files.read_settings(path)

    def claude_servers(stated: Any) -> object:
        projects = stated.get("projects")
        project = projects.get(str(folder)) if isinstance(projects, dict) else None
        tables = [one.get("mcpServers") for one in (stated, project) if isinstance(one, dict)]
        servers = {name: one for table in tables if isinstance(table, dict) for name, one in table.items()}
        off = project.get("disabledMcpServers") if isinstance(project, dict) else None
        return {
            "mcpServers": {name: one for name, one in servers.items() if not (isinstance(off, list) and name in off)}
        }

    files.read_servers(
        Path(os.environ.get("CLAUDE_CONFIG_DIR") or home) / ".claude.json", claude_servers, _MAX_STATE_BYTES
    )
    files.read_codex(codex)
    for path in (cursor / "mcp.json", user_config_path("Code", False, roaming=True) / "User/mcp.json"):
        files.read_servers(path)
    for path in (claude / "commands", codex / "prompts", cursor / "commands"):
        commands.read_commands(found, path)
    files.read_skills_and_agents(codex, cursor, home / ".copilot")


class _ToolFiles:
    def __init__(self, found: Discovery, folder: Path, key_variables: Collection[str]) -> None:
        self._found, self._folder, self._key_variables = found, folder, key_variables
        self._switched_off: set[str] = set()

    def read_settings(self, path: Path) -> None:
        """Reads a JSON file with `hooks` or `permissions`."""
        if os.path.lexists(path):
            with self._found.attempt(restricts=True):
                document = self._found.read(path)
                self._add_settings(document, _read_table(document))

    def read_servers(self, path: Path, pick: Callable[[Any], object] = dict, max_bytes: int | None = None) -> None:
        if os.path.lexists(path):
            with self._found.attempt():
                document = self._found.read(path, max_bytes)
                self._add_servers(document, pick(_read_table(document)))

    def read_codex(self, folder: Path) -> None:
        found = self._found
        if os.path.lexists(path := folder / "config.toml"):
            with found.attempt(restricts=_mentions(found, path, "[hooks")):
                document = found.read(path)
                stated = document.toml()
                self._add_settings(document, {key: one for key, one in stated.items() if key != "permissions"})
                found.leave_out_keys(path, ["permissions"] if "permissions" in stated else [])
                with found.attempt():
                    self._add_servers(document, {"mcp_servers": stated.get("mcp_servers", {})})
        for path in markdown_parts.find_files(found, folder / "rules", "*.rules"):
            with found.attempt(restricts=True):
                rule_files.read_prefix_rules(found, path)

    def read_skills_and_agents(self, *folders: Path) -> None:
        for folder in folders:
            markdown_parts.read_skills(self._found, folder / "skills", only_new=True)
            markdown_parts.read_agents(self._found, folder / "agents", only_new=True)
            agent_files.read_codex_agents(self._found, folder / "agents")

    def _add_settings(self, document: Document, stated: dict[str, Any]) -> None:
        found = self._found
        if stated.get("permissions"):
            rule_files.read_permissions(found, document, stated["permissions"], self._folder)
        if stated.get("hooks") and not _are_hooks_off(found, Path(document.name), stated):
            hook_files.read_hooks(found, document, stated["hooks"], self._folder)
        if isinstance(names := stated.get("disabledMcpjsonServers"), list):
            self._switched_off.update(map(str, names))
        found.leave_out_keys(Path(document.name), [key for key in stated if key not in (*_READ_KEYS, *_IDLE_KEYS)])

    def _add_servers(self, document: Document, stated: object) -> None:
        found, path = self._found, Path(document.name)
        for name, server in server_files.servers_in(found, document, stated):
            if name in self._switched_off and path.name == ".mcp.json":
                found.leave_out(path, f"the server “{name}”", "disabledMcpjsonServers switches it off")
            elif earlier := next(self._servers_named(name), None):
                if earlier.value != server:
                    reason = f"The one of that name in {found.name_of(earlier.path)} is used"
                    found.leave_out(path, f"the server “{name}”", reason)
            elif found.within:
                with found.attempt():
                    configuration.add_server(found, self._folder, self._key_variables, document, name, server)
            else:
                found.parts.append(configuration.build_server_part(name, path, server))

    def _servers_named(self, name: str) -> Iterator[ExtensionPart[object]]:
        return (part for part in self._found.parts if part.kind == "server" and part.name == name)


def _read_table(document: Document) -> dict[str, Any]:
    """Parses a JSON object. Editors leave empty files behind."""
    if not isinstance(stated := document.json(with_comments=True) if document.text.strip() else {}, dict):
        raise document.problem(1, "this must be a JSON object")
    return stated


def _are_hooks_off(found: Discovery, path: Path, stated: dict[str, Any]) -> bool:
    """Tells whether a file's hooks are switched off, by itself or by the user's local file beside it."""
    if path.name == "settings.json" and os.path.lexists(local := path.with_name("settings.local.json")):
        stated = stated | _read_table(found.read(local))
    return bool(stated.get("disableAllHooks"))


def _mentions(found: Discovery, path: Path, text: str) -> bool:
    """Looks for a text without parsing the file, which may fail."""
    with suppress(ConfigurationError):
        return text in found.read(path).text
    return False
