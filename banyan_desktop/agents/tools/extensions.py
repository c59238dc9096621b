"""Tools for skills and MCP servers. A prompt names the servers alone, so their number and size cost almost nothing."""

import json
import re
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import Field, field_validator

from banyan_desktop.agents.core.tool import MAX_RESULT_CHARACTERS, Tool, ToolContext, ToolError, listing
from banyan_desktop.agents.tools.server_calls import ResumableCall, wait_for_sign_in
from banyan_desktop.errors import BanyanError
from banyan_desktop.extensions.servers.sign_ins import SignInNeededError
from banyan_desktop.kernel.state.step_records import ResultStep
from banyan_desktop.settings.formats.documents import Document
from banyan_desktop.text import truncate
from banyan_desktop.workspace.commands.policy import Effect

if TYPE_CHECKING:
    from banyan_desktop.extensions.servers.client import McpConnection, ServerTool

_MOST_DESCRIBED, _MOST_FILES = 10, 100


def tool_name(server: str, tool: str) -> str:
    return f"mcp__{server}__{tool}"


class ReadSkill(Tool):
    """Get a skill's instructions, before work that its description fits."""

    name = "skill"
    plain = True
    skill: str
    file: str = Field(default="", description="Get this one of its other files instead.")

    async def run(self, context: ToolContext) -> str:
        skills = context.handle.extensions.setup.skills
        if (part := skills.get(self.skill)) is None:
            raise ToolError(f"There is no skill “{self.skill}”. There are: {', '.join(skills)}.")
        context.begin(f"reading the skill {self.skill} {self.file}".strip())
        folder = part.path.parent.resolve()
        # A rule that serves as a skill has no folder of its own.
        found = islice(folder.rglob("*"), 10 * _MOST_FILES if part.path.name == "SKILL.md" else 0)
        own = [path for path in found if path.is_file() and path.resolve().is_relative_to(folder)]
        files = {path.relative_to(folder).as_posix(): path for path in own if path.name != part.path.name}
        if not self.file:
            others = f"\n\nIts other files, in {part.path.parent}: {', '.join(sorted(files)[:_MOST_FILES])}"
            return truncate(part.value.body, MAX_RESULT_CHARACTERS) + (others if files else "")
        try:
            return truncate(Document.read(files[self.file.removeprefix("./")]).text, MAX_RESULT_CHARACTERS)
        except KeyError as error:
            raise ToolError(f"The skill has no file “{self.file}”.") from error
        except BanyanError as error:
            raise ToolError(str(error)) from error


async def _tools_of(
    context: ToolContext, server: str, *, afresh: bool = False
) -> tuple["McpConnection", dict[str, "ServerTool"]]:
    try:
        link = await context.handle.extensions.link(server)
        return link, await link.tools(afresh=afresh)
    except SignInNeededError as needed:
        wait_for_sign_in(context, needed)
    except BanyanError as error:
        raise ToolError(str(error)) from error


class FindTools(Tool):
    """List the tools of an MCP server, with the arguments of those that fit the query best."""

    name = "find_tools"
    server: str
    query: str = ""

    async def run(self, context: ToolContext) -> str:
        context.require(Effect.READ, f"the tools of {self.server}")
        context.begin(f"looking at the tools of {self.server}")
        _, tools = await _tools_of(context, self.server, afresh=True)
        words = re.findall(r"[^\W_]+", self.query.lower())[:20]
        ranked = sorted(
            tools.values(),
            key=lambda one: -sum(3 * (word in one.name.lower()) + (word in one.description.lower()) for word in words),
        )
        described = [
            f"{one.name} ({'reads' if one.only_reads else 'may change things'}): {truncate(one.description, 600)}\n"
            + truncate(json.dumps(one.parameters, ensure_ascii=False), 2500)
            for one in ranked[:_MOST_DESCRIBED]
        ]
        rest = [one.name for one in ranked[_MOST_DESCRIBED:]]
        if rest:
            described.append(f"Query for the arguments of these:\n{listing(rest, otherwise='')}")
        return "\n\n".join(described) or "It has no tools."


class CallTool(Tool):
    """Call a tool of an MCP server. It runs outside the sandbox, and does not see your changes to the files."""

    name = "call_tool"
    may_change: ClassVar[bool] = True
    server: str
    tool: str
    arguments: dict[str, Any] = Field(default={})

    @field_validator("arguments", mode="before")
    @classmethod
    def _also_as_text(cls, given: object) -> object:
        """Accepts JSON text, since some providers can fill in only an object whose keys they were told."""
        return json.loads(given) if isinstance(given, str) else given

    @property
    def known_as(self) -> str:
        return tool_name(self.server, self.tool)

    async def run(self, context: ToolContext) -> str | ResultStep:
        link, tools = await _tools_of(context, self.server)
        if (tool := tools.get(self.tool)) is None:
            raise ToolError(f"“{self.server}” has no tool “{self.tool}”. See find_tools.")
        if not (tool.only_reads or self.may_change):
            raise ToolError("That tool may change things, and you may only read.")
        arguments = json.dumps(self.arguments, indent=2, ensure_ascii=False)
        context.require(
            Effect.LOOKUP if tool.only_reads else Effect.TOOL, self.known_as, context.handle.redact(arguments)
        )
        call = ResumableCall(context, self.server, self.tool, changes="" if tool.only_reads else self.known_as)
        result = await call.run(
            partial(link.start_call, self.tool, self.arguments, context.handle.budget.command_seconds())
        )
        text = truncate(result.text, MAX_RESULT_CHARACTERS) or "[It answered nothing.]"
        return ResultStep(f"Error: {text}" if result.failed else text, failed=result.failed, new_images=result.images)


class LookUp(CallTool):
    """Call a tool of an MCP server that only reads."""

    may_change = False
