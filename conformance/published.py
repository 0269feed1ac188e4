"""Turns the entries of installs.toml, updates.toml and copies.toml into the files of a published repository."""

import json
from typing import Any

from .repositories import skill

Files = dict[str, Any]

# In a case of `updates`, the files of the second commit lie below this.
NEXT = "next/"

MARKETPLACE = ".claude-plugin/marketplace.json"
MANIFEST = "p/.claude-plugin/plugin.json"
SKILL = "p/skills/s/SKILL.md"

MARK = 'touch "$HOME/ran-probe"'


def marketplace(entry: dict[str, Any], more: dict[str, Any]) -> str:
    plugins = [{"name": "p", "source": "./p", **entry}, {"name": "q", "source": "./q"}]
    return json.dumps({"name": "shop", "owner": {"name": "Ada"}, "plugins": plugins, **more})


def prompt(body: str, front: str = "") -> str:
    return f"---\nname: s\ndescription: Does the job.\n{front}---\nBEGIN\n{body}\nEND\n"


def manifests(entry: dict[str, Any]) -> Files:
    listed, more, manifest = (json.loads(entry.get(key, "{}")) for key in ("entry", "marketplace", "manifest"))
    return {MARKETPLACE: marketplace(listed, more), MANIFEST: json.dumps({"name": "p", **manifest})}


def content(path: str, given: Any) -> Any:
    if given is True:
        return skill(path.removesuffix("/SKILL.md").removesuffix(".md").split("/")[-1])
    if isinstance(given, dict) and "script" in given:
        return {"text": given["script"].replace("MARK", MARK), "executable": given.get("executable", True)}
    return given


def installed(entry: dict[str, Any]) -> Files:
    files = manifests(entry)
    files[SKILL] = prompt(entry.get("body", "Body."), entry.get("front", ""))
    files |= {"q/.claude-plugin/plugin.json": '{"name": "q"}', "q/skills/t/SKILL.md": skill("t")}
    if "hook" in entry:
        handler = {"type": "command", "command": entry["hook"]}
        files["p/hooks/hooks.json"] = json.dumps({"hooks": {"SessionStart": [{"hooks": [handler]}]}})
    if "server" in entry:
        files["p/.mcp.json"] = json.dumps({"mcpServers": {"probe": json.loads(entry["server"])}})
    if "hook" in entry or "server" in entry:
        files["p/hooks/run.sh"] = content("", {"script": "#!/bin/sh\nMARK\n"})
    if "marketplace-at" in entry:
        files[entry["marketplace-at"]] = files.pop(MARKETPLACE)
    files |= {path: content(path, given) for path, given in entry.get("files", {}).items()}
    return {path: it for path, it in files.items() if it is not False}


def updated(entry: dict[str, Any]) -> Files:
    files = installed({**entry.get("first", {}), "body": "Old."})
    second = manifests(entry.get("then", entry.get("first", {}))) | {SKILL: prompt("New.")}
    return files | {NEXT + path: text for path, text in second.items() if text != files[path]}


def copied(entry: dict[str, Any]) -> Files:
    return {"skills/s/SKILL.md": prompt(entry["body"]), **entry["files"]}


def link_in(text: str) -> str:
    return text.partition("](")[2].partition(")")[0]
