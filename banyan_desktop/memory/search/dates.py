"""Finds the period that a query names. A phrase that could mean two dates, such as 01/02/2024, names none."""

import re
from datetime import UTC, datetime, timedelta

_MONTHS = ("january february march april may june july august september october november december").split()  # noqa: SIM905
_MONTH = "(?P<month>" + "|".join((*_MONTHS, "sept", *(month[:3] for month in _MONTHS))) + r")\b\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)\b"
_PATTERNS = (
    rf"\b{_YEAR}[-/](?P<month>\d\d?)(?:[-/](?P<day>\d\d?))?(?:\b|(?=t\d))",
    r"(?P<year>(?:19|20)\d\d)年(?:(?P<month>\d\d?)月(?:(?P<day>\d\d?)[日号])?)?",
    rf"(?<!\d\.)\b{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?",
    rf"\b{_MONTH} {_DAY}(?:,? ?{_YEAR})?",
    rf"\b{_MONTH},? (?:of )?{_YEAR}",
    rf"\b(?:in|during|of|last|early|late) {_MONTH}",
    rf"\b(?:in|during|of) {_YEAR}",
)
_DAYS_BACK = {"today": (1, 0), "yesterday": (2, 0), "this week": (7, 0), "last week": (14, 1), "last month": (61, 1)}
_YEARS_BACK = 10

Period = tuple[datetime, datetime]


def periods_named(query: str, now: datetime) -> list[Period]:
    """Returns one period or, for a date with no year, that date in each recent year."""
    text = " ".join(query.lower().split())
    for pattern in _PATTERNS:
        if match := re.search(pattern, text):
            parts = match.groupdict()
            years = [int(parts["year"])] if parts.get("year") else range(now.year - _YEARS_BACK, now.year + 1)
            return [period for year in years if (period := _period(year, parts.get("month"), parts.get("day")))]
    if match := re.search(rf"\b(?:{'|'.join(_DAYS_BACK)})\b", text):
        start, stop = _DAYS_BACK[match[0]]
        return [(now - timedelta(days=start), now - timedelta(days=stop))]
    return []


def _period(year: int, month: str | None, day: str | None) -> Period | None:
    if not month:
        return datetime(year, 1, 1, tzinfo=UTC), datetime(year + 1, 1, 1, tzinfo=UTC)
    number = int(month) if month.isdigit() else [name[:3] for name in _MONTHS].index(month[:3]) + 1
    try:
        start = datetime(year, number, int(day or 1), tzinfo=UTC)
    except ValueError:
        return None
    return start, start + timedelta(days=1) if day else (start + timedelta(days=31)).replace(day=1)
