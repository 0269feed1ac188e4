"""Asks every host about a kind of case, and keeps the answers.

A recording is JSON Lines: first the version of each host, then each case with its files and the answers to it.
"""

import json
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .ask import (
    Answers,
    Ask,
    claude_configuration,
    claude_installs,
    claude_prompts,
    codex,
    copilot,
    copilot_agents,
    gemini_cli,
    instructions,
    opencode,
    repository,
    skills,
)
from .cases import Case, Files
from .install import HERE, Failure, Host

RECORDED = HERE / "recorded"

# Claude Code reads the same file in another way in a plugin, so that is a column of its own.
IN_PLUGIN = "claude-code (plugin)"

PROMPTS: dict[str, Ask] = {
    "claude-code": partial(claude_prompts.skills, in_plugin=False),
    IN_PLUGIN: partial(claude_prompts.skills, in_plugin=True),
}

QUESTIONS: dict[str, dict[str, Ask]] = {
    "skills": {
        **PROMPTS,
        "codex": skills.codex,
        "copilot": skills.copilot,
        "gemini-cli": skills.gemini_cli,
        "opencode": skills.opencode,
        "skills-installer": skills.skills_installer,
    },
    "commands": PROMPTS,
    "agents": {
        "claude-code": partial(claude_prompts.agents, in_plugin=False),
        IN_PLUGIN: partial(claude_prompts.agents, in_plugin=True),
    },
    "copilot-agents": {"copilot": copilot_agents.agents},
    "settings": {"claude-code": partial(claude_configuration.each, ask=claude_configuration.settings)},
    "plugins": {"claude-code": partial(claude_configuration.each, ask=claude_configuration.plugin)},
    "marketplaces": {"claude-code": partial(claude_configuration.each, ask=claude_configuration.marketplace)},
    "calls": {"claude-code": partial(claude_configuration.each, ask=claude_configuration.call)},
    "installs": {"claude-code": partial(claude_configuration.each, ask=claude_installs.works)},
    "updates": {"claude-code": partial(claude_configuration.each, ask=claude_installs.update)},
    "copies": {"skills-installer": partial(claude_configuration.each, ask=skills.copy)},
    "codex": {"codex": partial(repository.each, ask=codex.configuration)},
    "copilot": {"copilot": partial(repository.each, ask=copilot.configuration)},
    "gemini-cli": {"gemini-cli": partial(repository.each, ask=gemini_cli.configuration)},
    "opencode": {"opencode": partial(repository.each, ask=opencode.configuration)},
    "instructions": {
        name: partial(repository.each, ask=partial(instructions.read, session=session))
        for name, session in instructions.SESSIONS.items()
    },
}


@dataclass(frozen=True)
class Recording:
    kind: str
    versions: dict[str, str]
    # These two are by the name of the case, and the answers then by column.
    files: dict[str, Files]
    answers: dict[str, Answers]

    def write(self, path: Path) -> None:
        head = {"kind": self.kind, "versions": self.versions}
        rows = [{"case": name, "files": self.files[name], "answers": self.answers[name]} for name in self.files]
        path.parent.mkdir(parents=True, exist_ok=True)
        partial_file = path.with_suffix(".partial")
        partial_file.write_text("".join(json.dumps(row) + "\n" for row in [head, *rows]))
        partial_file.replace(path)

    @staticmethod
    def read(path: Path) -> "Recording":
        head, *rows = map(json.loads, path.read_text().splitlines())
        files, answers = ({row["case"]: row[key] for row in rows} for key in ("files", "answers"))
        return Recording(head["kind"], head["versions"], files, answers)


def record(kind: str, cases: list[Case], hosts: list[Host]) -> Recording:
    versions: dict[str, str] = {}
    answers: dict[str, Answers] = {case.name: {} for case in cases}
    for column, ask in QUESTIONS[kind].items():
        host = next(host for host in hosts if host.name == column.split()[0])
        print(f"Asking {column} {host.version} about {len(cases)} {kind}", file=sys.stderr)
        given = ask(host, cases)
        if not any(given.values()):
            raise Failure(f"{column} loaded none of the {kind}; see whether its output has changed")
        versions[host.name] = host.version
        for name, answer in given.items():
            answers[name][column] = answer
    return Recording(kind, versions, {case.name: case.files for case in cases}, answers)


def changes(old: Recording, new: Recording) -> list[str]:
    """Each answer that differs, as a Markdown list item."""
    return [
        f"- {new.kind} `{name}`, {column}\n\n      was {json.dumps(before)}\n      now {json.dumps(answer)}\n"
        for name, answers in new.answers.items()
        for column, answer in answers.items()
        if answer != (before := old.answers.get(name, {}).get(column))
    ]
