#!/usr/bin/env python3
"""Time pannier's builds beside dune's, in turns, and print a table of medians.

With no project, it is the workspace that synth.py writes. A project that is given must have been built once. dune gets
a copy of it with its packages vendored, and needs ocamlopt on the PATH. A cold build starts with empty caches, so
pannier's time includes unpacking those packages, and compiling what the program uses of the standard library.
"""

import argparse
import glob
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

# Takes a project's root, the source to change, and the number of the turn.
Edit = Callable[[Path, Path, int], None]

# Packages that pannier stands in for, and their libraries, which hold nothing in OCaml 5.3.
EMPTY_LIBRARIES = {"seq": "seq", "stdlib-shims": "stdlib-shims", "uchar": "uchar", "base-bytes": "bytes"}


def wipe(root: Path, _file: Path, _turn: int) -> None:
    for folder in (root / "_build", root / "_pannier", root.parent / "cache"):
        shutil.rmtree(folder, ignore_errors=True)


def rewrite(path: Path, change: Callable[[str], str]) -> None:
    path.write_text(change(path.read_text()))


def comment(root: Path, file: Path, turn: int) -> None:
    rewrite(root / file, lambda text: f"(* note {turn} *)\n{text}")


def body(root: Path, file: Path, _turn: int) -> None:
    rewrite(root / file, lambda text: text.replace(".count + 1000", ".count + 1000 + 1"))


def statement(root: Path, file: Path, turn: int) -> None:
    rewrite(root / file, lambda text: f"{text}let () = ignore (Sys.opaque_identity {turn})\n")


def export(root: Path, file: Path, turn: int) -> None:
    rewrite(root / file, lambda text: f"{text}let extra{turn} n = n + 1\n")
    rewrite(root / file.with_suffix(".mli"), lambda text: f"{text}val extra{turn} : int -> int\n")


EDITS: dict[str, Edit] = {
    "Cold": wipe,
    "No-op": lambda _root, _file, _turn: None,
    "Comment": comment,
    "Body": body,
    "New export": export,
}


def add_project_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pannier", type=Path, help="a release build of pannier")
    parser.add_argument("project", type=Path, nargs="?", help="the root of a dune project")
    parser.add_argument("file", type=Path, nargs="?", default="lib0/m0.ml", help="the source to edit, from that root")
    parser.add_argument("--target", default="./app/main.exe", help="the program to build")
    parser.add_argument("--alone", action="store_true", help="time pannier only")


def write_synth(root: Path, libraries: int) -> None:
    subprocess.run([sys.executable, Path(__file__).with_name("synth.py"), root, str(libraries)], check=True)


def copy_sources(root: Path, copy: Path) -> None:
    shutil.copytree(root, copy, ignore=shutil.ignore_patterns("_pannier", "_build", ".git"))


def copy_for_dune(root: Path, copy: Path) -> None:
    """Copies a project, with the packages of its lock file in a vendored folder."""
    copy_sources(root, copy)
    lock = root / "pannier.lock"
    packages = tomllib.loads(lock.read_text()).get("package", {}) if lock.exists() else {}
    # Several packages may come from one archive, which dune must see once.
    by_source = {str(it["source"]): (name, it) for name, it in packages.items() if "source" in it}
    for name, package in by_source.values():
        folders = (root / "_pannier/packages").glob(f"{name}.{glob.escape(package['version'])}-*")
        for folder in sorted(folders, key=lambda it: it.stat().st_mtime)[-1:]:
            shutil.copytree(folder, copy / "packages" / name, copy_function=shutil.copyfile)
    for name, library in EMPTY_LIBRARIES.items():
        if packages.get(name, {}).get("provided"):
            folder = copy / "packages" / name
            folder.mkdir(parents=True)
            (folder / "dune-project").write_text(f"(lang dune 3.0)\n(package (name {library}))\n")
            names = f"(name {library.replace('-', '_')}) (public_name {library})"
            (folder / "dune").write_text(f"(library {names} (wrapped false) (modules))\n")
    if packages:
        (copy / "packages/dune").write_text("(vendored_dirs *)\n")


class Run(NamedTuple):
    seconds: float
    megabytes: int
    output: bytes


