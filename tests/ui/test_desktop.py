import tomllib
from itertools import product

import pytest
from PySide6.QtWidgets import QApplication

from banyan_desktop.app.desktop import launcher
from banyan_desktop.app.desktop.notifier import Notifier
from banyan_desktop.app.goals.conversations import Conversations
from banyan_desktop.app.requests.announcements import Announcements
from banyan_desktop.settings.paths import resource
from banyan_desktop.ui.style.theme import colour
from banyan_desktop.ui.work.goal_panes import GoalPanes
from tests.support.harness import FINISH, put, shell, task
from tests.support.scripted_server import call, stall


def from_tray(person, text):
    def offered():
        return [one for one in person.inside.tray.contextMenu().actions() if text in one.text() and one.isEnabled()]

    person.until(offered, text)[0].trigger()


def test_the_tray_shows_the_state_opens_requests_and_pauses_all(person, cli):
    cli.script("slow", stall())
    tray = person.open(cli.folder).inside.tray
    person.until(lambda: tray.toolTip() == "Banyan: idle")
    pictures = [tray.icon().pixmap(32).toImage()]
    cli.load(task("slow"), goal="Tom & Jerry")
    person.until(lambda: tray.toolTip() == "Banyan: 1 request needs you")
    pictures.append(tray.icon().pixmap(32).toImage())
    person.window.hide()
    from_tray(person, "Plan: Tom && Jerry")
    person.click("Approve")
    person.until(lambda: tray.toolTip() == "Banyan: working on 1 goal")
    assert tray.icon().pixmap(32).toImage() not in pictures and pictures[0] != pictures[1]

    from_tray(person, "Quit")
    person.sees("These pause", "“Tom & Jerry” in my project")
    person.click("Keep working")
    from_tray(person, "Pause all")
    person.until(lambda: tray.toolTip() == "Banyan: idle")
    assert cli.json("status")["state"] == "paused"


def test_a_quick_note_is_found_by_a_quick_search_with_the_window_hidden(person, cli):
    person.open(cli.folder).window.hide()
    from_tray(person, "Quick note")
    person.type("Note", "The spare key is with the caretaker.")
    person.click("Save")
    person.closes_dialog()
    for button in ("Copy", "Open"):
        from_tray(person, "Quick search")
        person.type("Search memory", "careta")
        person.row("Memories", "spare key")
        assert not person.window.isVisible()
        person.click(button)
        person.closes_dialog()
    assert QApplication.clipboard().text() == "The spare key is with the caretaker."
    person.sees("WHERE IT CAME FROM", "spare key")


def test_notifications_can_be_switched_off_and_start_at_login_on(person, cli, monkeypatch):
    shown = []

    async def show(_, title, body, *callbacks):
        shown.append(body)

    def current(announcements, *, seen):
        waiting = person.inside.session.banyan.inbox.count_open()
        found = read_current(announcements, seen=seen)
        read_while.append(waiting)
        return found

    read_while, read_current = [], Announcements.current
    monkeypatch.setattr(Announcements, "current", current)
    monkeypatch.setattr(Notifier, "show", show)
    person.open(cli.folder).go("Settings", "Desktop")
    person.sees("This desktop has no tray")
    person.click("Start Banyan when I log in")
    person.until(launcher.starts_at_login)
    person.click("Add Banyan to the applications menu")
    person.until(launcher.is_installed)
    person.click("Notify me of requests, finished goals and failures")
    person.until(lambda: not person.inside.session.banyan.settings.load().notifications)
    person.window.hide()
    cli.load(task("a"), goal="Unannounced")
    person.until(lambda: 1 in read_while, "the announcer to pass over the first request")
    person.inside.session.configure(lambda settings: setattr(settings, "notifications", True))
    person.until(lambda: person.inside.session.banyan.settings.load().notifications)
    cli.load(task("a"), goal="Announced")
    assert person.until(lambda: shown) == ["Announced"]


def test_tools_on_the_login_shells_path_serve_commands_and_checks(person, cli, server, tmp_path, monkeypatch):
    login = f'#!/bin/sh\necho "Welcome!"\nPATH="{tmp_path}/tools:$PATH" exec /bin/sh -c "$4"\n'
    put(tmp_path, {"tools/rare-tool": "#!/bin/sh\necho rare output\n", "login": login})
    for name in ("tools/rare-tool", "login"):
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("SHELL", str(tmp_path / "login"))
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    server.always("Call report", call("report", word="banyan"))
    cli.script("work", shell("rare-tool > out.txt"), FINISH)
    cli.start(task("work", checks=["rare-tool | cmp - out.txt"]))
    person.open(cli.folder).sees("Verified")

    person.menu("Diagnostics")
    person.click("Try everything")
    person.sees(f"{tmp_path}/tools", "Sandbox: works", "Keyring: needs attention", "Language model: works")
    person.click("Copy the report")
    assert "Git (ok)" in QApplication.clipboard().text()


def test_zoom_layout_and_the_users_own_theme_are_kept(person, cli, home):
    mine = resource("themes/paper.toml").read_text().replace("#f7f2e8", "#fdf0f0")
    put(home, {"themes/my-own.toml": "\ufeff" + mine.replace("\n", "\r\n")})
    normal = QApplication.font()
    person.open(cli.folder).go("Settings", "Desktop")
    person.pick("Themes", "My own")
    person.until(lambda: colour("background").name() == "#fdf0f0")
    person.press("Ctrl+=")
    person.until(lambda: QApplication.font().pointSizeF() == pytest.approx(normal.pointSizeF() * 1.1))
    person.window.centralWidget().moveSplitter(260, 1)
    person.quit()
    QApplication.setFont(normal)

    person.open().sees("What should be done in my project?")
    assert QApplication.font().pointSizeF() > normal.pointSizeF()
    assert person.window.centralWidget().sizes()[0] == 260


def test_the_message_box_takes_typing_before_any_other_page_is_built(person, cli):
    person.open(cli.folder).sees("What should be done")
    assert person.window.focusWidget().accessibleName() == "Message"
    assert not person.window.findChildren(GoalPanes)


def test_an_unexpected_error_is_a_calm_notice(person, cli, monkeypatch, caplog):
    monkeypatch.setattr(Conversations, "say", lambda *_: 1 / 0)
    person.open(cli.folder).enter("Message", "Keep these words")
    person.sees("Something unexpected went wrong (ZeroDivisionError)", "Keep these words")
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()


def luminance(token):
    channels = [int(token[place : place + 2], 16) / 255 for place in (1, 3, 5)]
    linear = [value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in channels]
    return sum(weight * value for weight, value in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


@pytest.mark.parametrize("path", sorted(resource("themes").glob("*.toml")), ids=lambda path: path.stem)
def test_every_theme_meets_wcag_aa_and_the_high_contrast_ones_aaa(path):
    tokens = tomllib.loads(path.read_text())
    inks = ("text", "dim", "accent", "running", "needs_you", "failed")
    for pair in (*product(inks, ("background", "panel", "raised", "selection")), ("on_accent", "accent")):
        darker, lighter = sorted(luminance(tokens[name]) for name in pair)
        assert (lighter + 0.05) / (darker + 0.05) >= (7 if "high-contrast" in path.stem else 4.5), pair
