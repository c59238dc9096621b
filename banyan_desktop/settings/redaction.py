"""Finds secrets in text: those that are known, and those that look like one."""

import os
import re
from collections.abc import Callable, Iterable, Mapping

MASK = "[secret]"
_NAME = re.compile(r"(?:KEY|TOKEN|SECRET|PASSWORD|AUTHORIZATION)S?(?![A-Z])", re.IGNORECASE)
_SHAPE = re.compile(
    r"""\b(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|gsk_|pypi-|xox[abprs]-|AIza)[\w-]{8,}
    | \b(?:hf|npm)_(?![a-z]+(?:_[a-z]+)+\b|[a-z]{,16}\b)[\w-]{8,}
    | (?:(?<=_KEY=)|(?<=_KEY=["']))[0-9a-f]{32,}\b | (?<=Authorization:[ ]Basic[ ])[\w+/=]{8,}
    | \b(?:AKIA|ASIA)[0-9A-Z]{16}\b
    | \beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*
    | -----BEGIN[A-Z ]{0,30}PRIVATE[ ]KEY(?s:.*?)(?:-----END[A-Z ]{0,30}KEY-----|\Z)
    | (?<=Bearer[ ])(?!(?:tokens?|auth\w*|scheme|header|prefix)[.,;:)]?(?:\s|$))\S+
    | (?<=://)(?!git@)[^/\s@]+(?=@) | (?<=[?&]key=)[^&\s]+""",
    re.VERBOSE,
)
_STATED = re.compile(
    r"""((pass(?:word|wd|phrase)|(?-i:_PASS)(?=[=:"']|[ ]+=[ ]*["'])|secret|token
    |(?:api|access|private|secret)[ _-]?key(?:_base)?)["']?
    (?:\*{0,2}[ \t]*[:=](?:\*\*(?=[ ]))?[ \t]*|(?:[ ]for(?:[ ][\w.-]+){1,4})?[ ](?:is|was)(?:[ ]now)?:?[ ]))
    (["'`]?)([^\s"'`]{4,})""",
    re.VERBOSE | re.IGNORECASE,
)
# The passwords of development set-ups, which are also ordinary words of a project.
_DEFAULTS = ("password", "postgres", "postgresql", "changeme", "minioadmin", "rabbitmq", "development")
_SHORTEST, _UNMISTAKABLE = 8, 16
# With both letters and digits, less is needed to tell a secret from other text.
_SHORTEST_MIXED, _UNMISTAKABLE_MIXED = 6, 10


def redacted(text: str, known: Iterable[str] = ()) -> str:
    return redactor(known)(text)


def redactor(known: Iterable[str]) -> Callable[[str], str]:
    """Returns a function that redacts many texts, having read the environment once."""
    secrets = (*known, *inherited_secrets())
    return lambda text: _STATED.sub(_mask_stated, _SHAPE.sub(MASK, mask(secrets, text)))


def is_placeholder(key: str) -> bool:
    """Tells whether an API key is only a word such as “ollama” or “not-needed”, as a local server's often is."""
    return bool(re.fullmatch(r"[a-z-]{,12}|[A-Za-z]{,9}|sk-no-key-required", key))


def inherited_secrets() -> list[str]:
    return find_secret_values(os.environ)


def find_secret_values(variables: Mapping[str, str]) -> list[str]:
    named = ((name, value.removeprefix("Bearer ")) for name, value in variables.items() if _NAME.search(name))
    found = (value for name, value in named if not (name.endswith("API_KEY") and is_placeholder(value)))
    return [one for one in found if len(one) >= _SHORTEST and not os.path.isabs(one) and one.lower() not in _DEFAULTS]


def mask(secrets: Iterable[str], text: str, replacement: str = MASK) -> str:
    """Masks the secrets, the longest first. A short one counts only as a whole word, and a tiny one never."""
    for secret in sorted(secrets, key=len, reverse=True):
        if secret not in text:
            continue
        is_mixed = bool(re.search(r"\d", secret) and re.search(r"[^\W\d]", secret))
        if len(secret) >= (_UNMISTAKABLE_MIXED if is_mixed else _UNMISTAKABLE):
            text = text.replace(secret, replacement)
        elif len(secret) >= (_SHORTEST_MIXED if is_mixed else _SHORTEST):
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", replacement, text)
    return text


def _mask_stated(stated: re.Match[str]) -> str:
    lead, name, quote, value = stated.groups()
    # “The token is refreshed hourly” states none, and nor does a variable's name.
    plain = re.fullmatch(r"[A-Za-z][a-z-]*|\$?\{?[A-Z_]+\}?", value.rstrip(".,;"))
    assigned_password = "pass" in name.lower() and lead.rstrip(" \t*")[-1] in ":=" and value[0] != "$"
    return f"{lead}{quote}{MASK}" if assigned_password or not plain or (quote and value.islower()) else stated[0]
