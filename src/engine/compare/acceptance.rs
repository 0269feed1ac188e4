//! An approval accepts a power, or a weaker gate: the finding becomes a note that says who accepted it.

use crate::checks::{Diagnostic, RunContext};
use crate::model::approvals::{ACCEPTED_BY, AWAITED, Approvals};
use crate::model::finding::Level;
use crate::text::phrase::{code, list, short_list};

/// How many approvers a message names. `data` has them all.
const NAMED: usize = 10;

/// For a diagnostic that has its configured level.
pub(super) fn settle(found: &mut Diagnostic, run: &RunContext<'_>) {
    if !found.rule.can_be_accepted() || found.level == Level::Note {
        return;
    }
    let approvers = &run.standing_config().approvers;
    if approvers.is_empty() && found.data.get("key").is_some_and(|key| key == "approvers") {
        // Nobody could accept the first approvers, and every later approval needs them.
        found.level(Level::Warning);
        return;
    }
    let is_settled = run.approvals.settles(approvers);
    let people = run.approvals.given_for(approvers);
    found.data(
        AWAITED,
        if is_settled {
            Vec::new()
        } else {
            approvers.clone()
        },
    );
    let next = match run.approvals {
        Approvals::Past if is_settled => {
            "Approvals are looked for on pull requests only.".to_owned()
        }
        _ if is_settled => format!(
            "{} accepted this by approving the current head.",
            list(people.iter().map(|login| code(login)))
        ),
        // The summary tells of a warning, which holds nothing up.
        _ if found.level < Level::Error => return,
        _ if approvers.is_empty() => {
            "For a review to accept it, name `approvers` in the base branch's configuration."
                .to_owned()
        }
        _ => format!(
            "This is an error until one of the approvers ({}), other than the author, approves the pull request's \
             current head and this check runs again.",
            short_list(approvers.iter().map(|name| code(name)), NAMED)
        ),
    };
    if is_settled {
        found
            .level(Level::Note)
            .data(ACCEPTED_BY, people)
            .help(next);
    } else {
        let advice = found.help.take().map(|advice| advice + " ");
        found.help(advice.unwrap_or_default() + &next);
    }
}
