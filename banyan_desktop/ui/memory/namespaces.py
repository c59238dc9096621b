"""Choosing a namespace, or a caller, by the name that a person knows it by."""

from collections.abc import Mapping
from pathlib import Path

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.memory.access.callers import AGENTS, Caller
from banyan_desktop.memory.access.grants import subject_label
from banyan_desktop.memory.access.namespaces import PACK, PRIVATE_NAMESPACE, USER_NAMESPACE, WIKI, project_namespace
from banyan_desktop.memory.records import DEFAULT_NAMESPACE
from banyan_desktop.text import capitalised
from banyan_desktop.ui.widgets.controls import Suggestions

_MAX_FOLDERS = 200


class LabelledChoice(Suggestions):
    """Offers values by their labels. Anything else that is typed stands for itself."""

    def __init__(self, name: str, labels: Mapping[str, str], chosen: str = "") -> None:
        self._values: dict[str, str] = {}
        super().__init__(name)
        # Two projects can have one name, and then the later one goes by its full name.
        for value, label in labels.items():
            self._values[value if label in self._values else label] = value
        self.suggest(self._values)
        shown = (label for label, value in self._values.items() if chosen in ("", value))
        self.setEditText(next(shown, chosen))

    @property
    def value(self) -> str:
        return self._values.get(self.currentText(), self.currentText())


def namespaces(banyan: Banyan, project: Path | None, *, wiki: bool = False, packs: bool = False) -> dict[str, str]:
    """Returns labels by namespace. It blocks."""
    grants = banyan.governance.grants
    known = [DEFAULT_NAMESPACE, USER_NAMESPACE, PRIVATE_NAMESPACE, *([project_namespace(project)] if project else [])]
    used = [facet.value for facet in banyan.memory.facets().namespaces]
    known += [one for one in used if not one.startswith((WIKI, PACK))] + [pool.namespace for pool in grants.pools()]
    if wiki:
        folders = dict.fromkeys(path.rpartition("/")[0] for path in ("", *banyan.memory.wiki.paths()))
        known += [WIKI + folder for folder in list(folders)[:_MAX_FOLDERS]]
    known += [one.partition("@")[0] for one in used if packs and one.startswith(PACK)]
    return {namespace: grants.label(namespace) for namespace in known}


def callers(banyan: Banyan) -> dict[str, str]:
    """Returns labels by subject. It blocks."""
    subjects = [client.subject for client in banyan.governance.grants.clients()]
    subjects += [AGENTS, *(Caller.agents_of(project).subject for project in banyan.work.recent_projects())]
    return {subject: capitalised(subject_label(subject)) for subject in subjects}
