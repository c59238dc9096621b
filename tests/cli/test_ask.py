import pytest

from tests.support.documents import pdf
from tests.support.harness import put, results
from tests.support.scripted_server import call, first_user_message, say

QUESTION = "When do I get my money back from the landlord?"


@pytest.fixture
def notes(cli, tmp_path):
    files = {
        "lease.pdf": pdf("The rent is due monthly.", "The landlord returns the deposit within 30 days."),
        "2026-03-14.md": "Moved out today. " + "Boxes everywhere. " * 900 + "The keys are under the mat.",
    }
    put(tmp_path / "notes", files)
    cli("memory", "import", tmp_path / "notes")
    cli("memory", "add", "The landlord owes me money for the secret cellar.", "--namespace", "private")


def test_an_answer_cites_what_the_model_was_given_and_is_charged(cli, notes):
    cli.server.script(QUESTION, say("Within 30 days [1][77], as `days[2]` says."))
    answer = cli.json("ask", QUESTION)
    assert answer["answer"] == "Within 30 days [1], as `days[2]` says."
    assert [(one["title"], one["location"], one["place"]) for one in answer["sources"]] == [
        ("lease", "lease.pdf", "page 2")
    ]
    sent = first_user_message(cli.server.requests[0])
    assert '"place": "lease.pdf, page 2"' in sent and "secret cellar" not in sent
    assert "Questions to your notes" in cli("spend", "--by", "goal").out and cli.json("goals") == []


def test_the_model_searches_again_and_reads_a_whole_note(cli, notes):
    turns = [call("search_notes", query="moved out"), call("read_note", passage=1, start=12_000), call("read_note")]
    cli.server.script("Boxes?", *turns, say("Your notes do not say."))
    assert cli.json("ask", "Boxes?") == {"answer": "Your notes do not say.", "sources": []}
    _, read, wrong = results(cli.server.requests[-1])
    assert "under the mat" in read and '"date": "2026-03-14"' in read and wrong.startswith("Error: passage")


def test_weaker_hits_are_shown_by_their_openings_and_leave_room_to_read_on(cli, tmp_path):
    put(tmp_path / "notes", {f"{n}.md": f"Invoice {n}. " + "It was paid late. " * 60 + "The end." for n in range(30)})
    cli("memory", "import", tmp_path / "notes")
    cli.server.script("Invoices?", call("read_note", passage=25), say("Late [26]."))
    assert len(cli.json("ask", "Invoices?")["sources"]) == 1
    sent = first_user_message(cli.server.requests[0])
    assert (sent.count("The end."), sent.count('…"')) == (10, 15)
    assert "The end." in results(cli.server.requests[-1])[0]


def test_an_answer_without_citations_names_what_it_drew_on(cli, notes):
    cli.server.script(QUESTION, say("The deposit comes within 30 days."))
    assert cli("ask", QUESTION).out.endswith("\n\n[1] lease, lease.pdf, page 2\n")


def test_a_model_that_never_answers_is_stopped(cli, notes):
    cli.server.always(QUESTION, call("search_notes", query="deposit"))
    assert cli.json("ask", QUESTION)["answer"].startswith("The model gave no answer.")
    assert len(cli.server.requests) == 6


def test_no_call_is_made_with_no_notes_or_past_the_daily_cap(cli):
    assert cli.json("ask", QUESTION) == {"answer": "Your notes do not say.", "sources": []}
    assert "Write a question" in cli("ask", " ", code=2).err
    cli("memory", "add", "The landlord returns the money.")
    put(cli.home, {"settings.toml": "[limits]\ndaily_tokens = 100\n"})
    assert "daily cap" in cli("ask", QUESTION, code=4).err and cli.server.requests == []


def test_with_no_model_the_best_passages_are_shown(cli, notes, monkeypatch):
    monkeypatch.delenv("BANYAN_LLM_BASE_URL")
    answer = cli.json("ask", "landlord returns deposit")
    assert answer["answer"].startswith("No model is connected.") and "> The landlord returns" in answer["answer"]
    assert answer["sources"][0]["location"] == "lease.pdf"


def test_the_assistant_recalls_a_weak_match_with_its_place_and_reads_a_note_by_title(cli, notes):
    turns = [call("recall", query="getting my landlord to refund the security bond"), call("recall", query="[[Lease]]")]
    cli.server.script(QUESTION, *turns, say("In 30 days."))
    cli("-p", QUESTION)
    weak, whole = results(cli.server.requests[-1])
    assert '"place": "lease.pdf, page 2"' in weak and "due monthly" in whole
