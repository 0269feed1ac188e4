"""Asks which instruction files reach the model whole, in a session that starts at the root and touches no file."""

from collections.abc import Callable

from ..cases import Case
from ..model import PROMPT, Json, Model
from ..sandbox import Sandbox
from . import codex, copilot, gemini_cli, opencode
from .repository import REFUSES, reached, told

Session = Callable[[Sandbox, Model], object]


def claude_code(box: Sandbox, model: Model) -> None:
    box.run("-p", PROMPT, variables={"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "dummy"})


SESSIONS: dict[str, Session] = {
    "claude-code": claude_code,
    "codex": codex.session,
    "copilot": copilot.session,
    "gemini-cli": gemini_cli.session,
    "opencode": opencode.session,
}


def read(box: Sandbox, model: Model, case: Case, session: Session) -> Json:
    session(box, model)
    return {"starts": True, "instructions": reached(model, case)} if told(model) else REFUSES
