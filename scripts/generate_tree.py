#!/usr/bin/env python3
"""Write the modules of compiler-libs that follow the shape of the parse tree.

Usage: scripts/generate_tree.py [--check]

The one description of the tree is stdlib/compiler-libs/parsetree.mli. With --check nothing is written, and a file
that is out of date is an error.
"""

import re
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "stdlib" / "compiler-libs"
WIDTH = 120
NOTICE = "(* scripts/generate_tree.py wrote this file from parsetree.mli. Change those, and run the script. *)\n\n"


@dataclass(frozen=True)
class Type:
    """A type constructor with its arguments. That of a tuple is `*`."""

    name: str
    arguments: tuple["Type", ...] = ()


@dataclass(frozen=True)
class Record:
    fields: dict[str, Type]


@dataclass(frozen=True)
class Variant:
    constructors: dict[str, tuple[Type, ...] | Record]


Definition = Record | Variant | Type


class Reader:
    """Reads the few forms of type definition that the description has."""

    def __init__(self, source: str) -> None:
        bare = re.sub(r"\(\*.*?\*\)|\bopen \w+", " ", source, flags=re.DOTALL)
        self.words = [*re.findall(r"[\w.']+|\S", bare), "type"][::-1]

    def accept(self, word: str) -> bool:
        return self.words[-1] == word and bool(self.words.pop())

    def factors(self) -> tuple[Type, ...]:
        if self.accept("("):
            factor = self.type()
            self.accept(")")
        else:
            factor = Type(self.words.pop())
        while self.words[-1][0].isalpha() and self.words[-1] not in ("type", "and"):
            factor = Type(self.words.pop(), (factor,))
        return (factor, *(self.factors() if self.accept("*") else ()))

    def type(self) -> Type:
        factors = self.factors()
        return factors[0] if len(factors) == 1 else Type("*", factors)

    def record(self) -> Record:
        fields = {}
        while not self.accept("}"):
            name = self.words.pop()
            self.accept(":")
            fields[name] = self.type()
            self.accept(";")
        return Record(fields)

    def variant(self) -> Variant:
        constructors: dict[str, tuple[Type, ...] | Record] = {}
        while self.accept("|") or not constructors:
            name = self.words.pop()
            constructors[name] = () if not self.accept("of") else self.record() if self.accept("{") else self.factors()
        return Variant(constructors)

    def definitions(self) -> Iterator[tuple[str, Definition]]:
        while self.words.pop() and self.words:
            self.accept("'a")
            name = self.words.pop()
            self.accept("=")
            is_variant = re.fullmatch(r"\||[A-Z]\w*", self.words[-1])
            yield name, self.record() if self.accept("{") else self.variant() if is_variant else self.type()


TREE = dict(Reader((FOLDER / "parsetree.mli").read_text()).definitions())
GENERIC = ("class_infos", "open_infos", "include_infos")
STACK = Type("location_stack")

# The fields that a mapper and an iterator share, in OCaml's order. A field is named after its type, but for these.
HOOKS = """attribute attributes binding_op case cases class_declaration class_description class_expr class_field
    class_signature class_structure class_type class_type_declaration class_type_field constant constructor_declaration
    directive_argument expr extension extension_constructor include_declaration include_description label_declaration
    location module_binding module_declaration module_substitution module_expr module_type module_type_declaration
    open_declaration open_description pat payload signature signature_item structure structure_item toplevel_directive
    toplevel_phrase typ row_field object_field type_declaration type_extension type_exception type_kind value_binding
    value_description with_constraint"""
HOOK_TYPES = {
    "cases": Type("list", (Type("case"),)),
    "expr": Type("expression"),
    "location": Type("Location.t"),
    "pat": Type("pattern"),
    "typ": Type("core_type"),
}


def spelling(type_: Type) -> str:
    return " ".join([*map(spelling, type_.arguments), type_.name])


def atom(code: str) -> str:
    return f"({code})" if " " in code else code


def applied(function: str, value: str) -> str:
    return f"{atom(function) if function.startswith('fun ') else function} {value}"


def variables(count: int) -> list[str]:
    return list("abcdefgh"[:count])


def tupled(parts: list[str]) -> str:
    return f"({', '.join(parts)})" if len(parts) > 1 else "".join(map(atom, parts))


def filled(code: str, indent: str) -> str:
    """A piece of code in as few lines as it takes, cut after commas and semicolons."""
    glued = re.sub(r"(?<![,;]) ", "\0", code)
    lines = textwrap.wrap(glued, WIDTH, initial_indent=indent, subsequent_indent=indent, break_long_words=False)
    return "\n".join(lines).replace("\0", " ")


