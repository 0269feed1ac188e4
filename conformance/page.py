"""Writes docs/hosts.md from the recordings, so that the page says only what the hosts answered."""

import os
import sys
import tomllib
from collections.abc import Callable, Iterator
from typing import Any

from . import cases
from .install import HERE, pinned
from .recording import IN_PLUGIN, RECORDED, Recording

PAGE = HERE.parent / "docs" / "hosts.md"

NOT_RUN = {
    "`cursor`": "Where it looks comes from its documentation. What it does about a fault is not known.",
    "`openclaw`": 'Its reading comes from its source of 2026. A message marks it "(untested)".',
    "`copilot` in VS Code": "Its documentation is stricter about names than the CLI is. A message marks that likewise.",
}

INTRODUCTION = """\
<!-- Written by `python3 -m conformance page`. Do not edit. -->
# What each host does about a fault

Each cell is the answer of the real program, run on Linux with no account and no network.
[Testing against the hosts](conformance.md) has the method, and [rules.md](rules.md) what skillwire reports.
What a host that was not run is said to do is never the only ground for an error.
"""

# An answer in a few words. It is also given all the answers to its case, by column, and the case's name.
Cell = Callable[[Any, dict[str, Any], str], str]


def prompt(answer: Any, row: dict[str, Any], name: str) -> str:
    """A skill or a command."""
    if not answer:
        return "**drops**"
    if max(map(len, row.values())) > 1:
        return "keeps both" if len(answer) > 1 else "**keeps one**"
    description = answer[0]["description"]
    if description is None:
        return "**hides**"
    if not description:
        return "**blank**"
    if description.startswith(("Body", "About", "--", "<!--", "\ufffd")):
        return "**uses the body**"
    longest = max(len(other[0]["description"] or "") for other in row.values() if other)
    # A case's description ends in a full stop, unless its end is the fault.
    is_cut = description.endswith(("…", name)) or (description.startswith(name) and len(description) <= longest)
    return "**loses words**" if is_cut else "loads"


def agent(answer: Any, _row: dict[str, Any], _name: str) -> str:
    if not answer:
        return "**skips**"
    if "tools" not in answer[0]:
        return "loads"
    tools = answer[0]["tools"]
    has = "**every tool**" if len(tools) == 4 else ", ".join(f"`{tool}`" for tool in tools) or "**no tool**"
    return f"loads, with {has}" + (" and no description" if answer[0]["description"] is None else "")


def entries(answer: Any, name: str) -> str:
    """What is left of the hooks and servers of a file that loads."""
    if "canary" not in answer["hooks"]:
        return "**runs no hook**"
    if "canary" not in answer["servers"]:
        return "**starts no server**"
    if name.startswith(("hook", "guard", "event")) and "probe" not in answer["hooks"]:
        return "**skips that hook**"
    if name.startswith("server-") and "probe" not in answer["servers"]:
        return "**skips that server**"
    return "loads"


def settings(answer: Any, _row: dict[str, Any], name: str) -> str:
    if answer["denies"]:
        return entries(answer, name)
    return "**loses that rule**" if answer["hooks"] else "**ignores the whole file, `deny` rules included**"


def validated(words: str, answer: Any) -> str:
    return words + ("; `claude plugin validate` fails" if answer["invalid"] else "")


def plugin(answer: Any, _row: dict[str, Any], name: str) -> str:
    return validated(entries(answer, name) if answer["components"] else "**refuses the plugin**", answer)


def marketplace(answer: Any, _row: dict[str, Any], _name: str) -> str:
    outcomes = ["**refuses the marketplace**", "**loses that one plugin**", "installs both plugins"]
    return validated(outcomes[len(answer["components"])], answer)


def call(answer: Any, _row: dict[str, Any], _name: str) -> str:
    return "runs it" if answer["found"] else "**finds none**"


def installed(answer: Any, _row: dict[str, Any], name: str) -> str:
    if answer["works"]:
        return "works"
    subject = name.split("-")[0]
    if subject == "text":
        return "**rewrites the text**" if answer["told"] else "**does not load the text**"
    return {"load": "**never loads it**", "file": "**has no such file**"}.get(subject, f"**the {subject} fails**")


def updated(answer: Any, _row: dict[str, Any], _name: str) -> str:
    outcome = {"New.": "gets the edit", "Old.": "**keeps the old text**", None: "**loses the plugin**"}[answer["has"]]
    return outcome + (", with an error" if answer["error"] else "")


