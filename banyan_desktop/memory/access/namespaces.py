"""Names the namespaces, which decide who reads a memory."""

from pathlib import Path

from banyan_desktop.memory.records import DEFAULT_NAMESPACE, storable

USER_NAMESPACE = "user"
PRIVATE_NAMESPACE = "private"
_PROJECT_PREFIX = "project:"
# Each wiki page, version of a pack and pool is a namespace: `wiki:PATH`, `pack:ID@VERSION`, `pool:ID`.
WIKI, PACK, POOL = "wiki:", "pack:", "pool:"
# What was imported into these, which agents or clients reach unasked, is the user's library.
LIBRARY_NAMESPACES = (DEFAULT_NAMESPACE, USER_NAMESPACE)
# The scope of a grant: `library:` for all of it, or `library:SOURCE` for one imported file or folder.
LIBRARY = "library:"
RESERVED = (_PROJECT_PREFIX, WIKI, PACK, POOL, LIBRARY)


def project_namespace(project: Path) -> str:
    return storable(f"{_PROJECT_PREFIX}{project.resolve()}")


def project_of(namespace: str) -> Path | None:
    return Path(namespace.removeprefix(_PROJECT_PREFIX)) if namespace.startswith(_PROJECT_PREFIX) else None


def namespace_label(namespace: str) -> str:
    if project := project_of(namespace):
        return project.name or namespace
    if namespace.startswith(WIKI):
        return " › ".join(filter(None, ["Wiki", *namespace.removeprefix(WIKI).split("/")]))
    if namespace.startswith(PACK):
        return f"Pack: {namespace.removeprefix(PACK).replace('@', ' ', 1)}"
    if namespace.startswith(LIBRARY):
        return f"the import {source}" if (source := namespace.removeprefix(LIBRARY)) else "your whole library"
    return {USER_NAMESPACE: "About me", DEFAULT_NAMESPACE: "General"}.get(namespace, namespace)
