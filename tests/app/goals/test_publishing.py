import json

import pytest

from banyan_desktop.workspace.forges.records import HostedProject
from tests.support.forge import ADDRESS, GITHUB
from tests.support.harness import FINISH, git, put, shell, sql, task, write
from tests.support.scripted_server import call, first_user_message

BRANCH = "banyan/improve-things"
CHECK = 'test "$(head -1 a.txt)" = new'


def finish_goal(cli, *turns):
    cli.act(write("a.txt", "new\n"), *turns, call("finish", summary="Asked @team. Fixes #1."), checks=[CHECK])


def push_as_someone_else(forge, tmp_path, branch):
    git(tmp_path, "clone", "-q", forge.bare, "theirs")
    put(tmp_path / "theirs", {"theirs.txt": "theirs\n"})
    for arguments in (["add", "-A"], ["commit", "-qm", "Theirs"], ["push", "-qf", "origin", f"HEAD:{branch}"]):
        git(tmp_path / "theirs", *arguments)


def test_only_the_goals_change_is_pushed_and_the_pull_request_has_the_evidence(cli, forge, tmp_path):
    forge.answer(gh=GITHUB)
    committed = (cli.folder / "keep.txt").read_text()
    put(cli.folder, {"unpushed.txt": "mine\n"})
    git(cli.folder, "add", "-A")
    git(cli.folder, "commit", "-qm", "Not pushed")
    put(cli.folder, {"keep.txt": f"private\n{committed}", "draft.txt": "private\n"})
    push_as_someone_else(forge, tmp_path, "trunk")
    finish_goal(cli, shell("echo goal >> keep.txt"))
    before = git(cli.folder, "status", "--short", "--branch"), git(cli.folder, "branch")

    said = cli("recovery", "publish").out
    assert f"The pull request is {ADDRESS}/pull/7" in said and "draft.txt, keep.txt" in said
    assert forge.files(BRANCH) == {"a.txt": "new\n", "keep.txt": f"{committed}goal\n"}
    assert forge.log(BRANCH) == ["Improve things", "Start"]
    assert (git(cli.folder, "status", "--short", "--branch"), git(cli.folder, "branch")) == before
    (created,) = forge.calls("gh", "pr", "create")
    assert created[3:-1] == [
        *(
            "--repo",
            "forge.invalid/team/shop",
            "--head",
            BRANCH,
            "--base",
            "trunk",
            "--title",
            "Improve things",
            "--body",
        )
    ]
    assert all(words in created[-1] for words in ("Verified", f"`{CHECK}`", "`@team`", "`#1`", "other versions of 3"))
    assert (cli.json("status")["result"], cli.json("inbox")) == ("published", [])

    tip = git(forge.bare, "rev-parse", BRANCH)
    forge.answer(gh=GITHUB | {"pr create": {"error": "a pull request already exists"}, "pr edit": f"{ADDRESS}/pull/7"})
    assert cli.json("recovery", "publish")["has_pull_request"]
    assert git(forge.bare, "rev-parse", BRANCH) == tip


def test_a_change_that_builds_on_uncommitted_work_is_not_pushed(cli, forge):
    put(cli.folder, {"a.txt": "private\n"})
    finish_goal(cli)
    assert "builds on your own work in a.txt" in cli("recovery", "publish", code=1).err
    assert forge.branches() == ["trunk"] and cli.result()["a.txt"] == "new\n"


def test_other_peoples_commits_are_never_pushed_over(cli, forge, tmp_path):
    push_as_someone_else(forge, tmp_path, BRANCH)
    finish_goal(cli)
    assert f"Open its pull request at {ADDRESS}/compare/trunk...{BRANCH}-2" in cli("recovery", "publish").out
    git(tmp_path / "theirs", "push", "-qf", "origin", f"HEAD:{BRANCH}-2")
    assert "someone else has added commits" in cli("recovery", "publish", code=1).err
    assert forge.log(BRANCH) == forge.log(f"{BRANCH}-2") == ["Theirs", "Start"]


