//! Where Claude Code runs a command, and which of its variables stand for directories.

use crate::model::grant::Environment;
use crate::model::loadout::Root;

/// A plugin's commands run in the user's project, which is not this repository.
pub(super) fn of(root: &Root) -> Environment {
    let variable = if root.is_plugin {
        "CLAUDE_PLUGIN_ROOT"
    } else {
        "CLAUDE_PROJECT_DIR"
    };
    Environment {
        directory: (!root.is_plugin).then(|| root.path.clone()),
        variables: vec![(variable, root.path.clone())],
        is_plugin: root.is_plugin,
    }
}

/// Of the skill in `dir`, for each of `roots`. Authors also write paths from the skill's own directory, and
/// those files are meant to run, so that directory comes last.
pub(super) fn of_skill<'a>(dir: &str, roots: impl Iterator<Item = &'a Root>) -> Vec<Environment> {
    let mut environments: Vec<_> = roots.map(of).collect();
    for environment in &mut environments {
        environment
            .variables
            .push(("CLAUDE_SKILL_DIR", dir.to_owned()));
    }
    environments.push(Environment {
        directory: Some(dir.to_owned()),
        ..Environment::default()
    });
    environments
}
