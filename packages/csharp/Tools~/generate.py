#!/usr/bin/env python3
"""Writes Runtime/Generated from the C header and the Rust types, and writes the `.meta` files.

With `--check` it writes nothing, and fails if a file is stale. Either way, it fails if the
hand-written C# lacks a part of the interface.
"""

import html
import json
import re
import sys
import textwrap
from pathlib import Path

import rust_types
from c_header import Header
from unity_meta import metas

PACKAGE = Path(__file__).resolve().parents[1]
ROOT = PACKAGE.parents[1]
TYPES, ANSWER_KINDS = rust_types.read(ROOT), rust_types.answer_kinds(ROOT)

# Unity or .NET has a type of each of these names.
RENAMED = {"EventKind": "GameEvent", "Pose": "MapPose", "ValueType": "AnswerType"}
# The types that have a variant's name in one of their fields, with the end of each variant's class name.
FAMILIES = {"EventKind": "Event", **{name: name for name in ["Order", "Package", "Query", "Directive"]}}
# The enums that are written by hand, with the form that each variant has in the code.
BY_HAND = {
    "Answer": "AnswerKind.{}",
    "ErrorKind": "ErrorKind.{}",
    "Place": "new {}Place",
    "Status": "static Status {}",
    "Value": "ValueKind.{}",
}
SCALARS = {
    "&str": ("string", "Text"),
    "String": ("string", "Text"),
    "BTreeMap<String, String>": ("IReadOnlyDictionary<string, string>", "Texts"),
    "bool": ("bool", "Flag"),
    "f64": ("double", "Number"),
    "u32": ("int", "Integer"),
    "u64": ("ulong", "Id"),
}
PHRASES = {"None": "null", "Project::marker": "Project.FindMarker", "Simulation::sounds": "Simulation.GetSounds"}


def pascal(name):
    return name.title().replace("_", "")


def snake(name):
    return re.sub(r"(?<!^)([A-Z])", r"_\1", name).lower()


def is_words(item):
    return item.is_enum and item.name not in FAMILIES and item.name not in BY_HAND


def reader(rust, data):
    """The C# type for a Rust type, and the expression that reads one from `data`."""
    rust = re.sub(r"<'\w+>|'\w+ |&?(?:'\w+ )?std::collections::", "", rust)
    if rust in SCALARS:
        return SCALARS[rust][0], f"{data}.{SCALARS[rust][1]}"
    if inner := re.fullmatch(r"Option<(.*)>", rust):
        kind, read = reader(inner[1], data)
        return f"{kind}?", f"{data}.Exists ? {read} : ({kind}?)null"
    if inner := re.fullmatch(r"Vec<(.*)>|&\[(.*)\]", rust):
        kind, read = reader(inner[1] or inner[2], "item")
        return f"IReadOnlyList<{kind}>", f"{data}.List(item => {read})"
    if rust not in TYPES:
        sys.exit(f"{__file__} does not know how to read the Rust type `{rust}`.")
    kind = RENAMED.get(rust, rust)
    if is_words(TYPES[rust]):
        return kind, f"Words.To{kind}({data}.Text)"
    return kind, f"Greenroom.{kind}.Read({data})" if TYPES[rust].is_enum else f"new {kind}({data})"


def summary(doc, indent="", fields=()):
    def code(found):
        family, _, variant = found[1].partition("::")
        if family in FAMILIES and variant:
            return f"<c>{variant}{FAMILIES[family]}</c>"
        if any(field.name == found[1] for field in fields):
            return f"<c>{pascal(found[1])}</c>"
        return f"<c>{PHRASES.get(found[1], found[1].replace('::', '.'))}</c>"

    doc = re.sub(r"\[?`([^`]*)`(?:\](?:\([^)]*\))?)?", code, html.escape(doc, quote=False))
    prefix = f"{indent}/// "
    lines = f"<summary>{doc}</summary>" if doc else ""
    return textwrap.wrap(lines, 112, initial_indent=prefix, subsequent_indent=prefix, break_long_words=False)


def record(name, item, base=None, members=()):
    """A class that copies its fields from the native data."""
    yield from summary(item.doc, "", item.parts)
    yield f"public sealed partial class {name}{f' : {base}' if base else ''}\n{{"
    yield f"    internal {name}(Data data){' : base(data)' if base == 'GameEvent' else ''}\n    {{"
    readers = [(field, *reader(field.value, f'data["{field.name}"]')) for field in item.parts]
    yield from (f"        {pascal(field.name)} = {read};" for field, _, read in readers)
    yield "    }\n"
    for field, kind, _ in readers:
        yield from summary(field.doc, "    ", item.parts)
        yield f"    public {kind} {pascal(field.name)} {{ get; }}\n"
    yield from members
    shown = "".join(f', ("{pascal(field.name)}", {pascal(field.name)})' for field in item.parts)
    yield f'    public override string ToString() => Describe.Record("{name}"{shown});\n}}\n'


