#!/usr/bin/env python3
"""Compare the names and types in each standard library module with ocamlopt's.

Usage: scripts/compare_stdlib.py PANNIER [MODULE...], with OCaml 5.3's ocamlopt on PATH.

ocamlopt prints a module's signature. pannier then checks that its own module has that signature,
and that the signature has everything in its module, so a missing, extra or different item is an error.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

# The reference has these beside Stdlib, and not in it.
INTERNALS = ["CamlinternalFormat", "CamlinternalFormatBasics"]
LIBRARIES = ["Dynlink", "Runtime_events"]


def reference_signature(module: str, folder: Path) -> str:
    """The definition of a module type `Reference`, as ocamlopt sees `module`."""
    source = folder / "ask.ml"
    # pannier reaches the internal ones through aliases, whose types keep their equations.
    asked = f"struct include {module} end" if module in INTERNALS else module
    source.write_text(f"module type Reference = module type of {asked}\n")
    command = ["ocamlopt", "-w", "-a", "-alert", "-all", "-I", f"+{module.lower()}", "-i", str(source)]
    text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    # ocamlopt leaves out `Stdlib.` even where a type repeats the face's under the same name.
    text = re.sub(r"type (\w+) =\s+\1 =", r"type \1 = Stdlib.\1 =", text)
    return re.sub(r"Stdlib__(\w+)", r"Stdlib.\1", text)


def differences(pannier: str, module: str, folder: Path) -> str:
    """What pannier reports about one module; nothing if the two agree."""
    program = reference_signature(module, folder) + f"module Has_all : Reference = {module}\n"
    # The face has more aliases than the reference's, for the modules that compiled code calls.
    if module != "Stdlib":
        program += f"module Has_no_more (M : Reference) : module type of {module} = M\n"
    source = folder / f"compare_{module.lower()}.ml"
    source.write_text(program)
    result = subprocess.run([pannier, "check", source.name], cwd=folder, check=False, capture_output=True, text=True)
    return "" if result.returncode == 0 else result.stderr or "pannier failed"


def main() -> int:
    if len(sys.argv) < 2:
        print(__doc__, file=sys.stderr)
        return 2
    pannier = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        members = re.findall(r"module (\w+) =", reference_signature("Stdlib", folder))
        modules = sys.argv[2:] or ["Stdlib", *members, *INTERNALS, *LIBRARIES]
        reports = {module: report for module in modules if (report := differences(pannier, module, folder))}
    for module, report in reports.items():
        print(f"{module} differs:\n{report}")
    print(f"{len(modules) - len(reports)} of {len(modules)} modules agree")
    return 1 if reports else 0


if __name__ == "__main__":
    sys.exit(main())