def repository(answer: Any, _row: dict[str, Any], name: str) -> str:
    """The first word of a case's name says what it is about."""
    if not answer["starts"]:
        return "**does not start**"
    if answer.get("denies") is False:
        return "**loses the restriction**"
    subject = name.split("-")[0]
    if subject in ("plugin", "market", "extension"):
        return "loads" if answer["skills"] else "**loads nothing of it**"
    if subject in ("agent", "command"):
        return "loads" if answer[f"{subject}s"] else f"**skips that {subject}**"
    thing = "hook" if subject == "settings" else subject.removesuffix("s")
    if thing in ("hook", "server"):
        if "canary" not in answer[f"{thing}s"]:
            return "**ignores the whole file**" if subject == "settings" else f"**loses every {thing} of the file**"
        if subject == thing and "probe" not in answer[f"{thing}s"]:
            return f"**skips that {thing}**"
    return "loads"


def instructions(answer: Any, _row: dict[str, Any], _name: str) -> str:
    return ", ".join(f"`{path}`" for path in answer.get("instructions", [])) or "**none**"


SKILLS_KEY = """\
*Drops*: the host does not load it. *Hides*: it loads, and the model is not told of it. *Uses the body*: the start
of the text stands in for the description. Where the frontmatter does not load, its other fields are lost too.
"""

SECTIONS: list[tuple[str, str, str, Cell]] = [
    ("skills", "Skills", SKILLS_KEY, prompt),
    ("commands", "Claude Code's commands", "", prompt),
    ("agents", "Claude Code's agents", "Each has `tools: Read`, unless the fault is about that key.\n", agent),
    ("copilot-agents", "Copilot's agents", "", agent),
    ("settings", "Claude Code's settings and `.mcp.json`", "", settings),
    ("plugins", "Claude Code's plugins", "A path that is missing or refused alone loses only what it names.\n", plugin),
    ("marketplaces", "Claude Code's marketplaces", "", marketplace),
    ("calls", "Calls by name in Claude Code's plugins", "", call),
    ("installs", "Claude Code's plugins, once installed", "The user's home has a space in its name.\n", installed),
    ("updates", "Updates of Claude Code's plugins", "Each release also edits a skill.\n", updated),
    ("copies", "Skills that the installer copies", "", installed),
    ("codex", "Codex's configuration", "The project is trusted, and what starts or not is `codex exec`.\n", repository),
    ("copilot", "Copilot's configuration", "The project is trusted.\n", repository),
    ("gemini-cli", "Gemini CLI's configuration", "The project is trusted, and its agents are approved.\n", repository),
    ("opencode", "OpenCode's configuration", "", repository),
    ("instructions", "Instruction files", "Each cell has the files whose last line reaches the model.\n", instructions),
]


def table(heads: list[str], rows: list[list[str]]) -> str:
    lines = [" | ".join(heads), "|".join(["---"] * len(heads)), *(" | ".join(row) for row in rows)]
    return "".join(f"|{line}|\n" if index == 1 else f"| {line} |\n" for index, line in enumerate(lines))


def heading(column: str) -> str:
    return "`claude-code`, in a plugin" if column == IN_PLUGIN else f"`{column}`"


def sections(recordings: dict[str, Recording]) -> Iterator[str]:
    for kind, title, note, cell in SECTIONS:
        answers = recordings[kind].answers
        columns = list(next(iter(answers.values())))
        shown = [(case.fault, case.name, answers[case.name]) for case in cases.load(kind) if case.fault]
        rows = [[fault, *(cell(row[column], row, name) for column in columns)] for fault, name, row in shown]
        yield from [f"## {title}\n", note, table(["Fault", *map(heading, columns)], rows)]


def differences(recordings: dict[str, Recording]) -> Iterator[str]:
    listed = tomllib.loads((HERE / "differences.toml").read_text())["difference"]
    total = sum(len(row) for recording in recordings.values() for row in recording.answers.values())
    agreed = total - sum(len(entry["hosts"]) for entry in listed)
    yield "## Where skillwire differs\n"
    yield f"skillwire agrees with {agreed:,} of the {total:,} recorded answers ({agreed / total:.2%}). The rest:\n"
    rows = [[f"`{it['case']}`", "; ".join(map(heading, it["hosts"])), it["reason"]] for it in listed]
    yield table(["Case", "Host", "Reason"], rows)


def text() -> str:
    recordings = {path.stem: Recording.read(path) for path in RECORDED.glob("*.jsonl")}
    versions = recordings["skills"].versions
    hosts = [[f"`{host.name}`", versions[host.name], f"`{host.package}`"] for host in pinned()]
    hosts += [[name, "Not run", source] for name, source in NOT_RUN.items()]
    parts = [INTRODUCTION, table(["Host", "Version", "Source"], hosts), *sections(recordings), *differences(recordings)]
    return "\n".join(part for part in parts if part)


def update(check: bool) -> int:
    new = text()
    if not check:
        PAGE.write_text(new)
    elif not PAGE.exists() or PAGE.read_text() != new:
        print(f"{os.path.relpath(PAGE)} is out of date; run `python3 -m conformance page`", file=sys.stderr)
        return 1
    return 0
