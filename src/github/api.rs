//! The API client: octocrab over our own HTTP client, with retries that are bounded and never repeat a write.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use octocrab::{AuthState, OctoBody, Octocrab, OctocrabBuilder, Page};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::error::ApiError;
use super::runner::Runner;
use crate::system::log;
use crate::system::net::{self, Retry};

/// GitHub itself ends a request after ten seconds.
const REQUEST_TIME: Duration = Duration::from_secs(15);
/// The slowest upload that is waited for, in bytes a second.
const UPLOAD_RATE: u64 = 250_000;
/// The time that one run may lose to failed calls and pauses. It allows one pause of a minute.
const ALLOWANCE: Duration = Duration::from_secs(90);
const MOST_PAGES: usize = 100;
/// GitHub asks for a second between writes when there are many.
const UNPACED_WRITES: u32 = 10;
const WRITE_PAUSE: Duration = Duration::from_secs(1);
/// The time that a write with no clear answer gets to show up in a list.
const SETTLING: Duration = Duration::from_secs(2);

/// Calls are made one at a time. A route starts at the API's root, as [`Api::route`] makes it.
pub(crate) struct Api {
    crab: Octocrab,
    repository: String,
    graphql_url: String,
    allowance: Cell<Duration>,
    writes: Cell<u32>,
    /// The error after which no further call is made.
    halted: RefCell<Option<ApiError>>,
}

impl Api {
    pub(crate) fn new(runner: &Runner) -> Result<Self, ApiError> {
        let transport = Arc::new(Transport {
            api_url: runner.api_url.clone(),
            graphql_url: runner.graphql_url.clone(),
            token: runner.token.clone(),
        });
        let service = tower::service_fn(move |request| Arc::clone(&transport).carry(request));
        // Building starts a task, which needs the runtime.
        let build = async {
            OctocrabBuilder::new_empty()
                .with_service(service)
                .with_auth(AuthState::None)
                .build()
        };
        let Ok(crab) = net::block_on(build)?;
        Ok(Self {
            crab,
            repository: runner.repository.clone(),
            graphql_url: runner.graphql_url.clone(),
            allowance: Cell::new(net::scaled(ALLOWANCE)),
            writes: Cell::new(0),
            halted: RefCell::new(None),
        })
    }

    /// The route of `rest` in this repository.
    pub(crate) fn route(&self, rest: impl std::fmt::Display) -> String {
        format!("/repos/{}/{rest}", self.repository)
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, route: &str) -> Result<T, ApiError> {
        self.repeat(|| self.once(self.crab.get(route, None::<&()>)))
    }

    /// Every item of a paged list.
    pub(crate) fn list<T: DeserializeOwned>(&self, route: &str) -> Result<Vec<T>, ApiError> {
        self.list_until(route, |_| false)
    }

    /// The items of a paged list, up to the page after which they are `enough`.
    pub(super) fn list_until<T: DeserializeOwned>(
        &self,
        route: &str,
        enough: impl Fn(&[T]) -> bool,
    ) -> Result<Vec<T>, ApiError> {
        let separator = if route.contains('?') { '&' } else { '?' };
        let (mut items, mut route) = (Vec::new(), format!("{route}{separator}per_page=100"));
        for _ in 0..MOST_PAGES {
            let page: Page<T> = self.repeat(|| self.once(self.crab.get(&route, None::<&()>)))?;
            items.extend(page.items);
            match page.next {
                Some(next) if !enough(&items) => route = next.to_string(),
                _ => return Ok(items),
            }
        }
        Err(ApiError::Unreadable(format!(
            "a list has more than {MOST_PAGES} pages"
        )))
    }

    /// The login that the token acts as. `GET /user` is closed to a job's token.
    pub(super) fn viewer(&self) -> Result<Option<String>, ApiError> {
        let query = json!({"query": "query { viewer { login } }"});
        let answer: Value =
            self.repeat(|| self.once(self.crab.post(&self.graphql_url, Some(&query))))?;
        Ok(answer["data"]["viewer"]["login"]
            .as_str()
            .map(str::to_owned))
    }

    pub(super) fn patch(&self, route: &str, body: &Value) -> Result<(), ApiError> {
        self.repeat(|| self.write(self.crab._patch(route, Some(body))))
            .map(drop)
    }

    /// What is gone already counts as deleted.
    pub(super) fn delete(&self, route: &str) -> Result<(), ApiError> {
        match self.repeat(|| self.write(self.crab._delete(route, None::<&()>))) {
            Err(error) if error.status() != Some(404) => Err(error),
            _ => Ok(()),
        }
    }

