"""Tests of replay.py, on a small repository and the debug build: python3 benches/test_replay.py"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BINARY = ROOT / "target/debug/skillwire"
SKILL = "---\nname: pdf\ndescription: Fills in forms.\n---\n"


class Replay(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name)
        self.clone = self.scratch / "forms"
        (self.clone / "skills/pdf").mkdir(parents=True)
        self.git("init", "-q")
        for body in ("", "Read [this](gone.md).\n", "Read [this](gone.md), and stop.\n"):
            (self.clone / "skills/pdf/SKILL.md").write_text(SKILL + body)
            self.git("add", "-A")
            self.git("-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-qm", "Change")

    def git(self, *arguments):
        subprocess.run(["git", *arguments], cwd=self.clone, check=True)

    def program(self, name, line):
        path = self.scratch / name
        path.write_text(f"#!/bin/sh\n{line}\n")
        path.chmod(0o755)
        return path

    def with_level(self, level):
        config = self.scratch / f"{level}.toml"
        config.write_text(f'[rules]\n"skill/broken-reference" = "{level}"\n')
        return self.program(level, f'exec "{BINARY}" "$@" --config "{config}"')

    def replay(self, *arguments):
        command = [sys.executable, ROOT / "benches/replay.py", *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    def row(self, run):
        return next(line.split()[1:] for line in run.stdout.splitlines() if line.startswith("skill/broken-reference"))

    def test_a_lowered_finding_is_counted_once_at_the_commit_that_brought_it(self):
        run = self.replay(BINARY, self.with_level("warning"), self.clone, "--list", "lowered")
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertIn("Commits checked: 2. Failed: 1 by old, 0 by new.", run.stdout)
        self.assertEqual(self.row(run), ["1/0/0", "0/1/0", "-", "-", "-", "1", "-"])
        self.assertIn("warning skill/broken-reference skills/pdf/SKILL.md:5", run.stdout)

    def test_a_finding_that_one_binary_lacks_is_gone_or_added(self):
        silent = self.with_level("off")
        self.assertEqual(self.row(self.replay(BINARY, silent, self.clone)), ["1/0/0", "-", "-", "1", "-", "-", "-"])
        self.assertEqual(self.row(self.replay(silent, BINARY, self.clone)), ["-", "1/0/0", "1", "-", "-", "-", "-"])

    def test_a_commit_that_a_binary_cannot_check_is_named_and_fails_the_run(self):
        run = self.replay(BINARY, self.program("broken", "echo no good >&2; exit 2"), self.clone, "--commits", "1")
        self.assertEqual(run.returncode, 1)
        self.assertIn("Commits checked: 0.", run.stdout)
        self.assertIn("broken exited with 2: no good", run.stdout)

    def test_a_directory_that_is_no_clone_is_refused(self):
        run = self.replay(BINARY, BINARY, self.scratch)
        self.assertEqual(run.returncode, 1)
        self.assertIn("name a git clone", run.stderr)


if __name__ == "__main__":
    unittest.main()
