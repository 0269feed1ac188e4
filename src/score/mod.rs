//! The agent-readiness scorecard of a command-line tool.
