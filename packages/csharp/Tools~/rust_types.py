"""Reads the types that a game sees from the Rust code that declares them."""

import re
import sys
from dataclasses import dataclass, field


@dataclass
class Item:
    """A struct, an enum, a variant or a field."""

    name: str
    doc: str
    # A field's public type, or the word that spells a variant of an enum without fields.
    value: str = ""
    # The fields of a struct or a variant, or the variants of an enum.
    parts: list = field(default_factory=list)
    is_enum: bool = False


def inside_braces(text, start):
    """The text from `start` up to the brace that closes the one just before it."""
    depth = 1
    for at in range(start, len(text)):
        depth += {"{": 1, "}": -1}.get(text[at], 0)
        if depth == 0:
            return text[start:at]
    sys.exit(f"a brace is not closed: {text[start:start + 80]}")


def split(text):
    """Splits at the commas that are in no brackets."""
    depth, parts = 0, [""]
    for letter in text:
        depth += (letter in "{(<[") - (letter in "})>]")
        if letter == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += letter
    return [part.strip() for part in parts if part.strip()]


class Source:
    """A Rust file without its attributes, and with a token such as `@7` for each line of docs."""

    def __init__(self, path):
        self.path, self.docs = path, []
        text = re.sub(r"/// ?(.*)", self.keep_doc, path.read_text("utf-8"))
        self.text = re.sub(r"//.*|#\[[^\]]*\]", "", text)

    def keep_doc(self, line):
        self.docs.append(line[1])
        return f"@{len(self.docs) - 1} "

    def doc(self, text):
        return " ".join(self.docs[int(number)] for number in re.findall(r"@(\d+)", text))

    def item(self, text):
        found = re.fullmatch(r"([@\d\s]*)(?:pub )?(\w+)\s*(.*)", text, re.S)
        if not found:
            sys.exit(f"{self.path}: cannot read `{text}`")
        item, rest = Item(found[2], self.doc(found[1])), found[3]
        if rest.startswith("{"):
            item.parts = self.items(rest[1:-1])
        else:
            item.value = re.split(r"\sas\s", rest.lstrip(":="))[-1].strip(' "\n')
        return item

    def items(self, body):
        # A field that is computed from another, `=> { name: Type = … }`, is a field like any other.
        body = re.sub(r"=> \{([^=]*)=[^}]*\}", r", \1,", body)
        body = re.sub(r";\s*internal\b[^}]*", "", body)
        return [self.item(part) for part in split(body)]

    def types(self, text=None):
        """The public structs and enums, by the names that a game sees."""
        text = self.text if text is None else text
        head = r"((?:@\d+\s+)*)pub (enum|struct) (\w+)(?:<[^>]*>)?(?:\s+as (\w+))?[^{;]*\{"
        for found in re.finditer(head, text):
            parts = self.items(inside_braces(text, found.end()))
            yield Item(found[4] or found[3], self.doc(found[1]), "", parts, found[2] == "enum")

    def named(self, name):
        start = re.search(rf"(@\d+\s+)*pub (enum|struct) {name}\b", self.text).start()
        return next(self.types(self.text[start:]))

    def api_types(self):
        for found in re.finditer(r"(host_types!|host_words!|mod public) \{", self.text):
            yield from self.types(inside_braces(self.text, found.end()))


def read(root):
    """Every type that crosses the C interface as data, by its name."""
    director, runtime = root / "crates/director/src", root / "crates/runtime/src"
    modules = re.findall(r"crate::([\w:]+)::public::\*", (director / "api.rs").read_text("utf-8"))
    sources = [Source(director / f"{module.replace('::', '/')}.rs") for module in modules]
    found = [item for source in sources for item in source.api_types()]
    found += Source(runtime / "simulation/output.rs").types()
    found.append(Source(director / "stage.rs").named("Engagement"))
    found.append(Source(director / "stage/query.rs").named("Answer"))
    found += map(Source(director / "save/patch.rs").named, ["RestoreChange", "RestoreChangeKind"])
    found.append(Source(runtime / "error.rs").named("ErrorKind"))
    return {item.name: item for item in found}


def answer_kinds(root):
    """The kind of answer that each query needs, but for the project's own questions."""
    text = Source(root / "crates/director/src/stage/query.rs").text
    arms = inside_braces(text, re.search(r"match query \{", text).end())
    pairs = re.findall(r"([^=,]+)=>\s*\{?\s*Self::(\w+)", arms.split("Custom")[0])
    return {query: kind for queries, kind in pairs for query in re.findall(r"\w+", queries)}
