"""Commands see the user's toolchains, dependencies and history, and nothing else of theirs."""

import asyncio
import os
import shutil
import subprocess
import sys
import venv

import pytest

from banyan_desktop.workspace.git.repository import Repository
from banyan_desktop.workspace.pool import WorkspacePool
from banyan_desktop.workspace.sandbox.confinement import Sandbox
from banyan_desktop.workspace.task_workspace import Dependencies
from tests.support.harness import FINISH, files_holding, git, put, repository, shell, task, write
from tests.support.scripted_server import call

SITE = f"lib/python3.{sys.version_info.minor}/site-packages"
PRIVATE = (
    *(
        "Documents/tax.txt",
        "other/.env",
        ".psql_history",
        ".mozilla/logins.json",
        ".ssh/id_ed25519",
        ".config/gh/hosts",
    ),
    *(
        ".local/share/notes/diary",
        ".cargo/credentials.toml",
        ".cache/mail/inbox",
        "bin/.env",
        "tool/notes.txt",
        "share/photos",
        "conf/vpn",
    ),
)


def program(folder, files):
    put(folder, files)
    for name in files:
        (folder / name).chmod(0o755)


def on_path(monkeypatch, *folders):
    monkeypatch.setenv("PATH", os.pathsep.join([*map(str, folders), os.environ["PATH"]]))


def test_the_home_folder_and_other_folders_are_hidden_but_for_toolchains(cli, user, tmp_path, monkeypatch):
    paths = [*(user / name for name in PRIVATE), tmp_path / "drive/photos.txt"]
    put(user, dict.fromkeys(paths, "private words"))
    program(user, {f"{folder}/{folder[1:4]}-tool": "#!/bin/sh\necho runs" for folder in (".local/bin", ".cargo/bin")})
    program(user, {"bin/mine": "#!/bin/sh\necho runs", "tool/bin/their": '#!/bin/sh\ncat "${0%/*}/../lib/part"'})
    put(user, {"tool/lib/part": "runs\n"})
    on_path(monkeypatch, user, *(user / name for name in (".local/bin", ".cargo/bin", "bin", "tool/bin")))
    reading = f"cat {' '.join(map(str, paths))}; grep -r private ~"
    heard = cli.act(shell(reading), shell("loc-tool; car-tool; mine; their; echo $HOME"), FINISH)
    assert "private words" not in heard[0]
    assert heard[1] == "runs\n" * 4 + f"{user}\n\n[exit code 0]"


def test_what_a_project_is_given_can_be_read_and_stays_as_it_is(cli, user, either_bubblewrap):
    put(user, {"data sets/rows": "rows\n", "single": "single\n", "beside": "private"})
    cli("project", "--read", "~/data sets", "--read", user / "single")
    heard = cli.act(shell("cat ~/'data sets'/rows ~/single ~/beside; rm ~/'data sets'/rows"), FINISH)
    assert heard[0].startswith("rows\nsingle\n") and "private" not in heard[0]
    assert (user / "data sets/rows").exists()
    assert cli.json("project")["read"] == [str(user / "data sets"), str(user / "single")]
    cli("project", "--read", "")
    assert cli.json("project")["read"] == []


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--read", "~", "all sorts of private files"),
        ("--read", "/", "all sorts of private files"),
        ("--read", "nowhere", "does not exist"),
        ("--port", "80", "from 1024"),
        ("--port", "postgres", "no port"),
        ("--domain", "localhost", "this computer"),
        ("--domain", "two words", "not a domain"),
        ("--setup", "sudo make install", "privilege escalation"),
    ],
)
def test_what_cannot_be_given_is_refused_by_name(cli, user, option, value, cause):
    assert cause in cli("project", option, value, code=2).err


def test_a_version_managers_link_for_one_shell_is_followed(cli, user, tmp_path, monkeypatch):
    installation = user / ".local/share/fnm/node-versions/v1/installation"
    program(installation, {"lib/node_modules/rare/cli": "#!/bin/sh\necho found"})
    (installation / "bin").mkdir()
    (installation / "bin/rare").symlink_to("../lib/node_modules/rare/cli")
    (links := tmp_path / "runtime/fnm_multishells").mkdir(parents=True)
    (links / "1_2").symlink_to(installation)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(links.parent))
    on_path(monkeypatch, links / "1_2/bin")
    assert cli.act(shell("rare"), FINISH) == ["found\n\n[exit code 0]"]


