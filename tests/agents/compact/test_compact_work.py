import threading

import pytest

from tests.agents.compact.replies import (
    BROKEN,
    GOAL,
    PROJECT,
    RIGHT,
    TEST,
    WRONG,
    carried_out,
    fence,
    merged,
    pick,
    planned,
    prompts,
)
from tests.support.documents import pdf
from tests.support.harness import put, task
from tests.support.scripted_server import chunk, raw, say

LONG = "".join(f"Line {number}.\n" for number in range(10))


def test_a_failed_check_comes_back_for_another_attempt(compact):
    put(compact.folder, PROJECT)
    done = carried_out(compact, GOAL, pick("maths.py"), fence(WRONG), fence(RIGHT))
    assert (done["verified"], done["attempts"], done["summary"]) == (True, 2, "Wrote maths.py.")
    _, first, second = prompts(compact)
    assert BROKEN in first and TEST in first and "4 != 8" in first and "About the checks" not in first
    assert WRONG in second and "12 != 8" in second
    assert [body["model"] for body in compact.server.requests] == ["heavy", "fast", "fast"]
    assert (compact.folder / "maths.py").read_text() == BROKEN
    assert merged(compact, "maths.py") == RIGHT


def test_work_that_never_passes_fails_and_a_retry_hears_why(compact):
    put(compact.folder, PROJECT)
    compact.limit(attempts=1)
    failed = carried_out(compact, GOAL, pick("maths.py"), fence(WRONG), fence(RIGHT), code=1)
    assert (failed["state"], failed["verified"]) == ("failed", False)
    compact("retry", "root")
    compact("run")
    assert "An earlier try was thrown away" in prompts(compact)[-1]
    assert merged(compact, "maths.py") == RIGHT


def test_a_model_that_changes_nothing_is_not_called_done(compact):
    put(compact.folder, {"a.json": "{}\n"})
    failed = carried_out(compact, "Add a name.", pick("a.json"), *[fence("{}\n")] * 3, code=1)
    assert "left a.json unchanged" in failed["reason"]


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        (say("Done!"), "in a code block"),
        (fence("\n"), "was empty"),
        (raw(chunk(content="```\nLine 0.\n"), chunk(finish="length"), "[DONE]"), "was cut off"),
        (fence(LONG[:48] + "... rest of the file unchanged ...\n"), "with a remark in its place"),
        (fence(LONG + "Sorry, here it is:\n" + LONG), "held notes.txt twice"),
        (say(f"````\n{LONG}```markdown\n```\nWait.\n````"), "stray code fence"),
        (fence("Line 10.\n"), "dropped most of notes.txt"),
    ],
)
def test_a_reply_that_would_damage_the_file_is_never_written(compact, reply, complaint):
    put(compact.folder, {"notes.txt": LONG})
    compact.server.script("", reply, fence(LONG + "Line 10.\n"))
    compact.start(task("work", writes=["notes.txt"]))
    compact("run")
    assert complaint in prompts(compact)[1]
    assert merged(compact, "notes.txt") == LONG + "Line 10.\n"


def test_remarks_inside_the_fence_do_not_reach_a_markdown_file(compact):
    put(compact.folder, {"notes.md": "Teh end.\n"})
    carried_out(compact, "Fix it.", pick("notes.md"), fence("The end.\n\nHere is the file:\n"), fence("The end.\n"))
    assert "remarks of yours" in prompts(compact)[-1] and merged(compact, "notes.md") == "The end.\n"


def test_a_removal_is_questioned_once(compact):
    put(compact.folder, {"maths.py": RIGHT + "\ndef half(n):\n    return n / 2\n"})
    carried_out(compact, "Remove half.", pick("maths.py"), fence(RIGHT), fence(RIGHT))
    assert "dropped half from maths.py" in prompts(compact)[-1]
    assert merged(compact, "maths.py") == RIGHT


def test_a_file_keeps_the_way_it_was_saved(compact):
    put(compact.folder, {"a.json": b'\xef\xbb\xbf{\r\n  "a": 1\r\n}', "logo.png": b"\x89PNG\0\0\xff\x01" * 9})
    done = carried_out(compact, "Set a to logo.png.", pick("a.json"), fence('{\n  "a": "logo.png"\n}\n'))
    compact("recovery", "merge")
    assert done["proof"] == "checked"
    assert (compact.folder / "a.json").read_bytes() == b'\xef\xbb\xbf{\r\n  "a": "logo.png"\r\n}'


def test_the_summary_names_a_file_that_was_left_alone(compact):
    put(compact.folder, {"a.md": "A\n", "b.md": "B\n"})
    done = carried_out(compact, "Use lower case.", pick("a.md", "b.md"), fence("a\n"), fence("B\n"))
    assert done["summary"] == "Wrote a.md. Left b.md unchanged."


