"""Makes the `.meta` files, without which Unity ignores a file of an installed package."""

import hashlib

# For each native library: the editor's system, the player's platform, and the processor.
PLUGINS = {
    "greenroom_runtime.dll": ("Windows", "Win64", "x86_64"),
    "libgreenroom_runtime.dylib": ("OSX", "OSXUniversal", "ARM64"),
    "libgreenroom_runtime.so": ("Linux", "Linux64", "x86_64"),
}

PLUGIN = """PluginImporter:
  serializedVersion: 2
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {{}}
  - first:
      Editor: Editor
    second:
      enabled: 1
      settings:
        CPU: {2}
        DefaultValueInitialized: true
        OS: {0}
  - first:
      Standalone: {1}
    second:
      enabled: 1
      settings:
        CPU: {2}
"""

IMPORTERS = {
    "": "folderAsset: yes\nDefaultImporter:\n",
    ".asmdef": "AssemblyDefinitionImporter:\n",
    ".cs": "MonoImporter:\n  serializedVersion: 2\n",
    ".json": "PackageManifestImporter:\n",
    ".md": "TextScriptImporter:\n",
    ".txt": "TextScriptImporter:\n",
}


def metas(package):
    """The path and the text of each `.meta` file. An id follows from its path, so it never changes."""
    for path in sorted(package.rglob("*")):
        inner = path.relative_to(package)
        if path.suffix == ".meta" or any(part[0] == "." or part[-1] == "~" for part in inner.parts):
            continue
        guid = hashlib.sha256(f"greenroom/{inner.as_posix()}".encode()).hexdigest()[:32]
        importer = PLUGIN.format(*PLUGINS[path.name]) if path.name in PLUGINS else IMPORTERS[path.suffix]
        text = f"fileFormatVersion: 2\nguid: {guid}\n{importer}  externalObjects: {{}}\n"
        yield path.with_name(f"{path.name}.meta"), text
