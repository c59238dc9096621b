"""Takes in what the user wrote, with its files and the memories that it brings to mind."""

import re
from contextlib import suppress
from dataclasses import replace

from banyan_desktop.agents.core.excerpts import read_part
from banyan_desktop.agents.core.recall import ProjectMemory
from banyan_desktop.agents.core.tool import listing
from banyan_desktop.agents.loop.transcript import Transcript
from banyan_desktop.kernel.state.mail import MAX_ATTACHED_CHARACTERS, Mail, MailKind
from banyan_desktop.kernel.state.step_records import (
    ArchiveStep,
    AsideStep,
    AttachmentStep,
    MemoryReference,
    MessageStep,
    Step,
)
from banyan_desktop.kernel.worker.protocols import Handle
from banyan_desktop.models.messages import Model
from banyan_desktop.workspace.commands.shell import in_thread
from banyan_desktop.workspace.files import FileError, Files

MAX_MENTIONS = 10

_MENTION = re.compile(r"""(?<![\w@])@(?:"([^"\n]{1,500})"|([^\s"]{1,500}))""")
_QUERY_CHARACTERS = 2000


async def record_message(
    handle: Handle, transcript: Transcript, memory: ProjectMemory, model: Model, mail: Mail
) -> None:
    names = [one.name for one in mail.attachments]
    message = MessageStep(mail.text, mail_kind=mail.kind, mail_id=mail.id, images=mail.images, attachments=names)
    also = await in_thread(lambda: _attach_mentions(handle.workspace.files, mail.text)) if "@" in mail.text else []
    also += [AttachmentStep(one.text, path=one.name) for one in mail.attachments if not one.memory_id]
    if mail.images and not (await model.facts()).images:
        text = f"{model.name} is not known to take images, so they were left out. If it does, say so in Settings."
        also.append(AsideStep(text, warning=True))
    if not handle.assignment.is_assistant:
        message = replace(message, is_note=True, binds=True)
    elif mail.kind == MailKind.SAY:
        archive = handle.steps.latest(ArchiveStep)
        given = {one for step in handle.steps.since(archive.first_live if archive else 0) for one in step.memories}
        offered = await memory.offer(mail.text[:_QUERY_CHARACTERS], handle.assignment)
        whole = (0, MAX_ATTACHED_CHARACTERS)
        notes = {
            one.memory_id: MemoryReference(one.memory_id, one.version, whole)
            for one in mail.attachments
            if one.memory_id
        }
        offered = [one for one in offered if one not in given and one.id not in notes]
        message = replace(message, memories=[*notes.values(), *offered])
    transcript.add_prompt(message, *also)


def _attach_mentions(files: Files, text: str) -> list[Step]:
    """Reads the files named with @. What names no file is left alone: it may be a person, or a decorator."""
    steps: list[Step] = []
    for quoted, bare in list(dict.fromkeys(_MENTION.findall(text)))[: 10 * MAX_MENTIONS]:
        path = quoted or bare.rstrip(".,;:!?)’”'`")
        with suppress(FileError, OSError):
            if files.exists(path):
                try:
                    read = read_part(files, path)
                except FileError as error:
                    steps.append(AttachmentStep(str(error), path=path))
                else:
                    shown = "It is an image. Look at it with read_file." if read.new_images else read.text
                    steps.append(AttachmentStep(shown, path=path, digests=read.digests, read=read.read))
            elif path:
                entries = listing(files.entries(path), otherwise="[The folder is empty.]")
                steps.append(AttachmentStep(entries, path=path))
        if len(steps) > MAX_MENTIONS:
            text = f"A message brings {MAX_MENTIONS} files or folders, so “{path}” and any after it were left out."
            return [*steps[:-1], AsideStep(text, warning=True)]
    return steps
