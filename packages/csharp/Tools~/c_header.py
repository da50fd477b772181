"""Turns the C header into C# declarations."""

import re

PLAIN = {
    "void": "void",
    "double": "double",
    "size_t": "UIntPtr",
    "uint32_t": "uint",
    "uint64_t": "ulong",
    # .NET would take a `bool` for four bytes.
    "bool": "byte",
}


def declared(text):
    """The type and the name in a declaration such as `const char *path`."""
    kind, name = re.fullmatch(r"(.*?)(\w+)", text.strip(), re.S).groups()
    return re.sub(r"\bstruct\b|\s", "", kind), name


def parameters(text):
    return [] if text == "void" else [declared(part) for part in text.split(",")]


class Header:
    """The structs and functions of `greenroom.h`."""

    def __init__(self, path):
        text = re.sub(r"//.*", "", path.read_text("utf-8"))
        self.ticks_per_second = re.search(r"GREENROOM_TICKS_PER_SECOND (\d+)", text)[1]
        self.structs = dict(re.findall(r"typedef struct (\w+) \{(.*?)\}", text, re.S))
        self.functions = re.findall(r"^(\w[\w *]*\bgreenroom_\w+)\((.*?)\);", text, re.S | re.M)

    def plain(self, kind):
        """A type that needs no marshalling."""
        target = kind.removeprefix("const").removesuffix("*")
        if not kind.endswith("*"):
            return PLAIN[kind]
        return f"{target}*" if target in self.structs else "IntPtr"

    def argument(self, kind, function):
        if function.endswith("_free"):
            return self.plain(kind)
        return {
            "bool": "[MarshalAs(UnmanagedType.I1)] bool",
            "char*": "byte[]?",
            "char*const*": "IntPtr[]",
            "uint8_t*": "byte*",
            "size_t*": "out UIntPtr",
            "GreenroomGame*": "GameHandle",
            "GreenroomProject*": "ProjectHandle",
        }.get(kind.removeprefix("const")) or self.plain(kind)

    def fields(self, struct):
        """Each field's type and name. For a function, the type is its result, and its parameters follow."""
        for line in self.structs[struct].split(";")[:-1]:
            function = re.fullmatch(r"(.*?)\(\*(\w+)\)\((.*)\)", line, re.S)
            if function:
                yield *declared(f"{function[1]} {function[2]}"), parameters(function[3])
            else:
                yield *declared(line), None

    def names(self):
        """All that the hand-written code must use."""
        yield from (declared(head)[1] for head, _ in self.functions)
        for struct in self.structs:
            yield from (name for _, name, _ in self.fields(struct))

    def csharp(self):
        for struct in self.structs:
            yield "[StructLayout(LayoutKind.Sequential)]"
            yield f"internal unsafe struct {struct}\n{{"
            for kind, name, arguments in self.fields(struct):
                if arguments is not None:
                    listed = ", ".join(f"{self.plain(kind)} {name}" for kind, name in arguments)
                    yield "    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]"
                    yield f"    public delegate {self.plain(kind)} {name.title()}({listed});"
                yield f"    public {self.plain(kind) if arguments is None else 'IntPtr'} {name};"
            yield "}\n"
        yield "internal static unsafe partial class Native\n{"
        yield f"    public const int TicksPerSecond = {self.ticks_per_second};"
        for head, arguments in self.functions:
            result, function = declared(head)
            listed = (f"{self.argument(kind, function)} {name}" for kind, name in parameters(arguments))
            yield "\n    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]"
            if result == "bool":
                yield "    [return: MarshalAs(UnmanagedType.I1)]"
            result = result if result == "bool" else self.plain(result)
            yield f"    public static extern {result} {function}({', '.join(listed)});"
        yield "}"
