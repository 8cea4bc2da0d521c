"""Prints OCaml values in gdb. Each program of the dev profile carries this script.

A variable's type is named by its outline, whose grammar is in `compiler/typing/src/outline.rs`.
"""

import math
import re
import struct
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache

import gdb

WORD = 8
MOST_DEPTH = 20
MOST_ABBREVIATIONS = 100
FORCING, CONTINUATION, LAZY, CLOSURE, OBJECT = range(244, 249)
FORWARD, ABSTRACT, STRING, DOUBLE, DOUBLE_ARRAY, CUSTOM = range(250, 256)
ESCAPES = {"\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r", "\b": "\\b"}
# The suffix of a literal and the format in memory, by type and by the identifier of a custom block.
BOXED = {"int32": ("l", "<i"), "int64": ("L", "<q"), "nativeint": ("n", "<q")}
CUSTOM_TYPES = {"_i": "int32", "_j": "int64", "_n": "nativeint"}


@dataclass(frozen=True)
class Type:
    """`head` is a name, or one of `*`, `{`, `|` and `[`. A constructor is a type too, headed by its name."""

    head: str
    parts: tuple["Type", ...] = ()
    labels: tuple[str, ...] = ()
    layout: str = ""

    def apply(self, arguments: tuple["Type", ...]) -> "Type":
        if self.head.startswith("'"):
            return arguments[int(self.head[1:])]
        return replace(self, parts=tuple(part.apply(arguments) for part in self.parts))


UNKNOWN = Type("_")


class Parser:
    def __init__(self, text: str) -> None:
        self.tokens: list[str] = ["", *reversed(re.findall(r"\(\)|[(){};,]|[^\s(){};,]+", text))]

    def skip(self, token: str) -> bool:
        found = self.tokens[-1] == token
        if found:
            self.tokens.pop()
        return found

    def separated(self, separator: str) -> tuple[Type, ...]:
        types = [self.type()]
        while self.skip(separator):
            types.append(self.type())
        return tuple(types)

    def constructors(self) -> Iterator[Type]:
        while self.skip("|"):
            name = self.tokens.pop()
            yield Type(name, self.separated("*") if self.skip("of") else ())

    def record(self) -> Type:
        labels, types = [], []
        while not self.skip("}"):
            labels.append(self.tokens.pop())
            self.skip(":")
            types.append(self.type())
            self.skip(";")
        return Type("{", tuple(types), tuple(labels))

    def type(self) -> Type:
        if self.tokens[-1] in ("[@unboxed]", "[@floats]"):
            layout = self.tokens.pop()
            return replace(self.type(), layout=layout)
        if self.tokens[-1] == "|":
            return Type("|", tuple(self.constructors()))
        if self.skip("{"):
            return self.record()
        types: tuple[Type, ...]
        if self.skip("["):
            types = (Type("[", tuple(self.constructors())),)
            self.skip("]")
        elif self.skip("("):
            first = self.separated("*")
            types = (*first, *self.separated(",")) if self.skip(",") else (Type("*", first),)
            self.skip(")")
        else:
            types = (Type(self.tokens.pop()),)
        while re.match(r"\w", self.tokens[-1]):
            types = (Type(self.tokens.pop(), types),)
        return types[0]


@cache
def definition(name: str) -> Type | None:
    try:
        return Parser(gdb.lookup_type(name + "/definition").target().name or "_").type()
    except gdb.error:
        return None


def expand(ty: Type) -> Type:
    for _ in range(MOST_ABBREVIATIONS):
        found = definition(ty.head) if "." in ty.head.strip(".") else None
        if found is None:
            break
        ty = found.apply(ty.parts)
    return ty


def read(address: int, length: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, length))


def field(block: int, index: int) -> int:
    return int.from_bytes(read(block + index * WORD, WORD), "little")


def tag(block: int) -> int:
    return field(block, -1) & 0xFF


def size(block: int) -> int:
    return field(block, -1) >> 10


def fields(block: int) -> Iterator[int]:
    return (field(block, index) for index in range(size(block)))


def string_bytes(block: int, most: int) -> bytes:
    padded = size(block) * WORD
    return read(block, min(padded - 1 - read(block + padded - 1, 1)[0], most))


