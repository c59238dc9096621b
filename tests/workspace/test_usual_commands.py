"""The commands that test a project and install its dependencies, as they are found by rule."""

from types import SimpleNamespace

import pytest

from banyan_desktop.workspace.environment.manifests import install_command
from banyan_desktop.workspace.environment.test_command import find_test_command
from tests.support.harness import put

UNIT, PYTEST = "import unittest", "python3 -m pytest -q"


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"test_a.py": UNIT}, "python3 -m unittest"),
        ({"calc_test.py": UNIT}, PYTEST),
        ({"tests/a/test_a.py": UNIT, "tests/a/__init__.py": ""}, "python3 -m unittest discover -s tests/a"),
        ({"tests/a/test_a.py": UNIT, "tests/b/test_b.py": UNIT}, PYTEST),
        ({"manage.py": "import django", "shop/tests.py": ""}, "python3 manage.py test"),
        ({"manage.py": "import flask", "tests/test_a.py": ""}, PYTEST),
        ({"Cargo.toml": "", "scripts/test_release.py": ""}, "cargo test"),
        ({"Makefile": "test:", "a.c": "", "scripts/test_release.py": ""}, "make test"),
        ({"Cargo.toml": "", "pyproject.toml": "", "tests/test_a.py": ""}, PYTEST),
        ({"package.json": '{"directories": {"test": "tests"}, "scripts": {"test": "echo No"}}'}, None),
        ({"package.json": '{"scripts": {"lint": "eslint \\"*.{js,ts}\\"", "test": "jest"}}'}, "npm test"),
    ],
)
def test_the_test_command_runs_all_the_tests(files, command):
    assert find_test_command(SimpleNamespace(read=files.get), list(files)) == command


@pytest.mark.parametrize(
    ("files", "command"),
    [
        (
            {"pyproject.toml": "[tool.ruff]", "requirements.txt": ""},
            "env/bin/python -m pip install -r requirements.txt",
        ),
        ({"pyproject.toml": "[project]", "env/pyvenv.cfg": "uv = 0.9"}, "uv pip install --python env/bin/python -e ."),
    ],
)
def test_the_install_command_suits_the_project_and_its_environment(tmp_path, files, command):
    put(tmp_path, files)
    assert install_command(tmp_path, list(files), "env") == command
