//! Agents, plugins, and what a change lets them do.
