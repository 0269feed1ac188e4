"""Asks Codex about a repository. `codex exec` shows whether it starts, and its other commands list what it took."""

import json
import re
import subprocess
import threading

from ..cases import Case
from ..install import Failure
from ..model import PROMPT, Json, Model
from ..sandbox import SECONDS, Sandbox, write
from .repository import REFUSES, told

QUIET = "check_for_update_on_startup = false\n[analytics]\nenabled = false\n"
BUILT_IN_AGENTS = {"default", "explorer", "worker"}


def request(box: Sandbox, method: str, parameters: Json) -> Json:
    """The result of one request to `codex app-server`."""
    messages = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "conformance", "version": "0"}}},
        {"method": "initialized"},
        {"id": 2, "method": method, "params": parameters},
    ]
    with subprocess.Popen(
        [box.host.executable(), "app-server"],
        cwd=box.project,
        env=box.environment(),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as server:
        assert server.stdin and server.stdout
        deadline = threading.Timer(SECONDS, server.kill)
        deadline.start()
        server.stdin.write("".join(json.dumps(message) + "\n" for message in messages).encode())
        server.stdin.flush()
        replies = map(json.loads, server.stdout)
        reply: Json = next((reply for reply in replies if reply.get("id") == 2), {})
        deadline.cancel()
        server.kill()
    if "result" not in reply:
        raise Failure(f"codex did not answer {method} ({reply}); see whether its app-server protocol has changed")
    return dict(reply["result"])


def session(box: Sandbox, model: Model) -> None:
    provider = f'name = "m"\nbase_url = "{model.url}/v1"\nrequest_max_retries = 0\nstream_max_retries = 0\n'
    trust = f'[projects."{box.project}"]\ntrust_level = "trusted"\n'
    write(box.home, {".codex/config.toml": f'model_provider = "m"\n{QUIET}[model_providers.m]\n{provider}{trust}'})
    box.run("exec", PROMPT)


def forbids(box: Sandbox, model: Model, rules: list[str]) -> bool:
    """The model is told only of what is allowed, which shows that the session found the file."""
    verdict = box.run("execpolicy", "check", *(f"--rules={path}" for path in rules), "touch", "x")
    return '["canary"]' in told(model) and json.loads(verdict or "{}").get("decision") == "forbidden"


def configuration(box: Sandbox, model: Model, case: Case) -> Json:
    session(box, model)
    if not told(model):
        return REFUSES
    if any(path.endswith("marketplace.json") for path in case.files):
        box.run("plugin", "marketplace", "add", ".")
        box.run("plugin", "add", "p@shop")
    here = {"cwds": [str(box.project)]}
    hooks = request(box, "hooks/list", here)["data"][0]["hooks"]
    skills = request(box, "skills/list", here)["data"][0]["skills"]
    roles = re.findall(r"^(.+): (?:\{|no description)$", told(model).partition("Available roles:")[2], re.MULTILINE)
    answer: Json = {
        "starts": True,
        "hooks": sorted(mark for hook in hooks for mark in re.findall(r"ran-([\w-]+)", hook.get("command") or "")),
        "servers": sorted(
            server["name"] for server in json.loads(box.run("mcp", "list", "--json")) if server["enabled"]
        ),
        "agents": sorted(set(roles) - BUILT_IN_AGENTS),
        "skills": sorted(skill["name"].split(":")[-1] for skill in skills if skill["scope"] != "system"),
    }
    if rules := [path for path in case.files if path.endswith(".rules")]:
        answer["denies"] = forbids(box, model, rules)
    return answer
