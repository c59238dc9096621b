"""Kills merges and undos of one result, in any order, while the user goes on editing."""

import os

from banyan_desktop.app.banyan import Banyan
from tests.benchmarks.kills.killing import after_events, kill_during
from tests.support.harness import FINISH, repository, shell

LINES = "".join(f"line {number}\n" for number in range(20))
START = {f"edited/{n}.txt": LINES for n in range(30)} | {f"gone/{n}/old.txt": f"old {n}\n" for n in range(10)}
START |= {"becomes-folder": "a file\n", "becomes-file/inner": "in a folder\n", "tool.sh": "true\n"}
WORK = """sed -i 's/^line 1$/changed/' edited/*; rm -r gone becomes-folder becomes-file; chmod +x tool.sh
for n in $(seq 15); do mkdir -p new/$n; seq $n > new/$n/file; done; ln -s tool.sh link
mkdir becomes-folder; echo inside > becomes-folder/inner; echo flat > becomes-file"""
# The user's own lines are at the end of a file, clear of the change.
OWN = "mine\n"


def read_folder(folder):
    """Returns each file's content and executable bit, or a link's target."""
    paths = (folder / top / name for top, _, names in os.walk(folder) for name in names)
    return {
        name: os.readlink(path) if path.is_symlink() else (path.read_text(), os.access(path, os.X_OK))
        for path in paths
        if not (name := str(path.relative_to(folder))).startswith(".git/")
    }


def trial(cli, chance, totals):
    repository(cli.folder, START)
    cli.act(shell(WORK), FINISH, options=("--autonomy", "yolo"))
    states = {"undo": read_folder(cli.folder)}
    cli("recovery", "merge")
    states["merge"] = read_folder(cli.folder)
    store = Banyan().store
    (goal,) = store.goals("1")
    for _ in range(40):
        if chance.random() < 0.5:
            edit_as_user(cli.folder, f"edited/{chance.randrange(30)}.txt", states)
        # Only a delivery that was cut short can go either way.
        action = {"merged": "undo", None: "merge"}.get(store.goal(goal.id).result) or chance.choice(list(states))
        has_begun = after_events(store.journal, chance.random() < 0.9)
        was_killed = kill_during(cli, ["recovery", action, goal.id], has_begun, chance.random() ** 2 * 0.1, totals)
        found = read_folder(cli.folder)
        if was_killed:
            totals.update({f"of {action}": 1, "half written": found not in states.values()})
            for name in {*found, *states["merge"], *states["undo"]}:
                is_whole = found.get(name) in [state.get(name) for state in states.values()]
                assert is_whole or ".banyan-draft-" in name, f"{name} is neither old nor new"
        else:
            assert found == states[action], f"After the {action}: {set(found.items()) ^ set(states[action].items())}"
    for action in ("merge", "undo"):
        cli("recovery", action, goal.id)
        assert read_folder(cli.folder) == states[action]


def edit_as_user(folder, name, states):
    with open(folder / name, "a") as file:
        file.write(OWN)
    for state in states.values():
        state[name] = (state[name][0] + OWN, False)