def untagged(word: int) -> int:
    return (word - (word >> 63 << 64)) >> 1


def tag_hash(name: str) -> int:
    """The number that stands for a polymorphic variant, without its sign."""
    number = 0
    for byte in name.encode():
        number = (223 * number + byte) % 2**31
    return number


def escaped(character: str, quote: str) -> str:
    if character in ESCAPES or character == quote:
        return ESCAPES.get(character, "\\" + quote)
    if character.isprintable():
        return character
    return "".join(f"\\{byte:03}" for byte in character.encode(errors="surrogateescape"))


def quoted(data: bytes, quote: str) -> str:
    return quote + "".join(escaped(each, quote) for each in data.decode(errors="surrogateescape")) + quote


def show_float(number: float) -> str:
    if math.isinf(number):
        return "infinity" if number > 0 else "neg_infinity"
    return re.sub(r"\.0$", ".", repr(number))


def float_at(address: int) -> str:
    return show_float(struct.unpack("<d", read(address, WORD))[0])


def show_boxed(name: str, data: bytes) -> str:
    suffix, layout = BOXED[name]
    return f"{struct.unpack_from(layout, data)[0]}{suffix}"


def applied(name: str, arguments: list[str]) -> str:
    if not arguments:
        return name
    only = arguments[0]
    is_simple = not only.startswith("-") and (only[0] in "([{\"'<" or " " not in only)
    return f"{name} {only}" if len(arguments) == 1 and is_simple else f"{name} ({', '.join(arguments)})"


def show_record(labels: Iterable[str], texts: Iterable[str]) -> str:
    return "{" + "; ".join(f"{label} = {text}" for label, text in zip(labels, texts, strict=False)) + "}"


