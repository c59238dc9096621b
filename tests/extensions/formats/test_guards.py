"""Permission rules and hooks that were written for other tools."""

import json
from pathlib import Path

import pytest

from banyan_desktop.extensions.formats.rule_files import parse_rule
from banyan_desktop.workspace.commands.policy import Effect
from tests.support.extensions import unsupported
from tests.support.harness import FINISH, put, repository, shell, task, write
from tests.support.scripted_server import call


def claude_settings(cli, **stated):
    put(cli.folder, {".claude/settings.json": json.dumps(stated)})
    cli("trust", "--yes")


def group(command, matcher="", **fields):
    return {"matcher": matcher, "hooks": [{"type": "command", "command": command, **fields}]}


@pytest.mark.parametrize(
    ("rule", "effect", "covered", "free"),
    [
        (
            "Bash(git push:*)",
            "network",
            ["git push", "ls && X=1 /usr/bin/git  push -f", "sh -c 'git push'"],
            ["git pushy"],
        ),
        ("Bash(git * main)", "command", ["git checkout main"], ["git checkout mainly", "echo git"]),
        ("Bash(make [a]?)", "command", ["make [a]?"], ["make ab"]),
        ("Bash", "command", ["ls"], []),
        ("Shell(rm)", "command", ["rm", "find . -exec rm {} +"], ["rmdir a"]),
        ("Read(./.env.*)", "read", [".env.local", "a/../.env.b", "/p/.env.c"], [".envoy"]),
        ("Read(secrets/**)", "command", ["head -1 secrets/a", "echo > secrets/b"], ["ls secrets/a", "cat b"]),
        ("Read(*.log)", "command", ["grep x a.log", "grep -e x a.log"], ["grep -rn console.log src"]),
        ("Read(//p/key)", "edit", ["key"], ["a/key"]),
        ("Edit(/docs)", "edit", ["docs/a.md"], ["src/docs/a.md"]),
        ("Edit(*.lock)", "command", ["sed -i s/a/b/ x.lock", "cp a x.lock"], ["sed 1p x.lock", "cp x.lock a"]),
        ("Write(*.lock)", "read", [], ["x.lock"]),
        ("WebFetch(domain:*.example.com)", "fetch", ["https://A.example.com/b"], ["https://example.org"]),
        ("mcp__git", "lookup", ["mcp__git__log"], ["mcp__github__log"]),
        ("Mcp(git:push*)", "tool", ["mcp__git__push_all"], ["mcp__git__log"]),
    ],
)
def test_what_a_rule_covers(rule, effect, covered, free):
    parsed = parse_rule(rule, Path("/p"), Path("/p"))
    assert [one for one in covered + free if parsed.matches(Effect(effect), one, Path("/p"))] == covered


def test_a_denied_file_reaches_the_model_by_no_tool_even_at_yolo(cli):
    repository(cli.folder, {"payroll/é.csv": "Ada,4242\n", "notes.txt": "Ada\n"})
    (cli.folder / "link").symlink_to("payroll/é.csv")
    claude_settings(cli, permissions={"deny": ["Read(./payroll/**)", "Edit(notes.txt)", "Bash(curl *)"]})
    refused = [
        *(call("read_file", path=path) for path in ("payroll/é.csv", "link", str(cli.folder / "payroll/é.csv"))),
        call("git", look="blame", path="payroll/é.csv"),
        *(shell(command) for command in ("cat payroll/é.csv", "echo a | curl -V")),
        call("patch", changes=[{"action": "write", "path": path, "new": ""} for path in ("a", "notes.txt")]),
        call("patch", changes=[{"action": "move", "path": "payroll/é.csv", "new": "open.csv"}]),
    ]
    turns = [*refused, call("grep", pattern="Ada"), call("git", look="show"), FINISH]
    *errors, found, shown = cli.act(*turns, options=["--autonomy", "yolo"])
    assert all("denies" in one for one in errors) and found == "notes.txt:1:Ada" and "+Ada" in shown
    assert "Ada,4242" not in json.dumps(cli.server.requests)


def test_rules_of_codex_and_cursor_deny_or_ask_and_none_allows(cli):
    rules = 'prefix_rule(pattern=["git", ["push", "tag"]], decision="forbidden")\nprefix_rule(pattern=["curl"])\n'
    rules += 'prefix_rule(pattern=["date"], decision="prompt")\nload("other")'
    files = {".codex/rules/a.rules": rules, ".cursorignore": "*.csv\n!open.csv", "a.csv": "", "open.csv": "Open"}
    put(cli.folder, files)
    claude_settings(cli, permissions={"allow": ["Bash(date)"], "deny": ["WebSearch"]}, model="other")
    turns = [shell("git tag"), call("read_file", path="a.csv"), call("read_file", path="open.csv"), shell("date")]
    tagged, hidden, read = cli.act(*turns, FINISH, options=["--autonomy", "yolo"], code=4)
    assert "denies" in tagged and "denies" in hidden and "Open" in read and cli.request()["summary"] == "Run: date"
    assert list(unsupported(cli)) == [
        *("the rule WebSearch", "permissions.allow, with 1 rule", "model"),
        *("line 4", "1 rule with the decision allow"),
    ]


