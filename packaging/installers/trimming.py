"""Takes out of the installed libraries what Banyan never loads. Most of it is Qt Quick and Qt's own tools."""

from collections.abc import Iterable
from pathlib import Path

from installers.project import remove

QT_MODULES = ("QtCore", "QtDBus", "QtGui", "QtNetwork", "QtSvg", "QtWidgets")
_QT_PLUGINS = {
    "platforms": ("xcb", "wayland", "offscreen", "windows", "cocoa"),
    "imageformats": ("svg", "ico"),
    "iconengines": ("svg",),
    "platforminputcontexts": ("compose", "ibus"),
    "platformthemes": ("gtk3", "xdgdesktopportal"),
    "styles": ("",),
    "wayland-decoration-client": ("",),
    "wayland-shell-integration": ("xdg-shell",),
}
_UNUSED = (
    *("bin", "**/*.pyi", "numpy/**/tests", "numpy/_core/include", "onnx/backend/test", "onnx/test"),
    *("onnxruntime/transformers", "onnxruntime/tools"),
    # Its library for C programs. The Python module holds the same code.
    "onnxruntime/capi/libonnxruntime.so*",
    # It names the folder of this build.
    "banyan_desktop-*.dist-info/direct_url.json",
)


def trim(packages: Path) -> None:
    remove(packages, *_UNUSED)
    for font in list(packages.glob("qtawesome/fonts/*")):
        if not font.name.startswith("phosphor"):
            font.unlink()
    if (packages / "PySide6").is_dir():
        _trim_qt(packages / "PySide6")


def needed(binaries: Iterable[Path], offered: Iterable[Path]) -> set[Path]:
    """The offered libraries that the binaries load, directly or not. Every format holds their names as plain text."""
    waiting, unused, found = list(binaries), set(offered), set()
    while waiting:
        binary = waiting.pop()
        content = (binary / binary.stem if binary.suffix == ".framework" else binary).read_bytes()
        named = {path for path in unused if path.name.encode() + (b"/" if path.is_dir() else b"\0") in content}
        unused -= named
        found |= named
        waiting += named
    return found


def _trim_qt(pyside: Path) -> None:
    # On Windows, Qt's libraries and plug-ins lie in the package itself.
    qt = pyside / "Qt" if (pyside / "Qt").is_dir() else pyside
    remove(qt, "qml", "translations", "metatypes", "libexec", "resources")
    remove(pyside, "doc", "glue", "include", "lib", "scripts", "typesystems", "*.app", "*.exe", "*.lib", "*pyside6qml*")
    for path in list(pyside.iterdir()):
        tool = path.is_file() and not path.suffix
        if tool or (path.suffix in (".so", ".pyd") and path.name.partition(".")[0] not in QT_MODULES):
            path.unlink()
    for plugin in list(qt.glob("plugins/*/*")):
        if not any(word in plugin.name for word in _QT_PLUGINS.get(plugin.parent.name, ())):
            plugin.unlink()
    remove(qt, *(f"plugins/{folder.name}" for folder in qt.glob("plugins/*") if not any(folder.iterdir())))
    binaries = [*pyside.glob("*.so"), *pyside.glob("*.pyd"), *qt.glob("plugins/*/*")]
    libraries = {*qt.glob("lib/*"), *qt.glob("Qt6*.dll")}
    remove(qt, *(path.relative_to(qt).as_posix() for path in libraries - needed(binaries, libraries)))
