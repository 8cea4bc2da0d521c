#!/usr/bin/env python3
"""Times the operations of operations.ml as built by pannier and by ocamlopt, and prints them, the slowest first."""

import argparse
import statistics
import subprocess
import tempfile
from pathlib import Path

from programs import build


def nanoseconds(executable: Path, names: list[str]) -> dict[str, float]:
    output = subprocess.run([executable, *names], check=True, capture_output=True, text=True).stdout
    return {name: float(figure) for name, figure in (line.split("\t") for line in output.splitlines())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pannier", type=Path)
    parser.add_argument("names", nargs="*", help="how the names of the operations to run start, if not all")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        executables = build(options.pannier.resolve(), Path(__file__).with_suffix(".ml"), Path(scratch))
        theirs, ours = (nanoseconds(executable, options.names) for executable in executables)
    speeds = {name: theirs[name] / ours[name] for name in ours}
    print("| Operation, size | ocamlopt, ns | pannier, ns | Speed |\n|---|---|---|---|")
    for name, speed in sorted(speeds.items(), key=lambda item: item[1]):
        print(f"| {name} | {theirs[name]:.0f} | {ours[name]:.0f} | {speed:.2f} |")
    print(f"\nGeometric mean {statistics.geometric_mean(speeds.values()):.2f}, least {min(speeds.values()):.2f}.")


if __name__ == "__main__":
    main()
