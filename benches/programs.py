#!/usr/bin/env python3
"""Runs the programs of benches/programs as built by pannier and by ocamlopt, in turns, and prints a table.

A folder is a workspace, and ocamlopt builds its mono.ml: the same program written by hand without functors.
"""

import argparse
import hashlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

PROGRAMS = Path(__file__).resolve().with_name("programs")


class Run(NamedTuple):
    seconds: float
    peak_megabytes: float
    output_digest: bytes


def build(pannier: Path, program: Path, scratch: Path) -> list[Path]:
    """The executables of ocamlopt and of pannier."""
    ours, theirs = scratch / "ours", scratch / "theirs"
    theirs.mkdir()
    if program.is_dir():
        shutil.copytree(program, ours)
        source, arguments, name = program / "mono.ml", [], "app"
    else:
        ours.mkdir()
        shutil.copy(program, ours)
        source, arguments, name = program, [program.name], program.stem
    shutil.copy(source, theirs)
    subprocess.run(["ocamlopt", "-w", "-a", source.name, "-o", name], cwd=theirs, check=True)
    subprocess.run([pannier, "build", "--release", *arguments], cwd=ours, check=True, capture_output=True)
    return [theirs / name, ours / "_pannier/release" / name]


def run(executable: Path) -> Run:
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        redirection = (os.POSIX_SPAWN_DUP2, output.fileno(), 1)
        child = os.posix_spawn(executable, [str(executable)], os.environ, file_actions=[redirection])
        _, status, usage = os.wait4(child, 0)
        seconds = time.perf_counter() - start
        if status != 0:
            sys.exit(f"{executable} failed")
        output.seek(0)
        return Run(seconds, usage.ru_maxrss / 1024, hashlib.file_digest(output, "sha256").digest())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pannier", type=Path)
    parser.add_argument("names", nargs="*", help="the programs to run, if not all")
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()

    print("| Program | ocamlopt, s | pannier, s | Speed | ocamlopt, MB | pannier, MB |\n|---|---|---|---|---|---|")
    speeds = []
    for program in sorted(PROGRAMS.iterdir()):
        if options.names and program.stem not in options.names:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            executables = build(options.pannier.resolve(), program, Path(scratch))
            theirs, ours = zip(*([run(executable) for executable in executables] for _ in range(options.rounds)))
        if any(one.output_digest != theirs[0].output_digest for one in ours):
            sys.exit(f"{program.stem} printed something else than under ocamlopt")
        seconds = [statistics.median(one.seconds for one in runs) for runs in (theirs, ours)]
        peaks = [max(one.peak_megabytes for one in runs) for runs in (theirs, ours)]
        speeds.append(seconds[0] / seconds[1])
        cells = [program.stem, *(f"{figure:.2f}" for figure in (*seconds, speeds[-1])), *(f"{peak:.0f}" for peak in peaks)]
        print(f"| {' | '.join(cells)} |", flush=True)
    print(f"\nGeometric mean {statistics.geometric_mean(speeds):.2f}, least {min(speeds):.2f}.")


if __name__ == "__main__":
    main()
