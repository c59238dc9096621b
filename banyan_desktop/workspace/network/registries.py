"""Reads which registries, proxies and certificates the user's package managers are set up for.

Credentials are taken out of all that a sandbox is shown. The proxy adds them to requests from outside it.
"""

import base64
import netrc
import os
import re
import shutil
import tomllib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from glob import escape, glob
from typing import Any
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

from banyan_desktop.settings.variables import toolchain_variables
from banyan_desktop.workspace.sandbox.paths import base_folder, read_start

Address = tuple[str, int]

_URL = re.compile(r"""https?://[^\s"'<>,|\]]+""")
_USER_IN_URL = re.compile(r"(?<=://)[^/\s]+@")
_JAVA_LOGIN_OPTION = re.compile(r"""(?i)(?:^|\s+|(?<=["'=]))-D\S*(password|token|proxy)\S*""")
_SETTING = re.compile(r"""\s*["']?(//\S+?:\w+|@[\w.-]+:registry|[\w.-]+)["']?(?:\s*[=:]\s*|\s+(?=["']))(.*)""")
_CREDENTIAL = re.compile(
    r"token|pass(w|phrase|$)|secret|_auth|authident|user(name)?$|login|credential|api.?key|key(file|id)?$",
    re.IGNORECASE,
)
# Gradle's and Maven's properties have names of the user's own choice, and often hold keys.
_HARMLESS_PROPERTY = re.compile(
    r"(org\.gradle|systemProp|android|kotlin|maven|project\.build)\..*|.*(\.url|version)", re.I
)
_PROXY = re.compile(r"(?<!go)(?<!no_)(?<!no)proxy", re.I)
_SOURCE = re.compile(r"index|registr|find.links|url|mirror|channel|goproxy|gosumdb", re.I)
_CERTIFICATES = re.compile(r"(^|_)cert(_file|_dir)?$|ca.?(file|info|bundle|certs)|ssl_verify", re.I)
_LOCAL_SOURCE = re.compile(r"index|find.links|constraint|directory|local.registry", re.I)
# By the program: the setting that takes the place of its public registry, and that registry's hosts.
_PUBLIC = (
    (("pip", "pip3", "python3"), r"pip:index.url", ("pypi.org", "files.pythonhosted.org")),
    (("uv",), r"uv:(default.index|index.url)", ("pypi.org", "files.pythonhosted.org")),
    (("poetry", "pdm", "pipenv"), r"(?!)", ("pypi.org", "files.pythonhosted.org")),
    (("npm", "pnpm", "bun"), r"npm:registry", ("registry.npmjs.org",)),
    (("yarn",), r"npm:(registry|npm.?registry.?server)", ("registry.yarnpkg.com", "registry.npmjs.org")),
    (("cargo",), r"cargo:replace.with", ("index.crates.io", "static.crates.io")),
    (("go",), r"go:goproxy", ("proxy.golang.org", "sum.golang.org")),
    (("mvn", "java"), r"maven:mirror", ("repo.maven.apache.org", "repo1.maven.org")),
    (("gradle", "java"), r"(?!)", ("plugins.gradle.org", "plugins-artifacts.gradle.org", "services.gradle.org")),
    (("conda", "mamba", "micromamba"), r"conda:channel.alias", ("conda.anaconda.org", "repo.anaconda.com")),
    (("gem",), r"(?!)", ("rubygems.org", "index.rubygems.org")),
)
# By a registry's host, another that its files come from, or that lock files name.
_SECOND_HOSTS = {
    "pypi.org": "files.pythonhosted.org",
    "proxy.golang.org": "sum.golang.org",
    "registry.npmjs.org": "registry.yarnpkg.com",
}
_REQUIREMENTS_SOURCE = re.compile(r"(?m)^(?:-i|-f|--(?:extra-)?index-url|--find-links)[ =](\S+)")
_JAVA_BUILDS = {"pom.xml", "build.gradle", "build.gradle.kts"}
_GRADLE_FILES = ("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")
_GRADLE_SCRIPTS = ("init.gradle", "init.gradle.kts", "init.d/*.gradle", "init.d/*.gradle.kts")
_GRADLE_SOURCE = re.compile(
    r"""\b(?:maven|ivy)\s*(?:\(|\{[^{}]*?(?:\{[^{}]*\}[^{}]*?)?\b(?:url|setUrl)\b)[^"'\n]*["'](\S+?)["']"""
)
_GRADLE_SHORTHANDS = {"mavenCentral()": "https://repo.maven.apache.org", "google()": "https://dl.google.com"}
# A script can hold a login in any form, so one that seems to is left out whole.
_SCRIPT_LOGIN = re.compile(r"token|pass|pwd|secret|credential|auth|key|bearer|://[^/\s]+@", re.I)
_PREFIXES = {"PIP_": "pip", "UV_": "uv", "NPM_CONFIG_": "npm", "YARN_": "npm", "CARGO_": "cargo", "CONDA_": "conda"}


