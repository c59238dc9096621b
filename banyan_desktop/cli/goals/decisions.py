"""Commands that decide requests and manage the command rules."""

from typing import Annotated, Literal

import typer

from banyan_desktop.app.reports.report import decision_json
from banyan_desktop.app.requests.handler import DecisionScope
from banyan_desktop.app.requests.inbox import describe_rule
from banyan_desktop.app.views import wording
from banyan_desktop.cli.commands import Commands
from banyan_desktop.cli.options import AsJson, Reference
from banyan_desktop.cli.output import show, show_json, show_result
from banyan_desktop.cli.session import CliSession
from banyan_desktop.errors import InputError
from banyan_desktop.store.request_payloads import PlanApproval, PlanGrowth
from banyan_desktop.store.requests import Request, RequestState

commands = Commands()
rules = Commands("rules", "Commands that this project always allows or denies.")

RequestId = Annotated[str, typer.Argument(metavar="ID", help="A request, the task that asked, or root for the plan.")]
RuleScope = Literal["once", "goal", "conversation", "project"]
RuleScopeOption = Annotated[
    RuleScope, typer.Option("--for", help="Also save a rule for such commands, or for the domain.")
]
Fetch = Annotated[bool, typer.Option("--fetch", help="The rule is about fetching pages from this domain.")]
Network = Annotated[bool, typer.Option("--network", help="The rule is about network access for the command.")]


@commands.command()
def inbox(
    session: CliSession,
    everywhere: Annotated[bool, typer.Option("--all", help="Of every project, not only this one.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the requests that wait for you."""
    waiting = session.banyan.views.requests()
    here = [view for view in waiting if everywhere or view.folder in (None, session.existing_folder())]
    if as_json:
        show_json([session.banyan.inbox.as_json(view.request) for view in here])
        return
    for view in here:
        request = view.request
        show(f"{request.id}  {request.kind:<8}  {request.summary}")
        if request.task_id != request.goal_id:
            show(f"{'':24}from “{view.task_title}”")
        for name, text in session.banyan.inbox.particulars(request).items():
            show("\n".join([f"{'':24}{name}:", *(f"{'':24}│ {line}" for line in text.split("\n"))]))
    if len(waiting) > len(here):
        show(f"{len(waiting) - len(here)} in other projects; see “banyan inbox --all”.")
    elif not here:
        show("Nothing needs you.")


@commands.command()
def approve(session: CliSession, reference: RequestId, scope: RuleScopeOption = "once") -> None:
    """Approve a plan, a command, a higher cap, a merge or cards."""
    request = _find_request(session, reference)
    _show_decision(request, "Approved", session.banyan.inbox.approve(request.id, _to_reach(scope)))


@commands.command()
def deny(
    session: CliSession,
    reference: RequestId,
    scope: RuleScopeOption = "once",
    note: Annotated[str, typer.Option(help="What to tell the agent.")] = "",
) -> None:
    """Deny a request. Denying a plan cancels its goal, and denying a merge discards the result."""
    request = _find_request(session, reference)
    _show_decision(request, "Denied", session.banyan.inbox.deny(request.id, _to_reach(scope), note))


@commands.command()
def answer(session: CliSession, reference: RequestId, text: str) -> None:
    """Answer an agent's or a server's question, give a budget request its cap or price, or say which cards to keep."""
    request = _find_request(session, reference)
    _show_decision(request, "Answered", session.banyan.inbox.answer(request.id, text))


@commands.command("decisions")
def list_decisions(session: CliSession, reference: Reference = "root", as_json: AsJson = False) -> None:
    """List the answers that a goal's leads and you have given."""
    made = session.banyan.views.decisions(session.find_goal_id(reference))
    lines = [
        f"{view.decision.id:>4}  {view.decision.question}\n      {view.decision.answer}\n      {wording.decider(view)}."
        for view in made
    ]
    text = "\n".join(lines) or "No question has been answered in this goal."
    show_result(as_json, list(map(decision_json, made)), text)


@commands.command()
def overrule(session: CliSession, number: int, text: str) -> None:
    """Give a decision a new answer. Unfinished tasks hear it before their next step."""
    session.banyan.work.overrule(number, text)
    show("Decided. Work that is already done does not change.")


def _to_reach(scope: RuleScope) -> DecisionScope:
    return "goal" if scope == "conversation" else scope


def _add_rule(session: CliSession, subject: str, *, allow: bool, network: bool, fetch: bool) -> None:
    if fetch:
        session.banyan.inbox.add_fetch_rule(session.existing_folder(), subject, allow=allow)
    else:
        session.banyan.inbox.add_rule(session.existing_folder(), subject, allow=allow, network=network)


def _find_request(session: CliSession, reference: str) -> Request:
    return session.banyan.inbox.find(reference) or session.banyan.inbox.of_task(session.find_task(reference).id)


def _show_decision(request: Request, verb: str, took_effect: bool) -> None:
    if took_effect:
        show(f"{verb}: {request.summary}")
        return
    if request.state == RequestState.WITHDRAWN:
        raise InputError("That request was withdrawn. See “banyan inbox” for what waits now.")
    is_plan = isinstance(request.payload, PlanApproval | PlanGrowth)
    merging = " To merge, use “banyan recovery merge”." if is_plan else ""
    show(f"Nothing changed: that {request.kind} was already {request.state}.{merging}")


@rules.command("list")
def list_rules(session: CliSession) -> None:
    """List the project's rules."""
    saved = session.banyan.inbox.rules(session.existing_folder())
    lines = [
        f"{one.id:>4}  {describe_rule(one.rule)}{f', in goal {one.goal_id}' if one.goal_id else ''}" for one in saved
    ]
    show("\n".join(lines) or "No rules.")


@rules.command("allow")
def allow_rule(session: CliSession, command: str, network: Network = False, fetch: Fetch = False) -> None:
    """Allow commands that start with these words."""
    _add_rule(session, command, allow=True, network=network, fetch=fetch)


@rules.command("deny")
def deny_rule(session: CliSession, command: str, network: Network = False, fetch: Fetch = False) -> None:
    """Deny commands that start with these words, at every autonomy level."""
    _add_rule(session, command, allow=False, network=network, fetch=fetch)


@rules.command("remove")
def remove_rule(session: CliSession, number: int) -> None:
    """Remove a rule by its number in the list."""
    session.banyan.inbox.remove_rule(number)
