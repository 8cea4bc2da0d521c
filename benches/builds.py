#!/usr/bin/env python3
"""Time pannier's builds beside dune's, in turns, on the workspace that synth.py writes, and print a table of medians.

It needs dune and ocamlopt on the PATH, unless --alone is given. A cold build starts with empty caches, so pannier's
time includes the part of the standard library that the program uses.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

Edit = Callable[[Path, int], None]


def wipe(root: Path, _: int) -> None:
    for folder in (root / "_build", root / "_pannier", root.parent / "cache"):
        shutil.rmtree(folder, ignore_errors=True)


def rewrite(path: Path, change: Callable[[str], str]) -> None:
    path.write_text(change(path.read_text()))


def comment(root: Path, turn: int) -> None:
    rewrite(root / "lib0/m0.ml", lambda text: f"(* note {turn} *)\n{text}")


def body(root: Path, _: int) -> None:
    rewrite(root / "lib0/m0.ml", lambda text: text.replace(".count + 1000", ".count + 1000 + 1"))


def export(root: Path, turn: int) -> None:
    rewrite(root / "lib0/m0.ml", lambda text: f"{text}let extra{turn} n = n + 1\n")
    rewrite(root / "lib0/m0.mli", lambda text: f"{text}val extra{turn} : int -> int\n")


# Every module of the workspace depends on lib0/m0.ml.
EDITS: dict[str, Edit] = {
    "Cold": wipe,
    "No-op": lambda _root, _turn: None,
    "Comment": comment,
    "Body": body,
    "New export": export,
}


def run(command: list[str], root: Path) -> tuple[float, bytes]:
    """The command's wall time and its output."""
    env = os.environ | {"DUNE_CACHE": "disabled", "PANNIER_CACHE_DIR": str(root.parent / "cache")}
    env.pop("PANNIER_REMOTE_CACHE", None)
    start = time.perf_counter()
    done = subprocess.run(command, cwd=root, env=env, capture_output=True, check=False)
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stderr.decode(errors='replace')}")
    return time.perf_counter() - start, done.stdout


def measure(root: Path, pannier: Path, profile: str, rounds: int, alone: bool) -> None:
    tools = [[str(pannier), "build", *(["--release"] if profile == "release" else [])]]
    if not alone:
        tools.append(["dune", "build", "--root", ".", "--profile", profile, "./app/main.exe"])
    for label, edit in EDITS.items():
        turns = []
        for turn in range(rounds):
            edit(root, turn)
            turns.append([run(tool, root)[0] for tool in tools])
        ours, *theirs = (statistics.median(times) for times in zip(*turns))
        beside = f"{theirs[0]:.2f} | {theirs[0] / ours:.0f}" if theirs else " | "
        print(f"| {profile} | {label} | {ours:.3f} | {beside} |", flush=True)
    if not alone and run([f"_pannier/{profile}/app"], root)[1] != run(["_build/default/app/main.exe"], root)[1]:
        sys.exit("The two programs print different results.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pannier", type=Path, help="a release build of pannier")
    parser.add_argument("--libraries", type=int, default=20, help="each has 25 modules, or about 2,000 lines")
    parser.add_argument("--profiles", nargs="+", choices=["dev", "release"], default=["dev", "release"])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--alone", action="store_true", help="time pannier only")
    args = parser.parse_args()
    print("| Profile | Build | pannier (s) | dune (s) | Ratio |\n|---|---|---|---|---|")
    for profile in args.profiles:
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch, "workspace")
            subprocess.run([sys.executable, Path(__file__).with_name("synth.py"), root, str(args.libraries)], check=True)
            measure(root, args.pannier.resolve(), profile, args.rounds, args.alone)


if __name__ == "__main__":
    main()