@dataclass
class Registries:
    hosts: set[Address] = field(default_factory=set)
    # Those that speak HTTPS.
    secure: set[Address] = field(default_factory=set)
    # The value of the Authorization header.
    credentials: dict[Address, str] = field(default_factory=dict)
    # The user's own proxy by scheme, and under "no" the hosts that are reached without it.
    proxies: dict[str, str] = field(default_factory=dict)
    certificates: set[str] = field(default_factory=set)
    # Packages that are kept on this computer.
    folders: set[str] = field(default_factory=set)
    # Those that a tool also writes to.
    caches: set[str] = field(default_factory=set)
    # The tools' settings files by path, and their variables, without credentials.
    files: dict[str, str] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)
    _stated: set[str] = field(default_factory=set)

    @property
    def names(self) -> list[str]:
        return sorted(host if port in (80, 443) else f"{host}:{port}" for host, port in self.hosts)

    def add_source(self, url: str, user: str = "", password: str = "") -> None:
        with suppress(ValueError):
            parts = urlsplit(url)
            if parts.hostname and parts.scheme != "file":
                self.hosts.add(address := address_of(url))
                if parts.scheme == "https":
                    self.secure.add(address)
                if user or parts.username:
                    secret = password or unquote(parts.password or "")
                    self.credentials[address] = basic(user or unquote(parts.username or ""), secret)

    def read_setting(self, tool: str, key: str, value: str) -> bool:
        """Records what one setting says. False if the sandbox must not see it."""
        if _CREDENTIAL.search(key.rpartition("/")[2]) and key not in ("USER", "user", "always-auth"):
            return False
        if tool == "gradle" and not _HARMLESS_PROPERTY.fullmatch(key):
            return False
        value = _expand_variables(value)
        if key.lower() in ("no_proxy", "noproxy"):
            self.proxies["no"] = value
            return False
        if _PROXY.search(key) or (tool, key) in (("conda", "http"), ("conda", "https")):
            for url in _URL.findall(value) or re.findall(r"^[\w.:@%-]+:\d+$", value):
                self.proxies.setdefault("https" if "https" in key.lower() else "http", url)
            return False
        self._stated.add(f"{tool}:{key.lower()}")
        self.caches.update(re.findall(r"""-Dmaven\.repo\.local=["']?([^\s"']+)""", value))
        if _SOURCE.search(key):
            for url in _URL.findall(value):
                self.add_source(url)
        paths = {os.path.expanduser(path) for path in re.findall(r"""(?:^|[\s"']|file://)(~?/[^\s"']+)""", value)}
        if _CERTIFICATES.search(key) and "client" not in key.lower():
            self.certificates |= paths
        elif _LOCAL_SOURCE.search(key):
            self.folders |= paths
        return True

    def read_settings_file(self, tool: str, text: str) -> str:
        """Records what a file of settings says, and returns it without credentials."""
        kept, key, is_shown = [], "", True
        for line in text.splitlines():
            is_comment = line.lstrip().startswith(("#", ";"))
            setting = None if _URL.match(line.strip(" \t-\"'")) else _SETTING.match(line)
            if setting:
                key, is_shown = setting[1], self.read_setting(tool, setting[1], setting[2].strip())
            elif line.startswith("[") or not line.strip():
                key, is_shown = "", True
            elif is_shown and not is_comment:
                self.read_setting(tool, key, line.strip())
            if is_shown and not is_comment:
                kept.append(_without_credentials(line))
        if tool == "npm":
            self._read_npm_credentials(text)
        return "\n".join(kept) + "\n"

    def read_maven_settings(self, text: str) -> str:
        if (root := _maven_xml(text)) is None:
            return "<settings/>"
        # The sandbox does not inherit the variables that these may name.
        for place in (
            *root.iterfind("mirrors/mirror/url"),
            *root.iterfind("profiles/*/*/*/url"),
            *root.iter("localRepository"),
        ):
            place.text = _maven_value(place, ".")
            self.add_local_source(place.text)
        self.caches.update(filter(None, [root.findtext("localRepository")]))
        servers = {server.findtext("id"): server for server in root.iterfind("servers/server")}
        for source in (*root.iter("mirror"), *root.iter("repository"), *root.iter("pluginRepository")):
            server = servers.get(source.findtext("id"), source)
            user, password = _maven_value(server, "username"), _maven_value(server, "password")
            self.add_source(_maven_value(source, "url"), user, password)
        if any(mirror.findtext("mirrorOf") in ("*", "central") for mirror in root.iter("mirror")):
            self._stated.add("maven:mirror")
        for proxy in root.iterfind("proxies/proxy"):
            host, port = _maven_value(proxy, "host"), _maven_value(proxy, "port") or 8080
            user, password = _maven_value(proxy, "username"), _maven_value(proxy, "password")
            if _maven_value(proxy, "active") != "false":
                login = f"{user}:{password}@" if user else ""
                self.proxies.setdefault("http", f"http://{login}{host}:{port}")
        for properties in root.iter("properties"):
            properties[:] = [one for one in properties if _HARMLESS_PROPERTY.fullmatch(one.tag)]
        for parent in list(root.iter()):
            parent[:] = [
                one for one in parent if one.tag not in ("servers", "proxies") and not _CREDENTIAL.search(one.tag)
            ]
        return _USER_IN_URL.sub("", ElementTree.tostring(root, encoding="unicode"))

    def add_local_source(self, url: str) -> None:
        if url.startswith("file:"):
            self.folders.add(unquote(re.sub(r"^file:/*", "/", url)))

    def read_maven_sources(self, text: str) -> None:
        """Records the repositories that a pom.xml downloads from."""
        if (root := _maven_xml(text)) is not None:
            for path in (".//repositories/repository/url", ".//pluginRepositories/pluginRepository/url"):
                for url in root.iterfind(path):
                    self.add_source((url.text or "").strip())

    def read_gradle_sources(self, text: str) -> list[str]:
        """Records the repositories that a Gradle script spells out, and returns their addresses."""
        urls = [*_GRADLE_SOURCE.findall(text), *(url for call, url in _GRADLE_SHORTHANDS.items() if call in text)]
        for url in urls:
            self.add_source(url)
        return urls

    def read_gradle_scripts(self, home: str) -> None:
        """Records the scripts that Gradle runs before every build, which is where a user names their mirror."""
        for path in sorted(path for name in _GRADLE_SCRIPTS for path in glob(f"{escape(home)}/{name}")):
            for url in self.read_gradle_sources(text := _read(path)):
                self.add_local_source(url)
            if text and not _SCRIPT_LOGIN.search(text):
                self.files[path] = text

    def read_python_sources(self, text: str) -> None:
        """Records the indexes that a pyproject.toml names for uv, Poetry and PDM."""
        with suppress(tomllib.TOMLDecodeError, AttributeError, TypeError):
            tools: dict[str, Any] = tomllib.loads(text).get("tool", {})
            for url in (tools.get("uv", {}).get("index-url", ""), *tools.get("uv", {}).get("extra-index-url", [])):
                self.add_source(url)
            for tool, key in (("uv", "index"), ("poetry", "source"), ("pdm", "source")):
                for source in tools.get(tool, {}).get(key, []):
                    name = re.sub(r"\W", "_", source.get("name", "")).upper()
                    prefix = f"UV_INDEX_{name}" if tool == "uv" else f"POETRY_HTTP_BASIC_{name}"
                    login = (os.environ.get(f"{prefix}_{part}", "") for part in ("USERNAME", "PASSWORD"))
                    self.add_source(source.get("url", ""), *login)

    def add_public(self) -> None:
        for programs, replacement, hosts in _PUBLIC:
            is_replaced = any(re.fullmatch(replacement, stated) for stated in self._stated)
            if not is_replaced and any(map(shutil.which, programs)):
                for host in hosts:
                    self.add_source(f"https://{host}")
        for index, files in _SECOND_HOSTS.items():
            if (index, 443) in self.hosts:
                self.add_source(f"https://{files}")

    def _read_npm_credentials(self, text: str) -> None:
        text = _expand_variables(text)
        stated = re.findall(r"""(?m)^\s*//([^/\s]+)\S*?:(\w+)\s*=\s*["']?([^\s"']+)""", text)
        values = {(place, key): value for place, key, value in stated}
        for (place, key), value in values.items():
            with suppress(ValueError):
                header = {"_authToken": f"Bearer {value}", "_auth": f"Basic {value}"}.get(key)
                if key == "_password":
                    header = basic(values.get((place, "username"), ""), base64.b64decode(value).decode())
                if header:
                    is_plain = f"http://{place}" in text
                    self.credentials[address_of(f"{'http' if is_plain else 'https'}://{place}")] = header
        if "npmAuthToken" in text:
            self._read_yarn_credentials(text)

    def _read_yarn_credentials(self, text: str) -> None:
        import yaml

        with suppress(yaml.YAMLError, AttributeError, ValueError):
            stated = yaml.safe_load(text)
            usual = stated.get("npmRegistryServer", "https://registry.yarnpkg.com")
            scopes = [(one.get("npmRegistryServer", usual), one) for one in stated.get("npmScopes", {}).values()]
            for server, one in (*scopes, *stated.get("npmRegistries", {}).items(), (usual, stated)):
                if token := one.get("npmAuthToken"):
                    self.credentials[address_of(re.sub(r"^//", "https://", server))] = f"Bearer {token}"


