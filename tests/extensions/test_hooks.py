import json

import pytest

from tests.support.extensions import hook, own_settings
from tests.support.harness import FINISH, left_running, shell, task, write
from tests.support.scripted_server import call

EVENTS = ["goal_start", "task_start", "before_tool", "after_tool", "task_end", "goal_end"]
DENIAL = {"hookSpecificOutput": {"permissionDecision": "deny", "permissionDecisionReason": "Not here"}}


def test_each_event_is_told_as_json_in_order(cli, tmp_path):
    only = {"before_tool": {"tools": ["write_*"]}, "after_tool": {"tools": ["write_*"]}}
    own_settings(cli, "".join(hook(on, f"cat >> {tmp_path}/told", **only.get(on, {})) for on in EVENTS))
    cli.act(call("list_files"), write("a.txt", "a"), FINISH)
    told = [json.loads(line) for line in (tmp_path / "told").read_text().splitlines()]
    assert [one["event"] for one in told] == EVENTS and {one["project"] for one in told} == {str(cli.folder)}
    assert told[2]["tool"] == "write_file" and told[2]["arguments"]["path"] == "a.txt" and "a.txt" in told[3]["result"]


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("echo Not on Fridays >&2; exit 2", "Not on Fridays"),
        ("""echo '{"decision": "block", "reason": "Ask first"}'""", "Ask first"),
        (f"echo '{json.dumps(DENIAL)}'", "Not here"),
        (f"echo Checking; echo '{json.dumps(DENIAL, indent=2)}'; seq 20000", "Not here"),
        ("""echo '{"hookSpecificOutput": {"permissionDecision": "ask"}}'""", "it gave no reason"),
        ("""echo '{"continue": false, "stopReason": "Frozen"}'""", "Frozen"),
        ("""echo '{"decision": "block", "reason": "No "rm" here"}'""", "No"),
        ("sleep MARK", "did not end within 1 s"),
    ],
)
def test_a_hook_blocks_a_tool_with_its_reason(cli, mark, command, reason):
    seconds = 1 if "sleep" in command else 30
    own_settings(cli, hook("before_tool", command.replace("MARK", mark), tools=["write_file"], seconds=seconds))
    blocked, listed = cli.act(write("a.txt", "a"), call("list_files"), FINISH)
    assert "A hook blocked this" in blocked and reason in blocked and "a.txt" not in listed
    assert not left_running(mark)


def test_a_guard_written_for_claude_code_finds_its_tools_and_its_input(cli, tmp_path):
    own_settings(cli, hook("before_tool", f"cat >> {tmp_path}/told; exit 2", tools=["Bash", "Edit|Write"]))
    heard = cli.act(shell("rm a"), call("start_job", command="rm b"), write("c", ""), call("list_files"), FINISH)
    assert ["A hook blocked this" in one for one in heard] == [True, True, True, False]
    run, job, edit = map(json.loads, (tmp_path / "told").read_text().splitlines())
    assert [(one["tool_name"], one["tool_input"]["command"]) for one in (run, job)] == [
        ("Bash", "rm a"),
        ("Bash", "rm b"),
    ]
    assert (edit["tool_name"], edit["tool_input"]["file_path"]) == ("Write", str(cli.folder / "c"))


def test_a_hook_cannot_grant(cli):
    own_settings(cli, hook("before_tool", """echo '{"decision": "allow"}'"""))
    cli.act(shell("echo hello", network=True), FINISH, code=4)
    assert "network" in cli.request()["summary"]


def test_a_hook_can_withhold_a_result_in_a_conversation(cli):
    own_settings(cli, hook("after_tool", "! grep -q 4242"))
    withheld, passed = cli.talk(shell("echo $((4241 + 1))"), shell("echo fine"))
    assert "withholds the result" in withheld and "4242\n" not in withheld and "fine" in passed


def test_a_task_goes_on_until_its_end_hook_is_content(cli):
    own_settings(cli, hook("task_end", """grep -o '"worktree": "[^"]*' | cut -d'"' -f4 | xargs -I{} ls {}/NEWS"""))
    heard = cli.act(FINISH, write("NEWS", "news"), FINISH)
    assert "NEWS" in heard[0] and cli.result() == {"NEWS": "news"}


def test_a_blocked_goal_waits_and_can_go_on_later(cli):
    own_settings(cli, hook("goal_start", "echo The freeze is on; exit 1"))
    cli.script("work", FINISH)
    cli.start(task("work"))
    done = cli("run", code=None)
    assert done.code and "The freeze is on" in done.out + done.err and not cli.server.requests
    own_settings(cli, "")
    cli("run")
    assert cli.states()["work"] == "done"


def test_a_hook_that_leaves_a_child_behind_has_ended(cli, mark):
    own_settings(cli, hook("task_start", f"sleep {mark} &"))
    cli.act(FINISH)
    assert not left_running(mark)


def test_a_guard_of_writing_sees_each_file_of_a_patch(cli):
    own_settings(cli, hook("before_tool", """! grep -q '"file_path": "[^"]*/kept"'""", tools=["Write"]))
    changes = [{"action": "write", "path": path, "new": ""} for path in ("free", "kept")]
    blocked, passed = cli.act(call("patch", changes=changes), call("patch", changes=changes[:1]), FINISH)
    assert "A hook blocked this" in blocked and passed == "Patched free."
