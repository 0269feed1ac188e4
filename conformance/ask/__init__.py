"""The questions that each host is asked. An answer is plain JSON, and holds no path or time of the run."""

import re
from collections.abc import Callable
from typing import Any

from ..cases import Case
from ..install import Host

# By the name of the case.
Answers = dict[str, Any]
Ask = Callable[[Host, list[Case]], Answers]


def one_line(text: str | None) -> str | None:
    return None if text is None else re.sub(r"[ \t\r\n]+", " ", text).strip(" ")


def by_case(cases: list[Case], found: list[tuple[str, Any]]) -> Answers:
    """Gives each case the things whose clue, such as a path, holds its name as a whole word."""
    answers: Answers = {case.name: [] for case in cases}
    for clue, thing in found:
        words = (word.removesuffix("-twin") for word in re.findall(r"[a-z0-9]+(?:-[a-z0-9]+)*", clue))
        name = next((word for word in words if word in answers), None)
        if name is not None:
            answers[name].append(thing)
    return {name: sorted(things, key=str) for name, things in answers.items()}