@pytest.mark.parametrize("place", ["activated", "linked", "oddly named", "asked of its tool"])
def test_a_check_uses_the_users_environment_wherever_it_is(cli, user, monkeypatch, place):
    repository(cli.folder, {"src/thing.py": "VALUE = 1\n", "poetry.lock": ""})
    environment = cli.folder / "py311" if place == "oddly named" else user / "environments/thing"
    venv.create(environment, symlinks=True)
    put(environment / SITE, {"thing.pth": str(cli.folder / "src"), "library.py": ""})
    if place == "activated":
        monkeypatch.setenv("VIRTUAL_ENV", str(environment))
        on_path(monkeypatch, environment / "bin")
    elif place == "linked":
        (cli.folder / ".venv").symlink_to(environment)
    elif place == "asked of its tool":
        answer = f'[ "$1" = env ] && [ "$PATH" = {user}/bin:/usr/bin:/bin ] && echo {environment}'
        program(user, {"bin/poetry": f"#!/bin/sh\n{answer}"})
        monkeypatch.setenv("PATH", f"{user}/bin:/usr/bin:/bin")
    check = "python -c 'import library, thing; assert thing.VALUE == 2'"
    cli.act(write("src/thing.py", "VALUE = 2\n"), FINISH, checks=[check])
    assert [change["path"] for change in cli.json("report")["changes"]] == ["src/thing.py"]


@pytest.mark.parametrize(
    ("manager", "file", "place", "answer"),
    [("pdm", "pdm.lock", "pdm/venvs/thing", "/bin/python3"), ("hatch", "hatch.toml", "hatch/env/virtual/thing", "")],
)
def test_the_environments_of_pdm_and_hatch_are_found(cli, user, monkeypatch, manager, file, place, answer):
    repository(cli.folder, {file: ""})
    monkeypatch.setenv("XDG_DATA_HOME", str(user / "data"))
    venv.create(environment := user / "data" / place, symlinks=True)
    put(environment / SITE, {"library.py": "print('found')"})
    program(user, {f"bin/{manager}": f"#!/bin/sh\ntest -d {environment} && echo {environment}{answer}"})
    on_path(monkeypatch, user / "bin")
    assert cli.act(shell("python -m library"), FINISH) == ["found\n\n[exit code 0]"]


def test_a_project_cannot_name_a_private_folder_as_its_environment(cli, user, monkeypatch):
    put(user, {"Documents/bin/tax.txt": "private words"})
    program(user, {"bin/poetry": f"#!/bin/sh\n[ $1 = env ] && echo {user}/Documents && touch {user}/ran"})
    on_path(monkeypatch, user / "bin")
    put(cli.folder, {"poetry.lock": "", ".venv/pyvenv.cfg": f"home = {user}/Documents/bin\n"})
    (cli.folder / "node_modules").symlink_to(user / "Documents")
    assert "private words" not in cli.act(shell("cat ~/Documents/bin/tax.txt"), FINISH)[0]
    assert not (user / "ran").exists()


def test_tools_write_in_dependency_and_build_folders_and_the_users_stay_untouched(cli, either_bubblewrap):
    repository(cli.folder, {".gitignore": "node_modules/\nout/\n_version.py\n*.mo\nnotes.txt\n"})
    theirs = {
        "node_modules/a/index.js": "theirs",
        "out/old": "theirs",
        "_version.py": "# generated by a tool",
        "de.mo": "",
    }
    put(cli.folder, {**theirs, "notes.txt": ""})
    spoil = "mkdir node_modules/.vite-temp && echo ours > node_modules/a/index.js && rm -r out && mkdir out"
    intact = "grep theirs node_modules/a/index.js out/old && test -f _version.py -a -f de.mo -a ! -e notes.txt"
    heard = cli.act(shell(spoil), write("a", ""), FINISH, checks=[f"{intact} && {spoil}", f"{intact} # again"])
    assert heard[0] == "[exit code 0]" and cli.json("status")["state"] == "done"
    cli("recovery", "merge")
    assert {name: (cli.folder / name).read_text() for name in theirs} == theirs
    assert git(cli.folder, "status", "--short") == "?? a\n" and os.listdir(cli.folder / "node_modules") == ["a"]


@pytest.mark.skipif(not shutil.which("java"), reason="Java is not installed")
def test_java_has_a_home_that_it_can_write_to(cli, user):
    heard = cli.act(shell("java -XshowSettings:properties -version 2>&1 | grep 'user.home ='"), FINISH)
    assert f"user.home = {user}\n" in heard[0]