def joined(head: str, body: str, indent: str) -> str:
    """A head with its body, on one line if they fit."""
    if "\n" in body:
        return f"{head}\n{body}"
    return f"{head} {body}" if len(head) + len(body) < WIDTH else f"{head}\n{filled(body, indent)}"


def case(name: str, arguments: tuple[Type, ...] | Record) -> tuple[str, dict[str, Type]]:
    """The pattern for a constructor, and the types of its variables."""
    if isinstance(arguments, Record):
        return f"{name} {{ {'; '.join(arguments.fields)} }}", arguments.fields
    names = variables(len(arguments))
    return f"{name} {tupled(names)}".strip(), dict(zip(names, arguments, strict=True))


class Walk:
    """A walk over the tree in open recursion: a record of hooks, and their default values."""

    record: str
    lacks: tuple[str, ...]
    containers: dict[str, str]

    def __init__(self) -> None:
        self.hooks = {HOOK_TYPES.get(name, Type(name)): name for name in HOOKS.split() if name not in self.lacks}
        self.reached: list[str] = []

    def result(self, type_: Type) -> str:
        raise NotImplementedError

    def of_tuple(self, parts: dict[str, Type]) -> str:
        raise NotImplementedError

    def of_record(self, record: Record) -> str:
        raise NotImplementedError

    def of_constructor(self, name: str, arguments: tuple[Type, ...] | Record) -> str:
        raise NotImplementedError

    def binding(self, pattern: str, parts: dict[str, Type]) -> str:
        """A pattern, without the variables that the walk has no use for."""
        return pattern

    def visitor(self, type_: Type) -> str | None:
        """The function for values of a type, unless they have nothing to visit."""
        return f"self.{self.hooks[type_]} self" if type_ in self.hooks else self.default(type_)

    def default(self, type_: Type) -> str | None:
        inner = [self.visitor(argument) for argument in type_.arguments]
        definition = TREE.get(type_.name)
        if type_.name in ("'a", "loc"):
            return "inner" if type_.name == "'a" else "located self"
        if isinstance(definition, Type):
            return None if type_ == STACK else self.default(definition)
        if definition:
            self.reached.extend({type_.name} - {*self.reached})
            return " ".join([type_.name, *(atom(it or "") for it in inner), "self"])
        if not any(inner):
            return None
        if type_.name == "*":
            parts = dict(zip(variables(len(inner)), type_.arguments, strict=True))
            return f"fun {self.binding(tupled([*parts]), parts)} -> {self.of_tuple(parts)}"
        return f"{self.containers[type_.name]} {atom(inner[0] or '')}"

    def visit(self, value: str, type_: Type) -> str | None:
        visitor = self.visitor(type_)
        return visitor and applied(visitor, value)

    def function(self, name: str) -> str:
        definition, head = TREE[name], f"let {name} {'inner ' * (name in GENERIC)}self"
        if isinstance(definition, Record):
            return joined(f"{head} node =", self.of_record(definition), "  ")
        assert isinstance(definition, Variant)
        arms = [self.of_constructor(*constructor) for constructor in definition.constructors.items()]
        head = head if "self" in "".join(arms) else head.replace("self", "_")
        return "\n".join([f"{head} = function", *arms])

    def in_order(self, name: str, done: dict[str, str]) -> None:
        """Puts a function after those that it calls. Recursion goes through the hooks, so there is such an order."""
        if name not in done:
            self.reached = []
            text = self.function(name)
            for called in self.reached[:]:
                self.in_order(called, done)
            done[name] = text

    def declaration(self) -> str:
        lines = (
            joined(f"  {name} :", f"{self.record} -> {spelling(type_)} -> {self.result(type_)};", "    ")
            for type_, name in self.hooks.items()
        )
        return "\n".join([f"type {self.record} = {{", *lines, "}\n"])

    def implementation(self, located: str, location: str) -> str:
        fields, done = [], dict[str, str]()
        for type_, name in self.hooks.items():
            self.reached = []
            visitor = self.default(type_)
            for called in self.reached[:]:
                self.in_order(called, done)
            value = re.sub(r"\(fun self -> (\w+) self\)", r"\1", f"(fun self -> {visitor})") if visitor else location
            fields.append(joined(f"    {name} =", f"{value};", "      "))
        default = "\n".join([f"let default_{self.record} =", "  {", *fields, "  }\n"])
        helpers = (f"{function}\n" for function in done.values())
        return "\n".join(["open Parsetree\n", self.declaration(), located, *helpers, default])


