#!/usr/bin/env python3
"""Changes one token in each of this folder's well-typed programs, and compares pannier's verdict with ocamlopt's.

It needs pannier and ocamlopt on the PATH. It prints each mutant that one accepts and the other rejects, or that they
reject on different lines. Only the first kind makes it fail, since a mutant may well have two faults.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from record import cases, diagnostics

TOKEN = re.compile(r"""'(?:\\.[0-9]*|[^\\'])'|"(?:\\.|[^\\"])*"|[`'~?]?[\w']+|[-+*/<>=@^|&:!.#]+""", re.DOTALL)
# Replacing one of these nearly always gives a syntax error, which says little about typing.
KEYWORDS = """let in and fun function match with if then else begin end struct sig module type val of try for to downto
do done while object method class inherit exception open include functor external when as"""
STRUCTURE = frozenset([*KEYWORDS.split(), "=", "->", "|", ":", ".", ":>"])
OPTIONAL = frozenset(["rec", "mutable", "private", "virtual", "nonrec", "lazy"])
STRANGERS = ["0", "1.", '"s"', "()", "[]", "None", "true", "_", "`Other", "(fun x -> x)", "(ref [])", "int", "'a"]


def sort_of(token: str) -> str:
    """Tokens of one sort can stand in the same places."""
    first = token[0]
    if first.isupper() or first.islower() or first.isdigit():
        return "upper" if first.isupper() else "lower"
    return first if first in "`'~?\"_" else "operator"


def mutant(program: str, chance: random.Random) -> str:
    tokens = [token for token in TOKEN.finditer(program) if token[0] not in STRUCTURE]
    victim = chance.choice(tokens)
    peers = [it[0] for it in tokens if sort_of(it[0]) == sort_of(victim[0]) and it[0] not in OPTIONAL | {victim[0]}]
    if victim[0] in OPTIONAL or chance.random() < 0.1:
        replacement = ""
    else:
        replacement = chance.choice(peers if peers and chance.random() < 0.8 else STRANGERS)
    return f"{program[: victim.start()]}{replacement}{program[victim.end() :]}"


def verdict(command: list[str], folder: str) -> str:
    done = subprocess.run([*command, "main.ml"], cwd=folder, check=False, capture_output=True, text=True, errors="replace")
    if done.returncode == 0:
        return "accepted"
    if done.returncode < 0 or "Internal error" in done.stderr:
        return "crashed"
    if "Syntax error" in done.stderr:
        return "rejected by the parser"
    return "rejected on line " + "".join(line.partition(":")[0] for line in diagnostics(done.stderr)[:1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    chapters = sorted(Path(__file__).parent.glob("*.txt"))
    programs = [program for it in chapters for _, program, outcome in cases(it) if " Error" not in outcome]
    chance, accepted, differences = random.Random(args.seed), 0, 0
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(args.count):
            program = mutant(chance.choice(programs), chance)
            Path(folder, "main.ml").write_text(program)
            theirs = verdict(["ocamlopt", "-c", "-stop-after", "typing"], folder)
            ours = verdict(["pannier", "check", "-j", "1"], folder)
            if ours != theirs == "accepted":
                # ocamlopt finds a few faults, such as a primitive's wrong arity, only after typing.
                theirs = verdict(["ocamlopt", "-c"], folder)
            accepted += theirs == "accepted"
            # The two parsers may give up at different tokens.
            if ours != theirs and not (theirs == "rejected by the parser" and ours.startswith("rejected")):
                differences += not (ours.startswith("rejected") and theirs.startswith("rejected"))
                print(f"=== ocamlopt: {theirs}; pannier: {ours}\n{program}", flush=True)
    print(f"{args.count} mutants, {accepted} of them well typed, {differences} different verdicts")
    sys.exit(differences > 0)


if __name__ == "__main__":
    main()
