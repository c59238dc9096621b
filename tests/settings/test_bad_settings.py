"""A bad setting is named, and stops only what it may restrict."""

import json

import pytest

from tests.support.harness import FINISH, put, task
from tests.support.served import serving


@pytest.fixture
def noted(cli):
    cli("memory", "add", "The tide turns at noon.")
    cli.start(task("work"))
    cli.script("work", FINISH)
    return cli


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("zoom = 9000", "line 1: zoom"),
        ("theme = forest\nzom = 90", "line 2: zom: unknown key"),
        ("[limits]\ngoal_tokens = 500_000\nzoom = 120", "line 3: limits.zoom"),
        ("[memory]\nfusion = 'best'", "line 2: memory.fusion"),
        ("[node]\nport = 99999", "line 2: node.port"),
    ],
)
def test_one_that_restricts_no_agent_stops_none(noted, text, named):
    put(noted.home, {"settings.toml": text})
    found = noted("memory", "search", "tide")
    assert "noon" in found.out and named in found.err
    assert named in noted("run").err and noted.states() == {"work": "done"}


@pytest.mark.parametrize(
    "text",
    [
        "autonomy = ask",
        "autonomi = 'ask'",
        "[limits]\ngoal_usd = 'five'",
        "[[hooks]]\non = 'before'\ncommand = 'false'",
        "[projects.x]\nchecks = 'make'",
        "[node]\nautonomy = 'ask'",
    ],
)
def test_one_that_may_restrict_agents_stops_them_and_not_search(noted, text):
    put(noted.home, {"settings.toml": f"zoom = 9000\n{text}"})
    assert noted("run", code=3).err.count("settings.toml, line") == 2 and not noted.server.requests
    assert "noon" in noted("memory", "search", "tide").out


def test_the_memory_and_the_node_do_not_go_on_without_their_own_restrictions(noted):
    for text in ("[memory]\ngrounding = 'always'", "[memroy]\ngrounding = 'required'", "[memory"):
        put(noted.home, {"settings.toml": text})
        assert "settings.toml, line" in noted("memory", "search", "tide", code=3).err
    put(noted.home, {"settings.toml": "[node]\nnid_auth = 'all-requierd'"})
    assert "nid_auth" in noted("serve", "--port", 0, code=3).err


def test_mcp_and_http_are_served(noted):
    put(noted.home, {"settings.toml": "zoom = 9000\n[limits]\ngoal_usd = -1"})
    with serving() as node:
        assert node.post("/api/memory", json={"content": "Green tea"}).is_success
        call = {"name": "recall", "arguments": {"query": "tea"}}
        asked = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        assert "Green tea" in json.dumps(node.post("/mcp", json=asked, headers={"Accept": "application/json"}).json())
    with noted.fresh_process("mcp") as process:
        _, said = process.communicate()
    assert process.returncode == 0 and "line 1: zoom" in said and "serving MCP" in said


def test_saving_another_setting_loses_no_bad_line(cli):
    put(cli.home, {"settings.toml": "zoom = 9000\n[models.mine]\nwindow = 5\n"})
    cli("project", "--check", "true")
    assert "models.mine.window" in cli("model", "set", "other", "--window", 9000, code=3).err
    assert all(text in (cli.home / "settings.toml").read_text() for text in ("zoom = 9000", "window = 5", "true"))


def test_settings_that_are_a_link_stay_one(cli, tmp_path):
    put(tmp_path, {"dotfiles/banyan.toml": "workers = 2\n"})
    cli.home.mkdir(exist_ok=True)
    (cli.home / "settings.toml").symlink_to(tmp_path / "dotfiles/banyan.toml")
    cli("project", "--port", "5432")
    assert (cli.home / "settings.toml").is_symlink() and "5432" in (tmp_path / "dotfiles/banyan.toml").read_text()
