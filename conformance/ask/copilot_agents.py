"""Asks Copilot which agents it offers to the model. An answer is the list of their names."""

from ..cases import Case
from ..install import Host
from ..model import PROMPT, serve
from ..sandbox import sandbox, write
from . import Answers, by_case


def agents(host: Host, cases: list[Case]) -> Answers:
    with sandbox(host) as box, serve() as model:
        for case in cases:
            write(box.project, case.files)
        provider = {"COPILOT_PROVIDER_BASE_URL": f"{model.url}/v1", "COPILOT_MODEL": "gpt-4.1"}
        flags = ["--trust-folder", "--disable-builtin-mcps", "--disable-client-telemetry"]
        box.run("-p", PROMPT, *flags, variables=provider)
    tools = {tool["function"]["name"]: tool["function"] for tool in model.requests[0]["tools"]}
    offered = tools["task"]["parameters"]["properties"]["agent_type"]["enum"]
    return by_case(cases, [(name, {"name": name}) for name in offered])
