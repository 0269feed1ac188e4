"""One run of Claude Code against the stand-in model, and what can be read from it."""

import html
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..install import Failure
from ..model import PROMPT, Json, serve, texts
from ..sandbox import Sandbox
from . import one_line


@dataclass(frozen=True)
class Session:
    # The host's own account of what it loaded.
    start: Json
    requests: list[Json]

    def listing(self, heading: str, names: list[str]) -> dict[str, str]:
        """What the model is told of each of `names`, in the list below `heading`."""
        text = next((text for text in texts(self.requests[0]["messages"]) if heading in text), "")
        known = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        pieces = re.split(rf"\n- ({known})(?: \([^\n]*?\))?(?:: |(?=\n))", text.partition(heading)[2])
        told = (one_line(html.unescape(piece)) or "" for piece in pieces[2::2])
        return dict(zip(pieces[1::2], told, strict=True))


def start(box: Sandbox, *arguments: str, calls: list[Json] | None = None) -> Session:
    return converse(box, arguments, [calls or []])


def converse(box: Sandbox, arguments: Sequence[str], turns: list[list[Json]]) -> Session:
    with serve(*turns) as model:
        variables = {
            "ANTHROPIC_BASE_URL": model.url,
            "ANTHROPIC_API_KEY": "dummy",
            "SLASH_COMMAND_TOOL_CHAR_BUDGET": "5000000",
        }
        output = box.run("-p", PROMPT, "--output-format", "stream-json", "--verbose", *arguments, variables=variables)
    for line in output.split("\n"):
        if '"subtype":"init"' in line:
            return Session(json.loads(line), model.requests)
    raise Failure(f"claude-code did not start a session; see whether its flags have changed:\n{output[:2000]}")
