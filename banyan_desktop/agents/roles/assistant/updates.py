"""What happened to a conversation that its assistant has not been told. Of a goal, that is only the summary."""

from banyan_desktop.agents.context.framing import framed
from banyan_desktop.kernel.results.steering import can_be_told
from banyan_desktop.kernel.state.records import GoalState, ResultState
from banyan_desktop.kernel.state.step_records import ChecksStep, OverwriteStep, PartialReplyStep, ReplyStep
from banyan_desktop.kernel.worker.protocols import EndedGoal, Turn
from banyan_desktop.text import truncate

_SUMMARY = 700
_RESULT_WORDS = {
    None: "Its changes wait for the user's merge, and are not in your files",
    ResultState.MERGING: "Its changes are partly merged",
    ResultState.UNDOING: "Its merge is partly undone",
    ResultState.MERGED: "Its changes are merged into the folder",
    ResultState.KEPT: "Its changes were kept as a branch, and are not in your files",
    ResultState.PUBLISHED: "Its changes were pushed as a branch, and are not in your files",
    ResultState.DISCARDED: "Its changes were discarded",
}
_OWN_RESULT_WORDS = {
    ResultState.KEPT: "The user kept your earlier changes as a branch. They are no longer in your files.",
    ResultState.PUBLISHED: "The user pushed your earlier changes as a branch. They are no longer in your files.",
    ResultState.DISCARDED: "The user discarded your earlier changes. They are no longer in your files.",
}


def untold(turn: Turn) -> dict[str, str]:
    conversation, own = turn.conversation(), turn.goal()
    found = {f"goal/{one.goal.id}/{one.root.round}/{one.goal.result}": _summary(one) for one in turn.ended_goals()}
    if (subject := turn.subject()) and can_be_told(subject):
        # Numbered, so that going back to an earlier goal is news again.
        number = sum(name.startswith("subject/") for name in turn.steps.told)
        is_known = f"subject/{subject.id}/{number}" in turn.steps.told
        found[f"subject/{subject.id}/{number if is_known else number + 1}"] = (
            f"# The goal in view: “{subject.title}”\nThe user's messages are about it, unless they say otherwise. "
            "Answer a question from `goal_status`. Until it is merged, pass a wish on with `tell_goal`, and edit "
            "nothing yourself."
        )
    if (cut := turn.steps.latest(PartialReplyStep)) and not any(
        one.id > cut.id for one in turn.steps.all(ReplyStep)[-1:]
    ):
        found[f"partial/{cut.id}"] = f"# Your last reply was stopped after this much\n{framed(cut.text)}"
    if conversation.plan_version:
        found[f"plan/{conversation.plan_version}"] = (
            f"# The user edited the plan\n{conversation.plan or 'It is empty.'}"
        )
    if own.result in _OWN_RESULT_WORDS:
        found[f"result/{own.head}/{own.result}"] = _OWN_RESULT_WORDS[own.result]
    if own.drift:
        found[f"drift/{own.drift}"] = (
            f"The user's edits to {', '.join(own.drift)} conflict with your unmerged changes, so your files have none "
            "of their latest edits."
        )
    for step in turn.steps.all(OverwriteStep):
        found[f"overtaken/{step.id}"] = (
            f"The user edited {', '.join(step.paths)} at the same time as you. Their version stands, and "
            "your last change to it is gone."
        )
    if checks := turn.steps.latest(ChecksStep):
        found[f"checks/{checks.id}"] = f"# The user ran the project's checks\n{framed(checks.text)}"
    return {name: text for name, text in found.items() if name not in turn.steps.told}


def _summary(started: EndedGoal) -> str:
    """Summarises an ended goal, at the same length for a large tree as for a small one."""
    goal, root = started.goal, started.root
    if goal.state != GoalState.DONE:
        return f"# The goal “{goal.title}”: {goal.state}\n{framed(truncate(goal.reason or '', _SUMMARY))}"
    if goal.only_reports:
        return f"# The report of “{goal.title}”\n{framed(root.summary or '')}"
    ending = "is done, and verified" if root.verified else "is done, but no check proves it"
    summary = framed(truncate(root.summary or "", _SUMMARY))
    return f"# The goal “{goal.title}” {ending}\n{_RESULT_WORDS[goal.result]}.\n{summary}"
