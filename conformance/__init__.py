"""Runs the real hosts on small cases and records what they load. docs/conformance.md is its manual."""
