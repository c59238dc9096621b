import signal

import pytest

from tests.support.harness import FINISH, Hold, git, left_running, put, repository, shell, task, wait_for_process, write
from tests.support.paging import FAULTY, NEW_TEST, SUITE, TESTS

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("sent", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_an_interrupted_command_is_rolled_back_and_lands_once(cli, mark, sent, code):
    slow = shell(f"echo second >> log; test -e /tmp/warm && sleep {mark}; true")
    cli.script("work", shell("echo first >> log; touch /tmp/warm"), slow, FINISH)
    cli.start(task("work", checks=["true"]))
    with cli.process("run") as process:
        wait_for_process(mark)
        process.send_signal(sent)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == code
    assert not left_running(mark)

    cli("run")
    cli("recovery", "merge")
    assert (cli.folder / "log").read_text() == "first\nsecond\n"
    assert (len(cli.server.requests), len(cli.heard("work")), cli.tasks()["work"]["attempts"]) == (3, 2, 1)


def test_an_interrupted_network_command_is_not_repeated_unasked(cli, mark):
    cli.script("work", shell(f"sleep {mark}", network=True), FINISH)
    cli.start(task("work"))
    with cli.process("run", "--autonomy", "yolo") as process:
        wait_for_process(mark)
        process.kill()
    cli("run", "--autonomy", "yolo", code=4)
    assert cli.request()["summary"].startswith("Outcome unknown")
    cli("deny", "work")
    cli("run", "--autonomy", "yolo")
    assert "outcome is unknown" in cli.heard("work")[0]


def test_another_process_can_pause_a_run_and_resume_it(cli):
    hold = Hold()
    cli.script("work", write("a", "a"), hold, FINISH)
    cli.start(task("work", checks=["test -f a"]))
    with cli.process("run") as process:
        assert hold.reached.wait(60)
        assert cli.tasks()["work"]["waiting_on"] is None
        cli("pause")
        assert process.wait(60) == 4
    assert cli.tasks()["work"]["waiting_on"] == "Waiting for the goal to be resumed."
    cli("run")
    hold.release.set()


def test_cancelling_a_task_ends_its_processes_and_what_needs_it(cli, mark):
    cli.script("slow", shell(f"sleep {mark}"), FINISH)
    cli.script("free", write("free", ""), FINISH)
    cli.start(task("slow"), task("next", after=["slow"]), task("free"))
    with cli.process("run") as process:
        wait_for_process(mark)
        cli("cancel", "slow")
        assert process.wait(60) == 0
    assert not left_running(mark)
    assert cli.states() == {"slow": "cancelled", "next": "cancelled", "free": "done"}
    assert "“Slow” was cancelled" in cli.json("status")["caveats"]
    assert "Retry that first" in cli("retry", "next", code=2).err

    cli.script("next", FINISH)
    cli("retry", "root")
    assert cli.json("inbox") == []
    cli("run")
    assert set(cli.states().values()) == {"done"}


def test_a_second_run_follows_the_first_instead_of_repeating_its_work(cli):
    hold = Hold()
    cli.script("work", hold)
    cli.start(task("work"))
    with cli.process("run") as first:
        assert hold.reached.wait(60)
        with cli.process("run") as second:
            assert any("Another Banyan process" in line for line in second.stderr)
            hold.release.set()
            assert (first.wait(60), second.wait(60)) == (0, 0)
    assert len(cli.server.requests) == 1


def pause_after_one_task(cli, **fields):
    repository(cli.folder, {"paging.py": FAULTY, "test_paging.py": TESTS})
    for key in ("one", "two"):
        cli.script(key, write(key, key), FINISH, FINISH)
    cli.start(task("one", **fields), task("two", after=["one"], **fields))
    cli("run", "--max-units", "1")


def test_a_goal_that_resumes_beside_another_branch_stays_on_its_own(cli):
    pause_after_one_task(cli)
    git(cli.folder, "switch", "-qc", "other")
    put(cli.folder, {"paging.py": "Other"})
    git(cli.folder, "commit", "-qam", "Other")
    cli("run")
    for _ in range(2):
        cli("recovery", "keep")
        assert git(cli.folder, "log", "--format=%s", "banyan/improve-things") == "Improve things\nStart\n"
        git(cli.folder, "branch", "-D", "banyan/improve-things")


def test_a_failing_test_that_the_user_writes_during_a_pause_is_not_blamed_on_the_work(cli):
    pause_after_one_task(cli, checks=[SUITE])
    git(cli.folder, "switch", "-qc", "new-name")
    put(cli.folder, {"test_paging.py": TESTS + NEW_TEST})
    cli("run")
    assert cli.tasks()["two"]["attempts"] == 1 and cli.tasks()["two"]["checks"][0]["still_red"]
