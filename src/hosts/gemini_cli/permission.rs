//! Gemini CLI's names for tools, as the permissions that every host shares.

use crate::hosts::common::tools;
use crate::model::grant::{Permission, Spelling};
use crate::text::phrase::lists;

pub(super) const SPELLING: Spelling = Spelling {
    command: "run_shell_command(npm test)",
    ..Spelling::NONE
};

/// Each tool with its names, the older ones included.
const NAMES: [(&str, &str); 12] = [
    ("Bash", "run_shell_command ShellTool"),
    ("Write", "write_file WriteFileTool"),
    ("Edit", "replace EditTool"),
    (
        "Read",
        "read_file read_many_files ReadFileTool ReadManyFilesTool get_internal_docs",
    ),
    ("Grep", "grep_search search_file_content GrepTool"),
    ("Glob", "glob GlobTool list_directory LSTool"),
    ("WebFetch", "web_fetch WebFetchTool"),
    ("WebSearch", "google_web_search WebSearchTool"),
    ("Agent", "invoke_agent"),
    ("Skill", "activate_skill"),
    ("AskUserQuestion", "ask_user"),
    (
        "TodoWrite",
        "write_todos update_topic complete_task enter_plan_mode exit_plan_mode",
    ),
];

/// `run_shell_command(git)` is every command that starts with that word.
pub(super) fn parse(entry: &str) -> Vec<Permission> {
    let (name, limit) = tools::tool_and_limit(entry);
    let known = NAMES.iter().find(|(_, names)| lists(names, name));
    vec![match (known, name.strip_prefix("mcp_")) {
        (Some(("Bash", _)), _) if !limit.is_empty() => {
            tools::command_prefix(&tools::literal(limit))
        }
        (Some((tool, _)), _) => Permission::whole(tool),
        (None, Some(rest)) => Permission::whole(&format!("mcp__{}", rest.replacen('_', "__", 1))),
        (None, None) => Permission::whole(name),
    }]
}

/// Whether an agent may list it.
pub(super) fn is_for_agents(name: &str) -> bool {
    let is_built_in = NAMES.iter().any(|(_, names)| lists(names, name)) && !name.ends_with("Tool");
    is_built_in
        || lists("* read_mcp_resource list_mcp_resources", name)
        || ["mcp_", "discovered_tool_", "tracker_"]
            .iter()
            .any(|start| name.starts_with(start))
}
