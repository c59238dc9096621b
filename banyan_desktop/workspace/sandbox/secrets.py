"""Recognises files of secrets, and masks their values in text."""

import base64
import os
import re
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote

from banyan_desktop.settings.redaction import MASK
from banyan_desktop.workspace.sandbox.paths import read_start

_NAME = re.compile(
    r"""\.env([._~-].*)? | .*\.env | \.envrc | \.dev\.vars | \.flaskenv | id_(rsa|dsa|ecdsa|ed25519)(_sk)?
    | [._]netrc | \.(pypirc|pgpass|htpasswd|git-credentials|vault-token|my\.cnf|s3cfg) | kubeconfig | master\.key
    | \.?(secrets?|credentials)(\.[\w-]+)?\.(json|ya?ml|toml|ini|txt|env|properties|xml|cfg|conf)
    | \.?(secrets|credentials) | (client_secret|service[_-]?account).*\.json
    | .*\.(p12|pfx|jks|keystore|kdbx|ppk|tfvars|tfstate(\.backup)?)""",
    re.VERBOSE | re.IGNORECASE,
)
_TEMPLATE = re.compile(r"(^|[._-])(example|sample|template|dist|defaults|schema)([._-]|$)", re.IGNORECASE)
_FOLDERS = {".ssh", ".aws", ".gnupg", ".kube", ".secrets", "secrets"}
_CODE = re.compile(r".*\.(py|[cm]?[jt]sx?|go|rs|java|kt|rb|c|h|cpp|cs|md)")
# These hold a secret only if their content says so.
_DOUBTFUL = re.compile(r".*\.(pem|key)|\.npmrc|\.yarnrc(\.yml)?|uv\.toml|pip\.conf|(token|auth)\.json")
_SECRET_CONTENT = re.compile(
    r"""PRIVATE\ KEY | (_auth|_password|AuthToken|AuthIdent)\w*\s*[=:]\s*(?!"?\$\{)\S | ://[^/\s:@]+:[^/\s@$]+@
    | (token|secret|password|github\.com)"\s*:\s*"[^"\s]*\d[^"\s]*\"""",
    re.VERBOSE,
)
# A key may have any name. These sizes are those of one key, alone or in a service account's file.
_KEY_BYTES = range(100, 8000)
_KEY = re.compile(r"""(\A|"private_key":\s*")-----BEGIN [A-Z ]*PRIVATE KEY""")
_SECRET_NAME = re.compile(r"key|token|secret|pass|pin|auth", re.IGNORECASE)
_NOT_SEARCHED = {"node_modules", "site-packages", ".git"}
_MOST_SEARCHED = 50_000
_ASSIGNMENT = re.compile(r"""(?m)([\w.-]+)["']?[ \t]*[=:][ \t]*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|([^\r\n]*))""")
_ORDINARY = re.compile(r"localhost|127\.0\.0\.1|development|production", re.IGNORECASE)
_KEYWORDS = ("true", "false", "null", "none")
_SHORTEST, _SHORTEST_PART, _SHORTEST_KEY, _LONGEST_PART = 4, 8, 20, 200


def is_secret(folder: str | os.PathLike[str], path: str) -> bool:
    """Tells whether a file below `folder` holds secrets: by its name, or where that is unclear by its content."""
    *parents, name = path.split("/")
    if _TEMPLATE.search(name):
        return False
    if _NAME.fullmatch(name) or (_FOLDERS.intersection(parents) and not _CODE.fullmatch(name)):
        return True
    file = os.path.join(folder, path)
    if _DOUBTFUL.fullmatch(name):
        return bool(_SECRET_CONTENT.search(read_start(file)))
    with suppress(OSError):
        if ("." not in name or name.endswith(".json")) and os.path.getsize(file) in _KEY_BYTES:
            return bool(_KEY.search(read_start(file)))
    return False


def is_private_repository(path: str) -> bool:
    """Tells whether a path is a repository's own folder. CMake cannot configure without those that it has cloned."""
    return os.path.basename(path) == ".git" and not re.search(r"(^|/)_deps/[^/]+-src/\.git$", path)


def find_secrets_below(folder: str | os.PathLike[str], start: str, *, deep: bool) -> list[str]:
    """Lists the files of secrets and the repositories in `start`, which is a folder that is shown whole."""
    found, pending, left = [], deque([os.path.join(start, "")]), _MOST_SEARCHED
    while pending and left > 0:
        below = pending.popleft()
        with suppress(OSError), os.scandir(os.path.join(folder, below)) as entries:
            for entry in entries:
                left -= 1
                path = below + entry.name
                if is_private_repository(path) or (entry.is_file(follow_symlinks=False) and is_secret(folder, path)):
                    found.append(path)
                elif deep and entry.is_dir(follow_symlinks=False) and entry.name not in _NOT_SEARCHED:
                    pending.append(f"{path}/")
    return found


@dataclass(frozen=True)
class SecretValues:
    """What some files of secrets hold."""

    names: frozenset[str]
    # Longest first, so that a value that contains another is masked whole.
    values: tuple[str, ...]

    @classmethod
    def read(
        cls, paths: Iterable[str | os.PathLike[str]], find_public: Callable[[set[str]], set[str]] = lambda _: set()
    ) -> "SecretValues":
        """Reads files of secrets. `find_public` picks the short values that need no mask."""
        names, values = set[str](), set[str]()
        for text in map(read_start, paths):
            assignments = _ASSIGNMENT.findall(text)
            names.update(name for name, *_ in assignments)
            for name, double, single, bare in assignments:
                value = double or single or re.sub(r"\s+#.*", "", bare).strip().rstrip(",")
                if not _SECRET_NAME.search(name) and (len(value) < _SHORTEST_PART or _ORDINARY.fullmatch(value)):
                    continue
                values.update([value, *value.splitlines(), *value.split("\\n")])
                values.update(re.findall(r"://[^/\s:@]*:([^/\s@]+)@", value))
            bare_lines = (line.strip() for line in text.splitlines() if not re.search(r"[=:]\s*\S|^\s*[#\[{}]", line))
            values.update(line for line in bare_lines if not line.endswith((":", "=")) or len(line) > 40)
            values.update(re.findall(r"\bpassword\s+(\S+)", text))
        kept = {value for value in values if len(value) >= _SHORTEST and value.lower() not in _KEYWORDS}
        kept -= find_public({value for value in kept if value.isprintable() and len(value) < _SHORTEST_KEY})
        spelled = {spelling for value in kept for spelling in _list_encodings(value)}
        return cls(frozenset(names), tuple(sorted(spelled, key=len, reverse=True)))

    def mask(self, text: str) -> str:
        for value in self.values:
            text = text.replace(value, MASK)
        # Test runners shorten a long value to its start and its end.
        for value in self.values:
            is_there = value[:_SHORTEST_PART] in text or value[-_SHORTEST_PART:] in text
            if is_there and "://" not in value and re.search(r"\d", value):
                for size in range(min(len(value) - 1, _LONGEST_PART), _SHORTEST_PART - 1, -1):
                    text = text.replace(value[:size], MASK).replace(value[-size:], MASK)
        return text


def _list_encodings(value: str) -> list[str]:
    """Returns a value as programs commonly print it: plain, in an address, as hex, and inside base64."""
    data = value.encode(errors="replace")
    # The first and last characters of base64 also depend on the bytes around the value.
    inside = [base64.b64encode(b"\0" * shift + data).decode()[4 if shift else 0 : -4] for shift in range(3)]
    return [value, quote(data, safe=""), *(text for text in (data.hex(), *inside) if len(text) >= 8)]
