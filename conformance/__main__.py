"""The commands of the conformance suite."""

import argparse
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from . import cases, generate, install, page, recipes, sandbox
from .install import HERE, Failure, Host
from .recording import RECORDED, Recording, changes, record

# The generated skills that are recorded in the repository.
GENERATED = "generated"
SEED, COUNT = 1, 300
MOST = 1900

RECORDINGS = [*cases.KINDS, GENERATED]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m conformance", description="Asks the real hosts what they load.")
    parser.add_argument("--installed", action="append", help=argparse.SUPPRESS)
    commands = parser.add_subparsers(dest="command", required=True)
    recording = commands.add_parser("record", help="record the answers of the pinned hosts, and write the manual page")
    comparing = commands.add_parser("compare", help="print the answers that differ from the recordings; exit 1 if any")
    comparing.add_argument("--newest", action="store_true", help="ask the newest releases instead of the pinned ones")
    for command in (recording, comparing):
        command.add_argument("--only", action="append", choices=RECORDINGS, help="one recording; may be repeated")
    fresh = commands.add_parser("generate", help="record the answers to freshly generated skills")
    fresh.add_argument("--seed", type=int, required=True)
    fresh.add_argument("--count", type=int, default=COUNT)
    fresh.add_argument("--into", type=Path, required=True, metavar="DIR", help="where to write generated.jsonl")
    trying = commands.add_parser("recipes", help="try docs/agents.md on the pinned hosts; exit 1 if a step fails")
    trying.add_argument("skillwire", type=Path, help="the binary to try")
    trying.add_argument("--host", action="append", choices=recipes.LISTINGS, help="one host; may be repeated")
    paging = commands.add_parser("page", help="write docs/hosts.md from the recordings; needs no host")
    paging.add_argument("--check", action="store_true", help="write nothing, and exit 1 if the page is out of date")
    return parser.parse_args()


def ask(name: str, hosts: list[Host]) -> Recording:
    if name == GENERATED:
        return record("skills", generate.skills(SEED, COUNT), hosts)
    return record(name, cases.load(name), hosts)


def compare(names: list[str], hosts: list[Host]) -> int:
    print("| Host | Recorded | Asked now |\n|---|---|---|")
    for old, new in zip(install.pinned(), hosts, strict=True):
        print(f"| {old.name} | {old.version} | {new.version} |")
    differences = []
    for name in names:
        differences += changes(Recording.read(RECORDED / f"{name}.jsonl"), ask(name, hosts))
    print(f"\nAnswers that differ: {len(differences)}\n", *differences, sep="\n")
    return int(bool(differences))


def wanted(given: argparse.Namespace) -> list[Host]:
    if given.command == "recipes":
        return [host for host in install.pinned() if host.name in (given.host or recipes.LISTINGS)]
    return install.pinned()


def install_and_isolate(pinned: list[Host], newest: bool) -> int:
    """Installing needs the network. The command then starts again without it."""
    hosts = [install.newest(host) if newest else host for host in pinned]
    install.install(hosts)
    if subprocess.run(sandbox.without_network(["true"])).returncode != 0:
        raise Failure("cannot make a network namespace; install iproute2, and allow user namespaces or run as root")
    versions = [f"--installed={host.version}" for host in hosts]
    return subprocess.run(
        sandbox.without_network([sys.executable, "-m", HERE.name, *versions, *sys.argv[1:]])
    ).returncode


def main() -> int:
    given = arguments()
    if given.command == "page":
        return page.update(check=given.check)
    if given.command == "generate" and not 0 < given.count <= MOST:
        raise Failure(f"Codex stops looking after 2,000 directories; give a --count from 1 to {MOST}")
    if given.installed is None:
        return install_and_isolate(wanted(given), newest=given.command == "compare" and given.newest)
    hosts = [replace(host, version=version) for host, version in zip(wanted(given), given.installed, strict=True)]
    if given.command == "recipes":
        return recipes.try_all(given.skillwire.absolute(), hosts)
    if given.command == "generate":
        record("skills", generate.skills(given.seed, given.count), hosts).write(given.into / f"{GENERATED}.jsonl")
        return 0
    if given.command == "compare":
        return compare(given.only or RECORDINGS, hosts)
    for name in given.only or RECORDINGS:
        ask(name, hosts).write(RECORDED / f"{name}.jsonl")
    return page.update(check=False)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        print(f"conformance: {failure}", file=sys.stderr)
        sys.exit(2)
