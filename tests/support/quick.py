"""`--quick` runs the first test of each file, so a new file joins by itself.

Only the first case of a parametrized test runs. Slow tests do not count: those marked `slow`, and those that need a
downloaded model, a desktop or other people's programs.

Tests marked `thorough` run only with `--thorough`. They are kept out so that the rest stays under 20 minutes.
"""

_SLOW_FIXTURES = {"comparer", "desktop", "either_way", "model", "opencode", "small_model"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="run the first test of each file that is not slow")
    parser.addoption("--thorough", action="store_true", help="also run the tests that are marked thorough")


def _is_slow(item):
    return item.get_closest_marker("slow") or _SLOW_FIXTURES.intersection(item.fixturenames)


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--thorough"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("thorough")])
        items[:] = [item for item in items if not item.get_closest_marker("thorough")]
    if not config.getoption("--quick"):
        return
    chosen, others = {}, []
    for item in items:
        if item.path in chosen or _is_slow(item):
            others.append(item)
        else:
            chosen[item.path] = item
    config.hook.pytest_deselected(items=others)
    items[:] = chosen.values()
