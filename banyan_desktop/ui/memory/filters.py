"""Filters with their counts. One value of each group can be on, and any number of tags."""

from datetime import UTC, datetime, timedelta
from pathlib import PurePosixPath

from PySide6.QtCore import Signal

from banyan_desktop.memory.card import SHOWN, Standing
from banyan_desktop.memory.records import Facet, Facets, Filters
from banyan_desktop.ui.widgets.lists import Row, RowList

_AGES = {"1": "Past day", "7": "Past week", "31": "Past month", "366": "Past year"}
_STANDINGS = {
    Standing.CRITICAL: "Critical set",
    Standing.STALE: "Stale",
    Standing.REVIEW: "To review",
    Standing.DISPUTED: "Disputed",
    Standing.QUARANTINED: "Quarantined",
    Standing.TEMPLATE: "Templates",
}
_MAX_LISTED = 30


class FacetList(RowList):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__("Filters")
        self.setSelectionMode(RowList.SelectionMode.NoSelection)
        self._on: set[tuple[str, str]] = set()
        self._labels: dict[tuple[str, str], str] = {}
        self.filters = Filters()
        self.opened.connect(self._toggle)

    @property
    def showing_forgotten(self) -> bool:
        return ("show", "forgotten") in self._on

    @property
    def narrowed(self) -> bool:
        return bool(self._on)

    def clear(self) -> None:
        self._toggle("show/everything")

    def present(self, everything: Facets, narrowed: Facets) -> None:
        counts = {facet.value: facet.count for facet in everything.standings}
        rows = [
            Row("", "Show"),
            Row("show/everything", "Everything", notes=((f"{everything.total:,}", "dim"),), marked=not self._on),
            self._row("show", Facet("pinned", "Pinned", everything.pinned)),
            *(
                self._row("show", Facet(standing, label, counts.get(standing, 0)))
                for standing, label in _STANDINGS.items()
                if standing in counts or ("show", standing) in self._on
            ),
            self._row("show", Facet("forgotten", "Forgotten or archived", 0)),
        ]
        # Tags keep their order, so that none moves away from under the pointer.
        places = {tag.value: place for place, tag in enumerate(everything.tags)}
        tags = tuple(sorted(narrowed.tags, key=lambda tag: places.get(tag.value, len(places))))
        groups = {
            "Kept in": (everything.namespaces, narrowed.namespaces),
            "Kind": (everything.kinds, narrowed.kinds),
            "Sources": (everything.sources, narrowed.sources),
            "Folders": (folders := self._parent_folders() + narrowed.folders, folders),
            "Tags": (tags, tags),
        }
        for group, (all_of_them, within) in groups.items():
            # A group that is on still lists its other values, to switch to.
            on = self._values(group)
            facets = list((all_of_them if on else within)[:_MAX_LISTED])
            facets += [
                Facet(value, self._labels[group, value], 0)
                for value in on
                if value not in {facet.value for facet in facets}
            ]
            if facets and not self.showing_forgotten:
                rows += [Row("", group), *(self._row(group, facet) for facet in facets)]
        if everything.total and not self.showing_forgotten:
            rows += [
                Row("", "Created"),
                *(self._row("Created", Facet(days, label, 0)) for days, label in _AGES.items()),
            ]
        current = self.rows[self.currentIndex().row()].key if self.currentIndex().isValid() else ""
        self.fill(rows, current)

    def _parent_folders(self) -> tuple[Facet, ...]:
        folder = PurePosixPath(self.filters.folder)
        return tuple(Facet(str(one), one.name, 0) for one in (*reversed(folder.parents), folder) if one.name)

    def _row(self, group: str, facet: Facet) -> Row:
        on = (group, facet.value) in self._on
        self._labels[group, facet.value] = facet.label
        count = f"{facet.count:,}" if facet.count else ""
        return Row(
            f"{group}/{facet.value}",
            facet.label,
            notes=((count, "dim"),),
            state="on" if on else "",
            strong=on,
            marked=on,
            depth=facet.value.count("/") if group == "Folders" else 0,
        )

    def _values(self, group: str) -> tuple[str, ...]:
        return tuple(sorted(value for name, value in self._on if name == group))

    def _toggle(self, key: str) -> None:
        group, _, value = key.partition("/")
        if (group, value) in self._on:
            self._on.remove((group, value))
        elif key in ("show/everything", "show/forgotten"):
            self._on = {(group, value)} - {("show", "everything")}
        else:
            self._on = {other for other in self._on if other[0] != group or group == "Tags"} | {(group, value)}
        if group == "Sources":
            self._on = {other for other in self._on if other[0] != "Folders"}
        self.filters = Filters(
            folder="".join(self._values("Folders")),
            namespaces=self._values("Kept in"),
            kinds=self._values("Kind"),
            tags=self._values("Tags"),
            sources=self._values("Sources"),
            since=next((datetime.now(UTC) - timedelta(int(days)) for days in self._values("Created")), None),
            pinned=("show", "pinned") in self._on,
            standings=tuple(value for value in self._values("show") if value in _STANDINGS) or SHOWN,
        )
        self.changed.emit()
