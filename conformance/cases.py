"""Turns the short entries of cases/*.toml into files. Each of those files says which keys it takes."""

import base64
import json
import tomllib
from dataclasses import dataclass
from typing import Any

from .install import HERE

# A file is its text, or one of {link}, {base64} and {text, size}, which line feeds fill up to that many bytes.
Files = dict[str, Any]
Entry = dict[str, Any]


@dataclass(frozen=True)
class Case:
    name: str
    files: Files
    # Its row in the manual. A case that only varies another has none.
    fault: str | None = None


# Where the one Markdown file of each kind lies, and what else its frontmatter holds unless the entry says.
MARKDOWN = {
    "skills": ("skills/NAME/SKILL.md", {"name": "NAME"}),
    "commands": ("commands/NAME.md", {}),
    "agents": ("agents/NAME.md", {"name": "NAME", "tools": "Read"}),
    "copilot-agents": (".github/agents/NAME.agent.md", {"name": "NAME"}),
}


def hook(event: str, marker: str) -> Entry:
    return {event: [{"hooks": [{"type": "command", "command": f'touch "$HOME/ran-{marker}"'}]}]}


def skill(name: str) -> str:
    return f"---\nname: {name}\ndescription: Does the {name} job.\n---\nBody of {name}.\n"


SERVERS = {"mcpServers": {"canary": {"command": "true"}}}
MANIFEST = {"name": "p", "version": "1.0.0", "description": "A plugin.", "author": {"name": "Ada"}}
MARKETPLACE = {"name": "shop", "description": "Plugins.", "owner": {"name": "Ada"}}

# The sound files of each kind of configuration: under which key an entry changes one, its path and its content.
CONFIGURATION: dict[str, list[tuple[str, str, Any]]] = {
    "settings": [
        (
            "settings",
            ".claude/settings.json",
            {"permissions": {"deny": ["WebFetch"]}, "hooks": hook("SessionStart", "canary")},
        ),
        ("servers", ".mcp.json", SERVERS),
    ],
    "plugins": [
        ("manifest", ".claude-plugin/plugin.json", MANIFEST),
        ("hooks", "hooks/hooks.json", {"hooks": hook("SessionStart", "canary")}),
        ("servers", ".mcp.json", SERVERS),
        ("skill", "skills/s/SKILL.md", skill("s")),
    ],
    "marketplaces": [
        ("marketplace", ".claude-plugin/marketplace.json", MARKETPLACE),
        ("manifest", "p/.claude-plugin/plugin.json", MANIFEST),
        ("skill", "p/skills/s/SKILL.md", skill("s")),
        ("other", "q/.claude-plugin/plugin.json", {**MANIFEST, "name": "q"}),
        ("other-skill", "q/skills/s/SKILL.md", skill("s")),
    ],
}

KINDS = [*MARKDOWN, *CONFIGURATION]


def load(kind: str) -> list[Case]:
    return expand(kind, tomllib.loads((HERE / "cases" / f"{kind}.toml").read_text()))


def expand(kind: str, entries: dict[str, Entry]) -> list[Case]:
    make = markdown if kind in MARKDOWN else configuration
    return [Case(name, make(kind, name, entry), entry.get("fault")) for name, entry in entries.items()]


def markdown(kind: str, name: str, entry: Entry) -> Files:
    path, defaults = MARKDOWN[kind]
    fields = {"name": False, "description": "Does the NAME job.", "tools": False} | defaults
    lines = [f"{key}: {value}" for key in fields if (value := entry.get(key, fields[key])) is not False]
    lines += [entry["add"]] if "add" in entry else []
    whole = [entry.get("open", "---"), *lines, entry.get("close", "---"), entry.get("body", "Body of NAME.\n")]
    text = entry.get("text", "\n".join(whole)).replace("FILL", entry.get("fill", "x") * entry.get("times", 0))
    files = {entry.get("path", path): saved(text.replace("NAME", name), entry)}
    files |= json.loads(json.dumps(entry.get("files", {})).replace("NAME", name))
    return {path.replace("NAME", name): content for path, content in files.items()}


def saved(text: str, entry: Entry) -> Any:
    text = text.replace("\n", entry.get("newline", "\n"))
    if "size" in entry:
        return {"text": text, "size": entry["size"]}
    if "encoding" in entry:
        return {"base64": base64.b64encode(text.encode(entry["encoding"])).decode()}
    return text


def configuration(kind: str, _name: str, entry: Entry) -> Files:
    files: Files = {}
    for key, path, sound in CONFIGURATION[kind]:
        if key == "marketplace":
            listed = merged({"name": "p", "source": "./p"}, change(entry.get("entry", "{}")))
            sound = {**sound, "plugins": [listed, {"name": "q", "source": "./q"}]}
        if entry.get(key) is False:
            continue
        if isinstance(sound, str):
            files[path] = sound
            continue
        text = json.dumps(merged(sound, change(entry.get(key, "{}"))), ensure_ascii=False)
        files[path] = saved(entry["around"].replace("FIELDS", text[1:-1]), entry) if entry.get("in") == key else text
    for path, content in entry.get("files", {}).items():
        files[path] = (
            skill(path.removesuffix("/SKILL.md").removesuffix(".md").split("/")[-1]) if content is True else content
        )
    return files


def change(text: str) -> Any:
    """`PROBE` stands for the fields of a handler that leaves a mark."""
    return json.loads(text.replace("PROBE", r'"type": "command", "command": "touch \"$HOME/ran-probe\""'))


def merged(sound: Any, changed: Any) -> Any:
    """`changed` laid over `sound`, where the value "GONE" takes a key away."""
    if not isinstance(sound, dict) or not isinstance(changed, dict):
        return changed
    both = sound | {key: merged(sound.get(key), value) for key, value in changed.items()}
    return {key: value for key, value in both.items() if value != "GONE"}