def test_the_users_history_and_tags_are_readable_and_their_configuration_is_not(cli):
    repository(cli.folder, {"a": "one"})
    git(cli.folder, "tag", "-am", "First", "v1.2.0")
    git(cli.folder, "remote", "add", "origin", "https://me:hidden-token@example.com/a.git")
    put(cli.folder, {"a": "two"})
    git(cli.folder, "commit", "-qam", "Second")
    described = git(cli.folder, "describe", "--tags").strip()
    check = f'test "$(git describe --tags)" = {described} && test "$(git show v1.2.0:a)" = one'
    looking = "git log --format=%s; git branch --show-current; git config --list; grep -r hidden-token /run/banyan/git"
    heard = cli.act(shell(looking), write("b", ""), FINISH, checks=[check])
    assert heard[0].startswith("Second\nStart\ntrunk\n") and "hidden-token" not in heard[0]


@pytest.fixture
def package(cli, tmp_path, monkeypatch):
    """A project that is one package of a repository."""
    files = {".gitignore": "dist/\nnode_modules/\n/packages/*/made\n", "base.json": "shared", "packages/ui/a": "beside"}
    repository(root := tmp_path / "repo", {**files, "packages/web/a": "old"})
    cli.folder = root / "packages/web"
    monkeypatch.setenv("BANYAN_WORKSPACE", str(cli.folder))
    return root


def test_ignored_means_what_the_users_git_says(cli, package, tmp_path):
    put(package, {".git/info/exclude": "*.tmp\n"})
    put(tmp_path, {"gitconfig": f"[core]\nexcludesFile = {tmp_path}/everywhere\n", "everywhere": "*.bak\n"})
    cli.act(shell("mkdir dist src; touch dist/a made a.tmp a.bak src/made"), FINISH)
    assert [change["path"] for change in cli.json("report")["changes"]] == ["src/made"]


def test_a_package_sees_its_repository_without_what_is_private_there(cli, package, either_bubblewrap):
    put(package, {"node_modules/hoisted": "hoisted", ".env": "A=private words", "scratch/notes": "private words"})
    check = "cat ../../base.json ../ui/a ../../node_modules/hoisted && git log --oneline && ! git diff --quiet HEAD a"
    looking = "cat ../../.env ../../scratch/notes; echo spoilt > ../ui/a; echo new > a; git diff --stat"
    heard = cli.act(shell(looking), FINISH, checks=[check])
    assert "private words" not in heard[0] and "packages/web/a |" in heard[0] and "base.json" not in heard[0]
    assert (package / "packages/ui/a").read_text() == "beside"


def test_what_tools_mark_as_their_own_is_never_work(cli):
    making = "python3 -m venv --without-pip env; mkdir target cache; touch target/CACHEDIR.TAG target/a cache/kept"
    cli.act(shell(making), FINISH)
    assert [change["path"] for change in cli.json("report")["changes"]] == ["cache/kept"]


def test_a_pattern_that_is_the_name_of_a_file_means_that_file(cli):
    names = ["app/[id]/page.tsx", "app/[...slug]/page.tsx", "app/[user-id].tsx", "app/i/page.tsx", "a[1].txt"]
    put(cli.folder, dict.fromkeys(names, ""))
    cli.script("work", [write(name, "new") for name in names], FINISH)
    approval = cli.load(task("work", writes=[*names[1:3], "app/[id]/**", names[4]], protect=[names[0], "gone.py"])).out
    assert "Protected, but matching no file: gone.py." in approval
    cli("approve", "root")
    cli("run")
    assert ["Wrote" in text for text in cli.heard("work")] == [False, True, True, False, True]


def test_nothing_outside_a_sparse_checkout_changes_unseen(cli):
    repository(cli.folder, {"seen/a": "", "unseen/a": "theirs"})
    git(cli.folder, "sparse-checkout", "set", "seen")
    making = shell("mkdir unseen; echo ours > unseen/a")
    heard = cli.act(write("unseen/a", "ours"), making, FINISH, shell("mv unseen/a unseen/b"), FINISH)
    assert all("outside the user's sparse checkout" in heard[number] for number in (0, 2))
    cli("recovery", "keep")
    assert git(cli.folder, "show", "banyan/improve-things:unseen/a") == "theirs"


