"""The wiki over HTTP. A page is replaced only by a request that names the version which it replaces."""

from typing import Annotated

from fastapi import Header
from starlette.responses import Response

from banyan_desktop.app.memory.memory_json import event_json
from banyan_desktop.app.memory.wiki_json import surroundings_json, version_json
from banyan_desktop.memory.access.namespaces import WIKI
from banyan_desktop.memory.records import Filters, Memory
from banyan_desktop.memory.wiki.pages import ANY, PageConflictError, UnknownPageError, etag_of
from banyan_desktop.memory.wiki.paths import page_path
from banyan_desktop.node.http.authentication import Principal
from banyan_desktop.node.http.errors import Json, Refusal
from banyan_desktop.node.http.routing import CamelBody, CurrentPrincipal, needs, router
from banyan_desktop.node.rest import responses

routes = router("Wiki", "/api/wiki")
Condition = Annotated[str, Header()]


class PageText(CamelBody):
    content: str


class Move(CamelBody):
    path: str
    new_path: str


def _get_readable_page(principal: Principal, path: str) -> Memory:
    """Returns a page that the caller may read. Naming one that it may not asks the user for access."""
    page, asked = principal.memory.wiki.find(path), Filters(namespaces=(WIKI + page_path(path),))
    if shown := principal.memory.disclosed([page] if page else [], Filters() if page else asked):
        return shown[0]
    raise UnknownPageError(page_path(path))


def _parse_etags(header: str) -> list[str]:
    return [tag.strip() for tag in header.split(",") if tag.strip()]


def _require_match(page: Memory | None, if_match: str) -> str:
    if page is None or not {ANY, etag_of(page)} & set(_parse_etags(if_match)):
        raise PageConflictError("The page was changed, moved or deleted since you read it. Nothing was saved.")
    return etag_of(page)


@routes.get("", **needs("memory.read"))
def list_pages(principal: CurrentPrincipal) -> Json:
    return Json({"pages": [{"path": path, "memoryId": page} for path, page in principal.memory.wiki.paths().items()]})


@routes.get("/pages/{path:path}", responses={304: {}}, **needs("memory.read", responses.PageResponse))
def read_page(principal: CurrentPrincipal, path: str, if_none_match: Condition = "") -> Response:
    page = _get_readable_page(principal, path)
    if {ANY, etag_of(page)} & {tag.removeprefix("W/") for tag in _parse_etags(if_none_match)}:
        return Response(status_code=304, headers={"ETag": etag_of(page)})
    return Json(version_json(page), headers={"ETag": etag_of(page)})


@routes.put(
    "/pages/{path:path}",
    responses={201: {"model": responses.PageResponse}},
    **needs("memory.write", responses.PageResponse),
)
def write_page(
    principal: CurrentPrincipal, path: str, body: PageText, if_match: Condition = "", if_none_match: Condition = ""
) -> Json:
    """Creates a page, or replaces one with If-Match. 412 if it has changed, and 428 without the header."""
    wiki = principal.memory.wiki
    before = wiki.find(path)
    if before and not (if_match or if_none_match):
        raise Refusal(428, "The page exists. Send the ETag of the version that you edited, as If-Match.")
    with principal.memory.writing():
        page = wiki.write(path, body.content, _require_match(before, if_match) if if_match else None)
    return Json(version_json(page), 200 if before else 201, {"ETag": etag_of(page)})


@routes.delete("/pages/{path:path}", **needs("memory.write", responses.WrittenResponse))
def delete_page(principal: CurrentPrincipal, path: str, if_match: Condition = "") -> Json:
    wiki = principal.memory.wiki
    with principal.memory.writing():
        return Json({"memoryId": wiki.delete(path, _require_match(wiki.get(path), if_match or ANY)).id})


@routes.get("/links/{path:path}", **needs("memory.read"))
def read_links(principal: CurrentPrincipal, path: str) -> Json:
    """A page's links, backlinks and sources."""
    return Json(surroundings_json(principal.memory.wiki, _get_readable_page(principal, path)))


@routes.get("/history/{path:path}", **needs("memory.read", list[responses.EventResponse]))
def read_history(principal: CurrentPrincipal, path: str) -> Json:
    return Json(list(map(event_json, principal.memory.history(_get_readable_page(principal, path).id))))


@routes.post("/move", **needs("memory.write"))
def move_page(principal: CurrentPrincipal, body: Move) -> Json:
    """With all below it. Links follow."""
    with principal.memory.writing():
        path, rewritten = principal.memory.wiki.move(body.path, body.new_path)
    return Json({"path": path, "relinked": rewritten})
