"""Asks Copilot about a repository. The events of one session say what it loaded."""

import json

from ..cases import Case
from ..install import cache
from ..model import PROMPT, Json, Model
from ..sandbox import Sandbox
from .repository import REFUSES, marks, told


def run(box: Sandbox, model: Model, *arguments: str) -> str:
    variables = {
        "COPILOT_PROVIDER_BASE_URL": f"{model.url}/v1",
        "COPILOT_MODEL": "gpt-4.1",
        # It would unpack 235 MB of itself into each new home.
        "XDG_CACHE_HOME": str(cache() / "unpacked"),
    }
    return box.run(*arguments, variables=variables)


def session(box: Sandbox, model: Model) -> Json:
    """The last event of each type."""
    flags = ["--trust-folder", "--disable-builtin-mcps", "--disable-client-telemetry", "--output-format", "json"]
    lines = run(box, model, "-p", PROMPT, *flags).split("\n")
    return {event["type"]: event.get("data") for event in (json.loads(line) for line in lines if line.startswith("{"))}


def configuration(box: Sandbox, model: Model, case: Case) -> Json:
    if any(path.endswith("marketplace.json") for path in case.files):
        run(box, model, "plugin", "marketplace", "add", str(box.project))
        run(box, model, "plugin", "install", "p@shop")
    elif "plugin.json" in case.files:
        run(box, model, "plugin", "install", str(box.project))
    events = session(box, model)
    if not told(model):
        return REFUSES
    servers = events.get("session.mcp_servers_loaded", {}).get("servers", [])
    agents = events["session.custom_agents_updated"]["agents"]
    skills = events["session.skills_loaded"]["skills"]
    return {
        "starts": True,
        "hooks": marks(box, "ran-"),
        "servers": sorted(server["name"] for server in servers if server["status"] != "disabled"),
        "agents": sorted(agent["name"].split(":")[-1] for agent in agents),
        "skills": sorted(it["name"].split(":")[-1] for it in skills if it["source"] != "builtin" and it["enabled"]),
    }