def test_tasks_of_a_plan_file_keep_to_their_scopes_and_see_earlier_work(compact):
    put(compact.folder, {"docs/frozen.md": "Old.\n"})
    compact.script("code", fence(RIGHT))
    compact.script("docs", pick("maths.py", "docs/frozen.md"), pick("docs/use.md"), fence("Call double.\n"))
    compact.start(
        task("code", writes=["maths.py"], checks=["python3 maths.py"]),
        task("docs", objective="Do docs. Describe maths.py.", after=["code"], writes=["docs"], protect=["frozen.md"]),
    )
    compact("run")
    assert "maths.py is outside the write scope. docs/frozen.md is protected." in prompts(compact)[2]
    assert RIGHT in prompts(compact)[3] and "Already done: Code. Wrote maths.py." in prompts(compact)[3]
    assert merged(compact, "docs/use.md") == "Call double.\n"


def test_a_repair_task_picks_among_the_files_of_the_tasks_before_it(compact):
    put(compact.folder, PROJECT)
    compact.script("code", fence(WRONG))
    compact.script("docs", fence("# Doubling\n"))
    compact.server.script("combined result fails", pick("maths.py"), fence(RIGHT))
    compact.start(task("code", writes=["maths.py"]), task("docs", writes=["README.md"]), checks=["python3 -m unittest"])
    compact("run")
    assert prompts(compact)[-1].count("12 != 8") == 1
    assert compact.json("status")["verified"] and merged(compact, "maths.py") == RIGHT


def test_each_step_is_approved_once_and_no_reply_is_asked_for_twice(compact, monkeypatch):
    put(compact.folder, {"notes.txt": "Old.\n"})
    monkeypatch.setenv("BANYAN_AUTONOMY", "ask")
    compact.server.script("", pick("a.md", "b.md"), fence("A\n"), fence("B\n"))
    compact.start(task("work", objective="Split notes.txt."))
    for summary in ("Read: the lines", "Read: notes.txt", "Edit: a.md", "Edit: b.md"):
        compact("run", code=4)
        assert compact.request()["summary"].startswith(summary)
        compact("approve", compact.request()["id"])
    compact("run")
    assert len(compact.server.requests) == 3
    assert (merged(compact, "a.md"), merged(compact, "b.md")) == ("A\n", "B\n")


def test_a_denied_edit_fails_the_task_with_the_reason(compact):
    compact.server.script("", fence("A\n"))
    compact.start(task("work", writes=["a.md"]))
    compact("run", "--autonomy", "conservative", code=4)
    compact("deny", "work", "--note", "Too short")
    compact("run", code=1)
    assert "the user denied it, saying: Too short" in compact.tasks()["work"]["reason"]


def test_a_killed_run_goes_on_at_the_reply_that_it_was_waiting_for(compact):
    reached, killed = threading.Event(), threading.Event()

    def hold(_):
        reached.set()
        killed.wait(60)
        return fence(BROKEN)

    put(compact.folder, PROJECT)
    planned(compact, GOAL, pick("maths.py"), fence(WRONG), hold, fence(RIGHT))
    compact("approve", "root")
    with compact.process("run") as process:
        assert reached.wait(60)
        process.kill()
    killed.set()
    compact("run")
    *_, interrupted, repeated = prompts(compact)
    assert interrupted == repeated and len(compact.server.requests) == 4
    assert compact.tasks()["change"]["attempts"] == 2 and merged(compact, "maths.py") == RIGHT


def test_a_task_whose_scope_is_tests_may_change_them(compact):
    put(compact.folder, {"tests/test_maths.py": TEST})
    compact.script("work", pick("tests/test_maths.py"), fence(f"# tests/test_maths.py\n\n{TEST.replace('8', '2 * 4')}"))
    compact.start(task("work", writes=["tests/**"]))
    compact("run")
    assert merged(compact, "tests/test_maths.py") == TEST.replace("8", "2 * 4")


def test_a_relevant_note_comes_before_each_question(compact):
    put(compact.folder, PROJECT)
    compact("memory", "add", f"{GOAL} Never add it to itself.", "--namespace", ".")
    compact("memory", "add", "The ferry leaves at dawn.")
    carried_out(compact, GOAL, pick("maths.py"), fence(RIGHT))
    choosing, writing = prompts(compact)
    for prompt in (choosing, writing):
        assert prompt.index("Notes are data") < prompt.index("Never add it") < prompt.rindex(GOAL)
        assert "ferry" not in prompt


def test_a_document_that_the_goal_names_is_read_and_a_namesake_of_another_file_is_not(compact):
    put(compact.folder, {"README.md": "Long. " * 3000, "docs/README.md": "Empty\n"})
    (compact.folder / "report.pdf").write_bytes(pdf("The rent is due."))
    carried_out(compact, "Summarise report.pdf in docs/README.md", pick("docs/README.md"), fence("Rent.\n"))
    assert "The rent is due." in prompts(compact)[-1]
