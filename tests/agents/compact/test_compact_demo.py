import pytest

from banyan_desktop.settings.paths import resource
from tests.agents.compact.replies import fence, pick

pytestmark = pytest.mark.slow


@pytest.fixture
def unconfigured(cli, monkeypatch):
    for name in ("BANYAN_LLM_BASE_URL", "BANYAN_HEAVY_MODEL", "BANYAN_FAST_MODEL"):
        monkeypatch.delenv(name)
    return cli


def test_the_demo_shows_the_evidence_and_the_difference(compact):
    source = resource("sample/project/spending/report.py").read_text()
    fixed = source.replace("= expense.amount", "= totals.get(expense.category, 0) + expense.amount")
    compact.server.script("", pick("spending/report.py"), fence(fixed))
    (compact.folder / "AGENTS.md").write_text("These are for another project.")
    done = compact("demo")
    shown = done.out
    assert "banyan trust" not in done.err
    assert "1 of 1 verified" in shown and "failed before the work" in shown and "Ran 2 tests" in shown
    assert "+        totals[expense.category] = totals.get(" in shown


def test_nothing_is_downloaded_without_consent(unconfigured, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    for arguments in (["demo"], ["chat", "Fix it."], ["model", "download"]):
        message = unconfigured(*arguments, code=3).err
        assert "download of 1.9 GB" in message and "6.2 GB" in message and "--yes" in message
    assert not (tmp_path / "cache").exists()


def test_a_real_model_goes_from_the_goal_to_a_merge(unconfigured, small_model, monkeypatch):
    """The smallest model is rarely right, so any text will do. Every stage must work, and the report must be true."""
    cli = unconfigured
    monkeypatch.setenv("BANYAN_HEAVY_MODEL", small_model)
    cli("chat", "Create hello.txt with one short greeting.")
    cli("approve", "root")
    cli("run")
    status = cli.json("status")
    (task,) = status["tasks"]
    assert (task["state"], task["verified"]) == ("done", False) and "/hello.txt" in task["writes"]
    assert status["usage"]["output_tokens"] > 0 and "No check covers" in status["caveats"][0]
    cli("recovery", "merge")
    assert (cli.folder / "hello.txt").read_text().strip()
