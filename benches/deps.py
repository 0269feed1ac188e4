#!/usr/bin/env python3
"""Times `skillwire deps` beside osv-scanner, as whole processes, offline and on the same records.

usage: benches/deps.py SKILLWIRE PACKAGE_LOCK RECORDS [--osv-scanner PATH] [--runs N] [--generated N]

RECORDS is a directory of OSV records, one JSON file each. Both tools get them as one `all.zip` for npm.
The exit code is 1 if a target is missed or the two tools disagree.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

LEAST_SPEEDUP = 10
MOST_MIB = 64
MOST_SECONDS_WITH_GENERATED = 1.0


@dataclass(frozen=True)
class Measure:
    """Runs of one command."""

    first_seconds: float
    median_seconds: float
    peak_mib: float
    output: str


def run_once(command: list[str], env: dict[str, str], scratch: Path) -> tuple[float, float, str]:
    """Wall time, peak memory in MiB, and stdout. GNU time starts the command, so that this script's memory is not counted."""
    usage, out = scratch / "usage", scratch / "out"
    with out.open("wb") as stdout:
        started = time.perf_counter()
        done = subprocess.run(
            ["time", "-f", "%M", "-o", str(usage), *command], env=env, stdout=stdout, stderr=subprocess.PIPE, check=False
        )
        seconds = time.perf_counter() - started
    if done.returncode not in (0, 1):
        sys.exit(f"{command[0]} exited with {done.returncode}: {done.stderr.decode()}")
    return seconds, int(usage.read_text().split()[-1]) / 1024, out.read_text()


def measure(command: list[str], env: dict[str, str], scratch: Path, runs: int) -> Measure:
    """The first run builds skillwire's index and warms the page cache, and is reported apart."""
    first, _, output = run_once(command, env, scratch)
    rest = [run_once(command, env, scratch) for _ in range(runs)]
    return Measure(first, statistics.median(run[0] for run in rest), max(run[1] for run in rest), output)


def real_records(directory: Path) -> Iterator[tuple[str, str]]:
    for path in sorted(directory.rglob("*.json")):
        text = path.read_text(encoding="utf-8")
        if any(entry.get("package", {}).get("ecosystem") == "npm" for entry in json.loads(text).get("affected", [])):
            yield path.name, text


def generated_records(count: int) -> Iterator[tuple[str, str]]:
    """Records shaped like the malware reports that make up most of npm's database."""
    for number in range(count):
        record = {
            "id": f"MAL-0000-{number}",
            "modified": "2026-01-01T00:00:00Z",
            "summary": f"Malicious code in generated-{number} (npm)",
            "details": "Generated for a benchmark. " * 20,
            "affected": [{"package": {"ecosystem": "npm", "name": f"generated-{number}"}, "versions": ["1.0.0"]}],
        }
        yield f"MAL-0000-{number}.json", json.dumps(record)


def write_database(root: Path, records: list[tuple[str, str]], zipped: bool) -> Path:
    """osv-scanner's cache has one of two names, by its version."""
    directory = root / "osv-scanner" / "npm"
    directory.mkdir(parents=True)
    (root / "osv-scalibr").symlink_to("osv-scanner")
    if zipped:
        with zipfile.ZipFile(directory / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in records:
                archive.writestr(name, text)
    else:
        for name, text in records:
            (directory / name).write_text(text, encoding="utf-8")
    return root


def peer_matches(output: str) -> set[tuple[str, str, str]]:
    return {
        (found["package"]["name"], found["package"]["version"], advisory["id"])
        for result in json.loads(output)["results"]
        for found in result["packages"]
        for advisory in found.get("vulnerabilities", [])
    }


def agrees(output: str, peer: set[tuple[str, str, str]]) -> bool:
    """Whether both tools find the same advisories, given that skillwire merges aliases."""
    findings = json.loads(output)["dependencies"]["security_findings"]
    main_ids = {(found["package"], found["resolved_version"], found["advisory"]) for found in findings}
    aliases = {(found["package"], found["resolved_version"], alias) for found in findings for alias in found["aliases"]}
    return bool(peer) and main_ids <= peer <= main_ids | aliases


def show(name: str, result: Measure) -> None:
    times = f"{result.first_seconds * 1000:.0f} ms | {result.median_seconds * 1000:.0f} ms"
    print(f"| {name} | {times} | {result.peak_mib:.0f} MiB |", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("skillwire", type=Path, help="a release binary")
    parser.add_argument("lock", type=Path, help="a package-lock.json")
    parser.add_argument("records", type=Path, help="a directory of OSV records")
    parser.add_argument("--osv-scanner", default="osv-scanner")
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--generated", type=int, default=200_000, help="records to add for the large database")
    args = parser.parse_args()
    for tool in (args.osv_scanner, "time"):
        if shutil.which(tool) is None:
            sys.exit(f"{tool} is not on PATH. conda-forge has it.")

    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        project = scratch / "project"
        project.mkdir()
        lock = shutil.copy(args.lock, project / "package-lock.json")
        records = list(real_records(args.records))
        small = write_database(scratch / "small", records, zipped=True)
        env = {
            "PATH": os.environ["PATH"],
            "HOME": str(scratch),
            "SKILLWIRE_CACHE_DIR": str(scratch / "cache"),
            "OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY": str(small),
        }

        def audit(database: Path) -> Measure:
            flags = ["--format", "json", "--offline", "--advisory-db", str(database)]
            return measure([str(args.skillwire.resolve()), "-C", str(project), "deps", *flags], env, scratch, args.runs)

        print(f"| Command | First run | Median of {args.runs} more | Peak memory |\n|---|---|---|---|")
        scan = ["scan", "source", "--offline", "--no-resolve", "--format", "json", "-L", str(lock)]
        peer = measure([args.osv_scanner, *scan], env, scratch, args.runs)
        show(f"osv-scanner, {len(records)} records", peer)
        ours = audit(small)
        show(f"skillwire, {len(records)} records", ours)
        speedup = peer.median_seconds / ours.median_seconds
        targets = {
            "the same advisories": agrees(ours.output, peer_matches(peer.output)),
            f"at least {LEAST_SPEEDUP} times faster ({speedup:.1f})": speedup >= LEAST_SPEEDUP,
            f"under {MOST_MIB} MiB": ours.peak_mib < MOST_MIB,
        }
        records.extend(generated_records(args.generated))
        for form, zipped in (("zipped", True), ("loose", False)):
            large = audit(write_database(scratch / form, records, zipped))
            show(f"skillwire, {len(records):,} records, {form}", large)
            in_time = large.median_seconds < MOST_SECONDS_WITH_GENERATED
            targets[f"the same in under 1 s from {form} records"] = in_time and agrees(large.output, peer_matches(peer.output))

    print()
    for target, met in targets.items():
        print(f"{'met' if met else 'MISSED'}: {target}")
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
