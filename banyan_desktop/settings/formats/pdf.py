"""Reads a PDF's text and form values, and draws its pages. Nothing that it refers to is fetched or run."""

import ctypes
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from banyan_desktop.errors import InputError

MAX_PAGES = 10_000
_MAX_SIDE = 4000
_RECOGNIZED_WIDTH = 1700
# A scanner's stamp or a page number, on a page that is otherwise a picture.
_STAMP_CHARACTERS = 60
_MAX_MARKS = 200
# PDFium keeps state for the whole process, and is not safe across threads.
_PDFIUM = threading.Lock()


class NoTextError(InputError):
    pass


@dataclass(frozen=True)
class Pdf:
    title: str
    pages: list[str]
    # The numbers of the pages that are pictures, and gave no text.
    scans: list[int]


@dataclass(frozen=True)
class DrawnPage:
    # In the PPM format.
    image: bytes
    page_count: int
    # Where the wanted words stand: left, top, width and height, in pixels.
    marks: list[tuple[float, float, float, float]]


def parse_pdf(data: bytes, max_characters: int, recognize: Callable[[bytes], str] | None = None) -> Pdf:
    """Returns the text of each page. `recognize` reads a scanned page from its image."""
    pages, scans, size = [], [], 0
    with _open(data) as document:
        with _PDFIUM:
            title, count = document.get_metadata_value("Title"), len(document)
        if count > MAX_PAGES:
            raise InputError(f"It has more than {MAX_PAGES:,} pages.")
        for index in range(count):
            with _open_page(document, index) as page:
                text = page.get_textpage().get_text_bounded()
                is_scan = _is_scan(page, text)
                image = _draw(page, _fit(page, _RECOGNIZED_WIDTH)) if is_scan and recognize else b""
                values = list(_read_form(document, page))
            if is_scan and recognize and (recognized := recognize(image)):
                text = recognized
            elif is_scan:
                scans.append(index + 1)
            # PDFium marks a hyphen that only breaks a line.
            text = re.sub("[\x02\f\ufffe]", "", re.sub(r"\r\n?", "\n", "\n".join([text, *values])))
            pages.append(text.strip())
            if (size := size + len(text)) > max_characters:
                raise InputError(f"It holds more than {max_characters:,} characters.")
    if not any(pages):
        raise NoTextError("It holds no text." + ("" if recognize else " A scan needs text recognition (OCR)."))
    return Pdf(title, pages, scans)


def draw_page(path: Path, number: int, width: int, words: Sequence[str]) -> DrawnPage:
    """Draws a page, counted from 1. Past the end, it is the last."""
    with _open(path) as document:
        with _PDFIUM:
            count = len(document)
        with _open_page(document, max(min(number, count), 1) - 1) as page:
            scale = _fit(page, width)
            return DrawnPage(_draw(page, scale), count, _find_marks(page, words, scale))


@contextmanager
def _open(source: bytes | Path) -> Iterator[Any]:
    import pypdfium2

    try:
        with _PDFIUM:
            document = pypdfium2.PdfDocument(source)
        try:
            with _PDFIUM:
                if document.get_formtype() == pypdfium2.raw.FORMTYPE_ACRO_FORM:
                    document.init_forms()
            yield document
        finally:
            with _PDFIUM:
                document.close()
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise InputError("It is protected by a password.") from error
        raise InputError(f"It cannot be read as a PDF. {error}") from error


@contextmanager
def _open_page(document: Any, index: int) -> Iterator[Any]:
    """Holds the lock for one page only, so that a long import does not keep the reader waiting."""
    with _PDFIUM:
        page = document[index]
        try:
            yield page
        finally:
            page.close()


def _is_scan(page: Any, text: str) -> bool:
    from pypdfium2 import raw

    if len(text.strip()) > _STAMP_CHARACTERS:
        return False
    images = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in images)
    return bool(covered > (page.get_width() * page.get_height() / 2 if text.strip() else 0))


def _read_form(document: Any, page: Any) -> Iterator[str]:
    from pypdfium2 import raw

    def read(getter: Any, field: Any) -> str:
        buffer = ctypes.create_string_buffer(getter(document.formenv, field, None, 0))
        getter(document.formenv, field, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), len(buffer))
        return buffer.raw.decode("utf-16-le", "replace").strip("\0 ")

    for index in range(raw.FPDFPage_GetAnnotCount(page) if document.formenv else 0):
        field = raw.FPDFPage_GetAnnot(page, index)
        value = read(raw.FPDFAnnot_GetFormFieldValue, field)
        label = read(raw.FPDFAnnot_GetFormFieldAlternateName, field) or read(raw.FPDFAnnot_GetFormFieldName, field)
        raw.FPDFPage_CloseAnnot(field)
        if value not in ("", "Off"):
            yield f"{label}: {value}"


def _fit(page: Any, width: int) -> float:
    return float(min(min(width, _MAX_SIDE) / max(page.get_width(), 1), _MAX_SIDE / max(page.get_height(), 1)))


def _draw(page: Any, scale: float) -> bytes:
    bitmap = page.render(scale=scale, rev_byteorder=True)
    image: bytes = b"P6 %d %d 255\n" % (bitmap.width, bitmap.height) + bitmap.to_numpy()[:, :, :3].tobytes()
    bitmap.close()
    return image


def _find_marks(page: Any, words: Sequence[str], scale: float) -> list[tuple[float, float, float, float]]:
    if page.get_rotation():
        return []
    text, marks = page.get_textpage(), list[tuple[float, float, float, float]]()
    page_left, _, _, page_top = page.get_bbox()
    for word in words:
        search = text.search(word)
        while len(marks) < _MAX_MARKS and (found := search.get_next()):
            for left, bottom, right, top in map(text.get_rect, range(text.count_rects(*found))):
                box = (left - page_left) * scale, (page_top - top) * scale
                marks.append((*box, (right - left) * scale, (top - bottom) * scale))
    return marks
