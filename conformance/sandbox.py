"""Where a host runs: loopback as its only network, a clean environment, and a home that is thrown away."""

import base64
import os
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .cases import Files
from .install import Failure, Host, node_directory

SECONDS = 600

QUIET = {
    "COPILOT_AUTO_UPDATE": "false",
    "COPILOT_OFFLINE": "true",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "DISABLE_AUTOUPDATER": "1",
    "DISABLE_ERROR_REPORTING": "1",
    "DISABLE_TELEMETRY": "1",
    "DO_NOT_TRACK": "1",
    "GEMINI_TELEMETRY_ENABLED": "false",
    "NO_COLOR": "1",
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
}


def without_network(command: list[str]) -> list[str]:
    """`command` in a network namespace that has nothing but loopback."""
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    return ["unshare", "--net", *as_root, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", *command]


def has_network() -> bool:
    """A new namespace may hold the kernel's idle tunnel devices, and no route."""
    routes = Path("/proc/net/route").read_text().splitlines()[1:]
    return bool(routes) or any(name.startswith(("eth", "en", "wl")) for _, name in socket.if_nameindex())


@dataclass(frozen=True)
class Sandbox:
    host: Host
    top: Path
    # The name of the home directory.
    user: str = "home"

    @property
    def home(self) -> Path:
        return self.top / self.user

    @property
    def project(self) -> Path:
        return self.top / "project"

    @property
    def programs(self) -> Path:
        """Comes first on the host's PATH."""
        return self.top / "bin"

    def environment(self, more: dict[str, str] | None = None) -> dict[str, str]:
        own = {"HOME": str(self.home), "TMPDIR": str(self.top / "tmp"), "LANG": "C.UTF-8"}
        return {"PATH": f"{self.programs}:{node_directory()}:/usr/bin:/bin", **own, **QUIET, **(more or {})}

    def run(self, *arguments: str, variables: dict[str, str] | None = None) -> str:
        """The host's standard output, which goes to a file because some hosts exit before a pipe is drained."""
        with tempfile.TemporaryFile() as output:
            subprocess.run(
                [self.host.executable(), *arguments],
                cwd=self.project,
                env=self.environment(variables),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.DEVNULL,
                timeout=SECONDS,
            )
            output.seek(0)
            return output.read().decode(errors="replace")


@contextmanager
def sandbox(host: Host) -> Iterator[Sandbox]:
    if has_network():
        raise Failure("a host may run only in a network namespace of its own; start it with `python3 -m conformance`")
    with tempfile.TemporaryDirectory(prefix="conformance-", ignore_cleanup_errors=True) as top:
        box = Sandbox(host, Path(top).resolve())
        for directory in (box.home, box.project, box.programs, box.top / "tmp"):
            directory.mkdir()
        subprocess.run(["git", "init", "--quiet"], cwd=box.project, env=box.environment(), check=True)
        yield box


def write(directory: Path, files: Files) -> None:
    for name, content in files.items():
        path = directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            path.write_bytes(content.encode())
        elif "link" in content:
            path.symlink_to(content["link"])
        elif "base64" in content:
            path.write_bytes(base64.b64decode(content["base64"]))
        elif "executable" in content:
            path.write_bytes(content["text"].encode())
            path.chmod(0o755 if content["executable"] else 0o644)
        else:
            path.write_bytes(content["text"].encode().ljust(content["size"], b"\n"))
