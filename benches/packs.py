#!/usr/bin/env python3
"""Time a build of a functor pack of 200 members beside that of the same code as a plain library, and print medians.

The builds take turns, and each starts from an empty cache.
"""

import argparse
import random
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

import synth
from builds import run

MEMBERS = 200
FUNCTIONS = 20
RING = "type t = int\nlet zero = 0\nlet add a b = (a + b) land 0xffff\nlet of_int n = n\nlet to_int n = n\n"
SIGNATURE = "type t\nval zero : t\nval add : t -> t -> t\nval of_int : int -> t\nval to_int : t -> int\n"


def ordinary(index: int) -> str:
    """A module of the `synth` workspace that uses two earlier members, and a function over the parameter."""
    others = [f"M{index - 1}.", f"M{index // 2}."] if index else [""]
    total = "let total numbers = List.fold_left (fun sum n -> Ring.add sum (Ring.of_int (score n))) Ring.zero numbers"
    return f"{synth.unit(random.Random(index), others)}\n{total}\n"


def dense(index: int) -> str:
    """Functions that do nothing but call the parameter and earlier members: the worst case for a pack."""
    lines = [f"let seed = Ring.of_int {index}"]
    for number in range(FUNCTIONS):
        base = f"Ring.add M{index // 2}.seed (M{index - 1}.f{number} [])" if index else "Ring.zero"
        lines.append(f"let rec f{number} = function [] -> {base} | x :: rest -> Ring.add (Ring.of_int x) (f{number} rest)")
    return "\n".join([*lines, "let total = f0\n"])


def write(root: Path, member: Callable[[int], str], is_pack: bool) -> None:
    last = f"M{MEMBERS - 1}.total [ 1; 2 ]"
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


def build(command: list[str], member: Callable[[int], str], is_pack: bool) -> float:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "workspace")
        write(root, member, is_pack)
        return run(command, root).seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pannier", type=Path)
    parser.add_argument("--release", action="store_true")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    command = [str(arguments.pannier.resolve()), "build", *["--release"] * arguments.release]
    print("| Members | Plain (s) | Pack (s) | Ratio |\n|---|---|---|---|")
    for member in (ordinary, dense):
        turns = [[build(command, member, is_pack) for is_pack in (False, True)] for _ in range(arguments.rounds)]
        plain, pack = map(statistics.median, zip(*turns))
        print(f"| {member.__name__} | {plain:.2f} | {pack:.2f} | {pack / plain:.2f} |", flush=True)


if __name__ == "__main__":
    main()
