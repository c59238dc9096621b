"""Settings, models and extensions in a person's words."""

from banyan_desktop.app.views.wording.quantities import size, tokens
from banyan_desktop.models.embedded import EmbeddedInfo
from banyan_desktop.settings.config import Autonomy
from banyan_desktop.settings.connections import ModelChoice, ModelFacts, Price
from banyan_desktop.settings.extensions import OutsideAgent

AUTONOMY = {
    Autonomy.ASK: "Asks before everything, even reading a file",
    Autonomy.CONSERVATIVE: "Reads freely; asks before edits and commands",
    Autonomy.BALANCED: "Edits within scope and runs sandboxed commands; asks for plans and network",
    Autonomy.AUTO_ACCEPT: "Also approves plans and network by itself",
    Autonomy.YOLO: "Asks only before merging; the sandbox stays on",
}
SANDBOXED = (
    "Commands and checks run in a sandbox. They can write only to their own copy of the folder, and have no network "
    "unless it is granted. Of your other files, they see only your toolchains and what you give a project."
)
NO_SANDBOX = "There is no sandbox, so commands and checks can touch anything you can."
ISOLATION = {
    True: "The assistant's changes wait in a copy of the folder until you merge them.",
    False: "The assistant's changes go into your folder as it makes them. Those of its last turn can be undone.",
}
DISK = {"worktrees": "Worktrees", "dependencies": "Dependencies and build output", "history": "Snapshots and results"}
PARTS = {
    "settings": "Settings",
    "server": "MCP server",
    "hook": "Hook",
    "rules": "Permission rules",
    "steering": "Instructions",
    "skill": "Skill",
    "command": "Command",
    "agent": "Agent",
    "folder": "The folder itself",
}
PART_GROUPS = {
    "steering": "Instructions",
    "skill": "Skills",
    "command": "Commands",
    "agent": "Agents",
    "folder": "The folder itself",
}
UNSUPPORTED = "Not supported, so without effect"
TRUST_MEANS = (
    "Hooks and servers run as you, outside the sandbox, and agents follow the instructions. Trust only a project whose "
    "authors you trust. Until then these parts are not used, and what the project already restricted stays so."
)
UNCAPPED = (
    "Banyan verifies its result and limits its time, but cannot cap what it spends. Approvals, rules and hooks bind "
    "only what it asks about."
)


def model_download(info: EmbeddedInfo) -> str:
    if not info.download_bytes:
        return "Add its GGUF file again."
    text = f"It is one download of {size(info.download_bytes)} from Hugging Face, and then works offline."
    if info.ready_file and info.weight_files:
        text += f" If the ready file is not served, {size(info.weight_bytes)} are fetched and converted instead."
    return text


def model_facts(facts: ModelFacts, price: Price | None, *, stated: bool = False) -> str:
    """Words what is known of a model. Of what the user `stated`, nothing is called unknown."""
    able = {"images": facts.images, "a reasoning effort": facts.reasoning}
    cost = price and f"up to ${price.input:g} in and ${price.output:g} out for a million tokens"
    parts = [
        f"a window of {tokens(facts.window)} tokens" if facts.window else ("" if stated else "window unknown"),
        f"replies of up to {tokens(facts.output)}" if facts.output else "",
        *(f"{'takes' if yes else 'does not take'} {what}" for what, yes in able.items() if yes is not None),
        cost or ("" if stated else "price unknown"),
    ]
    return "; ".join(filter(None, parts)) + "."


def choice(chosen: ModelChoice) -> str:
    where = f" on {chosen.connection}" if chosen.connection else ""
    effort = f", at {chosen.effort} effort" if chosen.effort else ""
    return f"{chosen.model or 'the usual model'}{where}{effort}"


def outside(agent: OutsideAgent) -> str:
    login = f"may use {', '.join(agent.credentials)}" if agent.credentials else "no login"
    return f"{agent.line} · {'has the' if agent.network else 'no'} network · {login}"