def test_a_new_rule_holds_at_once_and_a_removed_or_broken_one_stops_work(cli):
    claude_settings(cli, permissions={"deny": ["Bash(date)"]})
    put(cli.folder, {".claude/settings.local.json": '{"permissions": {"deny": ["Bash(id)",]}} // Mine'})
    assert "denies" in cli.talk(shell("id"))[0]
    put(cli.folder, {".claude/settings.json": "{}"})
    cli.script("work", FINISH)
    cli.start(task("work"))
    assert "the rule “deny Bash(date)”" in cli("run", code=4).err
    put(cli.folder, {".claude/settings.json": '{"permissions": {"deny": "Bash(date)"}}'})
    assert "settings.json, line 1" in cli("run", code=3).err


def test_a_claude_code_guard_sees_each_file_and_blocks_only_as_it_does_there(cli):
    guard = "import json, sys\ngiven = json.load(sys.stdin)['tool_input']\n"
    guard += "if 'TODO' in given.get('new_string', ''): print(given['file_path'], file=sys.stderr); sys.exit(2)"
    put(cli.folder, {".claude/hooks/guard.py": guard, "a": "old"})
    guards = [
        group('python3 "$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.py', "Edit|MultiEdit"),
        group("no-such-program", "^Ba.h$"),
        group("exit 1", "*"),
        group("echo Not that >&2; exit 2", "Bash", **{"if": "Bash(date *)"}),
    ]
    claude_settings(cli, hooks={"PreToolUse": guards, "SessionStart": [group("date")]})
    changes = [
        {"action": "write", "path": "b", "new": ""},
        {"action": "edit", "path": "a", "old": "old", "new": "TODO"},
    ]
    patched, dated, echoed = cli.act(call("patch", changes=changes), shell("date"), shell("echo hi"), FINISH)
    assert str(cli.folder / "a") in patched and "Not that" in dated and "hi" in echoed
    assert cli("log", "work").out.count("A hook failed") == 1
    assert list(unsupported(cli)) == ["the SessionStart hook “date”"]
    put(cli.folder, {".claude/hooks/guard.py": ""})
    assert "is not as you trusted it" in cli("-p", "Do work.", code=4).err


def test_a_formatter_and_a_stop_hook_act_on_the_tasks_copy(cli):
    put(cli.folder, {"a": "mine"})
    formatter = """sed -i s/new/formatted/ "$(grep -o '"file_path": "[^"]*' | cut -d'"' -f4)\""""
    stop = """grep -q '"stop_hook_active": true' || { cat "$CLAUDE_PROJECT_DIR/a"; exit 2; }"""
    claude_settings(cli, hooks={"PostToolUse": [group(formatter, "Write")], "Stop": [group(stop)]})
    heard = cli.act(call("read_file", path="a"), write("a", "new"), FINISH, FINISH)
    assert "formatted" in heard[2] and (cli.folder / "a").read_text() == "mine"
    assert cli.result() == {"a": "formatted"}


def test_cursors_hooks_get_its_input_and_your_own_only_guard(cli):
    denial = """grep -q '"command": "date"}$' && echo '{"permission": "deny", "agent_message": "No"}'"""
    hooks = {
        "beforeShellExecution": [{"command": "sh guard.sh"}],
        "preToolUse": [{"command": "exit 1", "matcher": "Write", "failClosed": True}],
        "afterFileEdit": [{"command": "format"}],
    }
    put(Path.home(), {".cursor/hooks.json": json.dumps({"version": 1, "hooks": hooks}), ".cursor/guard.sh": denial})
    dated, echoed, edited = cli.talk(shell("date"), shell("echo hi"), call("edit_file", path="a", old="a", new="b"))
    assert dated.endswith("blocked this: No") and "hi" in echoed and "exit code 1" in edited
    assert "not on the task's copy" in unsupported(cli)["the afterFileEdit hook “format”"]


def test_a_local_file_switches_off_the_hooks_of_the_shared_one(cli):
    put(cli.folder, {".claude/settings.local.json": '{"disableAllHooks": true}'})
    claude_settings(cli, hooks={"Stop": [group("make tidy")]})
    assert "make tidy" not in cli("extensions", "list").out
    put(cli.folder, {".claude/settings.local.json": "{}"})
    assert "make tidy" in cli("extensions", "list").out
