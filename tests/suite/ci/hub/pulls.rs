//! Pull requests as the API shows them: where each comes from, how it ends, and the list of all.

use std::mem::swap;

use serde_json::{Value, json};

use super::{Comment, Hub, Job, NUMBER, State};
use crate::support::server::{Request, Response};

const REPOSITORY_ID: u64 = 1;

/// A branch of the repository, or of a fork.
#[derive(Debug, Clone)]
pub(crate) struct Branch {
    pub(crate) repository: u64,
    pub(crate) owner: &'static str,
    pub(crate) name: String,
}

impl Branch {
    pub(crate) fn own(name: &str) -> Self {
        Self::in_fork(REPOSITORY_ID, "acme", name)
    }

    pub(crate) fn in_fork(repository: u64, owner: &'static str, name: &str) -> Self {
        Self {
            repository,
            owner,
            name: name.to_owned(),
        }
    }

    fn repository(&self) -> Value {
        json!({"id": self.repository, "owner": {"login": self.owner}})
    }

    fn at(&self, commit: &str) -> Value {
        let label = format!("{}:{}", self.owner, self.name);
        json!({"label": label, "ref": self.name, "sha": commit, "repo": self.repository()})
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Merged,
    Closed,
}

/// An open pull request beside the one that the test moves on. It has no test merge, as after a conflict.
#[derive(Debug)]
pub(crate) struct OtherPull {
    number: u64,
    from: Branch,
    base: String,
    head: String,
    pub(crate) reviews: Vec<Value>,
    pub(crate) inline: Vec<Comment>,
    pub(crate) conversation: Vec<Comment>,
}

impl Hub {
    /// Opens one more pull request, with the head that the first has now.
    pub(crate) fn open_other(&self, number: u64, from: Branch, base: &str) {
        let mut state = self.state();
        let head = state.head.clone();
        let git_ref = format!("refs/pull/{number}/head");
        state.origin.git(&["update-ref", &git_ref, &head]).unwrap();
        state.others.push(OtherPull {
            number,
            from,
            base: base.to_owned(),
            head,
            reviews: Vec::new(),
            inline: Vec::new(),
            conversation: Vec::new(),
        });
    }

    /// The job that follows a run which `event` started for the pull request. It belongs to the default branch.
    pub(crate) fn after_run(&self, event: &str) -> Job<'_> {
        let (from, head) = {
            let state = self.state();
            (state.from.clone(), state.head.clone())
        };
        let base = Branch::own("main").repository();
        let listed = (from.repository == REPOSITORY_ID).then(|| json!({"number": NUMBER}));
        let head_repository = match event {
            // As users report it, for a fork too.
            "pull_request_review" => base.clone(),
            _ => from.repository(),
        };
        let payload = json!({"action": "completed", "repository": base, "workflow_run": {
            "event": event, "conclusion": "failure", "head_sha": head, "head_branch": from.name,
            "head_repository": head_repository, "pull_requests": Vec::from_iter(listed),
        }});
        self.on_ref("workflow_run", "refs/heads/main", payload)
    }
}

impl State {
    /// GitHub drops the test merge's ref, but still takes reviews and comments.
    pub(crate) fn end(&mut self, ending: Ending) {
        self.ending = Some(ending);
        let git_ref = format!("refs/pull/{NUMBER}/merge");
        self.origin.git(&["update-ref", "-d", &git_ref]).unwrap();
    }

    pub(super) fn pull(&self) -> Value {
        let mut pull = self.listed_pull();
        pull["merged"] = json!(self.ending == Some(Ending::Merged));
        pull
    }

    fn listed_pull(&self) -> Value {
        json!({
            "number": NUMBER, "state": if self.ending.is_some() { "closed" } else { "open" },
            "user": {"login": "ada"}, "merge_commit_sha": self.merge,
            "head": self.from.at(&self.head), "base": Branch::own("main").at(&self.opened_on),
        })
    }

    /// Newest first. GitHub ignores a `head` that is not `owner:branch`.
    pub(super) fn listed_pulls(&self, request: &Request) -> Vec<Value> {
        let others = self.others.iter().rev().map(|other| {
            json!({
                "number": other.number, "state": "open", "user": {"login": other.from.owner},
                "merge_commit_sha": null,
                "head": other.from.at(&other.head), "base": Branch::own(&other.base).at(&self.opened_on),
            })
        });
        let state = request.param("state").unwrap_or("open".into());
        let head = request.param("head").filter(|head| head.contains(':'));
        others
            .chain([self.listed_pull()])
            .filter(|pull| state == "all" || pull["state"] == state)
            .filter(|pull| {
                head.as_ref()
                    .is_none_or(|head| pull["head"]["label"] == *head)
            })
            .collect()
    }

    /// Answers a call about one of the others, which takes the first one's place for that time.
    pub(super) fn answer_for_other(&mut self, route: &str, request: &Request) -> Option<Response> {
        let (kind, rest) = route.split_once('/')?;
        let number: u64 = rest.split('/').next()?.parse().ok()?;
        let at = self
            .others
            .iter()
            .position(|other| other.number == number)?;
        let path = request.path.replacen(
            &format!("/{kind}/{number}"),
            &format!("/{kind}/{NUMBER}"),
            1,
        );
        let mut other = self.others.remove(at);
        self.trade_places(&mut other);
        let response = self.answer(&Request {
            path,
            ..request.clone()
        });
        self.trade_places(&mut other);
        self.others.insert(at, other);
        Some(response)
    }

    fn trade_places(&mut self, other: &mut OtherPull) {
        swap(&mut self.from, &mut other.from);
        swap(&mut self.head, &mut other.head);
        swap(&mut self.reviews, &mut other.reviews);
        swap(&mut self.inline, &mut other.inline);
        swap(&mut self.conversation, &mut other.conversation);
    }
}
