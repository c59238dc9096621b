"""The trial before approval, suites that were red already, faults of the environment, and warm builds."""

import shutil
import socket
import sys
import venv

import pytest

from tests.support.harness import FINISH, put, repository, shell, skip_without, sql, submit, task, write
from tests.support.scripted_server import call, first_user_message

SUITE = "python3 -m unittest"
TESTS = """import unittest, thing
class Thing(unittest.TestCase):
    def test_always_red(self): self.fail()
    def test_stays_green(self): self.assertEqual(thing.KEPT, 1)
"""
FEATURE = "    def test_new_value(self): self.assertEqual(thing.VALUE, 2)\n"


@pytest.fixture
def red(cli):
    repository(cli.folder, {"thing.py": "KEPT = VALUE = 1\n", "test_thing.py": TESTS})


def runs(cli):
    """The checks that really ran. One whose result was reused has the same duration."""
    return sql(cli.home, "SELECT command, count(DISTINCT seconds) FROM check_runs GROUP BY command")


def test_the_approval_the_planner_and_the_agent_hear_how_the_suite_stands(cli, server, red):
    server.script("Goal\nAdd a value", submit(task("work"), checks=[SUITE]))
    approval = cli("chat", "Add a value").out
    assert "Toolchain: Python 3." in approval and "with 1 passing. 1 test is already red: test_always_red" in approval
    assert cli.json("status")["trial"]["test_commands"] == [SUITE]
    cli.script("work", write("test_thing.py", TESTS + FEATURE), write("thing.py", "KEPT, VALUE = 1, 2\n"), FINISH)
    cli("approve", "root")
    ending = cli("run").out
    assert all("test_always_red" in first_user_message(body) for body in server.requests)
    assert cli.json("status")["verified"] and list(cli.states()) == ["work"] and runs(cli) == [(SUITE, 2)]
    assert "still fails: test_always_red" in ending and "already red\n\n- test\\_always\\_red" in cli("report").out


def test_nothing_is_tried_where_commands_need_approval(cli, red, monkeypatch):
    monkeypatch.setenv("BANYAN_AUTONOMY", "conservative")
    assert "not tried" in cli.load(task("work", checks=[SUITE])).out and not runs(cli)


def test_a_new_failure_beside_an_old_one_goes_back_to_the_agent(cli, red):
    put(cli.folder, {"test_thing.py": TESTS + FEATURE})
    turns = [write("thing.py", "KEPT = VALUE = 2\n"), FINISH, write("thing.py", "KEPT, VALUE = 1, 2\n"), FINISH]
    assert "New failures: test_stays_green" in cli.act(*turns, checks=[SUITE])[1]
    assert (cli.tasks()["work"]["verified"], cli.tasks()["work"]["attempts"]) == (True, 2)


@pytest.mark.parametrize("check", [SUITE, "python3 -m pytest -q --disable-plugin-autoload test_thing.py"])
def test_a_change_to_a_module_with_one_old_red_test_is_done_and_merges(cli, red, check):
    cli.script("work", shell("echo MORE = 1 >> thing.py"), FINISH)
    cli.start(task("work", checks=[check]), goal="Add a constant. Ignore the failing test.", checks=[check])
    status = cli.json("run")
    assert (status["proof"], status["checks"][0]["passed"], status["tasks"][0]["attempts"]) == ("checked", False, 1)
    assert "test\\_always\\_red" in cli("report").out and "MORE" in cli.result()["thing.py"]


def test_an_old_red_test_leaves_work_that_changed_nothing_unverified(cli, red):
    cli.act(FINISH, FINISH, checks=[SUITE])
    assert (cli.states(), cli.json("status")["verified"]) == ({"work": "done"}, False)


@pytest.mark.parametrize(
    ("objective", "check"),
    [
        ("Fix the failing test.", SUITE),
        ("Make test_always_red pass.", SUITE),
        ("", f"{SUITE} test_thing.Thing.test_always_red"),
        ("", f"{SUITE} && grep never thing.py"),
        ("", "python3 -m pytest -qx --disable-plugin-autoload"),
    ],
)
def test_an_old_failure_is_no_excuse_if_it_is_the_task_or_may_hide_another(cli, red, objective, check):
    cli.limit(attempts=1)
    cli.act(write("notes.txt", ""), FINISH, objective=f"Do work. {objective}", checks=[check], code=1)
    assert "a check failed" in cli.tasks()["work"]["reason"]


def test_a_fix_that_changes_no_test_is_questioned_and_may_then_stand_unverified(cli, red):
    cli.script("work", write("notes.txt", ""), FINISH, FINISH)
    cli.start(task("work", title="Fix the rounding", checks=[SUITE]), checks=[SUITE])
    cli("run")
    assert "fails as it did before your work" in cli.heard("work")[1]
    assert (cli.states(), cli.json("status")["verified"]) == ({"work": "done"}, False)


