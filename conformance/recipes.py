"""Tries docs/agents.md on the real hosts: the skill that `skill install` writes, and the hook before a commit."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .ask import skills
from .ask.claude_session import converse, start
from .install import HERE, Failure, Host
from .model import Json
from .sandbox import Sandbox, sandbox, write

PAGE = HERE.parent / "docs" / "agents.md"
SKILL = ".claude/skills/pdf"
SLIP = f"git mv {SKILL}/scripts/fill.py {SKILL}/scripts/fill_form.py"
COMMIT = "git add --all && git -C . commit --message Rename"
MEND = "skillwire check --base HEAD --fix"


def listed_by_claude_code(box: Sandbox) -> list[Json]:
    return [{"name": name} for name in start(box).start["skills"]]


LISTINGS: dict[str, skills.Listing] = {
    "claude-code": listed_by_claude_code,
    "codex": skills.listed_by_codex,
    "copilot": skills.listed_by_copilot,
    "gemini-cli": skills.listed_by_gemini_cli,
    "opencode": skills.listed_by_opencode,
}


@contextmanager
def with_skillwire(host: Host, skillwire: Path) -> Iterator[Sandbox]:
    with sandbox(host) as box:
        (box.programs / "skillwire").symlink_to(skillwire)
        yield box


def shell(box: Sandbox, command: str) -> str:
    done = subprocess.run(command, shell=True, cwd=box.project, env=box.environment(), capture_output=True, text=True)
    if done.returncode != 0:
        raise Failure(f"`{command}` failed; check the binary that you named:\n{done.stderr}")
    return done.stdout


def loads_skill(host: Host, skillwire: Path, flags: str) -> bool:
    with with_skillwire(host, skillwire) as box:
        shell(box, f"skillwire skill install {host.name} {flags}")
        return any(skill["name"] == "skillwire" for skill in LISTINGS[host.name](box))


def agent_runs(box: Sandbox, commands: list[str]) -> list[Json]:
    """Commits the page's settings and a skill, and has the agent run `commands`. Returns what it is told of each."""
    settings = PAGE.read_text().split("```json\n")[1].split("```")[0]
    entry = "---\nname: pdf\ndescription: Fills in forms.\n---\nRun [the filler](scripts/fill.py).\n"
    files = {".claude/settings.json": settings, f"{SKILL}/SKILL.md": entry, f"{SKILL}/scripts/fill.py": "print(1)\n"}
    write(box.project, {**files})
    write(box.home, {".gitconfig": "[user]\nname = Agent\nemail = agent@example.org\n"})
    shell(box, "git add --all && git commit --message Start")
    turns = [[{"name": "Bash", "input": {"command": command}}] for command in commands]
    messages = converse(box, ["--allowedTools", "Bash"], turns).requests[-1]["messages"]
    blocks = (block for message in messages if isinstance(message["content"], list) for block in message["content"])
    return [block for block in blocks if block["type"] == "tool_result"]


def try_hook(host: Host, skillwire: Path) -> Iterator[tuple[str, bool]]:
    with with_skillwire(host, skillwire) as box:
        results = agent_runs(box, [SLIP, COMMIT, MEND, COMMIT])
        refused = [bool(result.get("is_error")) for result in results]
        yield "the hook stops the broken commit, and no other command", refused == [False, True, False, False]
        yield "the model is told of the finding", "error[skill/broken-reference]" in str(results[1:2])
        is_one_commit = shell(box, "git log --format=%s") == "Rename\nStart\n"
        is_mended = "scripts/fill_form.py" in shell(box, f"git show HEAD:{SKILL}/SKILL.md")
        yield "only the mended change is committed", is_one_commit and is_mended
    with sandbox(host) as box:
        agent_runs(box, [SLIP, COMMIT])
        yield "without skillwire, the commit goes through", shell(box, "git log --format=%s") == "Rename\nStart\n"


def steps(host: Host, skillwire: Path) -> Iterator[tuple[str, bool]]:
    yield "it loads the skill from the home directory", loads_skill(host, skillwire, "")
    yield "it loads the skill from the project", loads_skill(host, skillwire, "--project")
    if host.name == "claude-code":
        yield from try_hook(host, skillwire)


def try_all(skillwire: Path, hosts: list[Host]) -> int:
    failures = 0
    for host in hosts:
        for step, has_passed in steps(host, skillwire):
            print(f"{'ok' if has_passed else 'FAILED'}: {host.name} {host.version}: {step}", flush=True)
            failures += not has_passed
    return int(failures > 0)
