"""Asks Claude Code what works in a plugin that it has installed from a git repository, and what an update brings.

Git is told to take the marketplace's addresses from the disk. The user's home has a space in its name.
"""

import json
import re
import subprocess
from dataclasses import replace
from pathlib import Path

from ..cases import Case, Files
from ..model import Json, texts
from ..published import NEXT, SKILL, link_in
from ..sandbox import Sandbox, write
from .claude_configuration import components
from .claude_session import Session, start

SERVER = "https://git.example/"
ARGUMENTS = "first second third"


def git(box: Sandbox, *arguments: str) -> None:
    author = ["-c", "user.name=Ada", "-c", "user.email=ada@example.com"]
    command = ["git", *author, *arguments]
    subprocess.run(command, cwd=box.top / "shop.git", env=box.environment(), check=True, capture_output=True)


def publish(box: Sandbox, files: Files) -> None:
    write(box.top / "shop.git", files)
    git(box, "init")
    git(box, "add", "--all")
    git(box, "commit", "--message", "Publish")


def install(outer: Sandbox, files: Files) -> Sandbox:
    box = replace(outer, user="Ada Lovelace")
    box.home.mkdir()
    publish(box, files)
    git(box, "config", "--global", f"url.file://{box.top}/.insteadOf", SERVER)
    for address in ("https://github.com/ada/", "git@github.com:ada/"):
        git(box, "config", "--global", "--add", f"url.file://{box.top}/.insteadOf", address)
    box.run("plugin", "marketplace", "add", f"{SERVER}shop.git")
    box.run("plugin", "install", "p@shop")
    return box


def installed(box: Sandbox) -> list[Json]:
    return [plugin for plugin in json.loads(box.run("plugin", "list", "--json")) if plugin["id"].endswith("@shop")]


def invoke(box: Sandbox, name: str, arguments: str = "") -> Session:
    return start(box, calls=[{"name": "Skill", "input": {"skill": name, "args": arguments}}])


def body(text: str) -> str | None:
    found = re.search(r"BEGIN\n(.*)\nEND", text, re.DOTALL)
    return found[1] if found else None


def told(session: Session) -> str | None:
    """The body of the skill that was invoked, as the model gets it."""
    return next(filter(None, map(body, texts(session.requests[-1]["messages"]))), None)


def works(outer: Sandbox, case: Case) -> Json:
    """The first word of a case's name says what is tried."""
    box = install(outer, case.files)
    subject = case.name.split("-")[0]
    session = invoke(box, "p:s", "" if case.name.endswith("-no-arguments") else ARGUMENTS)
    if subject == "load":
        return {"works": any(name.endswith(":probe") for name in components(session))}
    if subject in ("hook", "server"):
        return {"works": (box.home / "ran-probe").exists()}
    written = body(case.files[SKILL]) or ""
    if subject == "text":
        return {"works": told(session) == written.replace("\\$", "$"), "told": told(session)}
    plugin = next(plugin for plugin in session.start["plugins"] if plugin["name"] == "p")
    return {"works": (Path(plugin["path"]) / "skills/s" / link_in(written)).is_file()}


def update(outer: Sandbox, case: Case) -> Json:
    """Which text of the skill a user has, who installed the first commit and then asked for an update."""
    box = install(outer, {path: it for path, it in case.files.items() if not path.startswith(NEXT)})
    publish(box, {path.removeprefix(NEXT): it for path, it in case.files.items() if path.startswith(NEXT)})
    box.run("plugin", "marketplace", "update", "shop")
    # A session is what moves a user to a plugin's new name.
    start(box)
    for plugin in installed(box):
        box.run("plugin", "update", plugin["id"])
    name = next((name for name in components(start(box)) if name.endswith(":s")), None)
    return {"has": name and told(invoke(box, name)), "error": any(plugin.get("errors") for plugin in installed(box))}
