#!/usr/bin/env python3
"""Times following 1,000 citations across 1,000 commits, against `git diff` between the same two commits.

Usage: python3 benches/drift.py target/release/skillwire
Exits 1 unless the median is under 100 ms, or under 3 times git's.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FILES, LINES, COMMITS, CITATIONS, RUNS = 200, 300, 1000, 1000, 21
# Neither program may depend on the user's settings.
ENVIRONMENT = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}


def run(command: list[str], directory: Path, given: bytes = b"") -> bytes:
    return subprocess.run(
        command, cwd=directory, env=ENVIRONMENT, input=given, stdout=subprocess.PIPE, check=True
    ).stdout


def statement(rng: random.Random) -> str:
    return f"    value_{rng.randrange(10**6)} = compute({rng.randrange(10**6)}, retries={rng.randrange(9)})\n"


def commit(number: int, written: dict[str, list[str]], deleted: list[str]) -> str:
    """One commit of a `git fast-import` stream."""
    parts = [f"commit refs/heads/main\ncommitter A <a@example.org> {number} +0000\ndata 0\n"]
    parts += [f"D {path}\n" for path in deleted]
    for path, lines in written.items():
        text = "".join(lines)
        parts.append(f"M 100644 inline {path}\ndata {len(text)}\n{text}\n")
    return "".join(parts)


def build_source(source: Path, rng: random.Random) -> list[str]:
    """Each commit edits three places of one file, and every hundredth renames it. Gives the first paths."""
    tree = {f"src/part{n % 20}/module{n}.py": [statement(rng) for _ in range(LINES)] for n in range(FILES)}
    first_paths = list(tree)
    stream = [commit(0, tree, [])]
    for number in range(1, COMMITS + 1):
        path = rng.choice(list(tree))
        lines = tree[path]
        for _ in range(3):
            at = rng.randrange(len(lines))
            lines[at : at + rng.randrange(3)] = [statement(rng) for _ in range(rng.randrange(4))]
        deleted = []
        if number % 100 == 0:
            deleted.append(path)
            path = f"src/moved/module{number}.py"
            tree[path] = tree.pop(deleted[0])
        stream.append(commit(number, {path: lines}, deleted))
    source.mkdir()
    run(["git", "init", "-q", "-b", "main"], source)
    run(["git", "fast-import", "--quiet"], source, "".join(stream).encode())
    run(["git", "repack", "-adfq"], source)
    return first_paths


def build_skill(project: Path, pin: str, paths: list[str], rng: random.Random) -> None:
    package = project / "skills/sdk"
    package.mkdir(parents=True)
    cited = (f"- [SRC:{rng.choice(paths)}:L{rng.randint(1, LINES)}]\n" for _ in range(CITATIONS))
    (package / "SKILL.md").write_text("---\nname: sdk\ndescription: Explains the SDK.\n---\n" + "".join(cited))
    (package / "metadata.json").write_text(json.dumps({"source_repo": "acme/sdk", "source_commit": pin}))


def milliseconds(command: list[str], directory: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=directory, env=ENVIRONMENT, stdout=subprocess.DEVNULL, check=True)
    return (time.perf_counter() - start) * 1000


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path, help="a release build of skillwire")
    binary = str(parser.parse_args().binary.resolve())
    rng = random.Random(1)
    with tempfile.TemporaryDirectory() as scratch:
        source, project = Path(scratch, "source"), Path(scratch, "project")
        paths = build_source(source, rng)
        pin = run(["git", "rev-parse", f"HEAD~{COMMITS}"], source).decode().strip()
        build_skill(project, pin, paths, rng)

        drift = [binary, "drift", "--source", f"acme/sdk={source}", "--allow-workspace-drift", "--format", "json"]
        fates: dict[str, int] = json.loads(run(drift, project))["units"][0]["drift"]["citations"]
        if fates["same"] + fates["moved"] + fates["changed"] != CITATIONS:
            sys.exit(f"not every citation was followed: {fates}")
        # The two take turns, so that other load on the machine weighs on both.
        diff = ["git", "diff", pin, "HEAD"]
        pairs = [(milliseconds(drift, project), milliseconds(diff, source)) for _ in range(RUNS)]
    ours, gits = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"{CITATIONS} citations in {FILES} files across {COMMITS} commits: {fates}")
    print(f"median of {RUNS} runs: skillwire drift {ours:.1f} ms, git diff {gits:.1f} ms, ratio {ours / gits:.2f}")
    return 0 if ours < 100 or ours < 3 * gits else 1


if __name__ == "__main__":
    sys.exit(main())
