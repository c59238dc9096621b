"""Picks the environment variables that configure toolchains. They are the only ones that a sandbox inherits."""

import re
from collections.abc import Mapping

_TOOLCHAIN = re.compile(
    r"""(PYTHON|RUST|GO(PATH|ROOT|BIN|FLAGS|PROXY|SUMDB|PRIVATE|NO|MODCACHE|TOOLCHAIN|INSECURE|EXPERIMENT|ENV|WORK)).*
    | (PIP|PIPENV|UV|POETRY|PDM|HATCH|_?CONDA|MAMBA|PYENV|PYTEST|VIRTUAL)_.*
    | (NODE|NPM_CONFIG|npm_config|YARN|PNPM|COREPACK|NVM|FNM|VOLTA|BUN|DENO|PLAYWRIGHT|ASDF|MISE|RBENV|GEM)_.*
    | (CARGO|CGO|JAVA|JDK|MAVEN|M2|GRADLE|SDKMAN|CMAKE|PKG_CONFIG|CCACHE|VCPKG|DOTNET|LC)_.*
    | CC | CXX | FC | AR | (C|CPP|CXX|LD|MAKE)FLAGS | (C|CLASS)PATH | (LD_LIBRARY|LIBRARY|C_INCLUDE|CPLUS_INCLUDE)_PATH
    | (ANDROID|CUDA|WORKON)_HOME | XDG_(CACHE|CONFIG|DATA)_HOME | LANG | TZ | USER | LOGNAME | SYSTEMROOT
    | DJANGO_SETTINGS_MODULE | FLASK_APP | RAILS_ENV
    | SSL_CERT_(FILE|DIR) | NIX_SSL_CERT_FILE | (REQUESTS|CURL)_CA_BUNDLE | GIT_SSL_CAINFO""",
    re.VERBOSE,
)
_PROXY = re.compile(r"(https?|all|no)_proxy", re.IGNORECASE)


def toolchain_variables(variables: Mapping[str, str]) -> dict[str, str]:
    """Selects those that toolchains read, proxies included. They may still hold credentials."""
    return {name: value for name, value in variables.items() if _TOOLCHAIN.fullmatch(name) or _PROXY.fullmatch(name)}
