"""Cards and templates in a person's words."""

from banyan_desktop.memory.card import Citation
from banyan_desktop.memory.records import Memory
from banyan_desktop.text import plural


def citation(cited: Citation) -> str:
    whose = {"user": "You", "agent": "An agent", "check": "A failed check"}.get(cited.voice, "Outside text")
    return f"{whose}, in “{cited.label}”: “{cited.quote}”" if cited.quote else f"The verified goal “{cited.label}”"


def planned_from(template: Memory) -> str:
    return f"Planned from the template “{template.title}”."


def shipped(cards: int, written: int) -> str:
    if not cards:
        return "This project has no cards to export."
    return f".banyan/knowledge has the project's {plural(cards, 'card')}; {plural(written, 'file')} written."


def not_a_rule(kept: Memory) -> str:
    """Says why something that the user asked to be remembered became a note, or nothing if it is a rule."""
    if kept.card:
        return ""
    return "It is too long for a rule, or holds a secret, so it is a note: agents get it only where it is relevant."
