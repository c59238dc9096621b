"""Run by a package's own Python, so that a build which trimmed too much stops instead of shipping."""

import importlib
import importlib.util
import json
import os
import pkgutil
import subprocess
import sys

os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "QT_QPA_PLATFORM": "offscreen"}
NEEDS_TORCH = "banyan_desktop.memory.embedding.export"


def banyan(*arguments):
    return subprocess.check_output([sys.executable, "-P", "-m", "banyan_desktop", *arguments])


def main():
    import xllamacpp
    from PySide6.QtGui import QImage
    from PySide6.QtWidgets import QApplication

    import banyan_desktop
    from banyan_desktop.settings.paths import resource
    from banyan_desktop.ui.widgets.icons import icon

    assert xllamacpp.get_device_info() and not importlib.util.find_spec("torch")
    application = QApplication([])
    for module in pkgutil.walk_packages(banyan_desktop.__path__, "banyan_desktop."):
        if module.name not in (NEEDS_TORCH, "banyan_desktop.__main__"):
            importlib.import_module(module.name)
    assert not QImage(str(resource("icons/banyan.svg"))).isNull()
    assert not icon("gear").pixmap(16).isNull()
    application.quit()

    for note in ("The car needs new tyres.", "Lunch is at noon.", "The invoice was paid."):
        banyan("memory", "add", note)
    found = json.loads(banyan("memory", "search", "vehicle wheels", "--rerank", "--json"))
    assert "tyres" in found["hits"][0]["content"], found
    banyan("memory", "add", "Die Katze muss am Freitag zum Tierarzt.")
    found = json.loads(banyan("memory", "search", "when does the cat see the vet", "--json"))
    assert "Katze" in found["hits"][0]["content"] and found["hits"][0]["score"] > 0.5, found


main()
