"""Tasks install packages from the user's registries, and reach nothing else."""

import base64
import os
import shutil
import ssl
import subprocess

import pytest

from tests.support.harness import FINISH, files_holding, put, repository, shell, sql, task, write
from tests.support.registry import CompanyProxy, Registry
from tests.support.scripted_server import say

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("npm"), reason="npm is not installed")]
TOKEN = "registry-pass-5512"
GET = (
    "python3 -c 'import sys, urllib.request as u; print(u.urlopen(u.Request(sys.argv[1], method=sys.argv[2])).status)'"
)


@pytest.fixture
def registry(user):
    with Registry(f"Bearer {TOKEN}") as served:
        settings = f"registry={served.url}/\n//127.0.0.1:{served.port}/:_authToken={TOKEN}\n"
        put(user, {".npmrc": f"{settings}audit=false\nupdate-notifier=false\n"})
        yield served


def requires(*names):
    return "node -e '" + "; ".join(f'require("{name}")' for name in names) + "'"


def test_what_a_task_installs_in_an_empty_folder_is_there_for_checks_and_later_tasks(
    cli, server, home, registry, either_bubblewrap
):
    cli.script("begin", write("package.json", "{}"), shell("npm install first; cat ~/.npmrc; env"), FINISH)
    cli.script("more", shell("npm install second", network=True), FINISH)
    cli.script("use", shell(requires("first", "second")), write("a", ""), FINISH)
    cli.start(
        task("begin", changes_dependencies=True, writes=["src/"], checks=[requires("first")]),
        task("more", after=["begin"], changes_dependencies=True),
        task("use", after=["more"], checks=[requires("first", "second")]),
    )
    cli("run")
    assert cli.heard("use")[0] == "[exit code 0]" and os.listdir(cli.folder) == []
    assert registry.url in cli.heard("begin")[1]
    assert TOKEN not in str(server.requests) and not files_holding(home, TOKEN)

    assert "npm install" in cli("recovery", "merge").out
    assert "install" not in cli.json("recovery", "describe")["pull_request"].lower()
    assert sorted(os.listdir(cli.folder)) == ["a", "package-lock.json", "package.json"]
    cli("recovery", "install")
    assert (cli.folder / "node_modules/second").is_dir()
    assert "nothing to install" in cli("recovery", "install", code=2).err


def test_a_package_that_the_plan_did_not_foresee_is_asked_for_once(cli, registry):
    repository(cli.folder, {"package.json": "{}"})
    put(cli.folder, {"node_modules/theirs/index.js": ""})
    installs = [shell(f"npm install --no-save {name}", network=True) for name in ("first", "first second")]
    cli.script("work", shell("touch node_modules/stray"), *installs, FINISH)
    cli.start(task("work", checks=[f"{requires('first', 'second')} && test ! -e node_modules/stray"]))
    cli("run", code=4)
    request = cli.request()
    assert request["summary"].startswith("Install packages: npm") and not registry.seen
    assert f"127.0.0.1:{registry.port}" in request["particulars"]["Details"]
    cli("approve", request["id"])
    assert cli.json("run")["state"] == "done"
    assert os.listdir(cli.folder / "node_modules") == ["theirs"]


def test_the_assistant_asks_once_and_keeps_its_packages_between_turns(cli, registry):
    put(cli.folder, {"package.json": "{}"})
    cli.script("work", shell("npm install first", network=True), say("Done."), shell(requires("first")), say("Yes."))
    cli.say("Do work.", code=4)
    cli("approve", cli.request()["id"])
    cli("run")
    cli.say("Is it there?", "-c")
    assert cli.heard("work")[-1] == "[exit code 0]"
    assert "npm install" in cli("recovery", "merge").out


def test_a_task_that_may_install_reaches_nothing_else_without_asking(cli, registry):
    with Registry() as other:
        turns = [
            shell(f"{GET} {other.url}/a GET"),
            shell(f"{GET} http://elsewhere.invalid/ GET"),
            shell(f"{GET} {registry.url}/published PUT"),
            shell(f"{GET} {other.url}/a GET", network=True),
        ]
        heard = cli.act(*turns, FINISH, changes_dependencies=True, code=4)
        assert "refused" in heard[0] and "403" in heard[1] and "401" in heard[2] and not other.seen
        assert cli.request()["summary"].startswith("Run with network")
        cli("approve", cli.request()["id"])
        cli("run")
        assert cli.heard("work")[3].startswith("200") and len(other.seen) == 1


def test_checks_and_other_tasks_do_not_reach_the_registry(cli, registry):
    reach = f"{GET} {registry.url}/a GET"
    cli.script("install", FINISH)
    cli.script("other", shell(reach), FINISH)
    cli.start(task("install", changes_dependencies=True, checks=[f"! {reach}"]), task("other"))
    cli("run")
    assert "refused" in cli.heard("other")[0] and not registry.seen


def test_what_a_task_builds_beside_installing_decides_no_check(cli, registry):
    put(cli.folder, {"package.json": "{}", ".gitignore": "out/\n"})
    turns = [shell("npm install first && mkdir out && touch out/answer"), FINISH]
    cli.act(*turns, changes_dependencies=True, checks=[f"{requires('first')} && test ! -e out"])


