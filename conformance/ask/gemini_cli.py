"""Asks Gemini CLI about a repository. It lists even a server that it cannot start, so a server must leave a mark."""

import hashlib
import json
import re

from ..cases import Case
from ..model import PROMPT, Json, Model, texts
from ..sandbox import Sandbox, write
from .repository import REFUSES, marks, mentions, reached, told

SETTINGS = {
    "general": {"enableAutoUpdate": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
}


def trust(box: Sandbox) -> None:
    folders = {str(box.project): "TRUST_FOLDER"}
    write(box.home / ".gemini", {"settings.json": json.dumps(SETTINGS), "trustedFolders.json": json.dumps(folders)})


def approve_agents(box: Sandbox) -> None:
    """As the user does when asked about each."""
    hashes = {}
    for path in box.project.glob(".gemini/agents/**/*.md"):
        for name in re.findall(r"^name: (\S+)", path.read_text(errors="replace"), re.MULTILINE):
            hashes[name] = hashlib.sha256(path.read_bytes()).hexdigest()
    write(box.home, {".gemini/acknowledgments/agents.json": json.dumps({str(box.project): hashes})})


def run(box: Sandbox, model: Model, *arguments: str) -> None:
    variables = {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": model.url, "GEMINI_CLI_NO_RELAUNCH": "true"}
    trust(box)
    box.run(*arguments, variables=variables)


def session(box: Sandbox, model: Model, prompt: str = PROMPT) -> None:
    run(box, model, "--model", "gemini-2.5-flash", "--prompt", prompt)


def expands(box: Sandbox, model: Model, command: str) -> bool:
    """A command that is not known goes to the model as it was typed."""
    before = len(model.requests)
    session(box, model, f"/{command}")
    sent = [request["contents"] for request in model.requests[before:] if "contents" in request]
    return bool(sent) and f"/{command}" not in texts(sent)


def listed(model: Model, case: Case, entry: str) -> list[str]:
    """The case's own among the names that the model is told."""
    return sorted({name for name in re.findall(entry, told(model), re.MULTILINE) if mentions(case, f"name: {name}")})


def configuration(box: Sandbox, model: Model, case: Case) -> Json:
    approve_agents(box)
    if "gemini-extension.json" in case.files:
        run(box, model, "extensions", "link", ".", "--consent")
    session(box, model)
    if not told(model):
        return REFUSES
    commands = [found[1] for path in case.files if (found := re.fullmatch(r"(?:\.gemini/)?commands/(.*)\.\w+", path))]
    answer: Json = {
        "starts": True,
        "hooks": marks(box, "ran-"),
        "servers": sorted(marks(box, "started-") + ["probe"] * ("/probe" in model.paths)),
        "agents": listed(model, case, r"^- (\S+) -> "),
        "skills": listed(model, case, r"<skill>\s*<name>(.*?)</name>"),
        "instructions": reached(model, case),
    }
    if mentions(case, '"glob"'):
        tools = next(request["tools"] for request in model.requests if "tools" in request)
        answer["denies"] = all(tool["name"] != "glob" for tool in tools[0]["functionDeclarations"])
    names = (command.replace("/", ":") for command in commands)
    return answer | {"commands": sorted(name for name in names if expands(box, model, name))}