def test_a_kept_branch_is_signed_and_keeps_modes_as_the_user_set(cli, tmp_path):
    repository(cli.folder, {"a": "old"})
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / "key"], check=True)
    settings = {
        "commit.gpgsign": "true",
        "gpg.format": "ssh",
        "user.signingkey": tmp_path / "key",
        "core.fileMode": "false",
    }
    for name, value in settings.items():
        git(cli.folder, "config", name, value)
    (cli.folder / "a").chmod(0o755)
    cli.act(write("a", "new"), FINISH)
    cli("recovery", "keep")
    assert "BEGIN SSH SIGNATURE" in git(cli.folder, "cat-file", "commit", "banyan/improve-things")
    assert git(cli.folder, "ls-tree", "banyan/improve-things").startswith("100644")


SECRET = "sesame-4471-opens"


@pytest.mark.parametrize("has_git", [True, False])
def test_files_of_secrets_reach_neither_the_model_nor_the_journal_nor_a_branch(cli, server, home, has_git):
    if has_git:
        repository(cli.folder, {"a": ""})
    files = {".env": f"TOKEN={SECRET}", "web/.env.local": f"A={SECRET}", "tls.key": f"BEGIN PRIVATE KEY\n{SECRET}"}
    put(cli.folder, {**files, ".env.example": "TOKEN=yours", "out/.env": f"A={SECRET}", ".gitignore": "out/\n"})
    looks = [call("read_file", path=".env"), shell("grep -r '' . | base64 -w0 | base64 -d | rev"), write(".env", "A=1")]
    heard = cli.act(*looks, write("b", ""), FINISH)
    assert "TOKEN=yours"[::-1] in heard[1] and "file of secrets" in heard[2]
    assert SECRET not in str(server.requests) and SECRET[::-1] not in heard[1] and not files_holding(home, SECRET)
    if has_git:
        cli("recovery", "keep")
        assert SECRET not in git(cli.folder, "log", "-p", "banyan/improve-things")
    cli("recovery", "merge")
    assert (cli.folder / ".env").read_text() == files[".env"]


def test_a_check_that_names_a_file_of_secrets_has_it_with_its_values_masked(cli, server, home):
    put(cli.folder, {".env": f'export TOKEN="{SECRET}"\nDEBUG=true\n'})
    check = '. ./.env; echo "is $TOKEN $DEBUG"; base64 .env; test -n "$TOKEN" -a -f done'
    heard = cli.act(FINISH, write("done", ""), FINISH, checks=[check])
    assert "is [secret] true" in heard[0] and heard[0].count("[secret]") == 2
    assert SECRET not in str(server.requests) + cli.stored_texts()


def test_a_check_whose_code_asks_for_a_secret_has_it_and_cannot_tell_it(cli, server):
    put(cli.folder, {".env": f"API_TOKEN={SECRET}\n", "check.sh": ". ./.env && test -f done"})
    telling = write("check.sh", ". ./.env; echo $API_TOKEN | rev; false")
    heard = cli.act(
        telling, FINISH, call("revert_file", path="check.sh"), write("done", ""), FINISH, checks=["bash check.sh"]
    )
    assert "withheld" in heard[1] and SECRET[::-1] not in str(server.requests) + cli.stored_texts()
    assert cli.json("status")["verified"]


def test_a_file_of_secrets_that_the_user_gives_is_there_masked_and_never_delivered(cli):
    put(cli.folder, {".env": f"TOKEN={SECRET}\n"})
    cli("project", "--read", ".env")
    assert cli.act(shell("cat .env"), FINISH)[0].startswith("TOKEN=[secret]")
    assert cli.json("report")["changes"] == []


def test_secrets_stay_hidden_wherever_they_are_kept(cli, user, tmp_path, monkeypatch):
    login, key = f"https://me:{SECRET}@example.invalid/", f"-----BEGIN OPENSSH PRIVATE KEY-----\n{SECRET * 9}"
    venv.create(cli.folder / ".venv", symlinks=True)
    files = dict.fromkeys(("out/a/b/c/d/.env", "vendor/.env", ".env~", "private/diary", "big/copy/.git/config"), SECRET)
    files |= {".venv/pip.conf": f"[global]\nindex-url = {login}", "uv.toml": f'index-url = "{login}"', "deploy": key}
    files |= {".gitignore": "out/\nvendor/\nprivate/\nbig/\n", "pom.xml": "", "auth.json": '{"password": "Password"}'}
    put(cli.folder, files | {f"big/{number}": "" for number in range(3100)})
    maven = f"<settings><profile><properties><sonar.own>{SECRET}</sonar.own></properties></profile></settings>"
    put(user, {".gradle/gradle.properties": f"gpr.key={SECRET}\nnexus={SECRET}\norg.gradle.daemon=false"})
    put(user, {".m2/settings.xml": maven, "code/other/deep/.env": SECRET, "code/other/.git/config": SECRET})
    put(tmp_path, {"gitconfig": f"[user]\nname = Me\nemail = me@example.com\n[github]\ntoken = {SECRET}\n"})
    monkeypatch.setenv("PYTHONPATH", str(user / "code"))
    monkeypatch.setenv("MAVEN_GPG_PASSPHRASE", SECRET)
    settings = "env; git config -l; grep -rhs . ~ $XDG_CONFIG_HOME .venv/pip.conf"
    heard = cli.act(shell(f"({settings}; cat auth.json; grep -rh sesame .) | rev"), FINISH)
    assert SECRET[::-1] not in heard[0]
    assert all(shown[::-1] in heard[0] for shown in ("org.gradle.daemon=false", "user.name=Me", '"Password"'))