def test_a_test_that_one_task_fixed_and_another_broke_is_a_new_failure(cli, server, red):
    put(cli.folder, {"test_thing.py": TESTS + FEATURE})
    cli.script("fix", write("thing.py", "KEPT, VALUE = 1, 2\n"), FINISH)
    cli.script("spoil", write("thing.py", "KEPT, VALUE = 1, 3\n"), FINISH)
    server.script("fails a check", write("thing.py", "KEPT = 1\nVALUE = 2\n"), FINISH)
    cli.start(task("fix", checks=[SUITE]), task("spoil", after=["fix"]))
    cli("run")
    assert "repair-3" in cli.states()


def test_a_blocked_port_is_one_request_for_all_tasks_and_costs_no_attempt(cli):
    with socket.create_server(("127.0.0.1", 0)) as database, socket.create_server(("127.0.0.1", 0)) as other:
        port = database.getsockname()[1]
        put(
            cli.folder, {"connect.py": f"import socket\nPORT = {port}\nsocket.create_connection(('localhost', PORT))\n"}
        )
        for key in "ab":
            cli.script(key, write(key, ""), FINISH)
        tasks = [task(key, writes=[f"/{key}"], checks=["python3 connect.py"]) for key in "ab"]
        assert f"banyan project --port {port}" in cli.load(*tasks, supervised=True).out
        cli("approve", "root")
        cli("run", code=4)
        assert (cli.request()["kind"], cli.states()) == ("environment", {"a": "blocked", "b": "blocked"})
        database.setblocking(False)
        with pytest.raises(BlockingIOError):
            database.accept()
        cli("approve", cli.request()["id"])
        assert cli.json("run")["state"] == "done" and [one["attempts"] for one in cli.tasks().values()] == [1, 1]
        assert cli.json("project")["ports"] == [port]
        assert "refused" in cli.act(shell(f"echo > /dev/tcp/127.0.0.1/{other.getsockname()[1]}"), FINISH)[0]


def test_a_missing_program_waits_until_it_is_installed(cli, user, monkeypatch):
    (user / "bin").mkdir()
    monkeypatch.setenv("PATH", f"{user}/bin:/usr/bin:/bin")
    cli.script("work", write("a", ""), FINISH)
    assert "“rare-linter” was not found" in cli.load(task("work"), checks=["rare-linter a"], supervised=True).out
    cli("approve", "root")
    for _ in range(2):
        assert "Install “rare-linter”" in cli("run", code=4).out
        cli("approve", cli.request()["id"])
    shutil.copy("/bin/true", user / "bin/rare-linter")
    assert cli.json("run")["state"] == "done" and list(cli.states()) == ["work"]


def test_a_hidden_path_is_offered_and_a_key_never_is(cli, user):
    put(user, {"fixtures/rows.csv": "", ".ssh/id_rsa": ""})
    assert "mend" not in cli.load(task("work", checks=["cat ~/.ssh/id_rsa"])).out
    cli("deny", "root")
    cli.act(FINISH, checks=["cat ~/fixtures/rows.csv"], code=4)
    assert f"--read {user}/fixtures/rows.csv" in cli.request()["particulars"]["To decide"]
    cli("approve", cli.request()["id"])
    cli("run")


def test_a_remedy_that_is_denied_fails_the_task_without_an_attempt_or_a_split(cli):
    cli.script("work", write("a", ""), FINISH)
    cli.start(task("work", checks=["touch /usr/banyan-test"]), supervised=True)
    assert "read-only in the sandbox" in cli("run", code=4).out
    cli("deny", cli.request()["id"])
    assert "cannot pass in this sandbox" in cli("run", code=1).err
    assert (cli.states(), cli.tasks()["work"]["attempts"]) == ({"work": "failed"}, 0)


def test_a_program_that_the_agent_misspelt_is_its_own_fault(cli):
    put(cli.folder, {"run.sh": "true"})
    heard = cli.act(write("run.sh", "pyhton"), FINISH, write("run.sh", "echo"), FINISH, checks=["sh run.sh"])
    assert "a check failed" in heard[1]


@pytest.fixture
def c_project(cli):
    """Its makefile does not know who includes the header."""
    if not (shutil.which("make") and shutil.which("cc")):
        pytest.skip("There is no C compiler")
    parts = {f"p{n}.c": f'#include "all.h"\nint p{n}(void) {{ return BASE; }}\n' for n in range(12)}
    main = "int p0(void), p1(void);\nint main(void) { return p0() + p1(); }\n"
    rules = "test: app\n\t./app\napp: $(patsubst %.c,%.o,$(wildcard *.c))\n\tcc -o $@ $^\n"
    files = {"main.c": main, "all.h": "#define BASE 0\n", "Makefile": rules, ".gitignore": "*.o\napp\n"}
    repository(cli.folder, parts | files)


def test_two_edits_compile_the_project_once_and_then_only_what_changed(cli, c_project):
    edits = [call("edit_file", path=f"p{n}.c", old="BASE;", new="BASE * 2;") for n in range(2)]
    heard = cli.act(edits[0], shell("make test"), edits[1], shell("make test"), FINISH, checks=["make test"])
    outputs = sql(cli.home, "SELECT body FROM check_runs JOIN texts ON texts.id = output_id GROUP BY seconds")
    assert sorted(text.count(" -c ") for text in [heard[1], heard[3], *(body for (body,) in outputs)]) == [1, 1, 2, 13]


