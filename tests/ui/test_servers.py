"""Sign-ins, questions and images of MCP servers, and other tools' set-ups, in the window."""

import json
import threading

import pytest
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLabel

from tests.support.extensions import add_signing_agent, own_settings, reference, use, written
from tests.support.harness import FINISH, put, task
from tests.support.hosted_server import visit
from tests.support.scripted_server import first_user_message, say

pytestmark = pytest.mark.slow


def test_a_sign_in_is_begun_from_its_request_and_ended_in_settings(person, cli, hosted, keyring, monkeypatch):
    pages = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda address: pages.append(address.toString()))
    cli.script("work", use("hosted", "whoami"), FINISH)
    cli.load(task("work"))
    person.open(cli.folder).click("Approve")
    person.go("Approvals")
    person.sees("The server “hosted” needs you to sign in", "You have not signed in yet.")
    for attempt in (1, 2):
        person.click("Sign in…")
        assert len(pages) == attempt - 1
        person.click("Sign in")
        person.sees(f"Waiting for you to sign in at {hosted.issuer}")
        if attempt == 1:
            person.click("Cancel")
            person.closes_dialog()
    threading.Thread(target=visit, args=(pages[-1],)).start()
    person.until(lambda: cli.states() == {"work": "done"})
    person.go("Settings", "Extensions")
    person.sees("hosted · signed in")
    person.click("Sign out of hosted")
    person.stops_seeing("signed in")
    person.click("Test hosted")
    person.sees("It needs you to sign in")
    assert not keyring


def test_an_agent_and_a_servers_inputs_are_signed_in_to(person, cli, keyring):
    add_signing_agent(cli)
    program, *arguments = reference("everything", "stdio")
    server = {"command": program, "args": arguments, "env": {"KEY": "${input:key}"}}
    put(cli.folder, {".vscode/mcp.json": json.dumps({"servers": {"code": server}})})
    cli("trust", "--yes")
    person.open(cli.folder).go("Settings", "Extensions")
    person.click("Sign in to guest")
    person.select("Way to sign in", "By typing")
    person.click("Sign in")
    person.sees("--method typed", "it is still not signed in")
    person.select("Way to sign in", "With a code")
    person.click("Sign in")
    person.control("Sign out of guest")
    person.click("Sign in to code")
    person.type("key", "0123456789")
    person.click("Sign in")
    person.sees("code · from .vscode/mcp.json · signed in")
    assert "0123456789" in "".join(keyring.values())


def test_a_servers_form_page_and_image(person, cli, monkeypatch):
    pages = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda address: pages.append(address.toString()))
    program, *arguments = reference("everything", "stdio")
    own_settings(cli, f"autonomy = 'yolo'\n[mcp_servers.all]\ncommand = '{program}'\nargs = {json.dumps(arguments)}")
    turns = [
        use("all", "trigger-elicitation-request"),
        use("all", "trigger-url-elicitation", url="http://127.0.0.1:9/a"),
    ]
    cli.script("work", *turns, use("all", "get-tiny-image"), say("Done."))
    person.open(cli.folder).control("Message")
    person.enter("Message", "Do work.")
    person.sees("Needs you")
    person.go("Approvals")
    person.type("String (required)", "Ada")
    person.type("Integer", "101")
    person.click("Send the answer")
    person.sees("must be a whole number, at least 1, at most 100")
    person.type("Integer", "5")
    person.select("Boolean", "No")
    person.click("Salmon")
    person.window.resize(1024, 640)
    person.click("Send the answer")
    person.sees("The page is on 127.0.0.1.")
    assert not pages
    person.click("Open the page")
    person.click("I have done it")
    person.go("Work")
    person.sees("Done.")
    answered, visited, _ = cli.heard("work")
    assert all(text in answered for text in ("Name: Ada", "Integer: 5", "terms: false", "fish-2"))
    assert pages == ["http://127.0.0.1:9/a"] and "User completed" in visited
    person.click(person.until(lambda: [line for line in person.screen().split("\n") if line.endswith("1 image")])[0])
    assert person.control("Image", QLabel).pixmap().width() == 20


def test_another_tools_set_up_is_shown_with_what_it_loses_and_its_commands_are_offered(person, cli):
    settings = {"permissions": {"deny": ["Bash(git push *)"]}, "enabledPlugins": {"other": True}}
    command = written("Mend issue $ARGUMENTS.", description="Mends an issue")
    put(cli.folder, {".claude/settings.json": json.dumps(settings), ".claude/commands/fix-issue.md": command})
    shown = "deny Bash(git push *)", "/fix-issue: Mends an issue", ".claude/settings.json: enabledPlugins"
    person.open(cli.folder).go("Approvals")
    person.sees(*shown)
    person.click("Trust")
    person.go("Settings", "This project")
    person.sees("is trusted", *shown)
    person.go("Work")
    person.control("Message")
    person.type("Message", "/fix")
    person.row("Completions", "/fix-issue")
    cli.server.script("Mend issue 12.", say("Mended."))
    person.enter("Message", "/fix-issue 12")
    person.sees("Mended.")
    assert "/fix-issue" not in first_user_message(cli.server.requests[-1])
