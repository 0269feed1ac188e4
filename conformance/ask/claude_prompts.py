"""Asks Claude Code about skills, commands and agents, in a project or in a plugin.

Skills and commands are answered as in `skills`. An agent also has the tools that it was given when it was started.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from ..cases import Case
from ..install import Host
from ..model import Json, texts
from ..sandbox import Sandbox, sandbox, write
from . import Answers, by_case
from .claude_session import Session, start

PLUGIN = "p"
SKILLS_HEADING = "available for use with the Skill tool:"
AGENTS_HEADING = "Available agent types for the Agent tool:"

# Enough tools to tell one set from another.
TOOLS = ["Bash", "Edit", "Read", "Write"]

# Fewer than the host will run at once.
AGENTS_AT_ONCE = 8


@contextmanager
def filled(host: Host, cases: list[Case], in_plugin: bool) -> Iterator[tuple[Sandbox, list[str]]]:
    """A project with the cases, and the arguments that load them."""
    with sandbox(host) as box:
        root = box.project / (PLUGIN if in_plugin else ".claude")
        for case in cases:
            write(root, case.files)
        if in_plugin:
            write(root, {".claude-plugin/plugin.json": json.dumps({"name": PLUGIN})})
        yield box, ["--plugin-dir", PLUGIN] if in_plugin else []


def skills(host: Host, cases: list[Case], in_plugin: bool) -> Answers:
    with filled(host, cases, in_plugin) as (box, arguments):
        session = start(box, *arguments)
    names = session.start["slash_commands"]
    told = session.listing(SKILLS_HEADING, names)
    return by_case(cases, [(name, {"name": name, "description": told.get(name)}) for name in names])


def agents(host: Host, cases: list[Case], in_plugin: bool) -> Answers:
    with filled(host, cases, in_plugin) as (box, arguments):
        session = start(box, *arguments)
        names = session.start["agents"]
        tools: dict[str, list[str]] = {}
        for first in range(0, len(names), AGENTS_AT_ONCE):
            some = names[first : first + AGENTS_AT_ONCE]
            started = start(box, *arguments, calls=[call(name) for name in some])
            tools |= {name: tools_of(started, name) for name in some}
    told = {name: own_words(text) for name, text in session.listing(AGENTS_HEADING, names).items()}
    found = [{"name": name, "description": told[name], "tools": tools[name]} for name in names]
    return by_case(cases, [(f"{agent['name']} {agent['description']}", agent) for agent in found])


def own_words(listed: str) -> str | None:
    """An agent's description, unless it is the one that the host makes up."""
    description = listed.partition("(Tools: ")[0].strip()
    return None if description == f"Agent from {PLUGIN} plugin" else description


def call(name: str) -> Json:
    return {"name": "Agent", "input": {"subagent_type": name, "description": "Start", "prompt": f"Start <{name}>."}}


def tools_of(session: Session, name: str) -> list[str]:
    """An agent none of whose tools exists sends no request."""
    for request in session.requests:
        if call(name)["input"]["prompt"] in map(str.strip, texts(request["messages"][0])):
            return [tool for tool in TOOLS if any(given["name"] == tool for given in request.get("tools", []))]
    return []
