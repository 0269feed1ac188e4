"""Tests of the suite itself. They need no host."""

import json
import unittest
import urllib.request
from dataclasses import replace
from unittest import mock

from . import cases, generate, install, model, sandbox
from .__main__ import COUNT, GENERATED, SEED
from .ask import by_case
from .recording import RECORDED, Recording, changes


def recorded(name):
    return Recording.read(RECORDED / f"{name}.jsonl")


class Recordings(unittest.TestCase):
    def test_each_is_of_todays_cases_and_the_pinned_versions(self):
        pinned = {host.name: host.version for host in install.pinned()}
        wanted = {kind: cases.load(kind) for kind in cases.KINDS} | {GENERATED: generate.skills(SEED, COUNT)}
        for name, own in wanted.items():
            with self.subTest(name):
                recording, remedy = recorded(name), f"run `python3 -m conformance record --only {name}`"
                self.assertTrue(recording.files == {case.name: case.files for case in own}, remedy)
                self.assertLessEqual(recording.versions.items(), pinned.items(), remedy)

    def test_a_changed_answer_is_shown_with_the_old_one(self):
        old = recorded("commands")
        new = replace(old, answers=old.answers | {"sound": old.answers["sound"] | {"claude-code": []}})
        self.assertEqual(changes(old, old), [])
        [change] = changes(old, new)
        self.assertRegex(change, r"(?s)commands `sound`, claude-code.*was .*Does the sound job.*now \[\]")

    def test_another_seed_gives_other_skills(self):
        self.assertNotEqual(generate.skills(1, 5), generate.skills(2, 5))

    def test_an_answer_goes_to_the_case_that_is_named_as_a_whole_word(self):
        known = [cases.Case("colon", {}), cases.Case("colon-end", {})]
        found = [("skills/colon-end/SKILL.md", 1), ("skills/colon-twin/SKILL.md", 2), ("built-in", 3)]
        self.assertEqual(by_case(known, found), {"colon": [2], "colon-end": [1]})


class Isolation(unittest.TestCase):
    def test_no_host_runs_where_there_is_a_network(self):
        with mock.patch.object(sandbox, "has_network", return_value=True), self.assertRaises(install.Failure):
            sandbox.sandbox(install.pinned()[0]).__enter__()

    def test_a_host_gets_none_of_the_callers_variables(self):
        with mock.patch.object(sandbox, "has_network", return_value=False), mock.patch.dict("os.environ", SECRET="1"):
            with sandbox.sandbox(install.pinned()[0]) as box:
                self.assertNotIn("SECRET", box.environment())
                self.assertEqual(box.environment()["HOME"], str(box.top / "home"))

    def test_the_model_calls_its_tools_once(self):
        body = json.dumps({"tools": [{}], "messages": [model.PROMPT]}).encode()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with model.serve([{"name": "Read", "input": {}}]) as served:
            replies = [direct.open(f"{served.url}/v1/messages", body).read() for _ in range(2)]
        self.assertEqual([b"tool_use" in reply for reply in replies], [True, False])
        self.assertEqual(len(served.requests), 2)
