"""Instructions, commands, skills and agents that were written for other tools."""

import json
from pathlib import Path

from banyan_desktop.extensions.formats.commands import BUILT_IN
from banyan_desktop.ui.menus import SLASH_COMMANDS
from tests.support.extensions import prompt, unsupported, written
from tests.support.harness import FINISH, put, write
from tests.support.scripted_server import call, first_user_message, say


def test_every_tools_instructions_load_once_and_only_under_trust(cli):
    files = {
        "CLAUDE.md": "See @docs/rules.md, and not `@docs/quoted.md`. Ask @ada or me@docs/quoted.md.",
        "docs/rules.md": "Imported. @deeper.md @../CLAUDE.md",
        "docs/deeper.md": "Deeper.",
        "docs/quoted.md": "Quoted.",
        "CLAUDE.local.md": "Local.",
        ".claude/CLAUDE.md": "Dotted.",
        ".claude/rules/team/style.md": "Ruled.",
        ".github/copilot-instructions.md": "Copied.",
        ".cursorrules": "Copied.\r\n",
        ".cursor/rules/all.mdc": written("Always.", description="", globs="", alwaysApply="true"),
        ".github/instructions/all.instructions.md": written("Applied.", applyTo="'**'"),
    }
    put(cli.folder, files)
    texts = ["Imported.", "Deeper.", "Local.", "Dotted.", "Ruled.", "Copied.", "Always.", "Applied."]
    cli.talk()
    assert not any(text in prompt(cli) for text in texts)
    cli("trust", "--yes")
    cli.talk()
    assert [prompt(cli).count(text) for text in [*texts, "Quoted."]] == [1] * len(texts) + [0]
    assert not unsupported(cli)


def test_an_import_that_is_not_followed_is_listed(cli, tmp_path):
    put(tmp_path, {"outside.md": "Private."})
    chain = {f"{number}.md": f"Link {number}. @{number + 1}.md" for number in range(1, 8)}
    put(cli.folder, {"AGENTS.md": "@../outside.md @.env @gone.md @link.md @1.md", ".env": "KEY=Private.", **chain})
    put(cli.folder, {"CLAUDE.md": "For another tool."})
    (cli.folder / "link.md").symlink_to(tmp_path / "outside.md")
    assert "the import @gone.md. There is no such file." in cli("trust", "--yes").out
    cli.talk()
    assert "Private." not in prompt(cli) and "Link 5." in prompt(cli) and "Link 6." not in prompt(cli)
    imports = [f"the import @{name}" for name in ("../outside.md", ".env", "gone.md", "link.md", "6.md")]
    assert list(unsupported(cli)) == [*imports, "all of it"]
    put(cli.folder, {"CLAUDE.md": "@AGENTS.md\nFor another tool."})
    cli.talk()
    assert "For another tool." in prompt(cli) and prompt(cli).count("Link 1.") == 1


def test_a_rule_for_some_paths_comes_when_one_is_named(cli):
    files = {
        ".claude/rules/api.md": '---\npaths:\n  - "src/**/*.{ts,tsx}"\n  - **/*.go\n---\nValidate input.',
        ".cursor/rules/python.mdc": written("Use types.", globs="*.pyi, *.py", alwaysApply="false"),
        ".github/instructions/css.instructions.md": written("No floats.", applyTo='"**/*.css,**/*.scss"'),
        ".cursor/rules/deploy.mdc": written("Push twice.", description="How to deploy: slowly"),
    }
    put(cli.folder, files)
    cli("trust", "--yes")
    heard = cli.act(write("src/a/b.tsx", ""), write("lib/c.py", ""), call("skill", skill="deploy"), FINISH)
    sent = [json.dumps(body) for body in cli.requests("work")]
    assert ["Validate input." in one for one in sent] == [False, True, True, True]
    assert ["Use types." in one for one in sent] == [False, False, True, True]
    assert "No floats." not in sent[-1] and heard[2] == "Push twice."


def test_a_custom_command_is_sent_by_name(cli):
    files = {
        ".claude/commands/git/fix.md": written("Fix issue $1 for $2, at $5.00.", description="Fixes"),
        ".claude/commands/review.md": "Look at $ARGUMENTS. Status: !`git status`",
        ".github/prompts/explain.prompt.md": "Explain it.",
        ".claude/skills/ship/SKILL.md": written(
            "Ship $0.", description="Ships", **{"disable-model-invocation": "true"}
        ),
    }
    put(cli.folder, files)
    assert "waits for your trust" in cli("-p", "/explain", code=2).err
    cli("trust", "--yes")
    for typed, sent in {
        "/git:fix 12 'Ada L'": "Fix issue 12 for Ada L, at $5.00.",
        "/custom:review a b": "Look at a b. Status: !`git status`\n\nEach !`command`",
        "/explain briefly": "Explain it.\n\nArguments: briefly",
        "/ship now": "Ship now.",
        "/etc/hosts is odd": "/etc/hosts is odd",
    }.items():
        cli.server.script(sent, say("Done."))
        cli.say(typed)
        assert sent in first_user_message(cli.server.requests[-1])
    assert {f"/{name}" for name in BUILT_IN} == set(SLASH_COMMANDS)


def test_other_tools_agents_keep_their_limits(cli):
    files = {
        ".codex/agents/codex.toml": 'description = "Looks"\ndeveloper_instructions = "Look."\n'
        'sandbox_mode = "read-only"\nmodel = "other"',
        ".cursor/agents/cursor.md": written("Look.", description="Looks", readonly="true"),
        ".github/agents/code.agent.md": written("Look.", description="Looks", tools="['search/codebase', 'problems']"),
    }
    put(cli.folder, files)
    cli("trust", "--yes")
    for name in ("codex", "cursor", "code"):
        cli.act(FINISH, agent=name)
        tools = {tool["function"]["name"] for tool in cli.requests("work")[-1]["tools"]}
        assert "Look." in prompt(cli) and "grep" in tools and not {"write_file", "patch", "run"} & tools
    assert list(unsupported(cli)) == ["model"]


def test_your_own_set_up_needs_no_trust_and_can_be_switched_off(cli):
    servers = {"mcpServers": {"everywhere": {"url": "http://127.0.0.1:9/a"}}, "history": "x" * 2_000_000}
    servers["projects"] = {str(cli.folder): {"mcpServers": {"here": {"url": "http://127.0.0.1:9/b"}}}}
    files = {".claude/CLAUDE.md": "Mine. @~/notes.md", "notes.md": "Noted.", ".codex/AGENTS.md": "Also mine."}
    put(Path.home(), files | {".claude.json": json.dumps(servers)})
    cli.talk()
    assert all(text in prompt(cli) for text in ("Mine.", "Noted.", "Also mine.", "- everywhere", "- here"))
    put(cli.home, {"settings.toml": "use_other_tools = false"})
    assert not cli.json("extensions", "list")["parts"]