def address_of(url: str) -> Address:
    parts = urlsplit(url)
    return (parts.hostname or "").rstrip("."), parts.port or (443 if parts.scheme == "https" else 80)


def basic(user: str, password: str) -> str:
    return "Basic " + base64.b64encode(f"{user}:{password}".encode(errors="replace")).decode()


def read_registries(project_folders: Iterable[str], environments: Iterable[str], file_names: set[str]) -> Registries:
    """Reads the user's settings and the project's own, as they are in the user's folder, where no agent writes."""
    found = Registries()
    for name, value in toolchain_variables(os.environ).items():
        prefix = next((prefix for prefix in _PREFIXES if name.upper().startswith(prefix)), "")
        if found.read_setting(_PREFIXES.get(prefix, "go"), name[len(prefix) :], value):
            found.variables[name] = _without_credentials(value)
    own = {".npmrc": "npm", ".yarnrc": "npm", ".yarnrc.yml": "npm", "uv.toml": "uv", ".cargo/config.toml": "cargo"}
    files = _settings_files(os.environ) | {f"{environment}/pip.conf": "pip" for environment in environments}
    for folder in project_folders:
        files |= {f"{folder}/{name}": tool for name, tool in own.items()}
        found.read_python_sources(_read(f"{folder}/pyproject.toml"))
        found.read_maven_sources(_read(f"{folder}/pom.xml"))
        found.read_gradle_sources("\n".join(_read(f"{folder}/{name}") for name in _GRADLE_FILES))
        for name in ("requirements.txt", "requirements-dev.txt"):
            for url in _REQUIREMENTS_SOURCE.findall(_read(f"{folder}/{name}")):
                found.add_source(url)
    for path, tool in files.items():
        is_wanted = tool not in ("maven", "gradle") or not file_names or file_names & _JAVA_BUILDS
        if is_wanted and (text := _read(path)):
            found.files[path] = (
                found.read_maven_settings(text) if tool == "maven" else found.read_settings_file(tool, text)
            )
    if not file_names or file_names.intersection(_GRADLE_FILES):
        found.read_gradle_scripts(os.path.expanduser(os.environ.get("GRADLE_USER_HOME") or "~/.gradle"))
    found.add_public()
    with suppress(OSError, netrc.NetrcParseError, UnicodeError):
        logins = netrc.netrc(os.environ.get("NETRC") or os.path.expanduser("~/.netrc")).hosts
        for address in found.hosts:
            if login := logins.get(address[0]):
                found.credentials.setdefault(address, basic(login[0], login[2]))
    return found


