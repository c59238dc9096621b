"""A private desktop: an X server, a window manager and a session bus, with nothing else until a test starts it."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from banyan_desktop.settings.connections import PRESETS
from tests.support.harness import put

PROGRAMS = ("Xvfb", "dbus-daemon", "dunst", "gnome-keyring-daemon", "openbox", "trayer", "xdotool")
BUS = """<busconfig><type>session</type><listen>unix:path={folder}/bus</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""
DUNST = """[global]
markup = full
dmenu = {folder}/choose
[all]
summary = "*"
timeout = 0
script = {folder}/heard
"""


class Desktop:
    def __init__(self, folder, monkeypatch):
        self.folder, self.processes = folder, []
        monkeypatch.setenv("XDG_RUNTIME_DIR", str(folder))
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
        screen = self.start("Xvfb", "-displayfd", "1", "-screen", "0", "1500x950x24", "-nolisten", "tcp", "-noreset")
        monkeypatch.setenv("DISPLAY", f":{screen.stdout.readline().strip()}")
        (folder / "bus.xml").write_text(BUS.format(folder=folder))
        bus = self.start("dbus-daemon", f"--config-file={folder}/bus.xml", "--print-address", "--nofork")
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", bus.stdout.readline().strip())
        self.start("openbox")
        self.until(lambda: self.ask("xdotool", "get_num_desktops"))

    def start(self, *command, **options):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, **options}
        self.processes.append(subprocess.Popen([str(word) for word in command], text=True, **options))
        return self.processes[-1]

    def ask(self, *command):
        return subprocess.run([str(word) for word in command], capture_output=True, text=True).stdout.strip()

    def until(self, condition):
        """Other programs' state can only be polled."""
        deadline = time.monotonic() + 90
        while not (found := condition()):
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.05)
        return found

    def call(self, name, path, method, *arguments):
        return self.ask("dbus-send", "--session", "--print-reply", f"--dest={name}", path, method, *arguments)

    def await_service(self, name):
        self.until(lambda: name in self.call("org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames"))

    def banyan(self, *arguments):
        environment = {**os.environ, "QT_QPA_PLATFORM": "xcb"}
        return self.start(Path(sys.executable).with_name("banyan-desktop"), *arguments, env=environment, stderr=None)

    def window(self, title):
        return self.ask("xdotool", "search", "--onlyvisible", "--name", title).partition("\n")[0]

    def press(self, title, keys):
        window = self.until(lambda: self.window(title))
        self.ask("xdotool", "windowactivate", "--sync", window, "key", keys)

    def tray(self):
        """Now and then trayer shows no window, and is started again."""

        def started():
            tray = self.start(
                "trayer", "--edge", "top", "--align", "left", "--height", "32", "--SetPartialStrut", "true"
            )
            if self.ask("timeout", "15", "xdotool", "search", "--sync", "--class", "trayer"):
                return tray
            tray.kill()
            tray.wait()
            return None

        return self.until(started)

    def notifications(self):
        """Its menu presses Approve if that is offered, and otherwise Open."""
        scripts = {
            "heard": f'printf "%s | %s\\n" "$2" "$3" >> {self.folder}/heard.txt',
            "choose": "grep -E '^#(Approve|Open)' | sort | head -n 1",
        }
        for name, script in scripts.items():
            (self.folder / name).write_text(f"#!/bin/sh\n{script}\n")
            (self.folder / name).chmod(0o755)
        (self.folder / "heard.txt").touch()
        (self.folder / "dunstrc").write_text(DUNST.format(folder=self.folder))
        self.start("dunst", "-config", self.folder / "dunstrc")
        self.await_service("org.freedesktop.Notifications")

    def heard(self):
        return (self.folder / "heard.txt").read_text()

    def standing(self):
        return int(self.ask("dunstctl", "count", "displayed"))

    def keyring(self):
        daemon = self.start(
            "gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets", stdin=subprocess.PIPE
        )
        daemon.stdin.write("password")
        daemon.stdin.close()
        self.await_service("org.freedesktop.secrets")

    def close(self):
        for process in reversed(self.processes):
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
            process.stdout.close()


@pytest.fixture
def desktop(monkeypatch, project, home):
    if missing := [program for program in PROGRAMS if not shutil.which(program)]:
        pytest.skip(f"needs {', '.join(missing)}")
    # A window with no model looks for servers on this computer, and those of whoever runs the tests are not ours.
    elsewhere = 'base_url = "http://nowhere.invalid/v1"\n'
    put(home, {f"providers/{name}.toml": elsewhere for name, preset in PRESETS.items() if preset.local})
    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as folder:
        private = Desktop(Path(folder), monkeypatch)
        yield private
        private.close()