def test_a_secret_that_git_once_stored_is_not_read_from_there(cli):
    repository(cli.folder, {"a": "committed"})
    put(cli.folder, {".env": f"TOKEN={SECRET}\n"})
    git(cli.folder, "stash", "-u")
    git(cli.folder, "stash", "pop")
    reading = f"git cat-file -p {git(cli.folder, 'hash-object', '.env').strip()}; git show HEAD:a"
    heard = cli.act(shell(reading), FINISH)
    assert SECRET not in heard[0] and "committed" in heard[0]


def test_a_secret_is_masked_when_it_is_printed_in_part(cli):
    put(cli.folder, {".env": f"TOKEN={SECRET}\nPIN=48213\nPORT=8000\n"})
    cli("project", "--read", ".env")
    assert cli.act(shell(". ./.env; echo ${TOKEN%??} ${TOKEN#??} $PIN $PORT"), FINISH)[0].startswith(
        "[secret] " * 3 + "8000"
    )


def test_a_tools_settings_are_found_through_a_link_to_the_users_dotfiles(cli, user, monkeypatch):
    put(user, {"dotfiles/config/pip/pip.conf": "[global]\ntimeout = 7\n", "dotfiles/config/other": "private words"})
    (user / ".config").symlink_to("dotfiles/config")
    monkeypatch.delenv("XDG_CONFIG_HOME")
    heard = cli.act(shell("cat ~/.config/pip/pip.conf ~/.config/other"), FINISH)
    assert "timeout = 7" in heard[0] and "private words" not in heard[0]


def test_a_tools_folder_that_is_not_shown_can_be_written_and_is_thrown_away(cli, monkeypatch):
    monkeypatch.setenv("PIP_CACHE_DIR", "/banyan-test-drive/pip")
    assert cli.act(shell("mkdir -p $PIP_CACHE_DIR"), FINISH) == ["[exit code 0]"]
    assert not os.path.exists("/banyan-test-drive")


def test_pnpm_is_given_a_store_outside_a_project_that_has_none_yet(cli, user, monkeypatch):
    program(user, {"bin/pnpm": '#!/bin/sh\ncat "${XDG_CONFIG_HOME:-$HOME/.config}/pnpm/rc"'})
    on_path(monkeypatch, user / "bin")
    assert "store-dir=~/.local/share/pnpm/store" in cli.act(shell("pnpm"), FINISH)[0]


def test_file_tools_read_ignored_folders_as_commands_do_but_no_secret_and_no_link_out(cli, tmp_path):
    repository(cli.folder, {".gitignore": "node_modules\nlogs\n"})
    put(cli.folder, {"node_modules/.pnpm/a/index.js": "Package", "logs/app.log": "Logged", "logs/.env": SECRET})
    put(tmp_path, {"outside": SECRET})
    (cli.folder / "node_modules/a").symlink_to(".pnpm/a")
    (cli.folder / "logs/link").symlink_to(tmp_path / "outside")
    reads = [
        call("read_file", path=path) for path in ("node_modules/a/index.js", "logs/app.log", "logs/.env", "logs/link")
    ]
    gone = [shell("rm logs/app.log"), reads[1], reads[0]]
    package, log, *refused, listed, _, removed, again = cli.talk(*reads, call("list_files", path="node_modules"), *gone)
    assert (package, log, listed, again) == ("1\tPackage", "1\tLogged", ".pnpm/\na/", package)
    assert all(one.startswith("Error") and SECRET not in one for one in (*refused, removed))


