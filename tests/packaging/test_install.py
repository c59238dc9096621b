import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from banyan_desktop import __version__

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
FIND_RESOURCES = """
import sys
from banyan_desktop.settings.paths import resource
for name in sys.argv[1:]:
    print(resource(name))
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def source(tmp_path):
    """The project as it is on disk, committed to a repository of its own."""
    source = tmp_path / "source"
    for folder in ("banyan_desktop", "resources"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__", ".*_cache"))
    for file in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / file, source)
    # Build tools are apt to drop hidden files, which a sample project needs.
    (source / "resources" / ".hidden").mkdir()
    (source / "resources" / ".hidden" / ".gitignore").write_text("*.log\n")
    git = ["git", "-C", source, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    isolated = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
    for step in (["init"], ["add", "."], ["commit", "-m", "Source"]):
        run(*git, *step, env=isolated)
    return source


def wheel(source):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", source.parent / "dist", source)
    return next((source.parent / "dist").glob("*.whl"))


def git_url(source):
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_copy_runs_outside_the_checkout_with_all_its_resources(source, tmp_path, package):
    target = tmp_path / "installed"
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir", "--no-compile"]
    run(sys.executable, "-m", "pip", "install", *offline, "--target", target, package(source))
    files = [path for path in (source / "resources").rglob("*") if path.is_file()]
    resources = {path.relative_to(source / "resources"): path.read_bytes() for path in files}
    shutil.rmtree(source)
    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(target)}}

    assert {"banyan", "banyan-desktop", "banyan-mcp"} <= {script.name for script in (target / "bin").iterdir()}
    assert run(target / "bin" / "banyan", "--version", **outside) == f"banyan {__version__}\n"
    found = [Path(line) for line in run(sys.executable, "-c", FIND_RESOURCES, *resources, **outside).splitlines()]
    assert found
    assert all(path.is_relative_to(target) for path in found)
    assert [path.read_bytes() for path in found] == list(resources.values())


def test_the_lock_satisfies_every_declared_dependency_and_holds_no_cuda():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = (ROOT / "packaging" / "requirements.lock").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    locked = [(pin.name, str(pin.specifier).removeprefix("==")) for pin in pins]
    unmet = [
        str(wanted)
        for wanted in map(Requirement, project["dependencies"] + project["optional-dependencies"]["dev"])
        if not any(name == canonicalize_name(wanted.name) and version in wanted.specifier for name, version in locked)
    ]
    assert unmet == [], "Run packaging/lock"
    assert [name for name, _ in locked if name.startswith(("torch", "triton", "nvidia", "cuda"))] == []


def test_set_up_without_a_suitable_python_says_so_and_changes_nothing(tmp_path):
    checkout = tmp_path / "a checkout"
    shutil.copytree(ROOT / "packaging", checkout / "packaging")
    shutil.copy(ROOT / "pyproject.toml", checkout)
    environment = os.environ | {"PYTHON": str(tmp_path / "missing")}
    done = subprocess.run([checkout / "packaging" / "run"], capture_output=True, text=True, env=environment)
    assert (done.returncode, done.stdout) == (3, "")
    assert "needs Python 3.11 or newer" in done.stderr
    assert not (checkout / ".venv").exists()
