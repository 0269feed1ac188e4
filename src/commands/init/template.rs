//! The text of the workflows.

const REVIEW: &str = include_str!("review.yml");
const FORKS: &str = include_str!("forks.yml");

/// The `name` of the first workflow.
pub(super) const WORKFLOW_NAME: &str = "skillwire";
/// The `name` of its job. It differs from the SARIF tool's, after which code scanning names a check of its own.
pub(super) const CHECK_NAME: &str = "skillwire review";

/// What both workflows say of the Action's step.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    /// What follows `uses:`.
    pub(super) action: &'a str,
    pub(super) upload_sarif: bool,
}

/// The workflow that gives the verdict.
pub(super) fn review(step: Step<'_>, branch: &str, on_reviews: bool) -> String {
    with_step(REVIEW, step)
        // Without approvers, a run for each review would repeat the last one.
        .replace("{reviews}", if on_reviews { "" } else { "# " })
        .replace("{branch}", &literal_pattern(branch))
}

/// A [`review`] workflow as version 0.1.0 wrote it, whose job is named as the tool is.
pub(super) fn with_former_job_name(review: &str) -> Option<String> {
    let (before, job) = review.split_once("  review:\n")?;
    let (_, after) = job.split_once(CHECK_NAME)?;
    Some(format!("{before}  skillwire:\n    name: skillwire{after}"))
}

/// The workflow that comments on forks' pull requests once the one named `followed` has run.
pub(super) fn forks(step: Step<'_>, followed: &str) -> String {
    with_step(FORKS, step).replace("{workflow}", &literal_pattern(followed))
}

fn with_step(template: &str, step: Step<'_>) -> String {
    let inputs = if step.upload_sarif {
        ""
    } else {
        "        with:\n          upload-sarif: false\n"
    };
    template
        .split_inclusive('\n')
        .filter(|line| step.upload_sarif || !line.contains("security-events"))
        .collect::<String>()
        .replace("{inputs}", inputs)
        .replace("{action}", step.action)
}

/// `branches` and `workflows` hold patterns. This is the quoted one that matches only `name`.
fn literal_pattern(name: &str) -> String {
    let mut pattern = String::new();
    for character in name.chars() {
        if r"\*?+![]".contains(character) {
            pattern.push('\\');
        }
        pattern.push(character);
    }
    serde_json::Value::from(pattern).to_string()
}
