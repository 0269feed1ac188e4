#!/usr/bin/env python3
"""Times 1,000 tripwires against a change of 10,000 paths.

Usage: benches/tripwires.py PATH-TO-SKILLWIRE

Each figure is the median wall time of `skillwire check --base --head --format json`, start-up and the diff included.
The exit code is 1 if a case with wires takes 200 ms or more.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WIRES = 1_000
FILES_EACH = 10
RUNS = 11
BUDGET_MS = 200.0
ENVIRONMENT = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}


def glob(index: int) -> str:
    """Four shapes, two of them with no fixed start. Each spans the files of one package."""
    shapes = ["packages/p{}/**", "**/p{}/src/*.txt", "packages/*/src/m{}_?.txt", "*/m{}_[0-9].txt"]
    return shapes[index % len(shapes)].format(index)


def in_toml() -> dict[str, str]:
    wires = (f'[[tripwire]]\nname = "w{i}"\npaths = ["{glob(i)}"]\neffect = "warn"\n' for i in range(WIRES))
    return {"skillwire.toml": "".join(wires)}


def in_turtle() -> dict[str, str]:
    wires = (
        f'<urn:w{i}> a :Policy ; :boundary "action" ; :appliesTo "{glob(i)}" ; :effect "warn" .\n' for i in range(WIRES)
    )
    return {
        "skillwire.toml": '[policies]\nfiles = ["wires.ttl"]\n',
        "wires.ttl": "@prefix : <http://aegis.gastown.local/ontology/> .\n" + "".join(wires),
    }


def commit(files: dict[str, str]) -> str:
    """A commit on `main`, in the language of `git fast-import`."""
    edits = (f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items())
    return "commit refs/heads/main\ncommitter Bench <bench@example.org> 0 +0000\ndata 0\n" + "".join(edits)


def measure(binary: Path, base: dict[str, str], crossed: int) -> float:
    changed = {f"packages/p{i}/src/m{i}_{j}.txt": f"{i} {j}\n" for i in range(WIRES) for j in range(FILES_EACH)}
    with tempfile.TemporaryDirectory() as root:
        subprocess.run(["git", "init", "-q", "-b", "main"], cwd=root, env=ENVIRONMENT, check=True)
        history = (commit(base) + commit(changed)).encode()
        subprocess.run(["git", "fast-import", "--quiet"], cwd=root, env=ENVIRONMENT, input=history, check=True)
        command = [str(binary), "check", "--base", "main~1", "--head", "main", "--format", "json"]
        times: list[float] = []
        for _ in range(RUNS):
            start = time.perf_counter()
            output = subprocess.run(command, cwd=root, env=ENVIRONMENT, capture_output=True, check=True).stdout
            times.append((time.perf_counter() - start) * 1000)
    spanned = [len(finding["data"]["files"]) for finding in json.loads(output)["findings"]]
    if spanned != [FILES_EACH] * crossed:
        sys.exit(f"expected {crossed} crossings of {FILES_EACH} files each, and got {len(spanned)} of {set(spanned)}")
    return statistics.median(times)


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    binary = Path(sys.argv[1]).resolve()
    print(f"{'no wires':28}{measure(binary, {'README': ''}, 0):8.0f} ms")
    slowest = 0.0
    for name, base in [("wires in skillwire.toml", in_toml()), ("wires in Turtle", in_turtle())]:
        took = measure(binary, base, WIRES)
        slowest = max(slowest, took)
        print(f"{name:28}{took:8.0f} ms")
    return int(slowest >= BUDGET_MS)


if __name__ == "__main__":
    sys.exit(main())
