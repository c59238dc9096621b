"""GitHub, through `gh`."""

import re
from typing import Any

from banyan_desktop.workspace.forges.records import ForgeCheck, HostedProject, PullRequest, ReviewComment
from banyan_desktop.workspace.forges.tool import ForgeError, ask_tool, find_address, run_tool

_FINE = ("SUCCESS", "NEUTRAL", "SKIPPED")
_UNDECIDED = ("", "PENDING", "EXPECTED")


class GitHub:
    def __init__(self, project: HostedProject) -> None:
        self._project = project
        self._repo = ("--repo", f"{project.host}/{project.path}")

    def open_pull_request(self, branch: str, base: str, title: str, body: str) -> str:
        text = ("--title", title, "--body", body)
        try:
            return find_address(run_tool("gh", "pr", "create", *self._repo, "--head", branch, "--base", base, *text))
        except ForgeError as error:
            if "already exists" not in str(error):
                raise
            return find_address(run_tool("gh", "pr", "edit", branch, *self._repo, *text))

    def read_pull_request(self, branch: str) -> PullRequest:
        fields = "url,number,state,statusCheckRollup,reviews,comments"
        found = ask_tool("gh", "pr", "view", branch, *self._repo, "--json", fields)
        general = [one for one in (*found["reviews"], *found["comments"]) if one.get("state") != "APPROVED"]
        comments = [
            ReviewComment(str(one["id"]), (one["author"] or {}).get("login", ""), one["body"]) for one in general
        ]
        path = f"repos/{self._project.path}/pulls/{int(found['number'])}/comments?per_page=100"
        for one in ask_tool("gh", "api", "--hostname", self._project.host, path):
            # One with no line is about code that has changed since.
            if one.get("line"):
                author = (one["user"] or {}).get("login", "")
                comments.append(ReviewComment(str(one["id"]), author, one["body"], f"{one['path']}:{one['line']}"))
        checks = [_read_check(one) for one in found["statusCheckRollup"] or ()]
        return PullRequest(found["url"], found["state"].lower(), checks, [one for one in comments if one.text.strip()])

    def read_log(self, job: str) -> str:
        return run_tool("gh", "run", "view", *self._repo, "--job", job, "--log-failed")

    def read_issue(self, number: str) -> tuple[str, str]:
        found = ask_tool("gh", "issue", "view", number, *self._repo, "--json", "title,body")
        return found["title"], found["body"] or ""


def _read_check(one: dict[str, Any]) -> ForgeCheck:
    """Reads a check run, or the status that an outside service has set."""
    verdict = one.get("conclusion") or one.get("state") or ""
    job = re.search(r"/actions/runs/\d+/jobs?/(\d+)", one.get("detailsUrl") or "")
    return ForgeCheck(
        one.get("name") or one["context"], None if verdict in _UNDECIDED else verdict in _FINE, job[1] if job else ""
    )