def _settings_files(variables: Mapping[str, str]) -> dict[str, str]:
    """Returns the documented places of each tool's settings."""
    config = base_folder("config")
    cargo, gradle = variables.get("CARGO_HOME") or "~/.cargo", variables.get("GRADLE_USER_HOME") or "~/.gradle"
    named = {name.upper(): value for name, value in variables.items()}
    places = {
        "pip": (
            "/etc/pip.conf",
            "/etc/xdg/pip/pip.conf",
            "~/.pip/pip.conf",
            f"{config}/pip/pip.conf",
            "$PIP_CONFIG_FILE",
        ),
        "uv": ("/etc/uv/uv.toml", f"{config}/uv/uv.toml", "$UV_CONFIG_FILE"),
        "poetry": (f"{config}/pypoetry/config.toml",),
        "conda": ("~/.condarc", "~/.mambarc"),
        "npm": ("/etc/npmrc", "~/.npmrc", "~/.yarnrc", "~/.yarnrc.yml", f"{config}/pnpm/rc", "$NPM_CONFIG_USERCONFIG"),
        "cargo": (f"{cargo}/config.toml", f"{cargo}/config"),
        "go": (f"{config}/go/env",),
        "maven": ("~/.m2/settings.xml",),
        "gradle": (f"{gradle}/gradle.properties",),
    }
    return {
        named.get(path[1:], "") if path.startswith("$") else os.path.expanduser(path): tool
        for tool, paths in places.items()
        for path in paths
    }


def _without_credentials(text: str) -> str:
    return _JAVA_LOGIN_OPTION.sub("", _USER_IN_URL.sub("", text))


def _maven_xml(text: str) -> ElementTree.Element | None:
    try:
        return ElementTree.fromstring(re.sub(r"""\sxmlns=(["']).*?\1""", "", text.strip(), count=1))
    except ElementTree.ParseError:
        return None


def _maven_value(element: ElementTree.Element, name: str) -> str:
    text = element.findtext(name, "").strip().replace("${user.home}", os.path.expanduser("~"))
    return re.sub(r"\$\{env\.(\w+)\}", lambda found: os.environ.get(found[1], ""), text)


def _expand_variables(text: str) -> str:
    return re.sub(r"\$\{(\w+)(?:\?|:?-([^}]*))?\}", lambda name: os.environ.get(name[1]) or name[2] or "", text)


def _read(path: str) -> str:
    return re.sub(r"\r\n?", "\n", read_start(path))
