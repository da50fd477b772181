#!/usr/bin/env python3
"""pack.py OUT.tgz FOLDER: packs the package for a release, with the native libraries under FOLDER."""

import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from unity_meta import PLUGINS, metas

if len(sys.argv) != 3:
    sys.exit(__doc__)
source, built = Path(__file__).resolve().parents[1], Path(sys.argv[2])
libraries = [path for name in PLUGINS for path in built.rglob(name)]
if not libraries:
    sys.exit(f"{built} holds no native library of greenroom.")

with tempfile.TemporaryDirectory() as scratch:
    # Unity needs this name for the archive's one folder.
    package = Path(scratch, "package")
    left_out = shutil.ignore_patterns(".*", "Tests~", "Tools~", "Plugins*", "bin", "obj")
    shutil.copytree(source, package, ignore=left_out)
    (package / "Plugins").mkdir()
    for library in libraries:
        shutil.copy(library, package / "Plugins")
    for licence in source.parents[1].glob("LICENSE-*"):
        shutil.copy(licence, package / f"{licence.name}.txt")
    for notices in built.rglob("THIRD-PARTY.txt"):
        shutil.copy(notices, package)
    for path, text in metas(package):
        path.write_text(text, "utf-8")
    with tarfile.open(sys.argv[1], "w:gz", compresslevel=6) as archive:
        archive.add(package, package.name)
