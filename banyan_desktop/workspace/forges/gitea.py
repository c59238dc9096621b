"""Gitea and Forgejo, through `tea`."""

import json
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from banyan_desktop.workspace.forges.records import ForgeCheck, HostedProject, PullRequest, ReviewComment
from banyan_desktop.workspace.forges.tool import ForgeError, ask_tool, run_tool

_VERDICTS = {"success": True, "skipped": True, "warning": True, "failure": False, "error": False}
_PAGE, _MOST_PAGES = 50, 10


def find_login(host: str) -> str | None:
    """Returns the name under which `tea` is signed in to a host."""
    with suppress(ForgeError, ValueError):
        logins = ask_tool("tea", "login", "list", "--output", "json")
        return next((one["name"] for one in logins if host in (urlsplit(one["url"]).netloc, one["ssh_host"])), None)
    return None


class Gitea:
    def __init__(self, project: HostedProject, login: str) -> None:
        # A server under a folder of its site has that folder in front of the owner.
        self._repository = quote("/".join(project.path.split("/")[-2:]))
        self._login = login

    def open_pull_request(self, branch: str, base: str, title: str, body: str) -> str:
        if earlier := self._find(branch, "open"):
            return str(self._ask(f"pulls/{int(earlier['number'])}", "PATCH", title=title, body=body)["html_url"])
        return str(self._ask("pulls", "POST", head=branch, base=base, title=title, body=body)["html_url"])

    def read_pull_request(self, branch: str) -> PullRequest:
        if not (found := self._find(branch, "all")):
            raise ForgeError(f"There is no pull request for {branch}.")
        number = int(found["number"])
        statuses = self._ask(f"commits/{quote(found['head']['sha'])}/status")["statuses"] or []
        checks = [ForgeCheck(one["context"], _VERDICTS.get(one["status"])) for one in statuses]
        comments = [
            ReviewComment(str(one["id"]), one["user"]["login"], one["body"])
            for one in self._ask(f"issues/{number}/comments")
        ]
        for review in self._ask(f"pulls/{number}/reviews"):
            comments += self._read_review(number, review)
        state = "merged" if found["merged"] else found["state"]
        return PullRequest(found["html_url"], state, checks, [one for one in comments if one.text.strip()])

    def read_log(self, job: str) -> str:
        raise ForgeError("Gitea does not say which job set a status.")

    def read_issue(self, number: str) -> tuple[str, str]:
        found = self._ask(f"issues/{number}")
        return found["title"], found["body"] or ""

    def _read_review(self, number: int, review: dict[str, Any]) -> list[ReviewComment]:
        if review["dismissed"] or review["state"] in ("PENDING", "REQUEST_REVIEW"):
            return []
        author = review["user"]["login"]
        notes = self._ask(f"pulls/{number}/reviews/{int(review['id'])}/comments") if review["comments_count"] else []
        return [
            *([] if review["state"] == "APPROVED" else [ReviewComment(f"r{review['id']}", author, review["body"])]),
            *(
                ReviewComment(
                    str(one["id"]), author, one["body"], f"{one['path']}:{one['position'] or one['original_position']}"
                )
                for one in notes
                if not one["resolver"]
            ),
        ]

    def _find(self, branch: str, state: str) -> dict[str, Any] | None:
        """Returns the newest pull request from this branch, and never one from a fork's branch of the same name."""
        for page in range(1, _MOST_PAGES + 1):
            listed: list[dict[str, Any]] = self._ask(f"pulls?state={state}&limit={_PAGE}&page={page}")
            for one in listed:
                if (one["head"]["label"], one["head"]["repo_id"]) == (branch, one["base"]["repo_id"]):
                    return one
            if len(listed) < _PAGE:
                break
        return None

    def _ask(self, path: str, method: str = "GET", **fields: str) -> Any:
        # Values go in files, since `tea` splits an argument at its commas.
        with tempfile.TemporaryDirectory() as folder:
            for name, value in fields.items():
                Path(folder, name).write_bytes(value.encode(errors="replace"))
            given = [f"--Field={name}=@{folder}/{name}" for name in fields]
            address = f"repos/{self._repository}/{path}"
            answer = json.loads(run_tool("tea", "api", "--login", self._login, "--method", method, *given, address))
        # It also ends well when the server refuses.
        if isinstance(answer, dict) and "message" in answer:
            raise ForgeError(f"tea said: {str(answer['message'])[:500]}")
        return answer
