//! The wires of a Quipu or SPARQL server, through the cache.

use std::sync::Arc;
use std::time::Duration;

use http::Method;
use serde_json::json;
use url::Url;

use super::local::Side;
use crate::checks::lookup::Settings;
use crate::checks::tripwire::formats::wording::source_line;
use crate::checks::tripwire::formats::{Origin, Wire, address, sparql};
use crate::model::gap::{Gap, Provenance, SourceState};
use crate::system::cache::Cache;
use crate::system::net::{Reply, Request};
use crate::text::mask;
use crate::text::phrase::code;

const ENDPOINT_VARIABLE: &str = "SKILLWIRE_POLICY_ENDPOINT";
const TOKEN_VARIABLE: &str = "SKILLWIRE_POLICY_TOKEN";
const CACHE_AREA: &str = "policies";
const REFRESH_INTERVAL: Duration = Duration::from_secs(300);
/// How much of a refusal is quoted, in characters.
const REFUSAL_CHARS: usize = 200;
/// A shorter token could be a part of ordinary policy text.
const DISTINCT_TOKEN: usize = 8;

/// Who names an endpoint.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Trust {
    /// The base or the environment.
    Base,
    /// Files that may be a pull request's. Their endpoint gets no token.
    Head,
}

pub(super) struct Endpoint {
    pub(super) address: String,
    trust: Trust,
    timeout: Duration,
}

pub(super) struct Read {
    pub(super) wires: Vec<Wire>,
    pub(super) source: Provenance,
    pub(super) gap: Option<Gap>,
}

/// The environment's endpoint, or else the side's own.
pub(super) fn chosen(side: &Side<'_>, trust: Trust) -> Option<Endpoint> {
    let configured = || Some((side.policy.endpoint.as_ref()?.value.clone(), trust));
    let (written, trust) = variable(ENDPOINT_VARIABLE)
        .map(|written| (written, Trust::Base))
        .or_else(configured)?;
    Some(Endpoint {
        address: address::normal(&written).to_owned(),
        trust,
        timeout: side.governance.timeout(),
    })
}

fn variable(name: &str) -> Option<String> {
    crate::checks::tripwire::formats::value(&std::env::var(name).ok()?)
}

impl Endpoint {
    /// `command` would read it, for a run that is offline.
    pub(super) fn read(&self, settings: &Settings, command: &str) -> Read {
        let cache = Cache::open(Some(&settings.root));
        let stored = cache.get::<String>(CACHE_AREA, &self.address);
        let cached = |state, error| {
            let entry = stored.as_ref()?;
            self.decode(&entry.value, self.source(state, Some(entry.age), error))
                .ok()
        };
        let is_fresh = stored
            .as_ref()
            .is_some_and(|entry| entry.age < REFRESH_INTERVAL);
        if let Some(read) = is_fresh
            .then(|| cached(SourceState::Cached, None))
            .flatten()
        {
            return read;
        }
        let refresh = || {
            let body = self.fetch()?;
            let read = self.decode(
                &body,
                self.source(SourceState::Live, Some(Duration::ZERO), None),
            )?;
            cache.put(CACHE_AREA, &self.address, &body);
            Ok(read)
        };
        let error = match if settings.online {
            refresh()
        } else {
            Err("this run is offline".to_owned())
        } {
            Ok(read) => return read,
            Err(error) => Some(error),
        };
        let read = cached(SourceState::RefreshFailed, error.clone());
        let (kind, outcome) = match read {
            Some(_) => ("stale-policies", "The list of tripwires is not current"),
            None => (
                "unavailable-policies",
                "The endpoint's tripwires are unknown",
            ),
        };
        let unavailable = || Read {
            wires: Vec::new(),
            source: self.source(SourceState::Unavailable, None, error),
            gap: None,
        };
        let read = read.unwrap_or_else(unavailable);
        let gap = Gap::lasting(kind, format!("{outcome}: {}", source_line(&read.source)))
            .command(command);
        // Whatever the server's reason, a gate that was asked for and not read leaves the verdict incomplete.
        Read {
            gap: Some(Gap {
                transient: settings.online,
                ..gap
            }),
            ..read
        }
    }

    fn source(
        &self,
        state: SourceState,
        age: Option<Duration>,
        error: Option<String>,
    ) -> Provenance {
        Provenance {
            name: address::shown(&self.address),
            state,
            age_seconds: age.map(|age| age.as_secs()),
            error,
        }
    }

    fn decode(&self, body: &str, source: Provenance) -> Result<Read, String> {
        let wires = sparql::decode(body, &Origin::Endpoint(Arc::new(source.clone())))?;
        Ok(Read {
            wires,
            source,
            gap: None,
        })
    }

    /// The body of a whole, successful reply.
    fn fetch(&self) -> Result<String, String> {
        let mut url =
            Url::parse(&self.address).map_err(|_| "the address is not an http or https URL")?;
        url.set_path(&format!("{}/query", url.path().trim_end_matches('/')));
        let token = variable(TOKEN_VARIABLE);
        let send = |request: Request| {
            let request = request
                .header("accept", "application/sparql-results+json")
                .header("x-quipu-client", "skillwire")
                .time_limit(self.timeout);
            let request = match token.as_deref().filter(|_| self.trust == Trust::Base) {
                Some(token) => request.bearer(token),
                None => request,
            };
            request.send().map_err(|error| error.to_string())
        };
        let query = sparql::query();
        let mut reply = send(Request::post_json(url.as_str(), &json!({"query": query})))?;
        // Quipu takes JSON in every mode, and a standard server never does.
        if reply.status == 415 {
            let plain = Request::new(Method::POST, url.as_str(), query);
            reply = send(plain.header("content-type", "application/sparql-query"))?;
        }
        // A server or a proxy may echo what it was sent.
        let secrets = token.as_deref().into_iter().chain(url.password());
        let secrets =
            secrets.filter(|secret| !reply.is_success() || secret.len() >= DISTINCT_TOKEN);
        let body = secrets.fold(
            String::from_utf8_lossy(&reply.body).into_owned(),
            |body, secret| mask::token(&body, secret),
        );
        if !reply.is_success() {
            Err(self.refusal(&reply, &body, token.is_some()))
        } else if reply
            .headers
            .get("x-quipu-truncated")
            .is_some_and(|truncated| truncated != "false")
        {
            Err("the server cut the results short; raise its limit on rows".to_owned())
        } else {
            Ok(body)
        }
    }

    fn refusal(&self, reply: &Reply, body: &str, has_token: bool) -> String {
        let said: String = body
            .trim()
            .chars()
            .take(REFUSAL_CHARS)
            .map(|c| if c.is_control() { ' ' } else { c })
            .collect();
        let said = if said.is_empty() {
            said
        } else {
            format!(": `{}`", said.replace('`', "'"))
        };
        let remedy = match (reply.status, has_token, self.trust) {
            (401 | 403, true, Trust::Head) => format!(
                "; the token is sent only to an endpoint that the base's configuration or {} names",
                code(ENDPOINT_VARIABLE)
            ),
            (401 | 403, true, Trust::Base) => {
                format!("; check the token in {}", code(TOKEN_VARIABLE))
            }
            (401 | 403, false, _) => format!("; put a token in {}", code(TOKEN_VARIABLE)),
            _ => String::new(),
        };
        format!("the server answered {}{said}{remedy}", reply.status)
    }
}
