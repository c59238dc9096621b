"""Kills `banyan run` on random trees with the simulation's faults, here or pinned to a worker."""

from banyan_desktop.app.banyan import Banyan
from tests.benchmarks.kills.killing import after_events, kill_during
from tests.support.simulation import HABITS, World


def trial(cli, chance, totals, on_machine=False):
    world, workers = World(chance.random(), chance.sample(HABITS, 6)), chance.choice((1, 2, 4))
    world.begin(cli)
    if on_machine:
        cli("machine", "add", "box", "--via", f"env XDG_CACHE_HOME={cli.home.parent}/box")
    store, in_flight = Banyan().store, 0
    command = ["run", "--workers", workers, *["--on", "box"] * on_machine]
    while not world.look_in(cli):
        has_begun = after_events(store.journal, chance.randint(1, 30))
        if kill_during(cli, command, has_begun, chance.random() * 0.25, totals, codes=range(6)):
            in_flight += store.database.value("SELECT count(*) FROM holds")
    world.judge(cli)
    assert world.repeated_calls <= in_flight, "A call that had been answered and stored was made again"
    totals.update({"goals": 1, "calls": len(world.asked), "in flight": in_flight, "repeated": world.repeated_calls})
