#!/usr/bin/env python3
"""Replays the last commits of some clones as pull requests with two binaries, and shows what differs by rule.

    benches/replay.py OLD NEW CLONE... [--commits N]

Each commit of a clone's first-parent history is checked against its first parent, so a merge counts as the
pull request that it merged. Clones may be bare. Nothing in them is run or changed, and no service is asked.
Exits with 1 if either binary could not check some commit, since the counts then leave that commit out.
"""

import argparse
import hashlib
import json
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

LEVELS = ("note", "warning", "error")
DIFFERENCES = ("added", "gone", "raised", "lowered", "reworded")
SECONDS_FOR_A_COMMIT = 300


@dataclass(frozen=True)
class Commit:
    clone: Path
    id: str

    def __str__(self) -> str:
        return f"{self.clone.name}@{self.id[:10]}"


@dataclass(frozen=True)
class Finding:
    commit: Commit
    rule: str
    level: str
    path: str
    line: int
    fingerprint: str
    message: str

    def __str__(self) -> str:
        return f"{self.commit} {self.level} {self.rule} {self.path}:{self.line}\n    {self.message}"


@dataclass(frozen=True)
class Verdict:
    has_failed: bool
    findings: list[Finding]


@dataclass(frozen=True)
class Difference:
    kind: str
    finding: Finding


class Unchecked(Exception):
    """A binary gave no report for a commit."""


