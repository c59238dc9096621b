"""Checks what needs no input: a document's links, its sections, and the total rows of its tables."""

import math
import posixpath
import re
from collections.abc import Collection, Iterator
from urllib.parse import unquote

from banyan_desktop.kernel.documents.reading import TOTAL_LABEL, Outline, Statement, read_cell, split_words

_NAME = r"""["“'`*]+([^"”'`*\n]{2,40})["”'`*]+"""
_ONE_SECTION = re.compile(
    rf"\b[Aa]n? (?:{_NAME}|(?!Markdown|HTML|README)([A-Z][\w-]+(?: [\w-]+)?)) (?:section|heading)\b"
    rf"|\b[Aa] (?:section|heading) (?:(?:called|named|titled) )?(?:{_NAME}|(?<=ed )([A-Z]\w+(?: [A-Z]\w+)*))"
)
_SECTION_LIST = re.compile(
    r"(?i:\b(?:with|ha(?:ve|s|ving)|includ\w+|contain\w*|add|needs?|use)\b(?: \w+){0,3} |^\s*)"
    r"(?i:sections|headings)(?: called| named| titled)?:?\s+(.+)"
)
_UNWANTED = re.compile(r"(?i)\b(?:remove|delete|drop|rename|replace|without|no|not|never|don.t|if|such as|like)\b")
_PLACEHOLDER = re.compile(r"(?i)[\W_]*(?:(?:todo|tbd|placeholder|coming soon|lorem ipsum)\b.*)?")


def split_link(path: str, link: str) -> tuple[str, str] | None:
    """Returns the file and the anchor that a link points to, or None if that is not in the project."""
    file, _, anchor = unquote(link).partition("#")
    target = posixpath.normpath(posixpath.join(posixpath.dirname(path), file.partition("?")[0])) if file else path
    if re.search(r"^[\w+.-]+:|^/|^www\.|[{$<@]", file) or target.startswith(".."):
        return None
    return target, anchor


def has_target(paths: Collection[str], target: str) -> bool:
    """Accepts a folder too, and the page that a site generator makes of a document."""
    page = target.removesuffix(".html")
    return (
        target == "."
        or target in paths
        or any(path.startswith((f"{target}/", f"{page}.md", f"{page}.rst")) for path in paths)
    )


def list_anchors(text: str, outline: Outline) -> set[str]:
    """Keeps their letters and digits only, since sites differ in what they make of the rest."""
    names = [title for _, _, title in outline.headings]
    names += re.findall(r"""(?m)(?:\b(?:id|name)=["']?|\{ ?#|^#+ |<h\d[^>]*>)([^"'}<>\n]+)""", text)
    return {re.sub(r"[\W_]", "", name.lower()) for name in [*names, "", "top", "readme"]}


def has_anchor(anchors: Collection[str], anchor: str) -> bool:
    forms = (anchor, re.sub(r"[-_]\d+$|^user-content-|^L\d+(-L\d+)?$", "", anchor))
    return any(re.sub(r"[\W_]", "", form.lower()) in anchors for form in forms)


def find_asked_sections(request: str) -> list[str]:
    """Finds the sections that a request asks for by title: quoted, or with a capital."""
    names = []
    for sentence in re.split(
        r"(?<=[.!?])\s|\n", re.sub(r"\n\s*(?:[-*]|\d+\.) +(?=.{1,40}$)", ", ", request, flags=re.M)
    ):
        if _UNWANTED.search(sentence):
            continue
        names += ["".join(groups) for groups in _ONE_SECTION.findall(sentence)]
        if listed := _SECTION_LIST.search(sentence.replace(":,", ":")):
            items = re.split(r",? and |[,;] ", re.sub(r" ?\(.*?\)", "", listed[1]).rstrip("."))
            if re.match(_NAME, listed[1]):
                names += re.findall(_NAME, listed[1])
            elif items[0][:1].isupper():
                names += [item for item in items if re.fullmatch(r"[A-Z][\w-]+(?: [\w-]+){0,2}", item)]
    return list(dict.fromkeys(name.lstrip("# ").rstrip(",.") for name in names))


def find_section(text: str, outline: Outline, name: str) -> tuple[int, bool] | None:
    """Returns the line of a section, and whether it has content. A line such as "Risks: none" is a section too."""
    lines, words, found = text.split("\n"), set(split_words(name)), []
    titles = {line for line, _, _ in outline.headings}
    for line, level, title in outline.headings:
        if words <= set(split_words(title)):
            end = next((at for at, other, _ in outline.headings if at > line and other <= level), len(lines) + 1)
            found.append((line, [lines[at - 1] for at in range(line + 1, end) if at not in titles]))
    for at, line_text in enumerate([] if found else lines):
        label, _, rest = line_text.partition(":")
        if words == {word for word in split_words(label) if not word.isdigit()}:
            found.append((at + 1, [rest, *lines[at + 1 : at + 4]]))
    states = [(line, not all(map(_PLACEHOLDER.fullmatch, body))) for line, body in found]
    return max(states, key=lambda state: state[1], default=None)


def add_up(table: list[list[Statement]]) -> Iterator[tuple[Statement, float, bool]]:
    """Yields each cell of a table's only total row, with the sum of its column and whether the two agree."""
    header, *rows = table
    totals = [row for row in rows if TOTAL_LABEL.fullmatch(row[0].text)]
    if len(totals) != 1 or len(rows) < 3 or totals[0] is not rows[-1] or "overall" in totals[0][0].text.lower():
        return
    for title, *cells, last in list(zip(header, *rows, strict=True))[1:]:
        parts, total = [read_cell(cell.text) for cell in cells if re.search(r"\w", cell.text)], read_cell(last.text)
        readings = [part.readings for part in parts if part]
        if not total or not parts or len(readings) < len(parts):
            continue
        sums = [math.fsum(one[choice][0] for one in readings) for choice in (0, -1)]
        values, stated = [one[0][0] for one in readings], total.readings[0][0]
        # Parts that are rounded need not add up exactly.
        margin = sum(one[0][1] for one in [*readings, total.readings])
        agrees = any(abs(added - value) <= margin for added in sums for value, _ in total.readings)
        # A total row may hold a mean, or a count of distinct things.
        may_be_other = min(values) <= stated <= max(values) or total.is_percent
        if agrees or not (may_be_other or re.search(r"(?i)avg|average|mean|rate|per |unique|distinct", title.text)):
            yield last, sums[0], agrees
