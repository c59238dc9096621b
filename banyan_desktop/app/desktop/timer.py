"""The user's own system timer, which starts due schedules while Banyan is closed. Each data folder has its own."""

import hashlib
import os
import plistlib
import subprocess
import sys
from pathlib import Path

import platformdirs

from banyan_desktop.errors import ConfigurationError

_MINUTES = 5


def is_on(home: Path) -> bool:
    return _list_files(home)[0].exists()


def turn_on(home: Path) -> None:
    name, files = _name(home), _list_files(home)
    command = [sys.executable, "-P", "-m", "banyan_desktop", "schedule", "tick"]
    if sys.platform == "darwin":
        agent = {"Label": name, "ProgramArguments": command, "StartInterval": 60 * _MINUTES, "RunAtLoad": True}
        texts = [plistlib.dumps(agent | {"EnvironmentVariables": {"BANYAN_HOME": str(home)}}).decode()]
        start = ["launchctl", "bootstrap", f"gui/{os.getuid()}", str(files[0])]
    elif sys.platform == "win32":
        texts = [f'@set "BANYAN_HOME={home}"\n@{subprocess.list2cmdline(command)}\n'.replace("%", "%%")]
        often = ["/SC", "MINUTE", "/MO", str(_MINUTES)]
        start = ["schtasks", "/Create", "/F", "/TN", name, *often, "/TR", f'conhost --headless "{files[0]}"']
    else:
        texts = [
            f"[Unit]\nDescription=Banyan's schedules\n\n[Timer]\nOnCalendar=*:0/{_MINUTES}\nPersistent=true\n\n"
            "[Install]\nWantedBy=timers.target\n",
            f"[Unit]\nDescription=Banyan's schedules\n\n[Service]\nType=oneshot\nKillMode=mixed\n"
            f"Environment={_quote(f'BANYAN_HOME={home}')}\n"
            f"ExecStart={' '.join(map(_quote, command)).replace('$', '$$')}\n",
        ]
        start = ["systemctl", "--user", "enable", "--now", f"{name}.timer"]
    turn_off(home)
    try:
        for file, text in zip(files, texts, strict=True):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, encoding="utf-8")
        problem = _run(start)
    except OSError as error:
        problem = str(error)
    if problem:
        turn_off(home)
        raise ConfigurationError(
            f"The timer could not be started: {problem} Keep Banyan in the tray, or have cron run "
            "“banyan schedule tick” every few minutes."
        )


def turn_off(home: Path) -> None:
    if not is_on(home):
        return
    name = _name(home)
    if sys.platform == "darwin":
        _run(["launchctl", "bootout", f"gui/{os.getuid()}/{name}"])
    elif sys.platform == "win32":
        _run(["schtasks", "/Delete", "/F", "/TN", name])
    else:
        _run(["systemctl", "--user", "disable", "--now", f"{name}.timer"])
    for file in _list_files(home):
        file.unlink(missing_ok=True)


def _name(home: Path) -> str:
    return f"banyan-schedules-{hashlib.sha256(os.fsencode(home)).hexdigest()[:8]}"


def _list_files(home: Path) -> list[Path]:
    if sys.platform == "darwin":
        return [Path.home() / "Library" / "LaunchAgents" / f"{_name(home)}.plist"]
    if sys.platform == "win32":
        return [home / f"{_name(home)}.cmd"]
    return [platformdirs.user_config_path() / "systemd/user" / f"{_name(home)}.{kind}" for kind in ("timer", "service")]


def _quote(word: str) -> str:
    """Quotes a word for a systemd unit."""
    return '"' + word.translate(str.maketrans({"\\": "\\\\", '"': '\\"', "%": "%%", "\n": "\\n"})) + '"'


def _run(command: list[str]) -> str:
    """Runs the system's own tool, and returns why it failed or nothing."""
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired):
        return f"{command[0]} is missing, or does not answer."
    return f"{done.stderr.strip().rstrip('.') or f'{command[0]} failed'}." if done.returncode else ""
