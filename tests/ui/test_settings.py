import pytest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
)

from banyan_desktop.models import loading
from banyan_desktop.settings.config import SettingsFile
from banyan_desktop.settings.connections import PRESETS
from banyan_desktop.settings.paths import resource
from banyan_desktop.ui.menus import ACTIONS
from banyan_desktop.ui.style.theme import colour
from tests.support.harness import Hold, files_holding, put, task
from tests.support.scripted_server import call, status
from tests.support.vendors import VENDORS
from tests.support.vendors.server import KEY


@pytest.fixture
def unconfigured(server, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for name in ("BANYAN_LLM_BASE_URL", "BANYAN_HEAVY_MODEL", "BANYAN_FAST_MODEL"):
        monkeypatch.delenv(name)
    return server


def test_the_first_launch_offers_the_sample_and_connects_a_local_server(person, unconfigured):
    unconfigured.script("Call report", call("report", word="banyan"))
    person.open().sees("Welcome to Banyan", "Good for:", "Download 1.9 GB and use it")
    person.click("Try the sample project")
    person.click("A local server")
    person.type("Address", unconfigured.url)
    person.click("List its models")
    person.sees("It offers 1 model")
    person.click("Test connection")
    person.sees("scripted called a tool")
    person.click("Save and use it")
    person.sees(
        "What should be done in sample?",
        resource("sample/goal.txt").read_text().strip(),
        "scripted · ollama",
    )


def test_the_first_launch_opens_a_chosen_folder_and_sets_up_the_embedded_model(person, project, small_model):
    person.open().click("Work on a folder")
    person.choose_file(project)
    person.sees("What should be done in my project?")
    person.select("Embedded model", "135M")
    person.sees("too small for real tasks")
    person.click("Use this model")
    person.sees("What should be done in my project?", "SmolLM2 135M, on this computer")


def test_a_key_is_tried_and_kept_without_a_keyring_and_never_stored_in_the_open(person, unconfigured, project, home):
    unconfigured.script("Call report", status(401, {"error": {"message": "Wrong key"}}), call("report", word="banyan"))
    person.open(project).go("Settings")
    person.click("Add a connection…")
    person.type("Address", unconfigured.url)
    person.type("Model for planning", "big")
    person.type("API key", "sk-secret-value")
    person.click("Test connection")
    person.sees("Wrong key")
    person.click("Save and use it")
    person.sees("No usable system keyring")
    person.select("Keep the key", "In memory")
    person.click("Save and use it")
    person.sees("openai (in use)", "memory, until Banyan quits")

    person.click("Edit openai")
    person.type("Model for planning", "bigger")
    person.click("Save")
    person.sees("bigger at 127.0.0.1")
    person.click("Test connection")
    person.sees("bigger called a tool")
    assert unconfigured.headers[-1]["authorization"] == "Bearer sk-secret-value"
    assert not [path for path in home.rglob("*") if path.is_file() and b"sk-secret-value" in path.read_bytes()]
    person.click("Remove openai")
    person.click("Remove")
    person.stops_seeing("openai (in use)")


def test_a_local_servers_models_are_listed_unasked_and_its_loading_is_shown(person, unconfigured, monkeypatch):
    monkeypatch.setitem(PRESETS, "ollama", PRESETS["ollama"].model_copy(update={"base_url": unconfigured.url}))
    monkeypatch.setattr(loading, "NOTICE_SECONDS", 0)
    unconfigured.models = ["nomic-embed-text", "qwen3"]
    unconfigured.script("Call report", held := Hold(call("report", word="banyan")))
    person.open().click("Other ways: the embedded model, another server, an API key")
    person.click("A local server")
    person.sees("It offers 2 models")
    person.click("Test connection")
    person.sees("The server is loading the model")
    held.release.set()
    person.sees("qwen3 called a tool")


def test_a_name_and_a_key_are_enough_and_headers_survive_an_edit_unseen(person, unconfigured, project, home):
    with VENDORS["anthropic"]() as server:
        server.always("Call report", call("report", word="banyan"))
        person.open(project).go("Settings")
        person.click("Add a connection…")
        person.select("Service", "Anthropic")
        person.type("Address", server.url)
        person.select("Keep the key", "In memory")
        person.type("API key", KEY)
        person.click("Format and headers")
        person.type("Extra headers", "anthropic-workspace-id: wrkspc_01Hidden")
        person.click("Save and use it")
        person.sees("claude-sonnet-5-6 at 127.0.0.1")
        person.click("Edit anthropic")
        assert person.control("Extra headers").value == "anthropic-workspace-id: (saved)"
        person.type("Model for planning", "claude-opus-5-6")
        person.click("Save")
        person.sees("claude-opus-5-6 at 127.0.0.1")
        person.go("Settings", "Diagnostics")
        person.click("Test the connection in depth")
        person.sees("Tool results: works", "Caching: works")
    assert server.headers[-1]["anthropic-workspace-id"] == "wrkspc_01Hidden" and not files_holding(home, "wrkspc_01")


def test_settings_are_saved_as_they_are_changed(person, project, home):
    person.open(project).go("Settings", "Running")
    person.sees("Commands and checks run in a sandbox")
    person.click("Conservative: reads freely; asks before edits and commands")
    person.click("Agents at once, and other limits")
    person.type("Tasks that run at once", "7")
    person.type("Attempts at a task", "5")
    person.sees("Asks before edits", "0 of 7 agents at work")
    person.pick("Sections", "Desktop")
    person.pick("Themes", "Forest")
    person.until(lambda: colour("background").name() == "#0f1512")
    assert SettingsFile(home).load().limits.attempts == 5


def test_a_broken_settings_file_or_theme_or_a_missing_folder_is_named_and_nothing_is_lost(person, home, tmp_path):
    put(home, {"settings.toml": "workers = many", "themes/mine.toml": 'background = "green"'})
    person.open(tmp_path / "gone")
    person.until(lambda: any("does not exist" in notice for notice in person.notices))
    person.until(lambda: any("settings.toml, line 1" in notice for notice in person.notices))
    assert (home / "settings.toml").read_text() == "workers = many"
    put(home, {"settings.toml": 'theme = "mine"'})
    person.sees("needs “background” to be a colour", "Welcome to Banyan")


def test_projects_live_side_by_side(person, cli, tmp_path):
    cli.load(task("a"), goal="Here")
    (tmp_path / "R&D").mkdir()
    person.open(cli.folder).row("Recent", "Here")
    person.drop(tmp_path / "R&D")
    person.sees("What should be done in R&D?")
    person.until(lambda: not person.rows("Recent"))
    person.row("Pages", "Approvals", "1")
    person.click("R&D")
    menu = person.until(QApplication.activePopupWidget)
    menu.close()
    next(action for action in menu.actions() if action.text().startswith("my project")).trigger()
    person.sees("Plan ready")


def test_the_palette_runs_any_action_that_can_be_used(person, cli):
    person.open(cli.folder).sees("What should be done")
    person.press("Ctrl+K")
    person.type("Find", "pause the")
    person.sees("Nothing matches")
    person.enter("Find", "appro")
    person.sees("Nothing needs you")


def test_every_control_has_a_name_and_every_page_fits_the_smallest_window(person, cli):
    cli.load(task("a"))
    cli("memory", "add", "A note")
    person.open(cli.folder).window.resize(1024, 640)
    places = [("Work", None, "Plan ready"), ("Approvals", None, "Do a."), ("Memory", None, "WHERE IT CAME FROM")]
    places += [
        ("Settings", "Models", "Good for"),
        ("Settings", "Running", "sandbox"),
        ("Settings", "Clients", "mcpServers"),
    ]
    for page, section, sign in places:
        person.go(page, section)
        person.sees(sign)
        kinds = (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit)
        controls = [one for kind in kinds for one in person.showing(kind) if not isinstance(one.parent(), kinds)]
        assert [one for one in controls if not one.accessibleName()] == []
        assert person.window.centralWidget().minimumSizeHint().width() <= 1024, page
    sidebar = person.window.centralWidget().widget(0)
    slim = sidebar.width()
    assert person.window.centralWidget().widget(1).x() <= slim + 1
    person.pick("Recent", "Improve things")
    person.sees("Plan ready")
    person.window.resize(1440, 860)
    person.until(lambda: sidebar.width() > 2 * slim)


def test_no_two_actions_share_keys():
    keys = [one.keys for one in ACTIONS if one.keys]
    assert len(keys) == len(set(keys))


def test_without_a_display_the_window_says_so(cli, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    with cli.fresh_process() as process:
        _, errors = process.communicate()
    assert (process.returncode, "no display" in errors) == (3, True)