def test_a_package_that_was_edited_by_hand_verifies_nothing(cli):
    put(cli.folder, {"node_modules/theirs/index.js": "broken"})
    cli.script("work", shell("echo > node_modules/theirs/index.js"), write("a", ""), FINISH)
    cli.start(task("work", changes_dependencies=True), checks=[requires("theirs")])
    status = cli.json("run")
    assert not status["verified"] and "node_modules/theirs/index.js" in str(status["caveats"])


@pytest.mark.parametrize("variable", ["", "REQUESTS_CA_BUNDLE"])
def test_a_mirror_behind_a_proxy_works_with_its_own_authority_and_logins(
    cli, server, home, user, tmp_path, monkeypatch, variable
):
    key, certificate = tmp_path / "mirror.key", user / "company/authority.pem"
    certificate.parent.mkdir()
    making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=mirror -days 2 -addext"
    name = "subjectAltName=DNS:mirror.invalid"
    subprocess.run([*making.split(), name, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    (tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(certificate, key)
    login = "Basic " + base64.b64encode(f"me:{TOKEN}".encode()).decode()
    with Registry(login, tls) as mirror, CompanyProxy(mirror.port) as proxy:
        settings = f"[global]\nindex-url = https://me:{TOKEN}@mirror.invalid/simple\n"
        if variable:
            monkeypatch.setenv(variable, str(certificate))
        else:
            settings += f"cert = {certificate}\n"
        put(tmp_path, {"config/pip/pip.conf": settings + "disable-pip-version-check = true\n"})
        monkeypatch.setenv("HTTPS_PROXY", f"http://clerk:proxy-pass-77@127.0.0.1:{proxy.port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        installing = "python3 -m pip install --target libs first; python3 -m pip config list; env"
        put(cli.folder, {".gitignore": "libs\n"})
        cli.script("work", shell(installing), FINISH)
        approval = cli.load(task("work", changes_dependencies=True, checks=["test -f libs/first.py"])).out
        cli("approve", "root")
        cli("run")
    assert "mirror.invalid" in approval and "https://mirror.invalid/simple" in cli.heard("work")[0]
    assert all(base64.b64encode(b"clerk:proxy-pass-77").decode() in head for head in proxy.seen)
    assert not [secret for secret in (TOKEN, "proxy-pass-77") if secret in str(server.requests) + approval]
    assert not files_holding(home, TOKEN, "proxy-pass-77")


def test_a_domain_that_the_project_was_given_is_reached_and_no_other(cli, monkeypatch):
    with Registry() as site, CompanyProxy(site.port) as proxy:
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        cli("project", "--domain", "https://API.example.invalid/v1", "--domain", "*.files.invalid")
        hosts = ("api.example.invalid", "a.files.invalid", "example.invalid", "api.example.invalid.other.invalid")
        heard = cli.act(
            *(shell(f"{GET} http://{host}/a GET") for host in hosts), FINISH, checks=[f"{GET} http://{hosts[0]}/a GET"]
        )
    assert [text.startswith("200") for text in heard] == [True, True, False, False]


def test_the_set_up_command_is_offered_for_what_is_not_installed_and_runs_once(cli, registry):
    put(cli.folder, {"package.json": '{"dependencies": {"first": "1"}}'})
    assert "banyan project --setup 'npm install'" in cli.load(task("work", checks=[requires("first")])).out
    cli("project", "--setup", "npm install")
    cli.script("work", shell(requires("first")), write("a", ""), FINISH)
    cli("approve", "root")
    assert cli.json("run")["state"] == "done" and cli.heard("work")[0] == "[exit code 0]"
    assert sum(path.endswith(".tgz") for _, path, _ in registry.seen) == 1
    assert [change["path"] for change in cli.json("report")["changes"]] == ["a"]


def test_a_set_up_command_that_fails_pauses_the_goal_and_says_why(cli):
    cli("project", "--setup", "echo no such luck; false")
    assert "no such luck" in cli.load(task("work", checks=["true"])).out
    cli.script("work", FINISH)
    cli("approve", "root")
    assert "no such luck" in cli("run", code=3).err
    cli("project", "--setup", "")
    assert cli.json("run")["state"] == "done"


def test_dependencies_that_the_first_release_copied_are_still_used(cli, home):
    cli.script("first", write("a", ""), FINISH)
    cli.script("second", FINISH)
    cli.start(
        task("first", changes_dependencies=True),
        task("second", after=["first"], checks=["test -f web/node_modules/old"]),
    )
    put(cli.folder, {"web/package.json": "{}"})
    cli("run", "--max-units", 1)
    (area,) = home.glob("projects/*")
    put(area / "dependencies" / f"{cli.tasks()['first']['id']}-1", {"web/node_modules/old": ""})
    sql(home, f"UPDATE goals SET dependencies = '{cli.tasks()['first']['id']}-1'")
    assert cli.json("run")["state"] == "done"
