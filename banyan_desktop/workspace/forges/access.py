"""Finds the way to a project's forge: a signed-in tool, or else its web pages and public interface."""

import re
from urllib.parse import quote, urlencode

from banyan_desktop.errors import InputError
from banyan_desktop.workspace.forges.gitea import Gitea, find_login
from banyan_desktop.workspace.forges.github import GitHub
from banyan_desktop.workspace.forges.gitlab import GitLab
from banyan_desktop.workspace.forges.records import Forge, HostedProject
from banyan_desktop.workspace.forges.tool import explaining_odd_answers, find_address, is_signed_in

_ISSUE = re.compile(r"(https?://[^\s/]+/\S+?)(/-)?/(?:issues|work_items)/(\d{1,12})/?(?:[?#]\S*)?")
_SECONDS = 30
_MOST_BYTES = 2_000_000


def find_forge(project: HostedProject) -> Forge | None:
    if is_signed_in("gh", project.host):
        return GitHub(project)
    if is_signed_in("glab", project.host):
        return GitLab(project)
    return Gitea(project, login) if (login := find_login(project.host)) else None


def find_opening_address(project: HostedProject, branch: str, base: str, remote_said: str) -> str:
    """Returns the page on which a person opens the pull request. Most servers name it in answer to the push."""
    if (named := find_address(remote_said)).startswith(f"{project.address}/") and "github" not in project.host:
        return named
    if "gitlab" in project.host:
        branches = {"merge_request[source_branch]": branch, "merge_request[target_branch]": base}
        return f"{project.address}/-/merge_requests/new?{urlencode(branches)}"
    return f"{project.address}/compare/{quote(base)}...{quote(branch)}?expand=1"


def read_issue(address: str) -> tuple[str, str] | None:
    """Returns the title and text of the issue at an address, or None if it is no issue's."""
    if not (found := _ISSUE.fullmatch(address)) or not (project := HostedProject.parse(found[1])):
        return None
    with explaining_odd_answers():
        if forge := find_forge(project):
            return forge.read_issue(found[3])
        root = f"{project.site}/api/v1/repos/{project.path}"
        if found[2]:
            root = f"{project.site}/api/v4/projects/{quote(project.path, safe='')}"
        elif project.host == "github.com":
            root = f"https://api.github.com/repos/{project.path}"
        return _read_public_issue(f"{root}/issues/{found[3]}", address)


def _read_public_issue(interface: str, address: str) -> tuple[str, str]:
    import json

    import httpx2

    content = b""
    try:
        with httpx2.stream("GET", interface, timeout=_SECONDS, follow_redirects=True) as response:
            response.raise_for_status()
            for piece in response.iter_bytes():
                if len(content := content + piece) > _MOST_BYTES:
                    raise InputError(f"The issue {address} is larger than {_MOST_BYTES // 1_000_000} MB.")
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        cause = f"HTTP {error.response.status_code}" if isinstance(error, httpx2.HTTPStatusError) else error
        raise InputError(
            f"The issue {address} cannot be read ({cause}). If it is private, sign in with gh, glab or tea."
        ) from error
    found = json.loads(content)
    return str(found["title"]), str(found.get("body") or found.get("description") or "")
