"""Recognises files of secrets, and masks their values in text."""

import base64
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote

from banyan_desktop.settings.redaction import MASK

_NAME = re.compile(
    r"""\.env([._-].*)? | .*\.env | \.envrc | \.dev\.vars | \.flaskenv | id_(rsa|dsa|ecdsa|ed25519)(_sk)?
    | [._]netrc | \.(pypirc|pgpass|htpasswd|git-credentials|vault-token|my\.cnf|s3cfg) | kubeconfig | master\.key
    | \.?(secrets?|credentials)(\.[\w-]+)?\.(json|ya?ml|toml|ini|txt|env|properties|xml|cfg|conf)
    | \.?(secrets|credentials) | (client_secret|service[_-]?account).*\.json | (token|auth)\.json
    | .*\.(p12|pfx|jks|keystore|kdbx|ppk|tfvars|tfstate(\.backup)?)""",
    re.VERBOSE | re.IGNORECASE,
)
_TEMPLATE = re.compile(r"(^|[._-])(example|sample|template|dist|defaults|schema)([._-]|$)", re.IGNORECASE)
_FOLDERS = {".ssh", ".aws", ".gnupg", ".kube", ".secrets", "secrets"}
_CODE = re.compile(r".*\.(py|[cm]?[jt]sx?|go|rs|java|kt|rb|c|h|cpp|cs|md)")
# These hold a secret only if their content says so.
_DOUBTFUL = re.compile(r".*\.(pem|key)|\.npmrc|\.yarnrc\.yml")
_SECRET_CONTENT = re.compile(r"PRIVATE KEY|(_auth|_password|AuthToken|AuthIdent)\w*\s*[=:]\s*(?!\"?\$\{)\S")
_ASSIGNMENT = re.compile(r"""(?m)([\w.-]+)["']?[ \t]*[=:][ \t]*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|([^\r\n]*))""")
_ORDINARY = re.compile(r"true|false|null|none|localhost|127\.0\.0\.1|development|production|test|debug|\d{1,5}", re.I)
_MOST_BYTES = 1024**2
_SHORTEST = 4


def is_secret(folder: str | os.PathLike[str], path: str) -> bool:
    """Tells whether a file below `folder` holds secrets: by its name, or where that is unclear by its content."""
    *parents, name = path.split("/")
    if _TEMPLATE.search(name):
        return False
    if _NAME.fullmatch(name) or (_FOLDERS.intersection(parents) and not _CODE.fullmatch(name)):
        return True
    return bool(_DOUBTFUL.fullmatch(name) and _SECRET_CONTENT.search(_text(os.path.join(folder, path))))


def secrets_near_top(folder: str | os.PathLike[str], start: str, *, levels: int) -> list[str]:
    """Lists the files of secrets in the first levels below `start`, which is a folder that is shown whole."""
    found, pending = [], [os.path.join(start, "")]
    for _ in range(levels):
        folders, pending = pending[:200], []
        for below in folders:
            with suppress(OSError), os.scandir(os.path.join(folder, below)) as entries:
                for entry in entries:
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(f"{below}{entry.name}/")
                    elif entry.is_file(follow_symlinks=False) and is_secret(folder, below + entry.name):
                        found.append(below + entry.name)
    return found


@dataclass(frozen=True)
class SecretValues:
    """What some files of secrets hold."""

    names: frozenset[str]
    # Longest first, so that a value that contains another is masked whole.
    values: tuple[str, ...]

    @classmethod
    def read(cls, paths: Iterable[str | os.PathLike[str]]) -> "SecretValues":
        names, values = set[str](), set[str]()
        for text in map(_text, paths):
            assignments = _ASSIGNMENT.findall(text)
            names.update(name for name, *_ in assignments)
            for _, double, single, bare in assignments:
                value = double or single or re.sub(r"\s+#.*", "", bare).strip().rstrip(",")
                values.update([value, *value.splitlines(), *value.split("\\n")])
                values.update(re.findall(r"://[^/\s:@]*:([^/\s@]+)@", value))
            bare_lines = (line.strip() for line in text.splitlines() if not re.search(r"[=:]\s*\S|^\s*[#\[{}]", line))
            values.update(line for line in bare_lines if not line.endswith((":", "=")) or len(line) > 40)
            values.update(re.findall(r"\bpassword\s+(\S+)", text))
        kept = {value for value in values if len(value) >= _SHORTEST and not _ORDINARY.fullmatch(value)}
        spelled = {spelling for value in kept for spelling in _spellings(value)}
        return cls(frozenset(names), tuple(sorted(spelled, key=len, reverse=True)))

    def mask(self, text: str) -> str:
        for value in self.values:
            text = text.replace(value, MASK)
        return text


def _spellings(value: str) -> list[str]:
    """Gives a value as programs commonly print it: plain, in an address, as hex, and inside base64."""
    data = value.encode(errors="replace")
    # The first and last characters of base64 also depend on the bytes around the value.
    inside = [base64.b64encode(b"\0" * shift + data).decode()[4 if shift else 0 : -4] for shift in range(3)]
    return [value, quote(data, safe=""), *(text for text in (data.hex(), *inside) if len(text) >= 8)]


def _text(path: str | os.PathLike[str]) -> str:
    with suppress(OSError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return file.read(_MOST_BYTES).decode("utf-8-sig", errors="replace")
    return ""
