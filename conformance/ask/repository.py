"""What the questions about a whole repository share. Each case has a home of its own, and they run one at a time.

An answer has `starts`, and if that is true, those of `hooks`, `servers`, `agents`, `commands`, `skills`, `denies` and
`instructions` that the host lets one see.
"""

from collections.abc import Callable

from ..cases import Case
from ..install import Host
from ..model import Json, Model, serve, texts
from ..repositories import PORT, last_line
from ..sandbox import Sandbox, sandbox, write
from . import Answers

REFUSES: Json = {"starts": False}


def each(host: Host, cases: list[Case], ask: Callable[[Sandbox, Model, Case], Json]) -> Answers:
    answers: Answers = {}
    for case in cases:
        with sandbox(host) as box, serve(port=PORT) as model:
            write(box.project, case.files)
            answers[case.name] = ask(box, model, case)
    return answers


def marks(box: Sandbox, prefix: str) -> list[str]:
    return sorted(mark.name.removeprefix(prefix) for mark in box.home.glob(f"{prefix}*"))


def told(model: Model) -> str:
    """All that was sent to the model, without what was sent to a remote server."""
    sent = zip(model.paths, model.requests, strict=True)
    return "\n".join(texts([request for path, request in sent if path.startswith("/v1")]))


def reached(model: Model, case: Case) -> list[str]:
    """The files whose last line was sent to the model."""
    text = told(model)
    return sorted(path for path in case.files if last_line(path) in text)


def mentions(case: Case, words: str) -> bool:
    return any(isinstance(content, str) and words in content for content in case.files.values())