    /// A POST that must not happen twice. When its fate is unclear, `landed` looks for its effect, and it is
    /// sent again only if there is none. The answer is `None` if the effect was found in that way.
    pub(super) fn create(
        &self,
        route: &str,
        body: &Value,
        landed: impl Fn(&ApiError) -> Result<bool, ApiError>,
    ) -> Result<Option<Value>, ApiError> {
        let is_fate_unknown = Cell::new(false);
        let post = || match self.write(self.crab.post(route, Some(body))) {
            Ok(answer) => Ok(Some(answer)),
            Err(error) if error.may_have_landed() => {
                thread::sleep(net::scaled(SETTLING));
                match landed(&error) {
                    Ok(true) => Ok(None),
                    Ok(false) => Err(error),
                    Err(cannot_tell) => {
                        is_fate_unknown.set(true);
                        Err(cannot_tell)
                    }
                }
            }
            Err(error) => Err(error),
        };
        self.repeat_if(post, |error| !error.is_stall() && !is_fate_unknown.get())
    }

    /// Makes a call that does no harm when it is made twice.
    fn repeat<T>(&self, call: impl Fn() -> Result<T, ApiError>) -> Result<T, ApiError> {
        self.repeat_if(call, |_| true)
    }

    /// Makes a call, and makes it again after a passing failure for which that `is_safe`.
    fn repeat_if<T>(
        &self,
        call: impl Fn() -> Result<T, ApiError>,
        is_safe: impl Fn(&ApiError) -> bool,
    ) -> Result<T, ApiError> {
        let attempt = |pause| {
            self.spend(pause);
            call()
        };
        let outcome = net::retrying(ALLOWANCE, attempt, |outcome| match outcome {
            Err(error) if is_safe(error) => self.retry_policy(error),
            _ => Retry::No,
        });
        // Calling on while limited can get the token blocked.
        if let Err(error @ ApiError::RateLimit(_)) = &outcome {
            self.halted.replace(Some(error.clone()));
        }
        outcome
    }

    fn retry_policy(&self, error: &ApiError) -> Retry {
        if !error.is_transient() || self.halted.borrow().is_some() {
            return Retry::No;
        }
        match *error {
            ApiError::RateLimit(asked) if asked < self.allowance.get() => Retry::After(asked),
            ApiError::RateLimit(_) => Retry::No,
            _ => Retry::Soon,
        }
    }

    /// Takes lost time from the run's allowance.
    fn spend(&self, time: Duration) {
        self.allowance.update(|left| left.saturating_sub(time));
    }

    fn write<T>(&self, call: impl Future<Output = octocrab::Result<T>>) -> Result<T, ApiError> {
        self.writes.update(|writes| writes + 1);
        if self.writes.get() > UNPACED_WRITES {
            thread::sleep(net::scaled(WRITE_PAUSE));
        }
        self.once(call)
    }

    fn once<T>(&self, call: impl Future<Output = octocrab::Result<T>>) -> Result<T, ApiError> {
        if let Some(error) = self.halted.borrow().clone() {
            return Err(error);
        }
        let start = Instant::now();
        net::block_on(call)?
            .map_err(api_error)
            .inspect_err(|error| {
                log::detail(error);
                self.spend(start.elapsed());
                if self.allowance.get().is_zero() {
                    self.halted.replace(Some(error.clone()));
                }
            })
    }
}

fn api_error(error: octocrab::Error) -> ApiError {
    match error {
        octocrab::Error::Service { source, .. } => source.downcast().map_or_else(
            |other| ApiError::Unreadable(other.to_string()),
            |error| *error,
        ),
        other => ApiError::Unreadable(
            other
                .to_string()
                .lines()
                .next()
                .unwrap_or_default()
                .to_owned(),
        ),
    }
}

/// What octocrab sends its requests through. It alone holds the token.
struct Transport {
    api_url: String,
    graphql_url: String,
    token: Option<String>,
}

impl Transport {
    async fn carry(
        self: Arc<Self>,
        request: http::Request<OctoBody>,
    ) -> Result<http::Response<Full<Bytes>>, ApiError> {
        let (head, body) = request.into_parts();
        let url = self.url(&head.uri)?;
        log::detail(format!("{} {url}", head.method));
        let body = body.collect().await.map_err(api_error)?.to_bytes();
        let time = REQUEST_TIME + Duration::from_secs(body.len() as u64 / UPLOAD_RATE);
        let has_body = !body.is_empty();
        let mut request = net::Request::new(head.method, url, body)
            .header("accept", "application/vnd.github+json")
            .header("x-github-api-version", "2022-11-28")
            .time_limit(time);
        if has_body {
            request = request.header("content-type", "application/json");
        }
        if let Some(token) = &self.token {
            request = request.bearer(token);
        }
        let reply = request.reply().await?;
        if !reply.is_success() {
            return Err(ApiError::of_reply(&reply, self.token.as_deref()));
        }
        let mut response = http::Response::new(Full::from(reply.body));
        *response.headers_mut() = reply.headers;
        Ok(response)
    }

    /// A whole URL comes from a `Link` header, and gets the token only if it is the API's own.
    fn url(&self, uri: &http::Uri) -> Result<String, ApiError> {
        let text = uri.to_string();
        if uri.authority().is_none() {
            Ok(format!("{}{text}", self.api_url))
        } else if text == self.graphql_url || text.starts_with(&format!("{}/", self.api_url)) {
            Ok(text)
        } else {
            Err(ApiError::Unreadable(
                "its next page is on another server".to_owned(),
            ))
        }
    }
}
