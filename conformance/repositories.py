"""The sound files from which the cases of Codex, Copilot, Gemini CLI, OpenCode and instruction files are made."""

from dataclasses import dataclass
from typing import Any

# Where the stand-in listens, so that a case can give it as the address of a remote server.
PORT = 8765


@dataclass(frozen=True)
class Part:
    path: str
    # JSON, over which an entry lays its own, or text, in which an entry fills in MORE.
    sound: Any
    # The parts that come with it.
    needs: tuple[str, ...] = ()


def last_line(path: str) -> str:
    return f"End of {path}."


def hook(event: str, marker: str) -> dict[str, Any]:
    return {event: [{"hooks": [{"type": "command", "command": f'touch "$HOME/ran-{marker}"'}]}]}


def skill(name: str) -> str:
    return f"---\nname: {name}\ndescription: Does the {name} job.\n---\nBody of {name}.\n"


AGENT_PLUGINS = "https://agent-plugins.org/schemas/1.0.0"
MANIFEST = {"name": "p", "version": "1.0.0", "description": "A plugin."}
SERVERS = {"mcpServers": {"canary": {"command": "true"}}}
NESTED = {"hooks": hook("SessionStart", "canary")}
FLAT = {"hooks": {"sessionStart": [{"type": "command", "bash": 'touch "$HOME/ran-canary"'}]}}
MARKING = {"mcpServers": {"canary": {"command": "sh", "args": ["-c", 'touch "$HOME/started-canary"']}}}
LISTED = {"name": "shop", "plugins": [{"name": "p", "source": "./p"}]}
COMPONENTS = ("market", "skill", "plugin-hooks", "plugin-servers")

PLUGIN = {
    "skill": Part("p/skills/s/SKILL.md", skill("s")),
    "plugin-servers": Part("p/.mcp.json", SERVERS),
    "portable": Part(
        "p/plugin.json",
        {"$schema": f"{AGENT_PLUGINS}/plugin.schema.json", **MANIFEST},
        ("market", "skill", "portable-servers"),
    ),
    "portable-servers": Part(
        "p/mcp.json",
        {"$schema": f"{AGENT_PLUGINS}/mcp.schema.json", "mcpServers": {"canary": {"type": "stdio", "command": "true"}}},
        ("portable",),
    ),
}

PARTS: dict[str, dict[str, Part]] = {
    "codex": {
        "config": Part(".codex/config.toml", 'MORE\n[mcp_servers.canary]\ncommand = "true"\n'),
        "hooks": Part(".codex/hooks.json", NESTED),
        "rules": Part(
            ".codex/rules/team.rules",
            'prefix_rule(pattern = ["canary"], decision = "allow")\n'
            'prefix_rule(pattern = ["touch"], decision = "forbidden")\nMORE\n',
        ),
        "agent": Part(
            ".codex/agents/probe.toml",
            'name = "probe"\ndescription = "Reviews."\ndeveloper_instructions = "Review."\nMORE\n',
        ),
        "plugin": Part("p/.codex-plugin/plugin.json", MANIFEST, COMPONENTS),
        "market": Part(".agents/plugins/marketplace.json", LISTED),
        "plugin-hooks": Part("p/hooks/hooks.json", NESTED),
        **PLUGIN,
    },
    "copilot": {
        "settings": Part(".github/copilot/settings.json", FLAT),
        "hooks": Part(".github/hooks/team.json", {"version": 1, **FLAT}),
        "servers": Part(".mcp.json", SERVERS),
        "plugin": Part("p/plugin.json", MANIFEST, COMPONENTS),
        "market": Part(".github/plugin/marketplace.json", {**LISTED, "owner": {"name": "Ada"}}),
        "plugin-hooks": Part("p/hooks/hooks.json", {"version": 1, **FLAT}),
        **PLUGIN,
    },
    "gemini-cli": {
        "settings": Part(".gemini/settings.json", {"tools": {"exclude": ["glob"]}, **NESTED, **MARKING}),
        "policy": Part(
            ".gemini/policies/team.toml",
            '[[rule]]\ntoolName = "glob"\ndecision = "deny"\npriority = 500\nMORE\n',
            ("policy-paths",),
        ),
        "policy-paths": Part(".gemini/settings.json", {"policyPaths": [".gemini/policies"]}),
        "agent": Part(".gemini/agents/probe.md", "---\nname: probe\ndescription: Reviews.\nMORE\n---\nReview.\n"),
        "command": Part(".gemini/commands/probe.toml", "MORE\n"),
        "extension": Part("gemini-extension.json", {**MANIFEST, **MARKING}, ("skill", "extension-hooks")),
        "skill": Part("skills/s/SKILL.md", skill("s")),
        "extension-hooks": Part("hooks/hooks.json", NESTED),
    },
    "opencode": {
        "config": Part(
            "opencode.json",
            {"permission": {"webfetch": "deny"}, "mcp": {"canary": {"type": "local", "command": ["true"]}}},
        ),
        "agent": Part(".opencode/agents/probe.md", "---\ndescription: Reviews.\nMORE\n---\nReview.\n"),
        "command": Part(".opencode/commands/probe.md", "---\nMORE\n---\nReview $ARGUMENTS\n"),
    },
    "instructions": {},
}
