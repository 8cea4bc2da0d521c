#!/usr/bin/env python3
"""Time how long the language server's diagnostics take to follow an edit, beside dune's no-op build.

The workspace is the one that synth.py writes, and the edits are to the module on which all others depend. They put a
type error into a function's body and take it out again, never giving the same text twice. It needs dune and ocamlopt
on the PATH, unless --alone is given.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import IO

from builds import run

# Long enough for the server to finish what it does after it has sent the diagnostics.
PAUSE = 0.3


def edit(requests: IO[bytes], replies: IO[bytes], file: Path, text: str) -> tuple[float, int]:
    """The time until the file's diagnostics come, and how many they are."""
    params = {"textDocument": {"uri": file.as_uri()}, "contentChanges": [{"text": text}]}
    body = json.dumps({"jsonrpc": "2.0", "method": "textDocument/didChange", "params": params}).encode()
    start = time.perf_counter()
    requests.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    requests.flush()
    while True:
        length = int(replies.readline().split(b":")[1])
        replies.readline()
        found = json.loads(replies.read(length))["params"]
        if found.get("uri") == file.as_uri():
            return time.perf_counter() - start, len(found["diagnostics"])


def latency(pannier: Path, root: Path, rounds: int) -> float:
    env = os.environ | {"PANNIER_CACHE_DIR": str(root.parent / "cache")}
    file, times = root / "lib0/m0.ml", []
    with subprocess.Popen([pannier, "lsp"], env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        edit(server.stdin, server.stdout, file, file.read_text())
        for turn in range(2 * rounds):
            time.sleep(PAUSE)
            operand = f"{turn}" if turn % 2 else f'"{turn}"'
            text = file.read_text().replace(".count + 1000", f".count + {operand}")
            seconds, count = edit(server.stdin, server.stdout, file, text)
            if count != 1 - turn % 2:
                sys.exit(f"Edit {turn} gave {count} diagnostics.")
            times.append(seconds)
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pannier", type=Path, help="a release build of pannier")
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--alone", action="store_true", help="time pannier only")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "workspace").resolve()
        subprocess.run([sys.executable, Path(__file__).with_name("synth.py"), root, "20"], check=True)
        ours = latency(args.pannier.resolve(), root, args.rounds)
        print(f"Diagnostics after an edit: {ours:.3f} s")
        if not args.alone:
            build = ["dune", "build", "--root", ".", "./app/main.exe"]
            run(build, root)
            theirs = statistics.median(run(build, root)[0] for _ in range(args.rounds))
            print(f"dune's no-op build: {theirs:.2f} s, which is {theirs / ours:.0f} times as long")


if __name__ == "__main__":
    main()
