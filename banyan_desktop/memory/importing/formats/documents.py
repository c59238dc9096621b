"""HTML, PDF, office files and pictures: one memory a file, as the text that a reader would see."""

import re
from pathlib import PurePosixPath

from banyan_desktop.memory.importing.formats.notes import MAX_TITLE
from banyan_desktop.memory.importing.items import File, ForeignFileError, Item, Items, Omission
from banyan_desktop.memory.importing.ocr import NEEDS_OCR
from banyan_desktop.memory.places import PAGE_BREAK
from banyan_desktop.memory.records import MAX_CONTENT, Draft
from banyan_desktop.settings.formats.html import html_to_text
from banyan_desktop.settings.formats.office import document_to_text
from banyan_desktop.settings.formats.pdf import parse_pdf
from banyan_desktop.text import list_some

# What programs write when nobody gave a title.
_NO_TITLE = re.compile(
    r"(?i)\W*((untitled|unknown|anonymous|none|null|no title|title|unbenannt|sans titre|sin título|无标题|無題|document"
    r"|dokument|documento|presentation|workbook|book|slide|sheet|layout|print|scan|scanned|image|powerpoint|about:blank)"
    r"[\W\d_]*){0,3}|microsoft \w+ - .*|.*\.(docx?|pptx?|xlsx?|odt|rtf|txt|pdf|dvi|tex|indd|qxd|e?ps|html?|jpe?g|tiff?)"
)
_MOST_NAMED_PAGES = 50


def read_html(file: File) -> Items:
    page = html_to_text(file.text())
    yield _make_item(file, page.text, page.title)


def read_pdf(file: File) -> Items:
    pdf = parse_pdf(file.read(), MAX_CONTENT, file.recognize)
    if pdf.scans:
        numbers = list_some(list(map(str, pdf.scans)), _MOST_NAMED_PAGES)
        reason = "Text recognition found no text in the picture." if file.recognize else NEEDS_OCR
        yield Omission(f"{'pages' if len(pdf.scans) > 1 else 'page'} {numbers}", reason)
    yield _make_item(file, f"\n{PAGE_BREAK}\n".join(pdf.pages), pdf.title)


def read_office(file: File) -> Items:
    text = document_to_text(file.location, file.read(), MAX_CONTENT)
    heading = re.match(r"# +(.+)", text)
    yield _make_item(file, text, heading[1].strip("* ") if heading else "")


def read_picture(file: File) -> Items:
    if file.recognize is None:
        raise ForeignFileError(NEEDS_OCR)
    yield _make_item(file, file.recognize(file.read()), "")


def _make_item(file: File, text: str, title: str) -> Item:
    title = " ".join(title.split())[:MAX_TITLE]
    title = PurePosixPath(file.location).stem if _NO_TITLE.fullmatch(title) else title
    # A page break at the start stays, or later pages would lose their numbers.
    content = text.lstrip(" \t\n").rstrip()
    return Item(Draft(content=content, namespace="", kind="document", title=title), updated_at=file.modified_at)
