#!/usr/bin/env python3
"""Compare pannier's C headers and the symbols of its runtime with OCaml's.

Usage: scripts/compare_c_interface.py PANNIER, with OCaml 5.3's ocamlopt and ocamlrun on PATH.

Without CAML_INTERNALS, each of pannier's headers must give every name that OCaml's gives: macros with as many
parameters, functions of the same types, types with the same members, and constants of the same values. Programs must
have every primitive of OCaml's runtime and of its unix and threads libraries, and all that pannier's headers declare.
The headers must also be valid C++.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

# What pannier leaves out, by reason. Each word is a regular expression, and must match something that is missing.
ABSENT = {
    "describes OCaml's bytecode interpreter": r"""
        jumptbl\.h opnames\.h HAS_ARCH_CODE32 THREADED_CODE Stack_ctx_words
    """,
    "describes the insides of OCaml's collector and stacks": r"""
        addrmap\.h asm\.h sizeclasses\.h CAML_TABLE_STRUCT caml_major_slice_epoch caml_minor_tables
        caml_(ref|ephe_ref|custom)_(table|elt) Stack_(init_bsize|threshold\w*) Minor_heap_min Heap_chunk_min
        Major_(window_def|slice_work_min) Max_major_window Allocation_policy_def
    """,
    "is private to OCaml's runtime and libraries": r"""
        caml_init_callbacks caml_atfork_\w+ caml_ba_unmap_file caml_thread_(free_info|interrupt_hook|key)
        DO_CHECK_CAML_STATE NUM_EXTRA_PARAMS LAST_DOMAIN_STATE_MEMBER Domain_state_num_fields
        extra_params_area
    """,
    "is for tracing, and the runtime records no events": r"""
        runtime_events_consumer\.h CAML_EV_\w+ CAML_RUNTIME_EVENTS_\w+ EV_\w+ ev_\w+ E_[A-Z_]+ runtime_events_error
        Default_runtime_events_log_wsize
    """,
    "is not true here": "HAS_ZSTD HAS_XLOCALE_H",
}

# In this record pannier has only the fields that stubs can use.
OWN_LAYOUT = "caml_domain_state"

# These compile only after another.
PREREQUISITE = {
    "domain_state.h": "mlvalues.h",
    "socketaddr.h": "mlvalues.h",
    "threads.h": "mlvalues.h",
    "unixsupport.h": "mlvalues.h",
}

NAME = r"[A-Za-z_]\w*"


@dataclass(frozen=True)
class Gap:
    name: str
    fault: str


def run(*command: str | Path, folder: Path | None = None) -> str:
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


@dataclass(frozen=True)
class Source:
    """A C file that includes some headers of one toolchain."""

    library: Path
    headers: tuple[str, ...]
    flags: tuple[str, ...] = ()

    def cc(self, *flags: str, body: str = "", language: str = "c") -> subprocess.CompletedProcess[str]:
        headers = [name for header in self.headers for name in (PREREQUISITE.get(header), header) if name]
        text = "".join(f"#include <caml/{name}>\n" for name in headers) + f'#line 1 "body"\n{body}\n'
        command = ["cc", f"-I{self.library}", *self.flags, *flags, f"-x{language}", "-"]
        return subprocess.run(command, input=text, check=False, capture_output=True, text=True)

    def output(self, *flags: str, language: str = "c") -> str:
        ended = self.cc(*flags, language=language)
        if ended.returncode != 0:
            sys.exit(ended.stderr)
        return ended.stdout

    def macros(self) -> dict[str, tuple[int | None, str]]:
        """Each one's number of parameters and body, with those of the system's headers, and without guards."""
        found = re.findall(rf"^#define ({NAME})(\(.*?\))? ?(.*)$", self.output("-E", "-dM"), re.MULTILINE)
        return {
            name: (len(re.findall(NAME, parameters)) if parameters else None, body)
            for name, parameters, body in found
            if not re.fullmatch(r"_\w*|CAML_\w+_H", name)
        }

    def declarations(self) -> str:
        """The preprocessed text of the toolchain's own headers, without attributes and the bodies of functions."""
        parts = re.split(r'^# \d+ "(.*)".*$', self.output("-E"), flags=re.MULTILINE)
        text = " ".join(part for file, part in zip(parts[1::2], parts[2::2]) if file.startswith(str(self.library)))
        text = re.sub(r"__attribute__ *\(\(\w+(?: *\([^()]*\))?\)\)", "", " ".join(text.split()))
        while body := re.search(r"\) *\{", text):
            text = text[: body.start()] + ");" + text[closing_brace(text, body.end()) :]
        return text

    def functions(self) -> dict[str, str]:
        """Each one's declaration, as the compiler words it."""
        with tempfile.NamedTemporaryFile("r") as listing:
            self.output("-fsyntax-only", "-aux-info", listing.name)
            lines = re.findall(rf"^/\* {re.escape(str(self.library))}\S* \*/ (.*?);", listing.read(), re.MULTILINE)
        return {re.findall(rf"({NAME}) \(", line)[0]: line for line in lines}

    def values(self, expressions: Iterable[str]) -> dict[str, int]:
        """The values of those expressions that are integer constants."""
        tried = list(expressions)

        def body() -> str:
            return "\n".join(f"long long v{n} = __builtin_choose_expr({it}, {it}, 0);" for n, it in enumerate(tried))

        while (ended := self.cc("-S", "-o-", "-w", "-ftrack-macro-expansion=0", body=body())).returncode != 0:
            wrong = {int(line) - 1 for line in re.findall(r"^body:(\d+):\d+: error", ended.stderr, re.MULTILINE)}
            if not wrong:
                sys.exit(ended.stderr)
            tried = [expression for n, expression in enumerate(tried) if n not in wrong]
        nonzero = {
            int(n): int(value) for n, value in re.findall(r"^v(\d+):\n\s+\.quad\s+(\S+)", ended.stdout, re.MULTILINE)
        }
        return {expression: nonzero.get(n, 0) for n, expression in enumerate(tried)}


