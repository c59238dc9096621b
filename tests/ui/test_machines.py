import pytest

from tests.support.harness import FINISH, shell, task
from tests.support.machines import Box
from tests.workspace.machines.test_existing_cluster import running_cluster

pytestmark = pytest.mark.slow


def test_a_machine_is_added_pinned_seen_in_the_timeline_and_removed(person, cli, tmp_path):
    box = Box(cli, "box", tmp_path / "cache")
    cli.script("work", shell("echo new > a.txt"), FINISH)
    cli.load(task("work", checks=["grep -q new a.txt"]))
    person.open(cli.folder).go("Settings", "Machines")
    person.click("Add a machine…")
    person.type("Name", "box")
    person.type("Command that reaches it", box.via)
    person.click("Add")
    person.sees("Ready · ", "Linux")
    person.click("Send this project to box, and run its commands there")
    person.until(lambda: cli.json("project")["machines"] == ["box"])
    person.pick("Recent", "Improve")
    person.menu("Choose the machine")
    person.click("Only on box")
    person.click("Save")
    person.click("Approve")
    person.sees("; run on box")
    person.until(lambda: "box" in person.control("Timeline").accessibleDescription())
    person.go("Settings", "Machines")
    person.click("Remove box")
    person.until(lambda: person.front is not person.window)
    person.click("Remove")
    person.until(lambda: not list(box.folder.iterdir()))


def test_an_outdated_machine_is_updated(person, add_box):
    (add_box().home / "version").write_text("0.0.1")
    person.open().go("Settings", "Machines")
    person.sees("has the worker 0.0.1")
    person.click("Update box")
    person.sees("Ready · ")


def test_a_schedule_keeps_the_machine_that_was_chosen_for_it(person, cli, add_box):
    add_box()
    person.open(cli.folder).menu("New schedule")
    person.type("Name", "Nightly")
    person.type("Goal", "Tidy up")
    person.select("Where its commands run", "Only on box")
    person.click("Save")
    person.sees("Its commands run only on box.")
    person.click("Change…")
    person.type("Name", "Weekly")
    person.click("Save")
    person.sees("Weekly", "Its commands run only on box.")


def test_a_cluster_is_added_by_its_address_and_certificates(person, cli, tmp_path):
    files = {"Authority's file": "ca_file", "Your certificate's file": "client_cert", "Its key's file": "client_key"}
    with running_cluster(tmp_path) as address:
        person.open().go("Settings", "Machines")
        person.click("Add a machine…")
        person.type("Name", "team")
        person.type("Command that reaches it", address)
        for label, name in files.items():
            person.type(label, str(tmp_path / name))
        person.click("Add")
        person.sees("3 commands at once")
