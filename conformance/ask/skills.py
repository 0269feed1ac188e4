"""Asks the hosts that can list their skills. All the cases lie in one project.

An answer is the list of the case's skills that loaded, each with the name and the description that the host read.
The description is null if the model is not told of the skill.
"""

import json
import re
from collections.abc import Callable
from typing import Any

from ..cases import Case
from ..install import Host
from ..model import Json
from ..published import link_in
from ..sandbox import Sandbox, sandbox, write
from . import Answers, by_case, one_line
from .codex import QUIET, request
from .gemini_cli import trust

# The skills that a host loads in a sandbox.
Listing = Callable[[Sandbox], list[Json]]


def fill(box: Sandbox, folder: str, cases: list[Case]) -> None:
    for case in cases:
        write(box.project / folder, case.files)


def answers(box: Sandbox, cases: list[Case], listed: list[dict[str, Any]], path_key: str) -> Answers:
    own = [skill for skill in listed if skill[path_key].startswith(str(box.project))]
    return by_case(cases, [(skill[path_key].removeprefix(str(box.project)), reading(skill)) for skill in own])


def reading(skill: dict[str, Any]) -> dict[str, Any]:
    return {"name": one_line(skill["name"]), "description": one_line(skill.get("description"))}


def listed_by_codex(box: Sandbox) -> list[Json]:
    write(box.home, {".codex/config.toml": QUIET})
    listed = request(box, "skills/list", {"cwds": [str(box.project)], "forceReload": True})
    return list(listed["data"][0]["skills"])


def listed_by_copilot(box: Sandbox) -> list[Json]:
    return list(json.loads(box.run("skill", "list", "--json")))


def listed_by_gemini_cli(box: Sandbox) -> list[Json]:
    entry = r"^(?P<name>[^\n]*) \[Enabled\]\n  Description: (?P<description>.*?)\n  Location: +(?P<path>[^\n]*)$"
    trust(box)
    return [skill.groupdict() for skill in re.finditer(entry, box.run("skills", "list"), re.MULTILINE | re.DOTALL)]


def listed_by_opencode(box: Sandbox) -> list[Json]:
    return list(json.loads(box.run("debug", "skill")))


def in_one_project(host: Host, cases: list[Case], listed: Listing, path_key: str) -> Answers:
    with sandbox(host) as box:
        fill(box, ".agents", cases)
        return answers(box, cases, listed(box), path_key)


def codex(host: Host, cases: list[Case]) -> Answers:
    return in_one_project(host, cases, listed_by_codex, "path")


def copilot(host: Host, cases: list[Case]) -> Answers:
    return in_one_project(host, cases, listed_by_copilot, "path")


def gemini_cli(host: Host, cases: list[Case]) -> Answers:
    return in_one_project(host, cases, listed_by_gemini_cli, "path")


def opencode(host: Host, cases: list[Case]) -> Answers:
    return in_one_project(host, cases, listed_by_opencode, "location")


def skills_installer(host: Host, cases: list[Case]) -> Answers:
    """It prints no paths, so a case is known by its name in the skill's name or description."""
    with sandbox(host) as box:
        fill(box, "", cases)
        listing = box.run("add", ".", "--list").partition("Available Skills")[2]
        entries = re.finditer(r"^│ {4}(?P<name>[^\n]*)\n│\n│ {2,6}(?P<description>[^\n]*)$", listing, re.MULTILINE)
        return by_case(cases, [(entry[0], reading(entry.groupdict())) for entry in entries])


def copy(box: Sandbox, case: Case) -> Json:
    """Whether the link in a skill leads to a file once the installer has added the skill to a project."""
    write(box.top / "library", case.files)
    box.run("add", str(box.top / "library"), "--skill", "s", "--agent", "codex", "--yes")
    entry = box.project / ".agents/skills/s/SKILL.md"
    return {"works": (entry.parent / link_in(entry.read_text())).is_file()}