class Binary:
    """One build of skillwire. Its reports are kept by its content, so a new build never meets an old one's."""

    def __init__(self, path: Path, reports: Path, home: Path) -> None:
        self.path = path.resolve()
        self.reports = reports / hashlib.sha256(self.path.read_bytes()).hexdigest()
        self.reports.mkdir(parents=True, exist_ok=True)
        self.environment = {"HOME": str(home), "PATH": os.environ.get("PATH", "")}

    def check(self, commit: Commit) -> Verdict:
        kept = self.reports / f"{commit.id}.json"
        if not kept.exists():
            with tempfile.NamedTemporaryFile("wb", dir=self.reports, delete=False) as partial:
                partial.write(self.run(commit))
            Path(partial.name).replace(kept)
        report = json.loads(kept.read_bytes())
        findings = [
            Finding(commit, it["rule"], it["level"], it["path"], it["line"], it["fingerprint"], it["message"])
            for it in report["findings"]
            if it["status"] == "new"
        ]
        return Verdict(report["verdict"] == "fail", findings)

    def run(self, commit: Commit) -> bytes:
        change = ["--base", f"{commit.id}^", "--head", commit.id]
        command = [str(self.path), "check", *change, "--offline", "--format", "json"]
        try:
            run = subprocess.run(
                command, cwd=commit.clone, env=self.environment, capture_output=True, timeout=SECONDS_FOR_A_COMMIT
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Unchecked(f"{commit}: {error}") from error
        if run.returncode not in (0, 1) or not run.stdout:
            said = (run.stderr or run.stdout).decode(errors="replace").strip()
            raise Unchecked(f"{commit}: {self.path.name} exited with {run.returncode}: {said}")
        return run.stdout


def last_commits(clone: Path, count: int, touching: list[str]) -> list[Commit]:
    """A first commit is no pull request, and is left out."""
    command = ["git", "rev-list", "--first-parent", "--min-parents=1", f"--max-count={count}", "HEAD", "--", *touching]
    listed = subprocess.run(command, cwd=clone, capture_output=True, text=True)
    if listed.returncode != 0:
        sys.exit(f"Cannot list the commits of {clone}; name a git clone.\n{listed.stderr.strip()}")
    return [Commit(clone.resolve(), commit) for commit in listed.stdout.split()]


def differences(old: Verdict, new: Verdict) -> Iterator[Difference]:
    """Findings pair up by their fingerprint, which outlasts a new message or level."""
    unpaired: dict[str, list[Finding]] = defaultdict(list)
    for finding in reversed(old.findings):
        unpaired[finding.fingerprint].append(finding)
    for finding in new.findings:
        if not unpaired[finding.fingerprint]:
            yield Difference("added", finding)
            continue
        before = unpaired[finding.fingerprint].pop()
        if finding.level != before.level:
            is_raised = LEVELS.index(finding.level) > LEVELS.index(before.level)
            yield Difference("raised" if is_raised else "lowered", finding)
        elif finding.message != before.message:
            yield Difference("reworded", finding)
    for left in unpaired.values():
        yield from (Difference("gone", finding) for finding in left)


def print_table(old: list[Finding], new: list[Finding], changes: list[Difference]) -> None:
    def levels(findings: list[Finding]) -> dict[str, str]:
        counts = Counter((finding.rule, finding.level) for finding in findings)
        return {rule: "/".join(str(counts[rule, level]) for level in reversed(LEVELS)) for rule, _ in counts}

    before, after = levels(old), levels(new)
    counts = Counter((change.finding.rule, change.kind) for change in changes)
    rows = [["rule", "old", "new", *DIFFERENCES]]
    for rule in sorted(before.keys() | after.keys()):
        moved = [str(counts[rule, kind] or "-") for kind in DIFFERENCES]
        rows.append([rule, before.get(rule, "-"), after.get(rule, "-"), *moved])
    widths = [max(len(cell) for cell in column) for column in zip(*rows, strict=True)]
    for rule, *cells in rows:
        print(rule.ljust(widths[0]), *(cell.rjust(width + 1) for cell, width in zip(cells, widths[1:], strict=True)))
    print("The columns `old` and `new` count errors/warnings/notes.")


def sample(findings: list[Finding], size: int, seed: int) -> list[Finding]:
    """Errors and warnings, one for each rule and commit, so that no single import of a library fills the sample."""
    groups: dict[tuple[Commit, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        if finding.level != "note":
            groups[finding.commit, finding.rule].append(finding)
    draw = random.Random(seed)
    return [draw.choice(group) for group in draw.sample(list(groups.values()), min(size, len(groups)))]


def print_list(title: str, items: Iterable[object]) -> None:
    lines = [str(item) for item in items]
    if lines:
        print(f"\n{title} ({len(lines)})", *lines, sep="\n")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("old", type=Path, help="the binary to compare against")
    parser.add_argument("new", type=Path, help="the binary under trial")
    parser.add_argument("clones", type=Path, nargs="+", metavar="clone")
    parser.add_argument("--commits", type=int, default=200, metavar="N", help="of each clone (default: 200)")
    parser.add_argument("--touching", action="append", default=[], metavar="PATHSPEC", help="only commits that do")
    parser.add_argument("--rule", default="", metavar="PREFIX", help="count and list only these rules")
    parser.add_argument("--list", action="append", default=[], choices=[*DIFFERENCES, *LEVELS], help="print these")
    parser.add_argument("--sample", type=int, default=0, metavar="N", help="print N errors and warnings to label")
    parser.add_argument("--seed", type=int, default=0, help="of the sample (default: 0)")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep reports here, and reuse them")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1, metavar="N")
    options = parser.parse_args()
    if options.commits < 1 or options.jobs < 1 or options.sample < 0:
        parser.error("--commits, --jobs and --sample take a positive number")
    for binary in (options.old, options.new):
        if not binary.is_file():
            parser.error(f"{binary} is not a file; name a build of skillwire")
    for clone in options.clones:
        if not clone.is_dir():
            parser.error(f"{clone} is not a directory; name a git clone")
    return options


def main() -> int:
    options = parse_arguments()
    commits = [commit for clone in options.clones for commit in last_commits(clone, options.commits, options.touching)]
    checked: dict[Commit, tuple[Verdict, Verdict]] = {}
    unchecked: list[Unchecked] = []
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        old, new = (Binary(path, options.keep or Path(scratch), Path(scratch)) for path in (options.old, options.new))
        runs = {commit: pool.submit(lambda it: (old.check(it), new.check(it)), commit) for commit in commits}
        for commit, run in runs.items():
            try:
                checked[commit] = run.result()
            except Unchecked as error:
                unchecked.append(error)

    def wanted(finding: Finding) -> bool:
        return finding.rule.startswith(options.rule)

    before = [finding for verdict, _ in checked.values() for finding in verdict.findings if wanted(finding)]
    after = [finding for _, verdict in checked.values() for finding in verdict.findings if wanted(finding)]
    changes = [change for sides in checked.values() for change in differences(*sides) if wanted(change.finding)]
    failed_before = [commit for commit, (verdict, _) in checked.items() if verdict.has_failed]
    failed_after = [commit for commit, (_, verdict) in checked.items() if verdict.has_failed]

    print(f"Commits checked: {len(checked)}. Failed: {len(failed_before)} by old, {len(failed_after)} by new.\n")
    print_table(before, after, changes)
    print_list("Failed by old alone", (commit for commit in failed_before if commit not in failed_after))
    print_list("Failed by new alone", (commit for commit in failed_after if commit not in failed_before))
    for kind in options.list:
        print_list(kind.capitalize(), (change.finding for change in changes if change.kind == kind))
        print_list(f"At level {kind}", (finding for finding in after if finding.level == kind))
    print_list("Sample", sample(after, options.sample, options.seed))
    print_list("Not checked", unchecked)
    return 1 if unchecked else 0


if __name__ == "__main__":
    sys.exit(main())