def family(item):
    """An abstract class, with a subclass for each variant and one for the variants of later releases."""
    base, end = RENAMED.get(item.name, item.name), FAMILIES[item.name]
    tag = "event" if base == "GameEvent" else "type"
    yield from summary(item.doc) if base != "GameEvent" else []
    yield f"public abstract partial class {base}\n{{"
    if base != "GameEvent":
        yield f"    private protected {base}() {{ }}\n"
    yield f'    internal static {base} Read(Data data) => data["{tag}"].Text switch\n    {{'
    yield from (f'        "{snake(kind.name)}" => new {kind.name}{end}(data),' for kind in item.parts)
    yield f"        _ => new Unknown{end}(data),\n    }};\n}}\n"
    for kind in item.parts:
        needs = ANSWER_KINDS.get(kind.name) if base == "Query" else None
        members = [f"    internal override AnswerKind? Needs => AnswerKind.{needs};\n"] if needs else []
        yield from record(kind.name + end, kind, base, members)
    yield from summary(f"A kind of {end.lower()} that the native library has, and this package does not know.")
    yield f"""public sealed partial class Unknown{end} : {base}
{{
    internal Unknown{end}(Data data){' : base(data)' if base == 'GameEvent' else ''}
    {{
        Type = data["{tag}"].Text;
        Json = data.Json;
    }}

    /// <summary>The name of the kind, as the C interface spells it.</summary>
    public string Type {{ get; }}

    /// <summary>All of the fields, as JSON.</summary>
    public string Json {{ get; }}

    public override string ToString() => Describe.Record("Unknown{end}", ("Json", Json));
}}
"""


def spelling(word):
    """The word that stands for a variant in data."""
    return word.value or snake(word.name)


def words(items):
    """Enums, and the conversions to and from their words."""
    named = [(RENAMED.get(item.name, item.name), item) for item in items]
    for name, item in named:
        yield from summary(item.doc)
        yield f"public enum {name}\n{{"
        yield from summary("A value that the native library has, and this package does not know.", "    ")
        yield "    Unknown = -1,"
        for word in item.parts:
            yield from summary(word.doc, "    ")
            yield f"    {word.name},"
        yield "}\n"
    yield "internal static class Words\n{"
    for name, item in named:
        yield f"    public static {name} To{name}(string word) => word switch\n    {{"
        yield from (f'        "{spelling(word)}" => {name}.{word.name},' for word in item.parts)
        yield f"        _ => {name}.Unknown,\n    }};\n"
        if any(answer.value == f"(api::{name})" for answer in TYPES["Answer"].parts):
            yield f"    public static string Of({name} value) => value switch\n    {{"
            yield from (f'        {name}.{word.name} => "{spelling(word)}",' for word in item.parts)
            yield "        _ => throw new ArgumentOutOfRangeException(nameof(value), value, null),\n    };\n"
    yield "}"


def file(lines, namespace):
    body = textwrap.indent("\n".join(lines).strip().replace("\n\n}", "\n}"), "    ")
    return f"""// <auto-generated>Tools~/generate.py writes this file from the C header and the Rust types.</auto-generated>
#nullable enable
#pragma warning disable CS1591

using System;
using {namespace};

namespace Greenroom
{{
{body}
}}
"""


def generated(header):
    yield "Native", file(header.csharp(), "System.Runtime.InteropServices")
    structs = [item for item in TYPES.values() if not item.is_enum]
    parts = {RENAMED.get(name, name): family(TYPES[name]) for name in FAMILIES}
    parts["Records"] = [line for item in structs for line in record(RENAMED.get(item.name, item.name), item)]
    parts["Words"] = words(filter(is_words, TYPES.values()))
    for name, lines in parts.items():
        yield name, file(lines, "System.Collections.Generic")


def omissions(header):
    """The parts of the interface that need hand-written code, and have none."""
    code = "".join(path.read_text("utf-8") for path in PACKAGE.glob("Runtime/*.cs"))
    for name in header.names():
        if not re.search(rf"Native\.{name}\(" if name.startswith("greenroom_") else rf"\b{name} = ", code):
            yield f"No file in {PACKAGE / 'Runtime'} uses `{name}` of the C header."
    for name, form in BY_HAND.items():
        for variant in TYPES[name].parts:
            if form.format(variant.name) not in code:
                yield f"No file in {PACKAGE / 'Runtime'} has `{form.format(variant.name)}`."
    version = re.search(r'^version = "(.*)"', (ROOT / "Cargo.toml").read_text("utf-8"), re.M)[1]
    if json.loads((PACKAGE / "package.json").read_text("utf-8"))["version"] != version:
        yield f"The version in {PACKAGE / 'package.json'} is not {version}."


def main():
    header = Header(ROOT / "crates/runtime/include/greenroom.h")
    problems = list(omissions(header))

    def update(files):
        for path, text in files:
            if path.exists() and path.read_text("utf-8") == text:
                continue
            if "--check" in sys.argv:
                problems.append(f"{path} is stale. Run {Path(__file__).resolve()}.")
            else:
                path.write_bytes(text.encode())

    update((PACKAGE / f"Runtime/Generated/{name}.cs", text) for name, text in generated(header))
    # `pack.py` makes the ones for the native libraries, which are not in the repository.
    update(meta for meta in metas(PACKAGE) if not meta[0].relative_to(PACKAGE).parts[0].startswith("Plugins"))
    sys.exit("\n".join(problems) or None)


main()
