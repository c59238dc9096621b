"""The real program on a private desktop."""

import json
import signal
import sqlite3
import threading

from jeepney import MessageType, new_method_return
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection

from banyan_desktop.app.desktop import awake
from tests.support.harness import FINISH, put, shell, task
from tests.support.scripted_server import call, stall

SHOWN = "my project.*Banyan"


def test_closing_hides_only_while_there_is_a_tray_and_a_second_launch_raises_the_first(desktop, cli, tmp_path):
    tray, first = desktop.tray(), desktop.banyan()
    desktop.press(SHOWN, "ctrl+w")
    desktop.until(lambda: not desktop.window(SHOWN))
    desktop.ask("xdotool", "mousemove", 16, 16, "click", 1)
    desktop.press(SHOWN, "ctrl+w")
    desktop.until(lambda: not desktop.window(SHOWN))

    put(tmp_path, {"plan.json": json.dumps({"goal": "Handed over", "tasks": [task("a")]}), "other/a.txt": ""})
    assert desktop.banyan(tmp_path / "plan.json").wait(60) == 0
    desktop.until(lambda: desktop.window(SHOWN) and cli.json("goals"))
    assert desktop.banyan(tmp_path / "other").wait(60) == 0
    desktop.until(lambda: desktop.window("other.*Banyan"))

    tray.terminate()
    tray.wait()
    desktop.press("other.*Banyan", "ctrl+w")
    assert first.wait(60) == 0


def test_notifications_announce_approve_and_open(desktop, cli):
    long = "echo " + "word " * 30
    cli.script("work", shell("echo a && echo '<b>b</b>'", network=True), shell(long, network=True), FINISH)
    cli.start(task("work"))
    desktop.tray()
    desktop.notifications()
    window = desktop.banyan("--hidden")
    desktop.until(lambda: "Run with network? (my project)" in desktop.heard())
    assert "echo a &amp;&amp; echo '&lt;b&gt;b&lt;/b&gt;'" in desktop.heard()
    assert not desktop.window(SHOWN)
    desktop.ask("dunstctl", "context")

    desktop.until(lambda: "echo word word" in desktop.heard())
    # dunst keeps a notification whose button was pressed from its menu.
    if desktop.standing() == 2:
        desktop.ask("dunstctl", "close")
    desktop.until(lambda: desktop.standing() == 1)
    desktop.ask("dunstctl", "context")
    desktop.until(lambda: desktop.window(SHOWN))
    assert long in cli.request()["summary"]
    desktop.until(lambda: desktop.press(SHOWN, "ctrl+Return") or cli.json("status")["state"] == "done")
    assert "<b>b</b>" in cli.heard("work")[0]
    window.send_signal(signal.SIGTERM)
    assert window.wait(60) == 143
    assert len(desktop.heard().splitlines()) == 2


def test_news_is_grouped_and_withdrawn_once_it_is_dealt_with(desktop, cli):
    cli.limit(attempts=1)
    cli.script("asking", call("ask", question="Which one?"))
    cli.script("failing", FINISH)
    cli.start(task("failing", checks=["false"]), goal="Doomed")
    failed = cli.json("status")["id"]
    cli.start(task("asking"))
    desktop.tray()
    desktop.notifications()
    desktop.banyan("--hidden")
    desktop.until(lambda: "2 updates from Banyan" in desktop.heard())
    assert "A goal failed (my project): Doomed" in desktop.heard() and "Which one?" in desktop.heard()
    desktop.until(lambda: desktop.standing() == 1)
    cli("cancel", failed)
    cli("cancel", "root")
    desktop.until(lambda: desktop.standing() == 0)


def test_without_a_tray_or_a_bus_quitting_says_what_pauses_and_the_next_start_goes_on(desktop, cli, monkeypatch):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={desktop.folder}/none")
    cli.script("work", stall(), FINISH)
    cli.start(task("work"))
    first = desktop.banyan()
    desktop.until(lambda: cli.requests("work"))
    desktop.press(SHOWN, "ctrl+w")
    question = desktop.until(lambda: desktop.window("Quit while work is going on"))
    place = desktop.ask("xdotool", "getwindowgeometry", "--shell", question)
    assert min(int(line[2:]) for line in place.split() if line[:2] in ("X=", "Y=")) > 100
    desktop.press("Quit while work is going on", "ctrl+Return")
    assert first.wait(60) == 0
    second = desktop.banyan("--hidden")
    desktop.until(lambda: cli.json("status")["state"] == "done")
    desktop.until(lambda: desktop.ask("xdotool", "search", "--name", SHOWN))
    assert second.poll() is None


def test_a_database_from_a_newer_version_is_refused_in_a_dialog(desktop, home):
    home.mkdir(exist_ok=True)
    with sqlite3.connect(home / "banyan.db") as database:
        database.execute("PRAGMA user_version = 999")
    process = desktop.banyan()
    desktop.press("Banyan cannot start", "Escape")
    assert process.wait(60) == 3


def test_keys_go_in_a_real_keyring_and_a_locked_one_is_named(desktop, cli, server, home, monkeypatch):
    def banyan(*arguments, stdin=""):
        with cli.fresh_process(*arguments, stdin=stdin) as process:
            return *process.communicate(), process.returncode

    for name in ("BANYAN_LLM_BASE_URL", "BANYAN_HEAVY_MODEL", "BANYAN_FAST_MODEL", "PYTHON_KEYRING_BACKEND"):
        monkeypatch.delenv(name)
    desktop.keyring()
    desktop.notifications()
    server.script("Call report", call("report", word="banyan"))
    assert banyan("connection", "add", "openai", "--base-url", server.url, "--model", "m", stdin="sk-kept\n")[2] == 0
    checks = {check["name"]: check["state"] for check in json.loads(banyan("doctor", "--json")[0])["checks"]}
    assert [checks[name] for name in ("Keyring", "Notifications", "Language model")] == ["ok"] * 3
    assert server.headers[-1]["authorization"] == "Bearer sk-kept"
    assert not [path for path in home.rglob("*") if path.is_file() and b"sk-kept" in path.read_bytes()]

    login = "array:objpath:/org/freedesktop/secrets/collection/login"
    desktop.call("org.freedesktop.secrets", "/org/freedesktop/secrets", "org.freedesktop.Secret.Service.Lock", login)
    _, errors, code = banyan("connection", "test")
    assert (code, "keyring is locked" in errors) == (3, True)


def test_the_computer_is_kept_awake_while_an_agent_works(desktop, cli, monkeypatch):
    monkeypatch.setattr(awake, "POLL_SECONDS", 0.05)
    calls = {"Inhibit": threading.Event(), "Uninhibit": threading.Event()}

    def session_manager(bus):
        while not calls["Uninhibit"].is_set():
            message = bus.receive()
            if message.header.message_type == MessageType.method_call:
                method = next(value for value in message.header.fields.values() if value in calls)
                bus.send(new_method_return(message, "u", (7,)) if method == "Inhibit" else new_method_return(message))
                calls[method].set()

    with open_dbus_connection() as bus:
        bus.send_and_get_reply(message_bus.RequestName("org.gnome.SessionManager"))
        threading.Thread(target=session_manager, args=(bus,), daemon=True).start()
        cli.act(lambda _: calls["Inhibit"].wait(60) and FINISH)
        assert calls["Inhibit"].is_set() and calls["Uninhibit"].wait(60)