class Mapper(Walk):
    record = "mapper"
    lacks = ("row_field", "object_field")

    def __init__(self) -> None:
        super().__init__()
        self.containers = {"list": "List.map", "option": "Option.map"}

    def result(self, type_: Type) -> str:
        return spelling(type_)

    def mapped(self, value: str, type_: Type) -> str:
        return "[]" if type_ == STACK else self.visit(value, type_) or value

    def of_tuple(self, parts: dict[str, Type]) -> str:
        return tupled([self.mapped(*part) for part in parts.items()])

    def of_record(self, record: Record) -> str:
        values = {name: self.mapped(f"node.{name}", type_) for name, type_ in record.fields.items()}
        return "\n".join(["  {", *(joined(f"    {name} =", f"{it};", "      ") for name, it in values.items()), "  }"])

    def of_constructor(self, name: str, arguments: tuple[Type, ...] | Record) -> str:
        pattern, parts = case(name, arguments)
        if isinstance(arguments, Record):
            body = "{ " + "; ".join(f"{field} = {self.mapped(field, type_)}" for field, type_ in parts.items()) + " }"
        else:
            body = self.of_tuple(parts)
        return joined(f"  | {pattern} ->", f"{name} {body}".strip(), "      ")


class Visitor(Walk):
    record = "iterator"
    lacks = ("constant",)

    def __init__(self) -> None:
        super().__init__()
        self.containers = {"list": "List.iter", "option": "Option.iter"}

    def result(self, type_: Type) -> str:
        return "unit"

    def default(self, type_: Type) -> str | None:
        return None if type_.name == "constant" else super().default(type_)

    def binding(self, pattern: str, parts: dict[str, Type]) -> str:
        return re.sub(r"\b[a-h]\b", lambda name: name[0] if self.visitor(parts[name[0]]) else "_", pattern)

    def steps(self, parts: dict[str, Type]) -> list[str]:
        return [step for part in parts.items() if (step := self.visit(*part))]

    def of_tuple(self, parts: dict[str, Type]) -> str:
        return "; ".join(self.steps(parts)) or "()"

    def of_record(self, record: Record) -> str:
        """A node's own place and attributes come before its parts."""
        fields = sorted(record.fields.items(), key=lambda field: field[0].endswith("_desc"))
        return ";\n".join(f"  {step}" for step in self.steps({f"node.{name}": type_ for name, type_ in fields}))

    def of_constructor(self, name: str, arguments: tuple[Type, ...] | Record) -> str:
        pattern, parts = case(name, arguments)
        return joined(f"  | {self.binding(pattern, parts)} ->", self.of_tuple(parts), "      ")


def outline(type_: Type) -> str:
    """The function that turns a value into a `Printast__outline.t`."""
    if type_.name == "*":
        names = variables(len(type_.arguments))
        parts = (applied(outline(it), name) for name, it in zip(names, type_.arguments, strict=True))
        return f"fun {tupled(names)} -> tuple [ {'; '.join(parts)} ]"
    definition = TREE.get(type_.name)
    if isinstance(definition, Type):
        return outline(definition)
    name = {"'a": "inner", "Location.t": "location", "Longident.t": "longident"}.get(type_.name, type_.name)
    return " ".join([name, *(atom(outline(argument)) for argument in type_.arguments)])


def outlines() -> str:
    def node(name: str, parts: dict[str, Type]) -> str:
        shown = (applied(outline(type_), value) for value, type_ in parts.items() if type_ != STACK)
        return f'node "{name}" [ {"; ".join(shown)} ]'.replace("[  ]", "[]")

    def define(name: str) -> str:
        definition = TREE[name]
        if isinstance(definition, Record):
            head = f"and {name} it ="
            if name in GENERIC:
                head = f"and {name} : 'a. ('a -> t) -> 'a {name} -> t = fun inner it ->"
            return joined(head, node(name, {f"it.{field}": it for field, it in definition.fields.items()}), "  ")
        assert isinstance(definition, Variant)
        cases = ((constructor, *case(constructor, it)) for constructor, it in definition.constructors.items())
        arms = (joined(f"  | {pattern} ->", node(tag, parts), "      ") for tag, pattern, parts in cases)
        return "\n".join([f"and {name} = function", *arms])

    names = [name for name, definition in TREE.items() if not isinstance(definition, Type)]
    definitions = "\n\n".join(map(define, names)).replace("and", "let rec", 1)
    return f"open Parsetree\nopen Printast__outline\n\n{definitions}\n"


