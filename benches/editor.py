#!/usr/bin/env python3
"""Time the language server's diagnostics and completion after an edit, beside dune's no-op build of the same project.

Each edit changes a line that is added at the end of one source, and never gives the same text twice. Diagnostics are
timed for a type error that comes and goes, and completion for a name that is half typed. Nothing is saved.

With no project, it is the workspace that synth.py writes. A project that is given must have been built or fetched, and
its packages stay in the usual cache. dune gets a copy of it with those packages vendored, and needs ocamlopt on the PATH.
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
from typing import Any

from builds import add_project_arguments, copy_for_dune, run, write_synth

# Long enough for the server to check the whole workspace, which it does after it has answered.
PAUSE = 0.6

Message = dict[str, Any]


class Editor:
    """A language client with one open file."""

    def __init__(self, server: "subprocess.Popen[bytes]", file: Path) -> None:
        assert server.stdin and server.stdout
        self.requests, self.replies = server.stdin, server.stdout
        self.document, self.text, self.version = {"uri": file.as_uri()}, file.read_text() + "\n", 0

    def send(self, method: str, params: Message, **more: int) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.requests.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.requests.flush()

    def receive(self) -> Message:
        length = int(self.replies.readline().split(b":")[1])
        self.replies.readline()
        message: Message = json.loads(self.replies.read(length))
        return message

    def ask(self, method: str, params: Message) -> Any:
        self.send(method, params, id=1)
        while "method" in (message := self.receive()):
            pass
        return message["result"]

    def end_with(self, line: str) -> None:
        self.version += 1
        document = self.document | {"version": self.version}
        self.send("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": self.text + line}]})

    def diagnose(self, turn: int) -> None:
        self.end_with(f"let _ = 1 + {turn}" if turn % 2 else f'let _ = 1 + "{turn}"')
        while (found := self.receive()["params"]).get("version") != self.version:
            pass
        if sum(it["severity"] == 1 for it in found["diagnostics"]) != 1 - turn % 2:
            sys.exit(f"Edit {turn} gave these diagnostics: {found['diagnostics']}")

    def complete(self, turn: int) -> None:
        line = f"let _ = {turn} + Stdlib.List.le"
        self.end_with(line)
        position = {"line": self.text.count("\n"), "character": len(line)}
        found = self.ask("textDocument/completion", {"textDocument": self.document, "position": position})
        if "length" not in (item["label"] for item in found):
            sys.exit(f"Edit {turn} gave these completions: {found}")


def measure(pannier: Path, root: Path, file: Path, rounds: int, env: dict[str, str]) -> dict[str, list[float]]:
    subprocess.run([pannier, "check"], cwd=root, env=env, check=True)
    with subprocess.Popen([pannier, "lsp"], env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        editor = Editor(server, root / file)
        editor.ask("initialize", {"rootUri": root.as_uri(), "capabilities": {}})
        times: dict[str, list[float]] = {"Opening the file": [], "Diagnostics": [], "Completion": []}
        turns = [("Opening the file", editor.diagnose, -1)]
        turns += [("Diagnostics", editor.diagnose, turn) for turn in range(rounds)]
        turns += [("Completion", editor.complete, turn) for turn in range(rounds)]
        for name, step, turn in turns:
            start = time.perf_counter()
            step(turn)
            times[name].append(time.perf_counter() - start)
            time.sleep(PAUSE if turn >= 0 else 10 * PAUSE)
        return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_project_arguments(parser)
    parser.add_argument("--rounds", type=int, default=20)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        root, env = (args.project or Path(scratch, "workspace")).resolve(), dict(os.environ)
        if not args.project:
            write_synth(root, 20)
            env["PANNIER_CACHE_DIR"] = str(root.parent / "cache")
        times = measure(args.pannier.resolve(), root, args.file, args.rounds, env)
        if not args.alone:
            copy, build = Path(scratch, "copy"), ["dune", "build", "--root", ".", args.target]
            copy_for_dune(root, copy)
            run(build, copy)
            times["dune's no-op build"] = [run(build, copy).seconds for _ in range(args.rounds)]

    print("| | Median, ms | Worst, ms |\n|---|---|---|")
    medians = {name: statistics.median(all_times) for name, all_times in times.items()}
    for name, all_times in times.items():
        print(f"| {name} | {1000 * medians[name]:.1f} | {1000 * max(all_times):.1f} |")
    if not args.alone:
        ratio = medians["dune's no-op build"] / medians["Diagnostics"]
        print(f"\nDiagnostics are {ratio:.0f} times as fast as dune's no-op build.")


if __name__ == "__main__":
    main()