def run(command: list[str], root: Path, remote: str = "") -> Run:
    env = os.environ | {"DUNE_CACHE": "disabled", "PANNIER_CACHE_DIR": str(root.parent / "cache")}
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        child = subprocess.Popen(command, cwd=root, env=env | {"PANNIER_REMOTE_CACHE": remote}, stdout=log, stderr=log)
        _, status, usage = os.wait4(child.pid, 0)
        seconds, child.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        log.seek(0)
        output = log.read()
    if child.returncode:
        sys.exit(f"{command[0]} failed:\n{output.decode(errors='replace')}")
    return Run(seconds, usage.ru_maxrss // 1024, output)


def row(profile: str, label: str, ours: list[Run], theirs: list[Run]) -> dict[str, float]:
    """Prints a row of the table, and gives its ratio if it has one."""
    seconds, megabytes = statistics.median(it.seconds for it in ours), max(it.megabytes for it in ours)
    peer = statistics.median(it.seconds for it in theirs) if theirs else None
    beside = f"{peer:.2f} | {peer / seconds:.1f}" if peer else " | "
    print(f"| {profile} | {label} | {megabytes} | {seconds:.3f} | {beside} |", flush=True)
    return {f"{profile}: {label}": peer / seconds} if peer else {}


def measure(root: Path, peer: Path, profile: str, args: argparse.Namespace) -> dict[str, float]:
    targets = [args.target] if args.project else []
    build = [str(args.pannier.resolve()), "build", *(["--release"] if profile == "release" else []), *targets]
    dune = ["dune", "build", "--root", ".", "--profile", profile, args.target]
    ratios: dict[str, float] = {}
    for label, edit in (EDITS | {"Body": statement} if args.project else EDITS).items():
        ours, theirs = [], []
        for turn in range(args.rounds):
            edit(root, args.file, turn)
            edit(peer, args.file, turn)
            ours.append(run(build, root))
            if not args.alone:
                theirs.append(run(dune, peer))
            if sum(it.seconds for it in ours + theirs) > args.seconds:
                break
        ratios |= row(profile, label, ours, theirs)
    is_comparable = not args.alone and not args.project
    if is_comparable and run([f"_pannier/{profile}/app"], root).output != run(["_build/default/app/main.exe"], peer).output:
        sys.exit("The two programs print different results.")

    def checkout(remote: str) -> Run:
        shutil.rmtree(root / "_pannier")
        if remote:
            shutil.rmtree(root.parent / "cache")
        return run(build, root, remote)

    row(profile, "Checkout, local cache", [checkout("") for _ in range(args.rounds)], [])
    if remote := os.environ.get("PANNIER_REMOTE_CACHE"):
        checkout(remote)  # Fills the remote.
        row(profile, "Checkout, remote cache", [checkout(remote) for _ in range(args.rounds)], [])
    return ratios


def chart(ratios: dict[str, float]) -> str:
    """A bar for each ratio, on a logarithmic scale."""
    unit = 420 / math.log10(max(10, *ratios.values()))
    parts = ['<text x="10" y="20">Times as fast as dune (logarithmic)</text>']
    for index, (label, ratio) in enumerate(ratios.items()):
        y, width = 34 + 24 * index, max(0, unit * math.log10(ratio))
        parts.append(f'<text x="170" y="{y + 14}" text-anchor="end">{label}</text>')
        parts.append(f'<rect x="180" y="{y}" width="{width:.0f}" height="18" fill="#3b6ea5"/>')
        parts.append(f'<text x="{186 + width:.0f}" y="{y + 14}">{ratio:.0f}</text>')
    frame = f'viewBox="0 0 660 {42 + 24 * len(ratios)}" font-family="sans-serif" font-size="14"'
    background = '<rect width="100%" height="100%" fill="white"/>'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', background, *parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_project_arguments(parser)
    parser.add_argument("--libraries", type=int, default=20, help="each has 25 modules, or about 2,000 lines")
    parser.add_argument("--profiles", nargs="+", choices=["dev", "release"], default=["dev", "release"])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=20, help="a row that has taken this long gets no more rounds")
    parser.add_argument("--chart", type=Path, help="write the ratios to this SVG file")
    args = parser.parse_args()
    ratios: dict[str, float] = {}
    print("| Profile | Build | Peak (MB) | pannier (s) | dune (s) | Ratio |\n|---|---|---|---|---|---|")
    for profile in args.profiles:
        with tempfile.TemporaryDirectory() as scratch:
            root, peer = Path(scratch, "workspace"), Path(scratch, "peer")
            if args.project:
                copy_sources(args.project, root)
            else:
                write_synth(root, args.libraries)
            copy_for_dune(args.project or root, peer)
            ratios |= measure(root, peer, profile, args)
    if args.chart and ratios:
        args.chart.write_text(chart(ratios))


if __name__ == "__main__":
    main()
