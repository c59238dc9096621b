"""Names everything of others' that a package carries, with its licence."""

import json
import shutil
from importlib import metadata
from pathlib import Path

from installers.project import FILES, NAME, ROOT, filled, write


def write_notices(root: Path, packages: Path, conda: Path) -> None:
    licences = root / "licenses"
    licences.mkdir()
    for text in (ROOT / "LICENSE", FILES / "LGPL-3.0.txt", FILES / "GPL-3.0.txt"):
        shutil.copy(text, licences)
    shipped = {path.name for path in root.rglob("*") if path.suffix in (".dll", ".dylib") or ".so." in path.name}
    native = []
    for record in (json.loads(path.read_bytes()) for path in sorted(conda.glob("conda-meta/*.json"))):
        if record["name"] == "python" or shipped & {Path(file).name for file in record["files"]}:
            native.append(f"{record['name']} {record['version']}: {record['license']}")
            if (texts := Path(record["extracted_package_dir"], "info", "licenses")).is_dir():
                shutil.copytree(texts, licences / record["name"])
    libraries = [
        f"{found.name} {found.version}: {_licence(found)}"
        for found in metadata.distributions(path=[str(packages)])
        if found.name != NAME
    ]
    listing = filled("NOTICES.txt", native="\n".join(native), libraries="\n".join(sorted(libraries, key=str.lower)))
    write(licences / "NOTICES.txt", listing)


def _licence(library: metadata.Distribution) -> str:
    fields = library.metadata
    classified = [line.rpartition(":: ")[2] for line in fields.get_all("Classifier", []) if line.startswith("License")]
    stated = fields.get("License-Expression") or ", ".join(classified) or fields.get("License", "").partition("\n")[0]
    return stated or "see its .dist-info folder"
