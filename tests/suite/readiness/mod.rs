//! Bundled scripts, the scorecard, and skillwire as a tool for agents.
