//! The Action's input `cache`, with a stand-in for `actions/cache` that keeps files in a directory.

use std::fs;

use serde_json::{Value, json};

use super::act::{Hosted, Job};
use super::project::{HOME, Project};
use crate::support::Repo;

struct Cache {
    action: Repo,
    /// As `action/cache.yml` pins it.
    name: String,
}

impl Cache {
    fn new() -> Self {
        let action = Repo::without_git();
        let store = action.outside("store");
        fs::create_dir(&store).unwrap();
        let restore = r#"[ -f "$STORE/$KEY" ] || exit 0
            mkdir -p "${FILE%/*}" && cp "$STORE/$KEY" "$FILE" && echo hit=true >>"$GITHUB_OUTPUT""#;
        // The service refuses a key that is taken.
        let save = r#"[ ! -e "$STORE/$KEY" ] && cp "$FILE" "$STORE/$KEY""#;
        for (name, script) in [("restore", restore), ("save", save)] {
            let manifest = json!({
                "name": name, "description": name,
                "inputs": {"key": {"required": true}, "path": {"required": true}},
                "outputs": {"cache-hit": {"value": "${{ steps.it.outputs.hit }}"}},
                "runs": {"using": "composite", "steps": [{"id": "it", "shell": "bash", "run": script,
                    "env": {"STORE": store, "KEY": "${{ inputs.key }}", "FILE": "${{ inputs.path }}"}}]},
            });
            action.write(&format!("{name}/action.yml"), manifest.to_string());
        }
        let (_, pin) = include_str!("../../../action/cache.yml")
            .split_once("actions/cache/restore@")
            .unwrap();
        let name = format!("actions/cache@{}", &pin[..40]);
        Self { action, name }
    }

    fn job(&self, project: &Project, inputs: Value) -> Job {
        let hosted = Hosted {
            name: &self.name,
            directory: self.action.root(),
        };
        let job = project.job_elsewhere(HOME, inputs, &[hosted]);
        assert!(job.succeeded, "{}", job.log);
        job
    }

    fn entries(&self) -> usize {
        fs::read_dir(self.action.outside("store")).unwrap().count()
    }
}

#[test]
#[ignore = "needs act"]
fn a_built_binary_is_kept_until_the_sources_change() {
    let (project, cache) = (Project::new(), Cache::new());
    let outcome = || {
        let job = cache.job(&project, json!({"cache": true}));
        (
            job.log.contains("Compiling"),
            job.outputs["verdict"].clone(),
        )
    };
    assert_eq!(outcome(), (true, json!("built")));
    assert_eq!(outcome(), (false, json!("built")));
    project.repo.edit("src/main.rs", "=built", "=newer");
    assert_eq!(outcome(), (true, json!("newer")));
    assert_eq!(cache.entries(), 2);
}

#[test]
#[ignore = "needs act and curl"]
fn the_cache_is_left_alone_unless_it_is_asked_for_and_there_is_no_release() {
    let cache = Cache::new();
    assert_eq!(
        cache.job(&Project::new(), json!({})).outputs["verdict"],
        "built"
    );
    let released = cache.job(&Project::released(), json!({"cache": true}));
    assert_eq!(released.outputs["verdict"], "downloaded");
    assert_eq!(cache.entries(), 0);
}
