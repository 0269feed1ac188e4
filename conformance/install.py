"""Installs the hosts from their makers' npm packages, into a cache of their own."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
NODE = "nodejs=22"


class Failure(Exception):
    """Ends the command with its text, which names the cause and the remedy."""


@dataclass(frozen=True)
class Host:
    name: str
    package: str
    version: str
    program: str

    @property
    def directory(self) -> Path:
        return cache() / f"{self.name}-{self.version}"

    def executable(self) -> Path:
        for path in (self.directory / "node_modules").glob(self.program):
            return path
        raise Failure(f"{self.package} {self.version} has no {self.program}; correct `program` in hosts.toml")


def cache() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "skillwire-hosts"
    return Path(os.environ.get("SKILLWIRE_HOSTS") or default).absolute()


def node_directory() -> Path:
    return cache() / "node" / "bin"


def pinned() -> list[Host]:
    table = tomllib.loads((HERE / "hosts.toml").read_text())
    return [Host(name, **fields) for name, fields in table.items()]


def newest(host: Host) -> Host:
    version = json.loads(run(["npm", "view", "--json", host.package, "version"]))
    return Host(host.name, host.package, version, host.program)


def install(hosts: list[Host]) -> None:
    """What is already there is kept."""
    if not (node_directory() / "node").exists():
        manager = shutil.which("micromamba") or shutil.which("conda")
        if manager is None:
            raise Failure("two hosts need Node 22, which comes from conda-forge; install micromamba or conda")
        channel = ["--override-channels", "--channel", "conda-forge"]
        run([manager, "create", "--quiet", "--yes", *channel, "--prefix", str(node_directory().parent), NODE])
    for host in hosts:
        if host.directory.exists():
            continue
        print(f"Installing {host.package} {host.version}", file=sys.stderr)
        # A broken download must not pass for a whole one.
        partial = Path(tempfile.mkdtemp(prefix="partial-", dir=cache()))
        quiet = ["--silent", "--no-audit", "--no-fund", "--no-update-notifier"]
        run(["npm", "install", *quiet, "--ignore-scripts", "--prefix", str(partial), f"{host.package}@{host.version}"])
        partial.rename(host.directory)


def run(command: list[str]) -> str:
    if shutil.which(command[0]) is None:
        raise Failure(f"{command[0]} is not on the PATH; install it first")
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        raise Failure(f"`{' '.join(command)}` failed; check the network and the version:\n{done.stderr}")
    return done.stdout
