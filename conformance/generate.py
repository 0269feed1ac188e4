"""Writes skills as people do, slips included. The same seed gives the same skills."""

import random
import textwrap

from .cases import Case

OPENINGS = [
    "Formats reports",
    "Review pull requests",
    "Use when the user asks for a chart",
    "Créez des résumés",
    "生成报告",
    "A helper for the team's deploys",
]

# What a sentence may go on with.
CLAUSES = [
    "and checks the result",
    "for PDF, DOCX and XLSX files",
    "(not for images)",
    "when it's needed",
    'such as "fix the build"',
    "such as 'ship it'",
    "Triggers: deploy, release",
    'Triggers: "deploy", "release"',
    "Use when:",
    "see https://example.com/docs#setup",
    "at 10:30",
    "in a 3:1 ratio",
    "for C# and F#",
    "see #12",
    "# for now",
    "with `git diff`",
    "for *.md and **/*.rs",
    "like [this](docs/a.md)",
    "with {{name}} or ${HOME}",
    "in C:\\Users\\me",
    "one\\ntwo",
    "<file> -> <report>",
    "R&D",
    "50% faster!",
    "a | b",
    "- quickly",
    "--dry-run",
    "--- then stop",
    "— really",
    "🚀",
    "“curly”",
    "用法：见下文",
    "ask @team",
    "why?",
    "a\u00a0b",
    "a\tb",
]

# What a description may start with, each of which means something to YAML.
STARTS = ["[beta] ", "**Bold** ", "`tool` ", "@team ", '"Quoted" ', "'Tis ", "{x} ", "& ", "&more ", "!important "]
STARTS += ["! ", "> ", "| ", "- ", "? ", "% ", "# ", "*", ", ", "🚀 ", "<b> ", "(new) ", "TODO: ", "1. ", "-x ", ": "]

OTHER_FIELDS = {
    "license": [" MIT", " Apache-2.0 # see LICENSE", ' "MIT', " Complete terms: LICENSE.txt", " [MIT]", ""],
    "version": [" 1.0", " 1.2.3", ' "2"', " 2026-01-02", " v1: beta"],
    "compatibility": [" Needs git", " Requires: python>=3.10", " >=1.0", "\n  - codex\n  - claude", " @acme/cli"],
    "argument-hint": [" [file]", ' "[file]"', " <path> [flags]", " [a] [b]", " [a|b]", " [--fix: bool]", "", " 3"],
    "allowed-tools": [
        " Read, Grep",
        " Read Bash(git add:*)",
        " Bash(git commit: *)",
        " [Read, Grep]",
        " [Read, Bash(git:*)]",
        ' ["Read", "Grep",]',
        " [Read, Grep",
        "\n  - Read\n  - Grep",
        "\n- Read\n- Grep",
        "\n\t- Read",
        "\n  - Read\n   - Grep",
        "\n    - Read\n  - Grep",
        " [\n  Read,\n  Grep\n]",
        " *",
        "",
    ],
    "metadata": [
        "\n  author: Ada\n  version: '1.0'",
        "\n  author: @ada",
        "\n  note: see: the manual",
        "\n  short-description: Short",
        "\n  tags: [a, b]",
        "\n    author: Ada\n  team: core",
        "\n  author: Ada\n   team: core",
        "\n\tauthor: Ada",
        "\n  author: Ada\n  author: Bo",
        ' {"openclaw": {"emoji": "🦀"}}',
        '\n  {\n    "openclaw": { "os": ["linux"], },\n  }',
        " {}",
        " none",
        "",
    ],
    "tags": [" [a, b]", " a, b", " #a #b", "\n  - a\n  - b: c", " [#a, #b]"],
    "user-invocable": [" true", " True", " yes", ' "true"'],
    "disable-model-invocation": [" false", " False", " no", ' "false"'],
    "model": [" sonnet", " inherit"],
    "homepage": [" https://example.com/a?b=c", " <https://example.com>"],
}


def skills(seed: int, count: int) -> list[Case]:
    dice = random.Random(seed)
    names = [f"g{number:04}" for number in range(count)]
    return [Case(name, {f"skills/{name}/SKILL.md": skill(dice, name)}) for name in names]


def skill(dice: random.Random, name: str) -> str:
    def rarely(usual: str, *others: str) -> str:
        return dice.choice(others) if dice.random() < 0.06 else usual

    odd_names = [f'"{name}"', f"'{name}'", f"Tool {name}", f"{name}_v2", f"acme:{name}", f"{name} # mine", f"{name} "]
    fields = [
        rarely("name: ", "name:", "name : ", "Name: ", "name:\t", " name: ") + rarely(name, *odd_names),
        rarely("description:", "description :", "Description:", '"description":', " description:")
        + description(dice, name),
    ]
    for key in dice.sample(sorted(OTHER_FIELDS), dice.choice([0, 0, 1, 1, 2, 3])):
        fields.append(f"{key}:{dice.choice(OTHER_FIELDS[key])}")
    fields += rarely("", "# A comment", " ", "stray words", dice.choice(fields)).splitlines()
    if dice.random() < 0.15:
        dice.shuffle(fields)
    opening = rarely("---", "--- ", "\ufeff---", "\n---", "----", "---\n", " ---")
    closing = rarely("---", "--- ", "----", "\n---", "...", " ---", "--")
    body = dice.choice([f"\n# About {name}\n\nSteps.\n", "Steps.\n", "\nSteps.\n\n---\n\nMore: steps.\n"])
    text = "\n".join([opening, *fields, closing, body])
    return text.replace("\n", "\r\n") if dice.random() < 0.12 else text


def description(dice: random.Random, name: str) -> str:
    """All that follows the key's colon."""
    start = dice.choice(STARTS) if dice.random() < 0.15 else ""
    text = " ".join([start + dice.choice(OPENINGS), name, *dice.sample(CLAUSES, dice.randrange(4))])
    text += dice.choice(["", ".", ".", " and more." * 110] if dice.random() < 0.1 else ["", "."])
    lines = textwrap.wrap(text, 28, break_long_words=False, break_on_hyphens=False, expand_tabs=False)
    indent = dice.choice(["  "] * 8 + [" ", "    ", "\t", ""])
    wrapped = f"\n{indent}".join(lines)
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    styles = {
        f" {text}": 10,
        f' "{escaped}"': 2,
        f' "{text}" ': 2,
        f" '{text}'": 2,
        f" {wrapped} ": 2,
        f"\n{indent}{wrapped}": 1,
        f' "{wrapped}"\t': 1,
        f" {dice.choice(['>', '>-', '|', '|-', '>+'])}\n{indent}{wrapped}": 4,
        f" >\n    {lines[0]}\n  {' '.join(lines[1:])}": 0.3,
        f" {lines[0]}\n\n{indent}{' '.join(lines[1:])}": 0.3,
        text: 0.3,
    }
    return dice.choices(list(styles), list(styles.values()))[0]
