#!/usr/bin/env python3
"""Times `inventory` on 1,000 real scripts, and a change to one of them.

    benches/reach.py target/release/skillwire CLONE...

The scripts are distinct ones from the last commit of the clones, which may be bare. They are put into generated
skills, five in each, and none is run. Needs git and GNU time. Exits with 1 if a target is missed.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path, PurePosixPath

from speed import DIFF, Job, commit, git, measure, row

SCRIPTS, PER_SKILL = 1000, 5
SUFFIXES = {".py", ".sh", ".js", ".mjs", ".cjs", ".ts"}
FOLDERS = {"skills", "hooks", "scripts"}


def scripts(clones: list[Path]) -> list[tuple[str, bytes]]:
    """The suffix and the content of each. The order of git's ids makes the choice a random one that repeats."""
    found: dict[str, tuple[Path, str]] = {}
    for clone in clones:
        for line in subprocess.check_output(["git", "ls-tree", "-r", "HEAD"], cwd=clone, text=True).splitlines():
            entry, name = line.split("\t")
            path = PurePosixPath(name)
            if entry.startswith("100") and path.suffix in SUFFIXES and FOLDERS.intersection(path.parts):
                found[entry.split()[2]] = (clone, path.suffix)
    if len(found) < SCRIPTS:
        sys.exit(f"the clones have {len(found)} distinct scripts; name more clones, to reach {SCRIPTS}")
    return [
        (suffix, subprocess.check_output(["git", "cat-file", "blob", blob], cwd=clone))
        for blob, (clone, suffix) in sorted(found.items())[:SCRIPTS]
    ]


def build(repository: Path, chosen: list[tuple[str, bytes]]) -> None:
    """The last commit adds a script that contacts a host."""
    git(repository, "init", "-q")
    for number, (suffix, content) in enumerate(chosen):
        skill = repository / f".claude/skills/s{number // PER_SKILL}"
        (skill / "scripts").mkdir(parents=True, exist_ok=True)
        (skill / "SKILL.md").write_text(f"---\nname: {skill.name}\ndescription: Does a job.\n---\nDo it.\n")
        (skill / f"scripts/f{number}{suffix}").write_bytes(content)
    commit(repository)
    (repository / ".claude/skills/s0/scripts/new.sh").write_text("curl -m 5 https://api.kiln.dev\n")
    commit(repository)


def reach_grants(skillwire: str, repository: Path) -> int:
    command = [skillwire, "inventory", "--host", "claude-code", "--format", "json"]
    roots = json.loads(subprocess.check_output(command, cwd=repository))["hosts"][0]["roots"]
    return sum(grant["kind"] == "reach" for root in roots for unit in root["units"] for grant in unit["grants"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("skillwire", type=lambda path: str(Path(path).resolve(strict=True)))
    parser.add_argument("clones", nargs="+", type=Path, metavar="CLONE")
    arguments = parser.parse_args()
    chosen = scripts(arguments.clones)
    with tempfile.TemporaryDirectory() as scratch:
        repository = Path(scratch)
        build(repository, chosen)
        grants = reach_grants(arguments.skillwire, repository)
        if grants < 2:
            sys.exit("the inventory should list what the scripts reach")
        jobs = [Job([arguments.skillwire, *command], repository) for command in (["inventory"], DIFF)]
        whole, changed = measure(jobs, 5)
    megabytes = sum(len(content) for _, content in chosen) / 1e6
    is_met = whole.seconds < 3 and whole.mib < 256
    share = changed.seconds / whole.seconds
    print("| Work | Time, peak memory | Compared | Target |\n|---|---|---|---|")
    row(f"`inventory` on {SCRIPTS:,} scripts of {megabytes:.1f} MB", whole, f"{grants} grants", "3 s, 256 MiB", is_met)
    row("A change adds one script", changed, f"{share:.3f} times as long", "a tenth", share <= 0.1)
    return 0 if is_met and share <= 0.1 else 1


if __name__ == "__main__":
    sys.exit(main())
