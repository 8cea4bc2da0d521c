#!/usr/bin/env python3
"""Time builds of workspaces with 100 targets and with 1,000, in turns, and print medians and their ratios.

A cold build starts from a cache that holds the standard library and nothing of the workspace.
"""

import argparse
import shutil
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

from builds import Run, run

SIZES = (100, 1000)
Shape = Callable[[int], dict[str, str]]


def programs(count: int) -> dict[str, str]:
    """One-line programs that share a folder."""
    manifest = "".join(f'[executable.e{n}]\npath = "bin"\nmain = "e{n}.ml"\n' for n in range(count))
    return {f"bin/e{n}.ml": f"let () = print_int {n}\n" for n in range(count)} | {"pannier.toml": manifest}


def chain(count: int) -> dict[str, str]:
    """dune libraries, each of which uses the one before, and a program that uses the last."""
    files = {"l0/l0.ml": "let f n = n + 1\n", "l0/dune": "(library (name l0))", "dune-project": "(lang dune 3.0)"}
    for n in range(1, count):
        files[f"l{n}/l{n}.ml"] = f"let f n = L{n - 1}.f n + 1\n"
        files[f"l{n}/dune"] = f"(library (name l{n}) (libraries l{n - 1}))"
    files["bin/main.ml"] = f"let () = print_int (L{count - 1}.f 0)\n"
    return files | {"bin/dune": f"(executable (name main) (libraries l{count - 1}))"}


def measure(pannier: str, files: dict[str, str], cache: Path, folder: Path) -> list[Run]:
    """A cold build, and one after an edit of the first file."""
    root = folder / "workspace"
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    if cache.exists():
        shutil.copytree(cache, folder / "cache")
    cold = run([pannier, "build"], root)
    path, text = next(iter(files.items()))
    (root / path).write_text(f"{text.rstrip()}; ()\n" if "print_int" in text else text.replace("+ 1", "+ 2"))
    return [cold, run([pannier, "build"], root)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pannier", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    pannier = str(arguments.pannier.resolve())
    print("| Workspace | Build | 100 (s) | 1,000 (s) | Ratio | 100 (MB) | 1,000 (MB) | Ratio |\n" + "|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as seed:
        cache = Path(seed, "cache")
        measure(pannier, programs(1), cache, Path(seed))

        def turn(shape: Shape, size: int) -> list[Run]:
            with tempfile.TemporaryDirectory() as folder:
                return measure(pannier, shape(size), cache, Path(folder))

        for shape in (programs, chain):
            turns = [[turn(shape, size) for size in SIZES] for _ in range(arguments.rounds)]
            for index, build in enumerate(("Cold", "Edit")):
                by_size = [[runs[index] for runs in same] for same in zip(*turns)]
                short, long = (statistics.median(it.seconds for it in runs) for runs in by_size)
                small, large = (statistics.median(it.megabytes for it in runs) for runs in by_size)
                times, memory = f"{short:.2f} | {long:.2f} | {long / short:.1f}", f"{small} | {large} | {large / small:.1f}"
                print(f"| {shape.__name__} | {build} | {times} | {memory} |", flush=True)


if __name__ == "__main__":
    main()