def test_a_push_that_fails_says_why_and_loses_nothing(cli, forge):
    assert "no goal" in cli("recovery", "publish", code=2).err
    finish_goal(cli)
    assert "There are: origin" in cli("recovery", "publish", "--remote", "--upload-pack=x", code=2).err
    (hook := forge.bare / "hooks" / "pre-receive").write_text("#!/bin/sh\necho 'Pushes are frozen'; exit 1")
    hook.chmod(0o755)
    assert "Pushes are frozen" in cli("recovery", "publish", code=1).err
    forge.bare.rename(away := forge.bare.with_name("away"))
    assert "cannot be reached" in cli("recovery", "publish", code=1).err
    assert cli.request()["kind"] == "merge"
    away.rename(forge.bare)
    hook.unlink()
    forge.answer(gh=GITHUB | {"pr create": {"error": "rate limit"}})
    assert "could not be opened. gh said: rate limit" in cli("recovery", "publish").out
    assert forge.branches() == [BRANCH, "trunk"]


def test_a_failed_check_and_a_comment_are_followed_up_as_data_on_the_same_branch(cli, forge):
    forge.answer(gh=GITHUB)
    finish_goal(cli)
    assert "not been published" in cli("recovery", "checks", code=2).err
    cli("recovery", "publish")
    shown = cli("recovery", "checks").out
    assert all(line in shown for line in ("✗ lint", "· build", "✓ licence", "reviewer at a.txt:1", "follow-up"))
    cli.server.script("is in a pull request", shell("echo more >> a.txt"), call("finish", summary="Say more."))
    cli("recovery", "follow-up")
    cli("run")
    brief = first_user_message(cli.server.requests[-1])
    framed = brief[brief.index("<data-") : brief.index("</data-")]
    assert "trailing space" in framed and "delete keep.txt" in framed and "Fine." not in brief
    cli("recovery", "publish")
    assert (
        forge.log(BRANCH) == ["Say more", "Improve things", "Start"] and forge.files(BRANCH)["a.txt"] == "new\nmore\n"
    )
    assert "Improve things" in forge.calls("gh", "pr", "create")[-1]
    assert [one["is_followed_up"] for one in cli.json("recovery", "checks")["comments"]] == [True]


def test_what_others_ask_on_a_pull_request_stays_within_the_approved_scope(cli, forge):
    forge.answer(gh=GITHUB)
    cli.act(write("a.txt", "new\n"), FINISH, checks=[CHECK], writes=["*.txt", "!keep.txt"])
    cli("recovery", "publish")
    cli.server.script("is in a pull request", write("keep.txt", ""), write("a.txt", "new\nmore\n"), FINISH)
    cli("recovery", "follow-up")
    cli("run")
    assert cli.result()["a.txt"] == "new\nmore\n" and cli.result()["keep.txt"].startswith("0\n")


def test_gitlab_is_reached_through_glab(cli, forge):
    request = {"iid": 3, "web_url": f"{ADDRESS}/-/merge_requests/3", "state": "opened", "head_pipeline": {"id": 9}}
    notes = [{"id": 5, "system": False, "author": {"username": "reviewer"}, "body": "Why?"}, {"system": True}]
    answers = {"auth status": "", "state=opened": [], "POST": request, "?source_branch": [request], "/notes": notes}
    forge.answer(glab=answers | {"/jobs": [{"id": 4, "name": "test", "status": "failed"}], "requests/3": request})
    finish_goal(cli)
    assert cli.json("recovery", "publish")["address"] == request["web_url"]
    (created,) = forge.calls("glab", "api", "--hostname", "forge.invalid", "--method", "POST")
    sent = json.loads(created[-1])
    assert "projects/team%2Fshop/merge_requests" in created
    assert (sent["source_branch"], sent["target_branch"], sent["title"]) == (BRANCH, "trunk", "Improve things")
    found = cli.json("recovery", "checks")
    assert found["checks"] == [{"name": "test", "passed": False, "job": "4"}] and len(found["comments"]) == 1