# The modules of Ast_helper that have a function for each constructor of a node, with the node's type.
BUILDERS = {
    "Typ": "core_type",
    "Pat": "pattern",
    "Exp": "expression",
    "Mty": "module_type",
    "Mod": "module_expr",
    "Sig": "signature_item",
    "Str": "structure_item",
    "Cty": "class_type",
    "Ctf": "class_type_field",
    "Cl": "class_expr",
    "Cf": "class_field",
    "Rf": "row_field",
    "Of": "object_field",
}
WITH_UNDERSCORE = """assert class constraint effect exception for fun function functor include inherit initializer lazy
    let match method module new object open or try type typeof val while with"""
BUILDER_NAMES = {
    "typesubst": "type_subst",
    "typext": "type_extension",
    "modsubst": "mod_subst",
    "recmodule": "rec_module",
    "modtypesubst": "modtype_subst",
} | {name: f"{name}_" for name in WITH_UNDERSCORE.split()}


def builder_module(module: str, type_name: str) -> str:
    record, variant = TREE[type_name], TREE[f"{type_name}_desc"]
    assert isinstance(record, Record) and isinstance(variant, Variant)
    values = {"desc": "desc", "loc": "loc", "loc_stack": "[]", "attributes": "attrs"}
    fields = {values[field.split("_", 1)[1]]: field for field in record.fields}
    options, defaults = ("?loc ?attrs", " ?(attrs = [])") if "attrs" in fields else ("?loc", "")
    body = "{ " + "; ".join(f"{field} = {value}" for value, field in fields.items()) + " }"
    lines = [joined(f"  let mk ?(loc = !default_loc){defaults} desc =", body, "    ")]
    if field := fields.get("attrs"):
        lines.append(f"  let attr node attribute = {{ node with {field} = node.{field} @ [ attribute ] }}")
    for constructor, arguments in variant.constructors.items():
        assert isinstance(arguments, tuple)
        word = constructor.split("_", 1)[1] if "_" in constructor else constructor[1:]
        is_tuple = len(arguments) == 1 and arguments[0].name == "*"
        names = variables(len(arguments[0].arguments if is_tuple else arguments))
        head = f"  let {BUILDER_NAMES.get(word, word)} {options} {' '.join(names) or '()'} ="
        lines.append(f"{head} mk {options} {atom(f'{constructor} {tupled(names)}'.strip())}")
    return "\n".join([f"module {module} = struct", *lines, "end\n"])


def files() -> dict[str, str]:
    builders = (builder_module(*builder) for builder in BUILDERS.items())
    default_place = "open Parsetree\n\nlet default_loc = ref Location.none\n"
    map_located = "let located self { Location.txt; loc } = { Location.txt; loc = self.location self loc }\n"
    visit_located = "let located self { Location.loc; _ } = self.location self loc\n"
    iterator_interface = f"""\
(** Visits a tree. Copy {{!default_iterator}}, and replace the fields for the nodes that matter. *)

open Parsetree

(** Each function gets the whole iterator, and visits the parts of its node through it. *)
{Visitor().declaration()}
val default_iterator : iterator
(** Visits every node, and does nothing. *)
"""
    mapper = (FOLDER / "ast_mapper.mli").read_text()
    return {
        "ast_helper__nodes.ml": NOTICE + "\n".join([default_place, *builders]),
        "ast_iterator.ml": NOTICE + Visitor().implementation(visit_located, "(fun _ _ -> ())"),
        "ast_iterator.mli": NOTICE + iterator_interface,
        "ast_mapper.mli": re.sub(r"type mapper = \{.*?\}\n", Mapper().declaration(), mapper, flags=re.DOTALL),
        "ast_mapper__default.ml": NOTICE + Mapper().implementation(map_located, "(fun _ place -> place)"),
        "printast__nodes.ml": NOTICE + outlines(),
    }


def main() -> int:
    if sys.argv[1:] not in ([], ["--check"]):
        print(__doc__, file=sys.stderr)
        return 2
    paths = {FOLDER / name: text for name, text in files().items()}
    stale = {path: text for path, text in paths.items() if not path.exists() or path.read_text() != text}
    for path, text in stale.items():
        if sys.argv[1:]:
            print(f"{path.name} is out of date. Run scripts/generate_tree.py.", file=sys.stderr)
        else:
            path.write_text(text)
    return 1 if stale and sys.argv[1:] else 0


if __name__ == "__main__":
    sys.exit(main())
