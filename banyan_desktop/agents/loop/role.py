"""A role, and what the project's trusted extensions add to it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from banyan_desktop.agents.core.briefs import sections
from banyan_desktop.agents.core.tool import Tool, spec_of
from banyan_desktop.agents.tools.commands import RunCommand
from banyan_desktop.agents.tools.extensions import CallTool, FindTools, LookUp, ReadSkill
from banyan_desktop.agents.tools.lookup import SearchSteps
from banyan_desktop.agents.tools.web import Fetch
from banyan_desktop.extensions.markdown_parts import MAX_INSTRUCTION_CHARACTERS, CustomAgent
from banyan_desktop.extensions.setup import Setup
from banyan_desktop.kernel.worker.protocols import Handle
from banyan_desktop.models.messages import ToolSpec
from banyan_desktop.settings.connections import Effort

# In a smaller window, only the essential tools are offered.
ROOMY_WINDOW = 12_000
_LISTING_CHARACTERS = 16_000


@dataclass(frozen=True)
class AgentRole:
    system: str
    tools: Sequence[type[Tool]]
    # The tool that ends the work. With none, a plain reply does.
    ending: type[Tool] | None = None
    effort: Effort = ""
    custom: CustomAgent | None = None
    # It may hand work to custom agents, and so hears of them.
    delegates: bool = False

    def offered(self, window: int) -> list[ToolSpec]:
        return [spec_of(tool) for tool in self.tools if window >= ROOMY_WINDOW or tool.essential]

    def allows(self, name: str) -> bool:
        def is_among(patterns: list[str]) -> bool:
            return any(fnmatchcase(name, one) or name.startswith(f"{one}__") for one in patterns)

        return not self.custom or (is_among(self.custom.tools or ["*"]) and not is_among(self.custom.denied))

    def for_task(self, handle: Handle) -> "AgentRole":
        """Leaves out the tools that the task cannot use, and adds those for skills and MCP servers.

        A custom agent's list can only take tools away. A role that may not change anything calls none that may.
        """
        setup, usable = handle.extensions.setup, (tool for tool in self.tools if tool.is_available(handle))
        tools = [tool for tool in usable if self.allows(tool.name) or tool in (self.ending, SearchSteps)]
        if setup.skills:
            tools.append(ReadSkill)
        named = self.custom and any(one.startswith("mcp__") for one in self.custom.tools)
        if setup.servers and Fetch in self.tools and (named or self.allows("mcp__")):
            tools += [FindTools, CallTool if RunCommand in self.tools else LookUp]
        return replace(self, tools=tools)

    def instructions(self, setup: Setup, window: int) -> str:
        """Builds the system prompt.

        Instructions take at most a character for each token of the window, and a listing half of that.
        """
        room, is_roomy = min(window // 2, _LISTING_CHARACTERS), window >= ROOMY_WINDOW
        skills = {name: part.value.description for name, part in setup.skills.items() if is_roomy}
        servers = {name: part.value.description for name, part in setup.servers.items() if is_roomy}
        agents = {name: agent.description for name, agent in setup.agents.items() if not agent.trigger}
        if self.ending:
            agents |= dict.fromkeys(setup.outside_agents, "An outside agent. Use it only if the user names it.")
        added = sections(
            (f"You are “{self.custom.name}”", self.custom.body) if self.custom else ("", ""),
            *quote_instructions(setup, "", window),
            ("Skills", _listed(skills, room)),
            ("MCP servers", _listed(servers, room) if FindTools in self.tools else ""),
            ("Agents that can be named as `agent`", _listed(agents, room) if self.delegates else ""),
        )
        return f"{self.system}\n{added}" if added else self.system


def quote_instructions(setup: Setup, below: str, room: int) -> list[tuple[str, str]]:
    """Returns a folder's instruction files from the top down. If they do not all fit, the short ones stay whole."""
    parts = [part for part in setup.instructions if part.value.below == below]
    room, kept = min(room, MAX_INSTRUCTION_CHARACTERS), dict[str, str]()
    for part in sorted(parts, key=lambda one: len(one.value.text)):
        text, share = part.value.text, room // (len(parts) - len(kept))
        kept[str(part.path)] = text if len(text) <= share else f"{text[:share]}\n[The rest is left out.]"
        room -= min(len(text), share)
    return [(f"Instructions from {part.name}", kept[str(part.path)]) for part in parts]


def _listed(described: dict[str, str], room: int) -> str:
    """Lists names with descriptions. With many, the descriptions are cut before any name is."""
    share = max(room // max(len(described), 1), 0)
    lines = [f"- {name}: {text}"[: max(share, len(name) + 2)].rstrip(": ") for name, text in described.items()]
    return "\n".join(lines)
