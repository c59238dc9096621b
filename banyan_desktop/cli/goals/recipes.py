"""Commands for goals that begin with stages, for the effort of a goal, and for its export."""

from typing import Annotated

import typer

from banyan_desktop.app.goals.recipes import require_tool_calling
from banyan_desktop.app.goals.spending import read_caps
from banyan_desktop.app.reports.run_export import export_run
from banyan_desktop.app.views import wording
from banyan_desktop.app.views.records import GoalView
from banyan_desktop.app.views.reviews import ReviewSummary
from banyan_desktop.cli.commands import Commands
from banyan_desktop.cli.goals import reports
from banyan_desktop.cli.goals.driving import (
    EXIT_CODES,
    AutonomyOption,
    MaxTokens,
    MaxUsd,
    drive,
    prepare_model,
    show_goal,
)
from banyan_desktop.cli.options import AllowDownload, AsJson, Reference
from banyan_desktop.cli.output import show, show_json, show_notice, show_result
from banyan_desktop.cli.session import CliSession
from banyan_desktop.kernel.state.records import Effort, Recipe, StageKind
from banyan_desktop.settings.config import Autonomy

commands = Commands()


@commands.command()
def grow(
    session: CliSession,
    goal: str,
    max_tokens: MaxTokens = None,
    max_usd: MaxUsd = None,
    autonomy: AutonomyOption = None,
    yes: AllowDownload = False,
    as_json: AsJson = False,
) -> None:
    """Take a goal at deep effort as far as it can go: research, rival plans, delivery and review."""
    _exit_with_goal(session, _run_recipe(session, goal, Recipe.DEEP, (max_tokens, max_usd), autonomy, yes), as_json)


@commands.command()
def debug(
    session: CliSession,
    fault: str,
    max_tokens: MaxTokens = None,
    max_usd: MaxUsd = None,
    autonomy: AutonomyOption = None,
    yes: AllowDownload = False,
    as_json: AsJson = False,
) -> None:
    """Test hypotheses about a fault side by side, and plan its fix."""
    _exit_with_goal(session, _run_recipe(session, fault, Recipe.DEBUG, (max_tokens, max_usd), autonomy, yes), as_json)


@commands.command()
def learn(
    session: CliSession,
    max_tokens: MaxTokens = None,
    max_usd: MaxUsd = None,
    autonomy: AutonomyOption = None,
    yes: AllowDownload = False,
    as_json: AsJson = False,
) -> None:
    """Study the project, and print a brief whose citations are checked. Nothing is changed."""
    view = _run_recipe(session, "", Recipe.LEARN, (max_tokens, max_usd), autonomy, yes)
    brief = view.brief(StageKind.RESEARCH)
    if as_json:
        show_json(reports.goal_json(view) | {"brief": brief})
    elif brief:
        show(brief)
    _exit_with_next_step(view, complete=not view.caveats)


@commands.command()
def review(
    session: CliSession,
    branch: Annotated[str, typer.Argument(help="Default: what is uncommitted, or else a result that waits.")] = "",
    base: Annotated[str, typer.Option(metavar="REV", help="What to compare with.")] = "",
    result: Annotated[str, typer.Option(metavar="ID", help="A goal's or a conversation's changes.")] = "",
    max_tokens: MaxTokens = None,
    max_usd: MaxUsd = None,
    autonomy: AutonomyOption = None,
    yes: AllowDownload = False,
    as_json: AsJson = False,
) -> None:
    """Have the panel review changes. Nothing is changed. Exit code 0: every reviewer ran, whatever they found."""
    result_id = session.find_result_id(result) if result else ""
    subject = session.banyan.recipes.subject(session.folder, branch, base, result_id)
    if subject is None:
        show_result(as_json, {"id": None, **ReviewSummary(concluded=True).as_json()}, "There are no changes to review.")
        return
    view = _run_recipe(session, subject.title, Recipe.REVIEW, (max_tokens, max_usd), autonomy, yes, subject.diff_range)
    if as_json:
        show_json({"id": view.goal.id, **view.review.as_json()})
    else:
        show(
            f"# {subject.title}\n\n{view.review.markdown()}" if view.review.concluded else "The review is not finished."
        )
    _exit_with_next_step(view, complete=view.review.complete)


@commands.command()
def effort(
    session: CliSession,
    level: Annotated[Effort | None, typer.Argument()] = None,
    reference: Annotated[str, typer.Option("--goal", metavar="ID")] = "root",
) -> None:
    """Show what each effort may cost for a goal, or change its effort."""
    banyan, goal_id = session.banyan, session.find_goal_id(reference)
    if level:
        banyan.recipes.set_effort(goal_id, level, banyan.choose_model_for(goal_id, session.connection, session.model))
    view = banyan.views.goal(goal_id)
    for one, cost in banyan.views.estimates(view.goal).items():
        show(f"{'*' if one == view.effort else ' '} {one:<9} {wording.estimate(cost)}. {wording.EFFORTS[one]}")
    if view.needs_research:
        show(wording.RESEARCH_FIRST)


@commands.command("export")
def export(session: CliSession, reference: Reference = "root") -> None:
    """Write a run's plan, briefs, asks, findings and report under .banyan/runs in its project."""
    show(str(export_run(session.banyan, session.find_goal_id(reference))))


def _run_recipe(
    session: CliSession,
    text: str,
    recipe: Recipe,
    typed_caps: tuple[str | None, str | None],
    autonomy: Autonomy | None,
    yes: bool,
    about: tuple[str, ...] = (),
) -> GoalView:
    banyan, caps = session.banyan, read_caps(*typed_caps)
    folder = banyan.work.project(session.folder)
    chosen = banyan.connections.choose(session.connection, session.model)
    # Before any download is offered.
    require_tool_calling(chosen, recipe)
    prepare_model(session, yes, chosen, wants_leads=recipe == Recipe.DEEP)
    goal_id = banyan.recipes.begin(folder, text, recipe, chosen, caps, about=about)
    drive(session, goal_id, autonomy=autonomy)
    return banyan.views.goal(goal_id)


def _exit_with_goal(session: CliSession, view: GoalView, as_json: bool) -> None:
    show_goal(session.banyan, view.goal.id, as_json)
    raise typer.Exit(EXIT_CODES.get(view.goal.state, 0))


def _exit_with_next_step(view: GoalView, *, complete: bool) -> None:
    if lines := "\n".join(filter(None, [view.goal.reason, reports.format_next_step(view)])):
        show_notice(lines)
    raise typer.Exit(EXIT_CODES.get(view.goal.state, 0 if complete else 1))
