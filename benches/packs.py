#!/usr/bin/env python3
"""Time a build of a functor pack of 200 members beside that of the same code as a plain library, and print medians.

The builds take turns. Each starts from a cache that holds only the standard library.
"""

import argparse
import os
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

MEMBERS = 200
FUNCTIONS = 20
RING = "type t = int\nlet zero = 0\nlet add a b = (a + b) land 0xffff\nlet of_int n = n\nlet to_int n = n\n"
SIGNATURE = "type t\nval zero : t\nval add : t -> t -> t\nval of_int : int -> t\nval to_int : t -> int\n"


def member(index: int) -> str:
    """Functions that use the parameter and two earlier members."""
    lines = [f"let seed = Ring.of_int {index}"]
    for number in range(FUNCTIONS):
        base = f"Ring.add M{index // 2}.seed (M{index - 1}.f{number} [])" if index else "Ring.zero"
        lines.append(f"let rec f{number} = function [] -> {base} | x :: rest -> Ring.add (Ring.of_int x) (f{number} rest)")
    return "\n".join(lines) + "\n"


def write(root: Path, is_pack: bool) -> None:
    last = f"M{MEMBERS - 1}.f0 [ 1; 2 ]"
    option = 'parameters = ["Ring"]' if is_pack else 'namespace = "pack"'
    files = {f"lib/m{index}.ml": member(index) for index in range(MEMBERS)}
    files["pannier.toml"] = f'[library.lib]\n{option}\n\n[executable.app]\nlibraries = ["lib"]\n'
    files["lib/ring.mli"] = SIGNATURE
    files["app/ring.ml" if is_pack else "lib/ring.ml"] = RING
    files["app/main.ml"] = (
        f"module L = Lib (Ring)\nlet () = print_int (L.{last})\n"
        if is_pack
        else f"let () = print_int Lib.(Ring.to_int ({last}))\n"
    )
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)


def processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def build(command: list[str], root: Path, cache: Path) -> tuple[float, float]:
    """The elapsed time and the processor time, in seconds."""
    start, used = time.perf_counter(), processor_time()
    subprocess.run(command, cwd=root, env=os.environ | {"PANNIER_CACHE_DIR": str(cache)}, check=True)
    return time.perf_counter() - start, processor_time() - used


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pannier", type=Path)
    parser.add_argument("--release", action="store_true")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    command = [str(arguments.pannier.resolve()), "build", *["--release"] * arguments.release]
    with tempfile.TemporaryDirectory() as folder:
        top = Path(folder)
        (top / "warm.ml").write_text("let () = print_int 0\n")
        build([*command, "warm.ml"], top, top / "warm")
        times: dict[str, list[tuple[float, float]]] = {"plain": [], "pack": []}
        for turn in range(arguments.rounds):
            for form, taken in times.items():
                root, cache = top / f"{form}{turn}", top / f"{form}{turn}.cache"
                write(root, form == "pack")
                shutil.copytree(top / "warm", cache)
                taken.append(build(command, root, cache))
    print("| Seconds | Plain | Pack | Ratio |\n|---|---|---|---|")
    for column, title in enumerate(["Elapsed", "Processor"]):
        plain, pack = (statistics.median(pair[column] for pair in taken) for taken in times.values())
        print(f"| {title} | {plain:.2f} | {pack:.2f} | {pack / plain:.2f} |")


if __name__ == "__main__":
    main()
