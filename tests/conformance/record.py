#!/usr/bin/env python3
"""Rewrites the outcomes in this folder's chapters with what ocamlopt 5.3 does.

Usage: record.py CHAPTER.txt...   (with ocamlopt on the PATH)

A chapter is a list of cases. Each has a line `=== name`, a program, a line `---` and the outcome: the place of each
warning and of the error, or else what the program prints and, unless it is 0, its exit code.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

PLACE = re.compile(r'File "[^"]*", lines? (\d+)(?:-\d+)?(?:, characters (\d+)-\d+)?:')
KIND = re.compile(r"Error|Warning \d+|Alert \w+")
EXAMPLE = "Here is an example of a case that is not matched:"
UNNAMEABLE = ("_", "*extension*", "`AnyOtherTag")


def cases(chapter: Path) -> list[tuple[str, str, str]]:
    """The name, program and recorded outcome of each case."""
    found = []
    for case in ("\n" + chapter.read_text()).split("\n=== ")[1:]:
        name, _, rest = case.partition("\n")
        program, _, outcome = (rest + "\n").partition("\n---\n")
        found.append((name, program.rstrip() + "\n", outcome.rstrip()))
    return found


def diagnostics(messages: str) -> list[str]:
    """A line for each diagnostic, in the order of the source. An error stands alone."""
    found: list[tuple[int, int, str]] = []
    place = (0, 0)
    lines = messages.splitlines()
    for previous, line in zip(["", *lines], lines):
        if header := PLACE.match(line):
            place = (int(header[1]), int(header[2] or 0))
        elif kind := KIND.match(line):
            found.append((*place, kind[0]))
        elif previous.strip() == EXAMPLE and line.strip() not in UNNAMEABLE:
            found.append((*place, f"Missing {line.strip()}"))
    errors = [entry for entry in found if entry[2] == "Error"]
    return [f"{line}:{column} {text}" for line, column, text in errors[:1] or sorted(found)]


def outcome(program: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "main.ml").write_text(program)
        build = subprocess.run(["ocamlopt", "main.ml", "-o", "main"], cwd=folder, capture_output=True, text=True, check=False)
        lines = diagnostics(build.stderr)
        if build.returncode == 0:
            run = subprocess.run(["./main"], cwd=folder, capture_output=True, text=True, check=False)
            lines += run.stdout.splitlines()
            lines += [f"Exit {run.returncode}"] if run.returncode else []
        return "\n".join(lines).rstrip()


def main() -> None:
    for chapter in map(Path, sys.argv[1:]):
        recorded = (f"=== {name}\n{program}---\n{outcome(program)}\n" for name, program, _ in cases(chapter))
        chapter.write_text("\n".join(recorded))


if __name__ == "__main__":
    main()
