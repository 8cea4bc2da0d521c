#!/usr/bin/env python3
"""Compare the interfaces of the bundled compiler-libs with OCaml's.

Usage: scripts/compare_compiler_libs.py, with OCaml 5.3's ocamlopt on PATH.

ocamlopt checks that its own module has the signature in our .mli file, so an extra or different item is an error.
So is a missing item, except in the modules of which we have only a part.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

STDLIB = Path(__file__).resolve().parent.parent / "stdlib"
PARTIAL = "Btype Builtin_attributes Clflags Env Load_path Misc Parser Printtyp Topdirs Toploop"
# Its items are declarations as written, which the book explains.
DIFFERENT = "Types"


def differences(interface: Path, module: str, folder: Path) -> str:
    """What ocamlopt reports about one module; nothing if the two agree."""
    # That a type is also a private module's says nothing to a user.
    text = re.sub(r"= \w+__\w+\.\w+ =", "=", interface.read_text())
    program = f"module type Ours = sig\n{text}\nend\nmodule Has_no_more : Ours = {module}\n"
    if module not in PARTIAL.split():
        program += f"module Has_all (M : Ours) : module type of {module} = M\n"
    source = folder / f"compare_{module.lower()}.ml"
    source.write_text(program)
    command = ["ocamlopt", "-w", "-a", "-alert", "-all", "-I", "+compiler-libs", "-stop-after", "typing", "-c"]
    result = subprocess.run([*command, str(source)], check=False, capture_output=True, text=True)
    return "" if result.returncode == 0 else result.stderr or "ocamlopt failed"


def main() -> int:
    interfaces = {path.stem.capitalize(): path for path in sorted(STDLIB.glob("compiler-libs*/*.mli"))}
    modules = [module for module in interfaces if "__" not in module and module != DIFFERENT]
    with tempfile.TemporaryDirectory() as folder:
        reports = {it: report for it in modules if (report := differences(interfaces[it], it, Path(folder)))}
    for module, report in reports.items():
        print(f"{module} differs:\n{report}")
    print(f"{len(modules) - len(reports)} of {len(modules)} modules agree")
    return 1 if reports else 0


if __name__ == "__main__":
    sys.exit(main())
