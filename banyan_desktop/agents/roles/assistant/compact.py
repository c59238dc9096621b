"""The assistant on a weak model. Code finds the files for an answer, and any change is handed to a goal."""

import re
from collections.abc import Sequence
from contextlib import suppress

from banyan_desktop.agents.core.briefs import system_prompt
from banyan_desktop.agents.core.recall import ProjectMemory
from banyan_desktop.agents.core.tool import Tool, ToolContext
from banyan_desktop.agents.loop.tool_calls import PreparedCall, perform
from banyan_desktop.agents.loop.transcript import Transcript, is_over
from banyan_desktop.agents.loop.user_messages import record_message
from banyan_desktop.agents.roles.compact.excerpts import MAX_REQUEST, fenced, paragraphs
from banyan_desktop.agents.roles.compact.search import QUOTE, shortlist
from banyan_desktop.errors import BanyanError
from banyan_desktop.kernel.conversation.conversations import Mode
from banyan_desktop.kernel.results.steering import can_be_told
from banyan_desktop.kernel.state.mail import Mail, MailKind
from banyan_desktop.kernel.state.step_records import (
    AttachmentStep,
    GoalStartStep,
    MessageStep,
    ReplyStep,
    ResultStep,
    Step,
    TurnEndStep,
)
from banyan_desktop.kernel.worker.protocols import Turn
from banyan_desktop.models.messages import Model, ModelRequest, Prompt
from banyan_desktop.workspace.commands.policy import Effect
from banyan_desktop.workspace.commands.shell import in_thread
from banyan_desktop.workspace.files import FileError

# In characters. Each one costs an embedded model time.
_FILES, _EARLIER, _NOTES = 4500, 600, 1500
_MOST_FILES = 3
_REPLY_TOKENS = 600
_POLITELY = r"(?:please,? |(?:can|could|would|will) you (?:please )?)"
_ASKING_TO_HEAR = r"explain|describe|tell|show (?:me|how|where|what|why|which)"
_QUESTION = re.compile(
    rf"(?i)\s*{_POLITELY}?(?:what|why|how|where|when (?:is|are|was|were|do|does|did|will|should|can)"
    r"|who|which|is|are|does|do (?:i|we|you)"
    rf"|{_ASKING_TO_HEAR}|hi|hello|thanks)\b"
)
_REQUEST = re.compile(rf"(?i)\s*{_POLITELY}(?!please|{_ASKING_TO_HEAR})")


class _Gather(Tool):
    name = "grep"
    question: str

    async def run(self, context: ToolContext) -> ResultStep:
        context.require(Effect.READ, "the files that share words with the question")
        context.begin("looking for the files")
        workspace = context.handle.workspace

        def gather() -> ResultStep:
            ranked = shortlist(workspace, self.question.replace("@", " "), workspace.files.glob("*")).split("\n")
            texts: dict[str, str] = {}
            for path in [line for line in ranked if line and not line.startswith(QUOTE)][:_MOST_FILES]:
                with suppress(FileError):
                    if room := _FILES - sum(map(len, texts.values())):
                        texts[path] = workspace.files.read(path)[:room]
            quoted = [f"The file {path}:\n{fenced(text)}" for path, text in texts.items()]
            return ResultStep(paragraphs(*quoted), sources=list(texts))

        return await in_thread(gather)


async def step(turn: Turn, transcript: Transcript, memory: ProjectMemory, model: Model, mail: Sequence[Mail]) -> bool:
    """Answers the latest message. Returns True if there is more to do."""
    for one in mail:
        await record_message(turn, transcript, memory, model, one)
    if is_over(turn.steps):
        return False
    wishes = turn.steps.all(MessageStep)
    # “Go on” means the request before it.
    said = next((one for one in reversed(wishes) if one.mail_kind == MailKind.SAY or "\n" in one.text), wishes[-1])
    if len(said.text) > MAX_REQUEST:
        raise BanyanError(f"The compact profile takes messages of {MAX_REQUEST:,} characters. Use a larger model.")
    key, mode = f"{wishes[-1].id}.0", turn.conversation().mode
    subject, attached = turn.subject(), _quote_attached(turn, said)
    is_about_goal = subject is not None and can_be_told(subject)
    if mode == Mode.BUILD and not _is_question(said.text):
        wish = paragraphs(re.sub(r"(?<!\w)@(?=\S)", "", said.text), attached)
        # After a crash, the goal in view is the one that this very message started.
        if is_about_goal and not any(one.key == key for one in turn.steps.all(GoalStartStep)):
            turn.record(TurnEndStep(turn.tell_subject(wish)))
        else:
            turn.start_goal(key, wish)
            turn.record(TurnEndStep(""))
        return True
    if not any(isinstance(one, ResultStep) and one.key == key for one in turn.steps.since(said.id)):
        await perform(PreparedCall(ToolContext(turn, key), _Gather(question=said.text)))
    found = turn.steps.all(ResultStep)[-1]
    notes = [one for wish in reversed(wishes[-3:]) for one in wish.memories]
    about = turn.redact(await turn.describe_subject())[:_FILES] if is_about_goal else ""
    files = attached or about or ("" if found.failed else found.text)
    prompt = paragraphs(
        files,
        turn.redact(memory.quote(notes)).strip()[: _NOTES + max(_FILES - len(files), 0)],
        _earlier(turn, said),
        f"Write a short plan for this, as numbered steps: {said.text}" if mode == Mode.PLAN else said.text,
    )
    await transcript.send_standalone(
        model, ModelRequest(system_prompt("compact-answer"), [Prompt(prompt)], max_tokens=_REPLY_TOKENS)
    )
    return True


def _quote_attached(turn: Turn, said: MessageStep) -> str:
    steps = [one for one in turn.steps.all(AttachmentStep) if one.id > said.id and one.path in said.attachments]
    return paragraphs(*(f"The file {one.path}:\n{fenced(one.text[: _FILES // len(steps)])}" for one in steps))


def _is_question(text: str) -> bool:
    return not _REQUEST.match(text) and (text.rstrip().endswith("?") or bool(_QUESTION.match(text)))


def _earlier(turn: Turn, said: Step) -> str:
    asked = [one for one in turn.steps.all(MessageStep)[-3:] if one.id < said.id][-1:]
    replied = turn.steps.latest(ReplyStep)
    if not (asked and replied):
        return ""
    return f"Earlier, the user said: {asked[0].text[:_EARLIER]}\nYou answered: {replied.text[:_EARLIER]}"