class Printer:
    """Prints one value, within the limits that `set print elements` and `set print max-depth` give."""

    def __init__(self) -> None:
        elements, depth = gdb.parameter("print elements"), gdb.parameter("print max-depth")
        self.elements = elements if isinstance(elements, int) else 2**62
        self.depth = depth if isinstance(depth, int) and depth >= 0 else MOST_DEPTH
        self.left = 10 * self.elements

    def value(self, word: int, ty: Type) -> str:
        if word == 0:
            return "<optimized out>"
        if self.depth == 0 or self.left == 0:
            return "..."
        self.depth, self.left = self.depth - 1, self.left - 1
        try:
            return self.typed(word, expand(ty))
        except (gdb.MemoryError, LookupError, ValueError):
            return f"<invalid {word:#x}>"
        finally:
            self.depth += 1

    def sequence(self, items: Iterable[int], show: Callable[[int], str], separator: str = "; ") -> str:
        texts: list[str] = []
        for item in items:
            if len(texts) == self.elements or self.left == 0:
                return separator.join([*texts, "..."])
            texts.append(show(item))
        return separator.join(texts)

    def parts(self, block: int, types: tuple[Type, ...]) -> list[str]:
        return [self.value(field(block, index), ty) for index, ty in enumerate(types)]

    def typed(self, word: int, ty: Type) -> str:
        number = untagged(word)
        match ty.head:
            case "bool":
                return ["false", "true"][number]
            case "unit":
                return "()"
            case "char":
                return quoted(bytes([number]), "'")
            case "bytes":
                return "Bytes.of_string " + self.string(word)
            case "option":
                return "None" if word & 1 else applied("Some", self.parts(word, ty.parts))
            case "list":
                return "[" + self.sequence(list_elements(word), lambda it: self.value(it, ty.parts[0])) + "]"
            case "array" if tag(word) != DOUBLE_ARRAY:
                return "[|" + self.sequence(fields(word), lambda it: self.value(it, ty.parts[0])) + "|]"
            case "floatarray" if size(word) == 0:
                return "[||]"
            case "lazy_t" if word & 1 or tag(word) not in (LAZY, FORCING):
                forced = field(word, 0) if not word & 1 and tag(word) == FORWARD else word
                return applied("lazy", [self.value(forced, ty.parts[0])])
            case "exn" | "eff" | "..":
                return self.extension(word)
            case "<module>":
                return ty.head
            case "*":
                return "(" + ", ".join(self.parts(word, ty.parts)) + ")"
            case "{":
                return self.record(word, ty, ty.layout)
            case "|":
                return self.variant(word, ty)
            case "[":
                return self.polymorphic_variant(word, ty)
        return self.untyped(word)

    def record(self, word: int, ty: Type, layout: str) -> str:
        if layout == "[@unboxed]":
            return show_record(ty.labels, [self.value(word, ty.parts[0])])
        if layout == "[@floats]":
            return show_record(ty.labels, map(float_at, range(word, word + len(ty.parts) * WORD, WORD)))
        return show_record(ty.labels, self.parts(word, ty.parts))

    def variant(self, word: int, ty: Type) -> str:
        if ty.layout:
            constructor = ty.parts[0]
        elif word & 1:
            return [each.head for each in ty.parts if not each.parts][untagged(word)]
        else:
            constructor = [each for each in ty.parts if each.parts][tag(word)]
        first = constructor.parts[0]
        if first.head == "{":
            return applied(constructor.head, [self.record(word, first, ty.layout)])
        return applied(constructor.head, [self.value(word, first)] if ty.layout else self.parts(word, constructor.parts))

    def polymorphic_variant(self, word: int, ty: Type) -> str:
        number = untagged(word if word & 1 else field(word, 0)) % 2**31
        for each in ty.parts:
            if tag_hash(each.head[1:]) == number:
                return applied(each.head, [self.value(field(word, 1), part) for part in each.parts])
        return self.untyped(word)

    def extension(self, word: int) -> str:
        identity, *arguments = [word] if tag(word) == OBJECT else fields(word)
        name = string_bytes(field(identity, 0), 2**16).decode(errors="replace").removeprefix("Stdlib.")
        return applied(name, [self.value(argument, UNKNOWN) for argument in arguments])

    def string(self, block: int) -> str:
        data = string_bytes(block, self.elements + 1)
        return quoted(data[: self.elements], '"') + ("..." if len(data) > self.elements else "")

    def untyped(self, word: int) -> str:
        """What the value itself says, which is all that there is to know of a number or a string."""
        if word & 1:
            return str(untagged(word))
        kind = tag(word)
        if kind == STRING:
            return self.string(word)
        if kind == DOUBLE:
            return float_at(word)
        if kind == DOUBLE_ARRAY:
            return "[|" + self.sequence(range(word, word + size(word) * WORD, WORD), float_at) + "|]"
        if kind == CUSTOM:
            name = read(field(field(word, 0), 0), 3).partition(b"\0")[0].decode(errors="replace")
            return show_boxed(CUSTOM_TYPES[name], read(word + WORD, WORD)) if name in CUSTOM_TYPES else "<abstr>"
        if kind >= FORCING - 1:
            return {CLOSURE: "<fun>", OBJECT: "<obj>", LAZY: "<lazy>", FORCING: "<lazy>"}.get(kind, "<abstr>")
        return f"<{kind}: " + self.sequence(fields(word), lambda it: self.value(it, UNKNOWN), ", ") + ">"


def list_elements(word: int) -> Iterator[int]:
    while not word & 1:
        yield field(word, 0)
        word = field(word, 1)


@dataclass
class Variable:
    """What gdb asks for the text of a variable."""

    held: gdb.Value
    form: str
    outline: str

    def to_string(self) -> str:
        ty = Parser(self.outline).type()
        if not self.outline.endswith("[@content]"):
            return self.show(ty)
        reference = expand(ty)
        if reference.head != "{":
            return show_record(["contents"], [self.show((*ty.parts, UNKNOWN)[0])])
        return show_record(reference.labels, [self.show(reference.parts[0])])

    def show(self, ty: Type) -> str:
        if self.form == "OCaml float":
            return show_float(float(self.held))
        if self.form == "OCaml value":
            return Printer().value(int(self.held), ty)
        name = expand(ty).head
        return show_boxed(name, struct.pack("<q", int(self.held))) if name in BOXED else str(int(self.held))


def recognise(value: gdb.Value) -> Variable | None:
    form = value.type.strip_typedefs().name or ""
    if value.type.code != gdb.TYPE_CODE_TYPEDEF or not form.startswith("OCaml "):
        return None
    return Variable(value, form, value.type.name or "_")


(gdb.current_objfile() or gdb).pretty_printers.append(recognise)
