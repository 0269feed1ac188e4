//! Who approves the current head of a pull request.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::api::Api;
use super::error::ApiError;
use super::event::PullRequest;
use crate::model::gap::Gap;
use crate::text::paths::in_url;
use crate::text::phrase::{code, short_list};

#[derive(Deserialize)]
struct Review {
    user: Option<User>,
    state: String,
    commit_id: Option<String>,
}

#[derive(Deserialize)]
struct User {
    login: String,
}

#[derive(Default)]
pub(crate) struct Approvals {
    /// Those of the wanted people and teams who approve, each with the person who wrote the review.
    pub(crate) approving: BTreeMap<String, String>,
    /// Why a wanted approver, by name, may approve without being counted.
    pub(crate) doubts: BTreeMap<String, Gap>,
}

/// `wanted` holds people (`login`) and teams (`org/team`), in lower case.
pub(crate) fn among(api: &Api, pull: &PullRequest, wanted: &BTreeSet<String>) -> Approvals {
    let mut approvals = Approvals::default();
    let people = match people(api, pull) {
        Ok(people) => people,
        Err(error) => {
            let remedy = if error.is_refusal() {
                ". The token needs `pull-requests: read`"
            } else {
                ""
            };
            let gap = gap(
                &error,
                format!("The reviews cannot be read, so no approval counts: {error}{remedy}"),
            );
            approvals.doubts = wanted
                .iter()
                .map(|name| (name.clone(), gap.clone()))
                .collect();
            return approvals;
        }
    };
    for name in wanted {
        let person = match name.split_once('/') {
            Some((org, team)) => first_member(api, org, team, &people),
            None => Ok(people.get(name).cloned()),
        };
        match person {
            Ok(person) => approvals
                .approving
                .extend(person.map(|person| (name.clone(), person))),
            Err(error) => {
                let reason = format!(
                    "The approval of {} does not count for the team {}: {error}. If that person is in the team, \
                     set `token` to a token that can read the organisation's members. A job's own token cannot",
                    short_list(people.iter().map(|login| code(login)), 5),
                    code(name),
                );
                approvals.doubts.insert(name.clone(), gap(&error, reason));
            }
        }
    }
    approvals
}

/// Everyone but the author whose last verdict is an approval of the head.
fn people(api: &Api, pull: &PullRequest) -> Result<BTreeSet<String>, ApiError> {
    let mut approving = BTreeSet::new();
    for review in api.list::<Review>(&api.route(format!("pulls/{}/reviews", pull.number)))? {
        let Some(login) = review.user.map(|user| user.login.to_lowercase()) else {
            continue;
        };
        match review.state.as_str() {
            "APPROVED" if review.commit_id.as_ref() == Some(&pull.head) => approving.insert(login),
            "APPROVED" | "CHANGES_REQUESTED" | "DISMISSED" => approving.remove(&login),
            _ => continue,
        };
    }
    approving.retain(|login| {
        pull.author
            .as_ref()
            .is_none_or(|author| !author.eq_ignore_ascii_case(login))
    });
    Ok(approving)
}

/// GitHub answers 404 both for a stranger to a team and for a team that the token cannot see, so that is an error.
fn first_member(
    api: &Api,
    org: &str,
    team: &str,
    people: &BTreeSet<String>,
) -> Result<Option<String>, ApiError> {
    #[derive(Deserialize)]
    struct Membership {
        state: String,
    }
    let mut outcome = Ok(None);
    for login in people {
        let route = format!(
            "/orgs/{}/teams/{}/memberships/{}",
            in_url(org),
            in_url(team),
            in_url(login)
        );
        match api.get::<Membership>(&route) {
            Ok(membership) if membership.state == "active" => return Ok(Some(login.clone())),
            Ok(_) => {}
            Err(error) if error.status() == Some(404) => outcome = Err(error),
            Err(error) => return Err(error),
        }
    }
    outcome
}

fn gap(error: &ApiError, reason: String) -> Gap {
    Gap {
        transient: error.is_transient(),
        ..Gap::lasting("approvals", reason)
    }
}
