"""Opens a page in a headless browser. It runs in the task's sandbox, so it reaches the task's servers and no others."""

import base64
import re
import shlex
import shutil
from dataclasses import dataclass
from urllib.parse import urlsplit

from banyan_desktop.workspace.commands.shell import Shell
from banyan_desktop.workspace.files import FileError, Files

SECONDS = 60

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge", "brave-browser")
_OPTIONS = (
    # Its own sandbox cannot start inside ours.
    "--headless --no-sandbox --disable-gpu --disable-dev-shm-usage --no-first-run --hide-scrollbars "
    "--disable-background-networking --disable-component-update --disable-sync --disable-quic --no-proxy-server "
    "--enable-logging=stderr --v=0 --virtual-time-budget=5000 --timeout=20000"
)
_CONSOLE = re.compile(r'(?s):CONSOLE[:(]\d+\)?\] "(.*?)", source: (\S*) \((\d+)\)\n')
_LOAD_FAILURE = re.compile(r"Page load failed: (\S+)|(ERR_CONNECTION_REFUSED)")
_MOST_MESSAGES, _MOST_LOG_BYTES, _MOST_PICTURE_BYTES = 50, 1_000_000, 5_000_000


@dataclass(frozen=True)
class BrowserResult:
    # None if the browser made none.
    screenshot: bytes | None
    console: list[str]
    problem: str = ""


def find_browser() -> str | None:
    return next(filter(None, map(shutil.which, _PROGRAMS)), None)


def locate_page(shell: Shell, files: Files, page: str) -> str:
    """Returns the address of a page on the task's loopback, or of a file of the project."""
    if re.match(r"(localhost|127\.0\.0\.1)[:/]", page):
        page = f"http://{page}"
    if "://" not in page:
        if not files.exists(page) or files.is_denied(files.resolve(page)):
            raise FileError(f"{page} is not a file that you may read.")
        return (shell.root / files.resolve(page)).as_uri()
    if not re.fullmatch(r"https?://(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?", "://".join(urlsplit(page)[:2])):
        raise FileError("Give a file of the project, or an address on localhost. Use fetch for any other.")
    return page


def build_command(program: str, address: str, width: int, height: int) -> str:
    return f"{shlex.quote(program)} {_OPTIONS} --window-size={width},{height} {shlex.quote(address)}"


async def visit(shell: Shell, command: str, seconds: float) -> BrowserResult:
    # The picture leaves the sandbox as output, so no file that a command could swap is opened out here.
    script = f"""folder=$(mktemp -d)
        {command} --user-data-dir="$folder/profile" --screenshot="$folder/page.png" >"$folder/log" 2>&1
        head -c {_MOST_LOG_BYTES} "$folder/log" | base64 | tr -d '\\n'; echo
        head -c {_MOST_PICTURE_BYTES} "$folder/page.png" 2>/dev/null | base64 | tr -d '\\n'; echo; rm -rf "$folder"
    """
    # A server is reached only where its job runs.
    done = await shell.run(script, min(seconds, SECONDS), here=not shell.jobs)
    if done.exit_code is None:
        return BrowserResult(None, [], "The browser did not finish in time. All of this task's processes were stopped.")
    try:
        log_bytes, picture = map(base64.b64decode, (done.log.read_text() if done.log else "").split("\n")[:2])
    except ValueError:
        return BrowserResult(None, [], f"The browser could not be run: {done.output[:500]}")
    log = log_bytes.decode(errors="replace")
    console = [f"{text[:1000]} ({source}:{line})" for text, source, line in _CONSOLE.findall(log)[:_MOST_MESSAGES]]
    if failure := _LOAD_FAILURE.search(log):
        return BrowserResult(
            None, console, f"The page did not load ({failure[1] or failure[2]}). Start its server as a job."
        )
    return BrowserResult(picture or None, console, "" if picture else f"The browser made no picture: {log[-500:]}")
