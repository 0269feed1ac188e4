"""Asks Claude Code about settings, plugins and marketplaces. Each case has a home and a run of its own.

A sound hook and a sound server called `canary` show whether a fault costs one entry or the whole file.
"""

import json
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from ..cases import Case
from ..install import Host
from ..model import Json
from ..sandbox import Sandbox, sandbox, write
from . import Answers, claude_prompts
from .claude_session import Session, start


def each(host: Host, cases: list[Case], ask: Callable[[Sandbox, Case], Json]) -> Answers:
    def answer(case: Case) -> Json:
        with sandbox(host) as box:
            return ask(box, case)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return dict(zip((case.name for case in cases), pool.map(answer, cases), strict=True))


def use_a_tool(box: Sandbox, *arguments: str) -> Session:
    """Lets the hooks of tools run too."""
    write(box.project, {"note.txt": "A note.\n"})
    return start(box, *arguments, calls=[{"name": "Read", "input": {"file_path": str(box.project / "note.txt")}}])


def running(box: Sandbox, session: Session) -> Json:
    return {
        "hooks": sorted(mark.name.removeprefix("ran-") for mark in box.home.glob("ran-*")),
        "servers": sorted(server["name"].split(":")[-1] for server in session.start["mcp_servers"]),
    }


def components(session: Session) -> list[str]:
    return sorted(name for name in session.start["slash_commands"] + session.start["agents"] if ":" in name)


def validate(box: Sandbox, directory: str) -> list[str]:
    """Where `claude plugin validate` finds an error."""
    report = json.loads(box.run("plugin", "validate", directory, "--json"))
    files = [report["manifest"], *report["contents"]]
    return sorted({error["path"] for file in files if file for error in file["errors"]})


def settings(box: Sandbox, case: Case) -> Json:
    write(box.project, case.files)
    session = use_a_tool(box)
    return {"denies": "WebFetch" not in session.start["tools"], **running(box, session)}


def plugin(box: Sandbox, case: Case) -> Json:
    write(box.project / "p", case.files)
    session = use_a_tool(box, "--plugin-dir", "p")
    return {"components": components(session), **running(box, session), "invalid": validate(box, "p")}


def call(box: Sandbox, case: Case) -> Json:
    """Whether the host knows the agent or the skill that the plugin's command `go` names."""
    write(box.project / "p", case.files)
    written = case.files["commands/go.md"]
    if written.startswith("Skill("):
        made: Json = {"name": "Skill", "input": {"skill": written.removeprefix("Skill(").removesuffix(")")}}
    else:
        made = claude_prompts.call(written.removeprefix("subagent_type: "))
    requests = start(box, "--plugin-dir", "p", calls=[made]).requests
    contents = [message["content"] for request in requests for message in request["messages"]]
    parts = (part for content in contents if isinstance(content, list) for part in content)
    result = next(part for part in parts if part["type"] == "tool_result")
    return {"found": not result.get("is_error", False)}


def marketplace(box: Sandbox, case: Case) -> Json:
    write(box.project / "shop", case.files)
    box.run("plugin", "marketplace", "add", "./shop")
    for added in json.loads(box.run("plugin", "marketplace", "list", "--json")):
        for name in ("p", "q"):
            box.run("plugin", "install", f"{name}@{added['name']}")
    return {"components": components(start(box)), "invalid": validate(box, "shop")}
