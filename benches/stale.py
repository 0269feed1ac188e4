#!/usr/bin/env python3
"""Times a change to code in a large repository, where any instruction may have gone stale.

    benches/stale.py target/release/skillwire

The needs are those of `speed.py`. Exits with 1 if a target is missed.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from speed import DIFF, Job, commit, git, measure, row

SOURCE_FILES = 20_000


def write(repository: Path, files: dict[str, str | None]) -> None:
    for path, text in files.items():
        (repository / path).parent.mkdir(parents=True, exist_ok=True)
        if text is None:
            (repository / path).unlink()
        else:
            (repository / path).write_text(text)
    commit(repository)


def module(number: int) -> str:
    """About 4 kB of Python."""
    steps = range(number * 40, number * 40 + 40)
    return "".join(
        f"def run_step_{step}(value, scale={step % 97}):\n"
        f"    return [part * scale for part in value if part > {step}]\n\n\n"
        for step in steps
    )


def large(repository: Path, named: str) -> Path:
    """The last commit renames `run_step_0`, and `AGENTS.md` names `named`."""
    repository.mkdir()
    git(repository, "init", "-q")
    modules = {f"src/part{number // 100}/module{number}.py": module(number) for number in range(SOURCE_FILES)}
    write(repository, {**modules, "AGENTS.md": f"Start with `{named}`.\n"})
    write(repository, {"src/part0/module0.py": module(0).replace("run_step_0(", "first_step(")})
    return repository


def stale_rules(skillwire: str, repository: Path) -> list[str]:
    done = subprocess.run([skillwire, *DIFF, "--format", "json"], cwd=repository, capture_output=True, check=False)
    return [finding["rule"] for finding in json.loads(done.stdout)["findings"] if finding["rule"].startswith("stale/")]


def at_scale(skillwire: str, scratch: Path) -> bool:
    named, unnamed = large(scratch / "named", "run_step_0"), large(scratch / "unnamed", "run_step_1")
    if (stale_rules(skillwire, named), stale_rules(skillwire, unnamed)) != (["stale/symbol"], []):
        sys.exit("the renamed function should be reported where it is named, and only there")
    searched, spared = measure([Job([skillwire, *DIFF], named), Job([skillwire, *DIFF], unnamed)], 5)
    is_met = searched.seconds < 2 and searched.mib < 256
    row(f"A named function goes, among {SOURCE_FILES:,} source files", searched, "", "2 s, 256 MiB", is_met)
    share = spared.seconds / searched.seconds
    row("The same, when nothing names it", spared, f"{share:.2f} times as long", "a quarter", share <= 0.25)
    return is_met and share <= 0.25


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        return 0 if at_scale(str(Path(sys.argv[1]).resolve(strict=True)), Path(scratch)) else 1


if __name__ == "__main__":
    sys.exit(main())
