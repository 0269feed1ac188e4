#!/usr/bin/env python3
"""Times everyday changes and a full scan beside agnix and `git diff --name-only`, all in one run.

    benches/everyday.py target/release/skillwire AGNIX REPOSITORY

The arguments and the needs are those of `speed.py`. Exits with 1 if a target is missed.
"""

import sys
import tempfile
from pathlib import Path

from speed import DIFF, Job, git, measure, offline_arguments, row, with_one_edit
from stale import write

ROUNDS = 41
LIBRARY = {
    "pyproject.toml": '[project]\nname = "kiln"\nversion = "1.0.0"\n',
    "kiln/__init__.py": "from .api import open_kiln\n",
    "kiln/api.py": "def open_kiln(host):\n    return host\n\n\ndef close_kiln(host):\n    return None\n",
    "kiln/spare.py": "SPARE = 1\n",
}
CODE_CHANGES: dict[str, dict[str, str | None]] = {
    "A function's body is edited": {"kiln/api.py": LIBRARY["kiln/api.py"].replace("None", "False")},
    "An exported function is renamed": {"kiln/api.py": LIBRARY["kiln/api.py"].replace("close_", "shut_")},
    "A module is deleted": {"kiln/spare.py": None},
}


def with_code_change(source: Path, repository: Path, files: dict[str, str | None]) -> Path:
    """A clone that holds a small library, and whose last commit changes that."""
    git(source, "clone", "-q", ".", str(repository))
    write(repository, {**LIBRARY})
    write(repository, files)
    return repository


def compare(skillwire: str, agnix: str, source: Path, scratch: Path) -> bool:
    edited = with_one_edit(source, scratch / "skill", 1)
    clones = [with_code_change(source, scratch / str(at), files) for at, files in enumerate(CODE_CHANGES.values())]
    jobs = [
        Job([agnix, "."], edited),
        Job([skillwire, "check"], edited),
        Job(["git", "diff", "--name-only", "HEAD~1", "HEAD"], edited),
        *(Job([skillwire, *DIFF], clone) for clone in [edited, *clones]),
    ]
    peer, full, listing, one, *code = measure(jobs, ROUNDS)
    print(f"| agnix, full scan | {peer} | | |\n| `git diff --name-only` | {listing} | | |")

    speedup, slowdown = peer.seconds / one.seconds, one.seconds / listing.seconds
    met = [speedup >= 40 and slowdown <= 3]
    compared = f"{speedup:.0f} times faster than agnix; {slowdown:.1f} times as long as git"
    row("One-skill change", one, compared, "40 times; 3 times", met[-1])
    for work, cost in zip(CODE_CHANGES, code, strict=True):
        speedup = peer.seconds / cost.seconds
        met.append(speedup >= 10)
        row(work, cost, f"{speedup:.1f} times faster than agnix", "10 times", met[-1])
    speedup = peer.seconds / full.seconds
    met.append(speedup >= 6 and full.mib < 40)
    row("Full scan", full, f"{speedup:.1f} times faster than agnix", "6 times, in 40 MiB", met[-1])
    return all(met)


def main() -> int:
    skillwire, agnix, source = offline_arguments(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        return 0 if compare(skillwire, agnix, source, Path(scratch)) else 1


if __name__ == "__main__":
    sys.exit(main())
