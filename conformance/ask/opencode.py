"""Asks OpenCode about a repository. `opencode debug` prints the configuration, and the tools of an agent."""

import json

from ..cases import Case
from ..model import PROMPT, Json, Model
from ..sandbox import Sandbox
from .repository import REFUSES, mentions


def session(box: Sandbox, model: Model) -> None:
    options = {"baseURL": f"{model.url}/v1", "apiKey": "dummy"}
    provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"x": {}}}
    content = json.dumps({"model": "m/x", "share": "disabled", "provider": {"m": provider}})
    box.run("run", "--pure", "--title", "Title", PROMPT, variables={"OPENCODE_CONFIG_CONTENT": content})


def configuration(box: Sandbox, _model: Model, case: Case) -> Json:
    printed = box.run("debug", "config", "--pure")
    if not printed.startswith("{"):
        return REFUSES
    config = json.loads(printed)
    answer: Json = {
        "starts": True,
        "servers": sorted(
            name for name, it in config.get("mcp", {}).items() if "type" in it and it.get("enabled", True)
        ),
        "agents": sorted(name for name, agent in config["agent"].items() if not agent.get("disable")),
        "commands": sorted(config["command"]),
    }
    if mentions(case, "webfetch"):
        agent = "probe" if "probe" in answer["agents"] else "build"
        answer["denies"] = not json.loads(box.run("debug", "agent", agent, "--pure"))["tools"]["webfetch"]
    return answer