def test_a_given_password_that_is_a_word_of_the_sources_leaves_them_readable(cli):
    repository(cli.folder, {"app.py": "ENGINE = 'postgresql'\nread(4096)\nHASH = 'ab4821cd'\n"})
    put(cli.folder, {".env": f"DB_PASSWORD=postgres\nMAX_TOKENS=4096\nPIN=4821\nTOKEN={SECRET}\n"})
    cli("project", "--read", ".env")
    source, secrets = cli.act(call("read_file", path="app.py"), shell("cat .env"), FINISH)
    assert "'postgresql'" in source and "read(4096)" in source and "PIN=[secret]\nTOKEN=[secret]" in secrets


def test_a_build_keeps_its_own_clones_and_its_copies_of_tracked_keys(cli):
    repository(cli.folder, {".gitignore": "build\n", "test.p12": "Keystore"})
    put(
        cli.folder, {"build/_deps/a-src/.git/HEAD": "Cloned", "build/test.p12": "Keystore", "build/b/.git/HEAD": SECRET}
    )
    (heard,) = cli.act(shell("cat build/_deps/a-src/.git/HEAD build/test.p12 build/b/.git/HEAD"), FINISH)
    assert heard.startswith("ClonedKeystore") and SECRET not in heard


def test_only_the_files_of_an_ignored_folder_that_were_touched_are_copied_again(cli, tmp_path):
    repository(cli.folder, {".gitignore": "data\n"})
    put(cli.folder, dict.fromkeys(("data/kept", "data/forged", "data/sub/removed", "data/renewed"), "old"))
    pool = WorkspacePool(Repository(cli.folder, tmp_path / "data folder", "project"), Sandbox.probe())
    pool.survey_folder(snapshot := pool.repository.snapshot())
    forging = "cp -p data/forged /tmp/was; echo -n new > data/forged; touch -r /tmp/was data/forged"

    async def run(command):
        async with pool.workspace(Dependencies()) as workspace:
            await workspace.reset(snapshot)
            return (await workspace.shell.run(command, 30, alone=True)).output

    async def run_twice():
        await run(f"{forging}; rm -r data/sub; touch data/added")
        # While it is open, no other file can take its number.
        with (pool.spare[0].path / "data/kept").open() as kept:
            put(cli.folder, {"data/renewed": "new"})
            *lines, number = (await run("cd data; grep -r '' * | sort; ls added 2>&-; stat -c %i kept")).split()
            assert lines == ["forged:old", "kept:old", "renewed:new", "sub/removed:old"]
            assert int(number) == os.fstat(kept.fileno()).st_ino

    asyncio.run(run_twice())
    pool.release_spare()


def test_an_agents_sandbox_is_laid_out_while_the_model_writes_its_first_reply(cli):
    repository(cli.folder, {".gitignore": "data\n"})
    put(cli.folder, {"data/rows": "rows"})

    def look(_):
        (worktree,) = (path.parent for path in cli.home.glob("projects/*/worktrees/*/files/a.txt"))
        seen.append((worktree / "data/rows").exists())
        return FINISH

    seen = []
    cli.act(call("list_files"), write("a.txt", "new"), look, checks=["grep -q new a.txt"])
    assert seen == [True]


def test_homebrew_is_shown_with_the_formulas_that_a_program_loads(cli, user, monkeypatch):
    put(user, {"brew/.git/config": SECRET, "brew/Cellar/zlib/1/lib/part": "runs\n"})
    (user / "brew/opt").mkdir()
    (user / "brew/opt/zlib").symlink_to("../Cellar/zlib/1")
    program(user, {"brew/bin/brewed": f"#!/bin/sh\ncat {user}/brew/opt/zlib/lib/part {user}/brew/.git/config"})
    on_path(monkeypatch, user / "brew/bin")
    (heard,) = cli.act(shell("brewed"), FINISH)
    assert heard.startswith("runs\n") and SECRET not in heard


def test_an_ignored_folder_shows_no_login_and_says_that_it_is_no_part_of_the_work(cli):
    repository(cli.folder, {".gitignore": ".cargo\nmade\n"})
    put(cli.folder, {".cargo/config.toml": f'[registry]\ntoken = "{SECRET}"\n', "made/client.ts": "old"})
    settings = call("read_file", path=".cargo/config.toml")
    assert SECRET not in "".join(cli.talk(settings, shell("cat .cargo/config.toml"), settings))
    turns = write("made/client.ts", "new"), call("grep", pattern="new", path="made"), FINISH
    assert all("Git ignores made" in one for one in cli.act(*turns, checks=["true"]))
