"""GitLab, through `glab`."""

import json
from typing import Any
from urllib.parse import quote

from banyan_desktop.workspace.forges.records import ForgeCheck, HostedProject, PullRequest, ReviewComment
from banyan_desktop.workspace.forges.tool import ForgeError, run_tool

_VERDICTS = {"success": True, "skipped": True, "manual": True, "failed": False, "canceled": False}


class GitLab:
    def __init__(self, project: HostedProject) -> None:
        self._project = project

    def open_pull_request(self, branch: str, base: str, title: str, body: str) -> str:
        text = {"title": title, "description": body}
        if earlier := self._ask(f"merge_requests?state=opened&source_branch={quote(branch, safe='')}"):
            return str(self._ask(f"merge_requests/{int(earlier[0]['iid'])}", "PUT", **text)["web_url"])
        return str(self._ask("merge_requests", "POST", source_branch=branch, target_branch=base, **text)["web_url"])

    def read_pull_request(self, branch: str) -> PullRequest:
        if not (listed := self._ask(f"merge_requests?source_branch={quote(branch, safe='')}")):
            raise ForgeError(f"There is no merge request for {branch}.")
        found = self._ask(path := f"merge_requests/{int(listed[0]['iid'])}")
        pipeline = found.get("head_pipeline")
        jobs = self._ask(f"pipelines/{int(pipeline['id'])}/jobs?per_page=100") if pipeline else []
        checks = [ForgeCheck(one["name"], _VERDICTS.get(one["status"]), str(int(one["id"]))) for one in jobs]
        notes = self._ask(f"{path}/notes?sort=asc&per_page=100")
        comments = [_read_note(one) for one in notes if not one["system"] and not one.get("resolved")]
        return PullRequest(found["web_url"], found["state"].replace("opened", "open"), checks, comments)

    def read_log(self, job: str) -> str:
        return self._run(f"jobs/{job}/trace", "GET")

    def read_issue(self, number: str) -> tuple[str, str]:
        found = self._ask(f"issues/{number}")
        return found["title"], found["description"] or ""

    def _ask(self, path: str, method: str = "GET", **fields: str) -> Any:
        return json.loads(self._run(path, method, **fields))

    def _run(self, path: str, method: str, **fields: str) -> str:
        address = f"projects/{quote(self._project.path, safe='')}/{path}"
        # Given as a field, a title such as “[wip]” would be sent as a list.
        body = ("--input", "-", "--header", "Content-Type: application/json") if fields else ()
        command = ("glab", "api", "--hostname", self._project.host, "--method", method, address, *body)
        return run_tool(*command, stdin=json.dumps(fields))


def _read_note(note: dict[str, Any]) -> ReviewComment:
    at = note.get("position") or {}
    place = f"{at['new_path']}:{at['new_line']}" if at.get("new_line") else ""
    return ReviewComment(str(note["id"]), note["author"]["username"], note["body"], place)
