"""The window's side of the agents' tools: search, screenshots, a diagnosis, and learning from a project's past."""

import shutil

import pytest

from tests.support.deep_run import cast, in_turn
from tests.support.harness import FINISH, put, shell, submit, task, write
from tests.support.learning import RECORD, card, cards, records
from tests.support.scripted_server import call

RELEASES = "Releases are cut from the stable branch."


def test_web_search_is_set_up_and_a_missing_key_is_named(person, cli, keyring):
    person.open(cli.folder).go("Settings", "Running")
    person.sees("Agents cannot search the web.")
    person.click("Set up web search…")
    person.click("Save")
    person.sees("This provider needs a key.")
    person.type("API key", "BSA-0123456789")
    person.click("Save")
    person.sees("Agents search the web at https://api.search.brave.com (the system keyring)")
    assert list(keyring.values()) == ["BSA-0123456789"]


def test_a_new_project_offers_its_past_and_sends_only_what_is_ticked(person, cli):
    put(cli.folder, {"CONTRIBUTING.md": RELEASES})
    cli.server.always(RECORD, cards(card(RELEASES)))
    person.open(cli.folder).click("Learn from its history and documents…")
    person.sees("CONTRIBUTING.md. About", "is sent to heavy and fast")
    person.click("Its documents")
    person.click("Learn")
    person.closes_dialog()
    assert records(cli) == []
    person.click("Learn from its history and documents…")
    person.click("Learn")
    person.sees("Cards: 1 to review.")


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed.")
def test_a_diagnosis_and_a_screenshot_are_shown_with_the_work(person, cli):
    study = call(
        "report", hypotheses=["The title is blank."], confirmed_by="With one, it shows.", reproduction="open it"
    )
    page = [write("index.html", "<h1>Hello</h1>"), call("browse", url="index.html")]
    cast(
        cli,
        suspect=in_turn(shell("true"), study),
        planner=submit(task("page", reads=["index.html"], checks=["grep -q Hello index.html"])),
        executor=in_turn(page, FINISH),
    )
    person.open(cli.folder).enter("Message", "/debug The page is empty")
    person.sees("The diagnosis", "The title is blank.", "Starts from")
    person.click("Approve")
    person.sees("Verified", "SEEN IN A BROWSER", "index.html")
    person.control("Image")
