"""HTML and PDF: one memory a file, as the text that a reader would see. Nothing they refer to is fetched."""

import re
import threading
from html.parser import HTMLParser
from pathlib import PurePosixPath

from banyan_desktop.errors import InputError
from banyan_desktop.memory.importing.items import File, Item, Items, unix_lines
from banyan_desktop.memory.importing.notes import MAX_TITLE
from banyan_desktop.memory.records import MAX_CONTENT, Draft

MAX_PAGES = 10_000
_UNSEEN = {"script", "style", "template", "noscript", "svg", "nav", "title"}
_OPENINGS = (
    dict.fromkeys(("p", "pre", "blockquote", "table", "ul", "ol", "dl", "section", "article", "hr"), "\n\n")
    | dict.fromkeys(("div", "br", "tr", "dt", "dd", "header", "footer", "figcaption", "summary"), "\n")
    | {f"h{level}": f"\n\n{'#' * level} " for level in range(1, 7)}
    | {"li": "\n- ", "td": " ", "th": " "}
)
# PDFium keeps state for the whole process, and is not safe across threads.
_PDFIUM = threading.Lock()


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.title = ""
        self.parts = ["\n"]
        self._unseen: list[str] = []
        self._preformatted = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _UNSEEN:
            self._unseen.append(tag)
        elif tag in _OPENINGS and not self._unseen and self.parts[-1] != _OPENINGS["li"]:
            self.parts.append(_OPENINGS[tag])
        self._preformatted |= tag == "pre"

    def handle_endtag(self, tag: str) -> None:
        if self._unseen[-1:] == [tag]:
            self._unseen.pop()
        elif tag in _OPENINGS and tag not in ("li", "tr", "td", "th", "br"):
            self.parts.append("\n\n" if _OPENINGS[tag].startswith("\n\n") else "\n")
        self._preformatted &= tag != "pre"

    def handle_data(self, data: str) -> None:
        if self._unseen == ["title"]:
            self.title += data
        elif not self._unseen:
            if not self._preformatted:
                data = re.sub(r"\s+", " ", data)
                data = data.lstrip() if self.parts[-1][-1].isspace() else data
            if data:
                self.parts.append(data)


def read_html(file: File) -> Items:
    page = _Page()
    # Not closed: a tag that never ends is dropped, as browsers do. `close` would take minutes over many of them.
    page.feed(file.text() + "\n")
    text = "\n".join(line.rstrip() for line in "".join(page.parts).split("\n"))
    yield _document(file, re.sub(r"\n{3,}", "\n\n", text), page.title)


def read_pdf(file: File) -> Items:
    import pypdfium2

    pages, size = [], 0
    try:
        with _PDFIUM, pypdfium2.PdfDocument(file.read()) as document:
            if len(document) > MAX_PAGES:
                raise InputError(f"It has more than {MAX_PAGES:,} pages.")
            title = document.get_metadata_value("Title")
            for page in document:
                pages.append(page.get_textpage().get_text_bounded())
                page.close()
                if (size := size + len(pages[-1])) > MAX_CONTENT:
                    raise InputError(f"It holds more than {MAX_CONTENT:,} characters.")
    except pypdfium2.PdfiumError as error:
        raise InputError(f"It cannot be read as a PDF. {error}") from error
    if not any(page.strip() for page in pages):
        raise InputError("It holds no text. A scan needs text recognition (OCR) first.")
    # PDFium marks a hyphen that only breaks a line.
    yield _document(file, re.sub("[\x02\ufffe]", "", unix_lines("\n\n".join(pages))), title)


def _document(file: File, text: str, title: str) -> Item:
    title = " ".join(title.split())[:MAX_TITLE] or PurePosixPath(file.location).stem
    return Item(Draft(content=text.strip(), namespace="", kind="document", title=title), updated_at=file.modified_at)