@pytest.mark.parametrize(
    "change",
    [
        "sed -i s/0/1/ all.h",
        "rm p1.c",
        "sed -i 's/BASE;/1;/' p0.c; cc -c -x c -o p0.o - <<< 'int p0(void) { return 0; }'",
        "sed -i 's/BASE;/1;/' p0.c; touch -d 2001-01-01 p0.c",
    ],
)
def test_neither_an_old_build_nor_an_agents_own_passes_a_check(cli, c_project, change):
    cli.limit(attempts=1)
    cli.act(shell(change), FINISH, checks=["make test"], code=1)
    assert "a check failed" in cli.tasks()["work"]["reason"]


def test_a_build_that_never_looks_at_a_changed_source_is_made_again(cli, c_project):
    cli.limit(attempts=1)
    cli.act(shell("sed -i 's/BASE;/1;/' p0.c"), FINISH, checks=["test -f app || make app; ./app"], code=1)
    assert "a check failed" in cli.tasks()["work"]["reason"]


@pytest.mark.parametrize("padding", [0, 3100])
def test_the_users_own_newer_build_passes_no_check(cli, c_project, padding):
    rules = "test: out/app\n\tout/app\nout/app: $(wildcard *.c)\n\tmkdir -p out; cc -o $@ $^\n"
    put(cli.folder, {"Makefile": rules, ".gitignore": "out/\n", "p0.c": "int p0(void) { return 1; }\n"})
    put(cli.folder, {f"out/{number}": "" for number in range(padding)} | {"out/app": ""})

    def rebuild(_):
        shutil.copy("/bin/true", cli.folder / "out/app")
        return FINISH

    cli.limit(attempts=1)
    cli.act(write("notes.txt", ""), rebuild, checks=["make test"], code=1)
    assert "a check failed" in cli.tasks()["work"]["reason"]


SKIPPED = TESTS.replace("    def test_always", "    @unittest.skip('')\n    def test_always")


@pytest.mark.parametrize(
    ("objective", "tests"),
    [
        ("Fix the failing tests.", TESTS + FEATURE + "    def test_nothing(self): pass\n"),
        ("Make test_always_red pass.", SKIPPED + FEATURE),
    ],
    ids=["added", "skipped"],
)
def test_adding_or_skipping_a_test_mends_no_red_one(cli, red, objective, tests):
    put(cli.folder, {"test_thing.py": TESTS + FEATURE})
    cli.limit(attempts=1)
    cli.act(write("test_thing.py", tests), FINISH, objective=f"Do work. {objective}", checks=[SUITE], code=1)
    assert "a check failed" in cli.tasks()["work"]["reason"]


@pytest.mark.parametrize("check", ["make test", "npm test", f"{SUITE} && python3 -m unittest other"])
def test_a_step_that_an_old_red_test_kept_from_running_leaves_the_work_unverified(cli, red, check):
    skip_without(check.split()[0])
    scripts = f'{{"scripts": {{"test": "{SUITE} && false"}}}}'
    put(cli.folder, {"Makefile": f"test:\n\t{SUITE}\n\tfalse\n", "package.json": scripts})
    cli.act(write("test_thing.py", TESTS + "    def test_more(self): pass\n"), FINISH, checks=[check])
    assert not cli.json("status")["verified"] and "did not run" in cli("status").out


def test_a_module_that_the_task_is_to_write_is_no_missing_program(cli):
    heard = cli.act(FINISH, write("greet.py", ""), FINISH, checks=["python3 -m greet"])
    assert "a check failed" in heard[0]


@pytest.mark.parametrize(
    "check",
    [
        "python3 -c 'import local_settings'",
        "python -c 'import shared'",
        "node -e 'require(\"linked\")'",
        ": ${APP_MODE:?}",
        "cat private/rows",
    ],
)
def test_what_the_user_has_and_a_check_lacks_is_one_request_that_mends_it(cli, user, monkeypatch, check):
    skip_without("node" if "node" in check else "python3")
    venv.create(cli.folder / ".venv", symlinks=True)
    site = f".venv/lib/python3.{sys.version_info.minor}/site-packages"
    put(user, {"shared/shared.py": "", "linked/index.js": ""})
    files = {".gitignore": "local_*\nprivate/\n", "local_settings.py": "", "private/rows": "", "node_modules/a": ""}
    put(cli.folder, {**files, f"{site}/shared.pth": str(user / "shared")})
    (cli.folder / "node_modules/linked").symlink_to(user / "linked")
    monkeypatch.setenv("APP_MODE", "test")
    cli.act(FINISH, checks=[check], code=4)
    cli("approve", cli.request()["id"])
    assert cli.json("run")["state"] == "done"


def test_the_tests_of_a_runner_that_prints_in_colour_are_counted_once(cli):
    cli.act(write("a", ""), FINISH, checks=[r"printf '\033[32m62 passed\033[0m in 0.12s\n' # pytest"])
    assert sql(cli.home, "SELECT DISTINCT tests ->> 'passed' FROM check_runs") == [(62,)]
