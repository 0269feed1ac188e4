//! A stand-in for GitHub, with one repository and a pull request. It refuses what GitHub refuses.

mod comments;
mod contract;
mod job;
mod origin;
mod pulls;
mod routes;
mod scanning;

use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};

pub(crate) use self::comments::Comment;
pub(crate) use self::job::{Job, Outcome};
use self::origin::Origin;
pub(crate) use self::pulls::{Branch, Ending, OtherPull};
pub(crate) use self::scanning::Upload;
use crate::support::Repo;
use crate::support::server::{Request, Response, Server};

pub(crate) const REPOSITORY: &str = "acme/skills";
pub(crate) const TOKEN: &str = "ghs_standInToken0123456789";
pub(crate) const BOT: &str = "github-actions[bot]";
pub(crate) const NUMBER: u64 = 7;

/// Edit [`Hub::repo`], which starts on `main`, and move the pull request on with the methods here.
pub(crate) struct Hub {
    pub(crate) repo: Repo,
    server: Server,
    state: Arc<Mutex<State>>,
}

/// Everything that the stand-in knows. Tests read it, and set it to make GitHub behave in another way.
pub(crate) struct State {
    origin: Origin,
    /// The pull request's head and test merge.
    pub(crate) head: String,
    pub(crate) merge: String,
    /// The base as the payload names it: the tip when the pull request was opened.
    pub(crate) opened_on: String,
    /// Where the pull request's head is.
    pub(crate) from: Branch,
    ending: Option<Ending>,
    /// The other open pull requests.
    pub(crate) others: Vec<OtherPull>,
    /// The one token that is accepted.
    pub(crate) token: &'static str,
    /// Who the token acts as.
    pub(crate) viewer: String,
    /// Whether the API is under `/api/v3`, as on Enterprise Server.
    pub(crate) enterprise: bool,
    /// Whether the token is refused every write, as on a fork.
    pub(crate) read_only: bool,
    pub(crate) code_scanning: bool,
    /// Whether uploads stay `pending` for ever.
    pub(crate) backlog: bool,
    pub(crate) uploads: Vec<Upload>,
    /// The body of each review that was accepted.
    pub(crate) reviews: Vec<Value>,
    /// Review comments and their replies, oldest first.
    pub(crate) inline: Vec<Comment>,
    /// Comments on the conversation, oldest first.
    pub(crate) conversation: Vec<Comment>,
    /// Each API call as `METHOD path`, with the path from the repository.
    pub(crate) calls: Vec<String>,
    last_id: u64,
    faults: Vec<Fault>,
    /// Requests that break GitHub's contract.
    violations: Vec<String>,
}

type Misbehaviour = Box<dyn Fn(&mut State, &Request) -> Response + Send>;

struct Fault {
    /// `METHOD path`, as in [`State::calls`]; a prefix will do. git's requests are `GIT`.
    call: String,
    times: usize,
    answer: Misbehaviour,
}

impl Hub {
    pub(crate) fn new() -> Self {
        Self::on(|answer| Server::start(answer))
    }

    pub(crate) fn over_tls(config: rustls::ServerConfig) -> Self {
        Self::on(|answer| Server::start_tls(config, answer))
    }

    fn on(start: impl FnOnce(Box<dyn Fn(&Request) -> Response + Send + Sync>) -> Server) -> Self {
        let repo = Repo::new();
        let state = Arc::new(Mutex::new(State {
            origin: Origin::at(repo.root()),
            head: String::new(),
            merge: String::new(),
            opened_on: String::new(),
            from: Branch::own("topic"),
            ending: None,
            others: Vec::new(),
            token: TOKEN,
            viewer: BOT.to_owned(),
            enterprise: false,
            read_only: false,
            code_scanning: true,
            backlog: false,
            uploads: Vec::new(),
            reviews: Vec::new(),
            inline: Vec::new(),
            conversation: Vec::new(),
            calls: Vec::new(),
            last_id: 0,
            faults: Vec::new(),
            violations: Vec::new(),
        }));
        let shared = state.clone();
        Self {
            repo,
            server: start(Box::new(move |request| {
                shared.lock().unwrap().receive(request)
            })),
            state,
        }
    }

    pub(crate) fn url(&self) -> String {
        self.server.url()
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Every request so far, git's included.
    pub(crate) fn requests(&self) -> Vec<Request> {
        self.server.requests()
    }

    /// Commits the working tree to `main`, and starts the pull request's branch there.
    pub(crate) fn branch(&self) {
        self.state().opened_on = self.repo.commit();
        self.repo.git(&["checkout", "-q", "-b", "topic"]);
    }

    /// Commits the working tree to the pull request.
    pub(crate) fn push(&self) {
        let head = self.repo.commit();
        self.repo
            .git(&["update-ref", &format!("refs/pull/{NUMBER}/head"), &head]);
        self.state().move_head(head);
        self.test_merge();
    }

    /// Commits to `main` while the pull request is open.
    pub(crate) fn advance_main(&self, edit: impl FnOnce(&Repo)) {
        self.repo.git(&["checkout", "-q", "main"]);
        edit(&self.repo);
        self.repo.commit();
        self.test_merge();
    }

    fn test_merge(&self) {
        self.repo.git(&["checkout", "-q", "--detach", "main"]);
        self.repo
            .git(&["merge", "-q", "--no-ff", "-m", "Merge", "topic"]);
        self.repo
            .git(&["update-ref", &format!("refs/pull/{NUMBER}/merge"), "HEAD"]);
        self.state().merge = self.repo.git(&["rev-parse", "HEAD"]);
        self.repo.git(&["checkout", "-q", "topic"]);
    }

    /// Answers the next `times` calls that start with `call` with `response`, and does not carry them out.
    pub(crate) fn fail(&self, call: &str, times: usize, response: Response) {
        self.intercept(call, times, move |_, _| response.clone());
    }

    /// Carries out the next such call, but answers it with `response`.
    pub(crate) fn lose_answer(&self, call: &str, response: Response) {
        self.intercept(call, 1, move |state, request| {
            state.answer(request);
            response.clone()
        });
    }

    pub(crate) fn intercept(
        &self,
        call: &str,
        times: usize,
        answer: impl Fn(&mut State, &Request) -> Response + Send + 'static,
    ) {
        self.state().faults.push(Fault {
            call: call.to_owned(),
            times,
            answer: Box::new(answer),
        });
    }

    /// Fails the test if any request so far broke GitHub's contract.
    pub(crate) fn assert_contract(&self) {
        let violations = self.state().violations.clone();
        assert!(violations.is_empty(), "{violations:#?}");
    }
}

impl State {
    fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    /// How many calls started with `call`.
    pub(crate) fn count(&self, call: &str) -> usize {
        self.calls
            .iter()
            .filter(|made| made.starts_with(call))
            .count()
    }

    /// The calls that change something.
    pub(crate) fn writes(&self) -> Vec<String> {
        self.calls
            .iter()
            .filter(|call| !call.starts_with("GET") && !call.ends_with("graphql"))
            .cloned()
            .collect()
    }
}

/// An error as the API words it.
pub(crate) fn refusal(status: u16, message: &str) -> Response {
    Response::json(
        status,
        &json!({"message": message, "status": status.to_string()}),
    )
}
