"""Turns the short entries of cases/*.toml into files. Each of those files says which keys it takes."""

import base64
import json
import tomllib
from dataclasses import dataclass
from typing import Any

from . import published
from .install import HERE
from .repositories import PARTS, PORT, SERVERS, hook, last_line, skill

# A file is its text, or one of {link}, {base64}, {text, executable} and {text, size}, which line feeds fill up to
# that many bytes.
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

# A plugin whose parts are called by name. `skill` writes a frontmatter that suits an agent too.
CALLED = {
    ".claude-plugin/plugin.json": json.dumps(MANIFEST),
    "agents/checker.md": skill("checker"),
    "agents/other-file.md": skill("other-name"),
    "agents/team/lead.md": skill("lead"),
    "commands/team/sync.md": "Sync.\n",
    "skills/s/SKILL.md": skill("s"),
    "skills/other-directory/SKILL.md": skill("other-skill"),
}

PUBLISHED = {"installs": published.installed, "updates": published.updated, "copies": published.copied}

KINDS = [*MARKDOWN, *CONFIGURATION, *PARTS, "calls", *PUBLISHED]


def load(kind: str) -> list[Case]:
    return expand(kind, tomllib.loads((HERE / "cases" / f"{kind}.toml").read_text()))


def expand(kind: str, entries: dict[str, Entry]) -> list[Case]:
    if kind == "calls":
        return [Case(name, CALLED | {"commands/go.md": it["call"]}, it.get("fault")) for name, it in entries.items()]
    if kind in PUBLISHED:
        return [Case(name, PUBLISHED[kind](it), it.get("fault")) for name, it in entries.items()]
    make = markdown if kind in MARKDOWN else repository if kind in PARTS else configuration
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


def repository(kind: str, _name: str, entry: Entry) -> Files:
    """The parts that the entry names and those that they need. The first that it names is the one under test."""
    parts = PARTS[kind]
    keys = [key for key in entry if key in parts]
    for key in keys:
        keys += [needed for needed in parts[key].needs if needed not in keys]
    files: Files = {}
    for key in keys:
        part, given = parts[key], entry.get(key, "")
        if given is False:
            continue
        given = given.replace("ADDRESS", f"http://127.0.0.1:{PORT}/probe")
        if isinstance(part.sound, str):
            text = fields = part.sound.replace("MORE\n", given and f"{given}\n")
        else:
            text = json.dumps(merged(part.sound, change(given or "{}")))
            fields = text[1:-1]
        if key == keys[0]:
            text = entry["around"].replace("FIELDS", fields) if "around" in entry else text
            files[entry.get("path", part.path)] = saved(text, entry)
        else:
            files[part.path] = text
    for path, content in entry.get("files", {}).items():
        files[path] = skill(path.split("/")[-2]) if content is True else content
    for path, text in entry.get("prose", {}).items():
        end = f"\n{last_line(path)}\n"
        if isinstance(text, int):
            text = ("Keep the log.\n" * text)[: text - len(end)]
        files[path] = saved(text + end, {} if keys else entry)
    return files


def change(text: str) -> Any:
    """`PROBE` stands for the fields of a handler that leaves a mark, and `MARKING` for those of such a server."""
    text = text.replace("MARKING", r'"command": "sh", "args": ["-c", "touch \"$HOME/started-probe\""]')
    return json.loads(text.replace("PROBE", r'"type": "command", "command": "touch \"$HOME/ran-probe\""'))


def merged(sound: Any, changed: Any) -> Any:
    """`changed` laid over `sound`, where the value "GONE" takes a key away."""
    if not isinstance(sound, dict) or not isinstance(changed, dict):
        return changed
    both = sound | {key: merged(sound.get(key), value) for key, value in changed.items()}
    return {key: value for key, value in both.items() if value != "GONE"}