def closing_brace(text: str, start: int) -> int:
    """The index after the brace that closes the one before `start`."""
    depth = 1
    for brace in re.finditer("[{}]", text[start:]):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return start + brace.end()
    raise ValueError("a brace is not closed")


def declared_name(declaration: str) -> str:
    pointer_to_function = re.search(rf"\( *\* *({NAME}) *\) *\(", declaration)
    return pointer_to_function[1] if pointer_to_function else str(re.findall(NAME, declaration.split("[")[0])[-1])


def variables(declarations: str) -> list[str]:
    return [declared_name(it) for it in re.findall(r"\bextern ((?:_Atomic\([^()]*\))?[^(;{]*);", declarations)]


def questions(reference: Source) -> Iterator[tuple[str, str]]:
    """Names, each with a constant expression that must have the same value under both toolchains."""
    text = reference.declarations()
    for name, (parameters, body) in reference.macros().items():
        if parameters is None and body and not re.search(r"[{};#]|_Pragma|__attribute__|^[a-z_A-Z ]*[a-z]$", body):
            yield name, f"({name})"
    for name, declaration in reference.functions().items():
        signature = re.sub(r"^(extern|static) ", "", declaration).replace(f"{name} (", "(", 1)
        yield name, f"__builtin_types_compatible_p(__typeof__({name}), {signature})"
    for name in variables(text):
        yield name, f"sizeof &{name}"
    for kind, tag, members in re.findall(rf"\b(struct|union|enum) ({NAME})? *\{{(.*?)\}}", text):
        if kind == "enum":
            yield from ((name, name) for name in re.findall(rf"(?:^|,) *({NAME})", members))
        elif tag:
            names = [declared_name(member) for member in members.split(";")[:-1]]
            yield from ((tag, f"__builtin_offsetof({kind} {tag}, {name})") for name in names)
    for definition in re.findall(r"\btypedef ([^;]*);", re.sub(r"\{.*?\}", "", text)):
        name = declared_name(definition)
        yield name, f"sizeof({name}{' *' if name == OWN_LAYOUT else ''})"


def header_gaps(reference: Path, own: Path) -> Iterator[Gap]:
    shared = []
    for header in sorted(path.name for path in (reference / "caml").glob("*.h")):
        if not (own / "caml" / header).exists():
            yield Gap(header, "is missing")
            continue
        shared.append(header)
        theirs, ours = Source(reference, (header,)), Source(own, (header,))
        macros = ours.macros()
        for name, (parameters, _) in theirs.macros().items():
            if name not in macros:
                yield Gap(name, f"is not a macro after {header}")
            elif macros[name][0] != parameters:
                yield Gap(name, f"has {macros[name][0]} parameters, and not {parameters}")
        for name in theirs.functions().keys() - ours.functions().keys():
            yield Gap(name, f"is not a function after {header}")

    theirs, ours = Source(reference, tuple(shared)), Source(own, tuple(shared))
    names = {expression: name for name, expression in questions(theirs)}
    expected = theirs.values(names)
    found = ours.values(expected)
    for expression, value in expected.items():
        if found.get(expression) != value:
            yield Gap(
                names[expression], f"differs: {expression} is {found.get(expression, 'an error')}, and not {value}"
            )


def defined_symbols(*arguments: str | Path) -> set[str]:
    return set(re.findall(r" [A-Zu] (caml_\w+)$", run("nm", "--defined-only", *arguments), re.MULTILINE))


def symbol_gaps(reference: Path, own: Path, pannier: Path) -> Iterator[Gap]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "empty.ml").touch()
        # Exporting the symbols keeps the linker from dropping those that nothing uses.
        run(pannier, "opt", "empty.ml", "-cclib", "-rdynamic", "-o", "empty", folder=folder)
        defined = defined_symbols("--dynamic", folder / "empty")

    runtime = defined_symbols(reference / "libasmrun.a")
    primitives = set(run("ocamlrun", "-p").split())
    wanted = {name for name in runtime if name.removesuffix("_unboxed") in primitives}
    wanted |= defined_symbols(reference / "libunixnat.a", reference / "libthreadsnat.a")
    headers = Source(own, tuple(sorted(path.name for path in (own / "caml").glob("*.h"))), ("-DCAML_INTERNALS",))
    headers.output("-fsyntax-only", "-Wall", "-Wextra", "-Werror", language="c++")
    functions = headers.functions()
    wanted |= {name for name in functions if functions[name].startswith("extern")}
    wanted |= set(variables(headers.declarations()))
    yield from (Gap(name, "is not defined in programs") for name in sorted(wanted - defined))


def main() -> int:
    if len(sys.argv) != 2:
        print(__doc__, file=sys.stderr)
        return 2
    pannier = Path(sys.argv[1]).resolve()
    reference, own = Path(run("ocamlopt", "-where").strip()), Path(run(pannier, "opt", "-where").strip())
    gaps = {gap.name: gap for gap in [*header_gaps(reference, own), *symbol_gaps(reference, own, pannier)]}
    patterns = " ".join(ABSENT.values()).split()
    known = {name for name in gaps if re.fullmatch("|".join(patterns), name)}
    faults = [f"{name} {gap.fault}" for name, gap in gaps.items() if name not in known]
    faults += [
        f"{it} is listed as absent, and is not" for it in patterns if not any(re.fullmatch(it, name) for name in known)
    ]
    print(*faults, f"{len(faults)} faults in the C interface, and {len(known)} names left out on purpose", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
