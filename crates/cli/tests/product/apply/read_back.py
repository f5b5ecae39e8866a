"""Prints, as JSON, how a map differs from an earlier one to other people's readers.

StormLib unpacks an archive. wc3files parses object files.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from wc3files.w3o.object_file import ObjectFile

KINDS = ("w3u", "w3t", "w3b", "w3a", "w3q")
# Asked for by name, since a protected map may not list them.
MEMBERS = [f"war3map{part}.{kind}" for part in ("", "Skin") for kind in KINDS]


def members(path: Path) -> dict[str, bytes]:
    if path.is_dir():
        found = (file for file in path.rglob("*") if file.is_file())
        return {file.relative_to(path).as_posix().lower(): file.read_bytes() for file in found}
    if path.suffix not in (".w3x", ".w3m"):
        return {f"war3map{path.suffix}": path.read_bytes()}
    with tempfile.TemporaryDirectory() as folder:
        for names in ([], *([name] for name in [*MEMBERS, "war3mapMisc.txt"])):
            command = ["smpq", "--extract", "--overwrite", str(path.resolve()), *names]
            subprocess.run(command, cwd=folder, capture_output=True, check=False)
        found = members(Path(folder))
    # StormLib makes up names, from their places, for members that it has none for.
    return {name: data for name, data in found.items() if not name.startswith("file0")}


def records(name: str, data: bytes) -> dict[str, object]:
    file = ObjectFile()
    file.read(data, name[-3:])
    found: dict[str, object] = {}
    for tables in filter(None, file.export_data().values()):
        for table in tables.values():
            for unit, fields in table.items():
                for field, record in fields.items():
                    value = record if field == "ID" else record["value"]
                    levels = value if isinstance(value, dict) else {0: value}
                    found |= {f"{unit} {field} {level}": it for level, it in levels.items()}
    return found


def differences(old: dict[str, bytes], new: dict[str, bytes]) -> dict[str, object]:
    changed: dict[str, object] = {}
    for name in old.keys() | new.keys():
        if old.get(name) == new.get(name):
            continue
        if name[-3:] not in (*KINDS, "w3o"):
            changed[name] = "changed" if name in new else "lost"
            continue
        before = records(name, old[name]) if name in old else {}
        after = records(name, new[name]) if name in new else {}
        keys = before.keys() | after.keys()
        changed |= {key: after.get(key) for key in keys if before.get(key) != after.get(key)}
    return changed


print(json.dumps(differences(*(members(Path(path)) for path in sys.argv[1:]))))
