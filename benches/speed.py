#!/usr/bin/env python3
"""Times skillwire beside agnix, as whole processes, with every default rule on and no cache of results.

    benches/speed.py target/release/skillwire AGNIX REPOSITORY

AGNIX is agnix's native executable, and REPOSITORY a git clone of github/awesome-copilot. The other
repositories are made in a temporary directory. Needs Linux, git, GNU time, and the right to `unshare -n`.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

DIFF = ["check", "--base", "HEAD~1", "--head", "HEAD"]
ENVIRONMENT = {**os.environ, "AGNIX_TELEMETRY": "0", "DO_NOT_TRACK": "1"}


@dataclass(frozen=True)
class Job:
    command: list[str]
    directory: Path


@dataclass(frozen=True)
class Cost:
    seconds: float
    mib: float

    def __str__(self) -> str:
        return f"{self.seconds * 1000:,.1f} ms, {self.mib:.0f} MiB"


def git(repository: Path, *arguments: str) -> None:
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org", "-c", "gc.auto=0"]
    subprocess.run(["git", "-C", str(repository), *identity, *arguments], check=True, stdout=subprocess.DEVNULL)


def commit(repository: Path) -> None:
    """Commits the tree and packs it, as a fresh clone has it."""
    git(repository, "add", "-A", "-f")
    git(repository, "commit", "-q", "-m", "Change")
    git(repository, "repack", "-a", "-d", "-q")


def with_one_edit(source: Path, repository: Path, times: int) -> Path:
    """A clone with `times` as many files, whose last commit edits the body of one skill."""
    git(source, "clone", "-q", ".", str(repository))
    skills = sorted(path.parent for path in repository.glob("skills/*/SKILL.md"))
    others = [path for path in repository.iterdir() if path.is_dir() and path.name not in (".git", "skills")]
    for copy in range(1, times):
        for directory in skills + others:
            shutil.copytree(directory, directory.with_name(f"{directory.name}-{copy}"), symlinks=True)
    if times > 1:
        commit(repository)
    with (skills[len(skills) // 2] / "SKILL.md").open("a") as skill:
        skill.write("\nOne more sentence.\n")
    commit(repository)
    return repository


def generated(repository: Path, count: int) -> Path:
    """Skills of about 3 kB, each with a link to its one reference file."""
    repository.mkdir()
    git(repository, "init", "-q")
    for number in range(count):
        directory = repository / "skills" / f"job-{number}"
        (directory / "references").mkdir(parents=True)
        steps = "".join(f"{step}. Do part {number * 41 + step} of the job, then note what came of `it`.\n" for step in range(50))
        front = f"---\nname: job-{number}\ndescription: Does job {number}.\n---\n"
        (directory / "SKILL.md").write_text(f"{front}# Job\n\nSee [the notes](references/notes.md).\n\n{steps}")
        (directory / "references" / "notes.md").write_text(f"# Notes on job {number}\n")
    commit(repository)
    return repository


def change_many(repository: Path, count: int) -> None:
    """Edits `count` skills, and gives half of those a new directory and name."""
    for number in range(count):
        skill = repository / "skills" / f"job-{number}" / "SKILL.md"
        text = skill.read_text() + "\nOne more sentence.\n"
        skill.write_text(text.replace("name: job-", "name: task-") if number % 2 else text)
        if number % 2:
            skill.parent.rename(skill.parent.with_name(f"task-{number}"))
    commit(repository)


def run(command: list[str], directory: Path) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, cwd=directory, env=ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    seconds = time.perf_counter() - start
    if done.returncode not in (0, 1):
        sys.exit(f"{command} in {directory} ended with {done.returncode}")
    return seconds


def peak_mib(job: Job) -> float:
    with tempfile.NamedTemporaryFile("r") as record:
        run(["/usr/bin/time", "--quiet", "--format", "%M", "--output", record.name, *job.command], job.directory)
        return int(record.read()) / 1024


def measure(jobs: list[Job], rounds: int) -> list[Cost]:
    """The median of each job. They take turns, so that a busy moment weighs on all alike."""
    memory = [peak_mib(job) for job in jobs]
    times = [[run(job.command, job.directory) for job in jobs] for _ in range(rounds)]
    return [Cost(statistics.median(column), mib) for column, mib in zip(zip(*times), memory)]


def row(work: str, cost: Cost, comparison: str, target: str, is_met: bool) -> None:
    print(f"| {work} | {cost} | {comparison} | {target}: {'met' if is_met else 'MISSED'} |", flush=True)


def beside_agnix(skillwire: str, agnix: str, source: Path, scratch: Path) -> None:
    small, large = with_one_edit(source, scratch / "small", 1), with_one_edit(source, scratch / "large", 10)
    jobs = [Job([agnix, "."], small), Job([skillwire, *DIFF], small), Job([skillwire, *DIFF], large), Job([skillwire, "check"], small)]
    peer, one, one_of_many, full = measure(jobs, 21)
    print(f"| agnix, full scan | {peer} | | |")
    ratio = peer.seconds / one.seconds
    row("One-skill change", one, f"{ratio:.0f} times faster than agnix", "20 times", ratio >= 20)
    ratio = one_of_many.seconds / one.seconds
    row("The same, 10 times the repository", one_of_many, f"{ratio:.2f} times as long", "2 times", ratio <= 2)
    ratio = peer.seconds / full.seconds
    row("Full scan", full, f"{ratio:.1f} times faster than agnix", "4 times, in less memory", ratio >= 4 and full.mib < peer.mib)


def at_scale(skillwire: str, scratch: Path) -> None:
    tenth, whole = generated(scratch / "tenth", 5_000), generated(scratch / "whole", 50_000)
    change_many(whole, 5_000)
    few, full, change = measure([Job([skillwire, "check"], tenth), Job([skillwire, "check"], whole), Job([skillwire, *DIFF], whole)], 5)
    ratio = full.seconds / few.seconds
    row("Full scan of 50,000 skills", full, f"{ratio:.1f} times as long as 5,000", "512 MiB, 12 times", full.mib < 512 and ratio <= 12)
    ratio = change.seconds / full.seconds
    row("5,000 of them changed, half renamed", change, f"{ratio:.2f} times the full scan", "1 time", ratio <= 1)


def offline_arguments(usage: str | None) -> tuple[str, str, Path]:
    """The two programs and the repository. It starts the script again with no network, and prints the table's head."""
    parser = argparse.ArgumentParser(description=usage, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("skillwire", "agnix", "repository"):
        parser.add_argument(name, type=lambda path: Path(path).resolve(strict=True))
    arguments = parser.parse_args()
    if "BENCHMARK_IS_OFFLINE" not in os.environ:
        os.execvpe("unshare", ["unshare", "-n", sys.executable, *sys.argv], {**os.environ, "BENCHMARK_IS_OFFLINE": "1"})
    print("| Work | Time, peak memory | Compared | Target |\n|---|---|---|---|")
    return str(arguments.skillwire), str(arguments.agnix), arguments.repository


def main() -> None:
    skillwire, agnix, source = offline_arguments(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        beside_agnix(skillwire, agnix, source, Path(scratch))
        at_scale(skillwire, Path(scratch))


if __name__ == "__main__":
    main()