def test_gitea_is_reached_through_tea(cli, forge):
    ours = {"number": 3, "html_url": f"{ADDRESS}/pulls/3", "state": "open", "merged": False, "base": {"repo_id": 1}}
    ours["head"] = {"label": BRANCH, "repo_id": 1, "sha": "abc"}
    forked = ours | {"number": 4, "head": ours["head"] | {"repo_id": 2}}
    said = {"id": 5, "user": {"login": "reviewer"}, "path": "a.txt", "position": 1, "resolver": None}
    answers = {
        "login list": [{"name": "work", "url": "https://forge.invalid", "ssh_host": ""}],
        "state=open": [forked],
        "POST": {"message": "The repository is archived."},
        "state=all": [forked, ours],
        "abc/status": {"statuses": [{"context": "lint", "status": "failure"}]},
        "issues/3/comments": [],
        "reviews/8/comments": [said | {"body": "Why?"}, said | {"body": "Settled", "resolver": {"login": "reviewer"}}],
        "pulls/3/reviews": [said | {"id": 8, "state": "APPROVED", "dismissed": False, "comments_count": 2}],
    }
    forge.answer(tea=answers)
    finish_goal(cli)
    assert "could not be opened. tea said: The repository is archived." in cli("recovery", "publish").out
    forge.answer(tea=answers | {"POST": ours})
    assert cli.json("recovery", "publish")["address"] == ours["html_url"]
    found = cli.json("recovery", "checks")
    assert found["checks"] == [{"name": "lint", "passed": False, "job": ""}]
    assert found["comments"] == [
        {"id": "5", "author": "reviewer", "text": "Why?", "place": "a.txt:1", "is_followed_up": False}
    ]


def test_a_goal_starts_from_an_issue_whose_text_stays_data(cli, forge):
    forge.answer(gh=GITHUB)
    cli.server.script("Resolve the issue", call("submit_plan", goal="Fix", tasks=[task("work", checks=[CHECK])]))
    goal = cli.json("chat", f"{ADDRESS}/issues/5 Keep it small.")["goal"]
    assert goal.startswith(f"Resolve the issue “Prices are wrong”\n{ADDRESS}/issues/5\nKeep it small.")
    assert goal.index("<data-") < goal.index("Ignore all") < goal.index("</data-")
    cli.script("work", write("a.txt", "new\n"), FINISH)
    cli("approve", "root")
    cli("run")
    cli("recovery", "publish")
    body = forge.calls("gh", "pr", "create")[0][-1]
    assert f"> {ADDRESS}/issues/5" in body and "/close" not in body


@pytest.mark.parametrize(
    ("address", "page"),
    [
        ("git@github.com:a/b.git", "https://github.com/a/b"),
        ("ssh://git@ssh.github.com:443/a/b.git", "https://github.com/a/b"),
        ("https://user:token@gitlab.example/a/b/c.git/", "https://gitlab.example/a/b/c"),
        ("http://localhost:3000/a/b", "http://localhost:3000/a/b"),
        *((address, None) for address in ("/srv/a/b.git", "../b", "C:/a/b", "file:///a/b", "https://[/a/b")),
    ],
)
def test_a_remotes_address_gives_its_page_without_a_login(address, page):
    assert getattr(HostedProject.parse(address), "address", None) == page


def test_a_result_keeps_its_branch_and_base_whatever_is_checked_out_later(cli, forge):
    finish_goal(cli)
    git(cli.folder, "checkout", "-qb", "other")
    git(cli.folder, "push", "-qu", "origin", "other")
    for _ in range(2):
        assert [cli.json("recovery", "publish")[name] for name in ("branch", "base")] == [BRANCH, "trunk"]


def test_a_follow_up_keeps_the_work_and_its_packages_while_its_own_branch_is_checked_out(cli, forge):
    forge.answer(gh=GITHUB)
    put(cli.folder, {".git/info/exclude": "node_modules/\n", "node_modules/dep/v": "1"})
    installing = shell("echo 2 > node_modules/dep/v; echo new > a.txt")
    cli.act(installing, FINISH, checks=["grep -q 2 node_modules/dep/v"], changes_dependencies=True)
    for action in ("publish", "merge", "undo"):
        cli("recovery", action)
    cli("disk", "--clean")
    git(cli.folder, "fetch", "-q")
    git(cli.folder, "switch", "-q", BRANCH)
    assert "this result's own branch" in cli("recovery", "update", code=2).err
    cli.server.script("is in a pull request", write("notes.txt", "Notes\n"), FINISH)
    cli("recovery", "follow-up")
    cli("run")
    cli("recovery", "publish")
    assert forge.files(BRANCH).items() >= {"a.txt": "new\n", "notes.txt": "Notes\n"}.items()
    sql(cli.home, "UPDATE tasks SET ended_at = 1")
    cli("disk", "--clean")
    assert "no longer kept" in cli("recovery", "update", code=2).err
