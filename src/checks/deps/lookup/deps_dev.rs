//! Licences and deprecations from deps.dev.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::service::{self, Endpoint, Failure, MOST_PAGES, Service};
use super::{Answers, AuditSettings};
use crate::checks::deps::formats::Ecosystem;
use crate::checks::deps::formats::advisory::Release;
use crate::model::gap::Gap;
use crate::system::cache::Cache;

/// The most versions that the service takes in one request.
const BATCH: usize = 5000;
const FRESH_SECONDS: u64 = 24 * 3600;

/// What the service knows of a release. One that it does not know has the default.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Details {
    licenses: Vec<String>,
    is_deprecated: bool,
    deprecated_reason: String,
}

impl Details {
    /// How several licences combine is not stated, so all of them are taken to apply.
    pub(super) fn licence(&self) -> Option<String> {
        match &self.licenses[..] {
            [] => None,
            [only] => Some(only.clone()),
            several => {
                let term = |text: &String| {
                    if text.contains(' ') {
                        format!("({text})")
                    } else {
                        text.clone()
                    }
                };
                Some(several.iter().map(term).collect::<Vec<_>>().join(" AND "))
            }
        }
    }

    pub(super) fn deprecation(&self) -> Option<&str> {
        self.is_deprecated.then_some(&self.deprecated_reason)
    }
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct VersionKey {
    system: String,
    name: String,
    version: String,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Question {
    version_key: VersionKey,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    #[serde(default)]
    responses: Vec<Response>,
    next_page_token: Option<String>,
}

#[derive(Deserialize)]
struct Response {
    request: Question,
    version: Option<Details>,
}

pub(super) fn open(settings: &AuditSettings, cache: Cache) -> Service<Details> {
    Service::new(
        "deps.dev",
        Endpoint::new(&settings.deps_dev_url, settings.deps_dev_time_limit),
        FRESH_SECONDS,
        cache,
    )
}

pub(super) fn details(deps_dev: &Service<Details>, releases: &[Release]) -> Answers<Details> {
    const LABEL: &str = "Asking deps.dev";
    let endpoint = &deps_dev.endpoint;
    let (mut answers, failure) = deps_dev.answers(releases, |wanted| {
        match service::in_batches(LABEL, wanted, BATCH, |batch| ask_batch(endpoint, batch)) {
            // Batches are in the alpha API, which may go away. The stable one takes a request for each.
            (_, Some(Failure::Status(404 | 405 | 410))) => {
                let (found, failure) =
                    service::each(LABEL, wanted, |release| ask_one(endpoint, release));
                // Where nothing at all is found, the address is wrong, and no licence is known to be missing.
                if failure.is_none() && found.iter().flatten().all(Option::is_none) {
                    return (Vec::new(), Some(Failure::Status(404)));
                }
                (
                    found
                        .into_iter()
                        .map(|details| details.map(Option::unwrap_or_default))
                        .collect(),
                    failure,
                )
            }
            outcome => outcome,
        }
    });
    let gap = |failure| {
        Gap::transient(
            "licences-unavailable",
            format!("deps.dev {failure}, so licences may be unchecked."),
        )
    };
    answers.gaps.extend(failure.map(gap));
    answers
}

fn key(release: &Release) -> VersionKey {
    let (system, prefix) = match release.ecosystem {
        Ecosystem::Npm => ("NPM", ""),
        Ecosystem::PyPi => ("PYPI", ""),
        Ecosystem::Go => ("GO", "v"),
        Ecosystem::Cargo => ("CARGO", ""),
        Ecosystem::Maven => ("MAVEN", ""),
        Ecosystem::RubyGems => ("RUBYGEMS", ""),
    };
    VersionKey {
        system: system.to_owned(),
        name: release.name.clone(),
        version: format!("{prefix}{}", release.version),
    }
}

fn ask_batch(endpoint: &Endpoint, batch: &[&Release]) -> Result<Vec<Details>, Failure> {
    let questions: Vec<Question> = batch
        .iter()
        .map(|release| Question {
            version_key: key(release),
        })
        .collect();
    let mut body = json!({"requests": questions});
    let mut found = FxHashMap::default();
    for _ in 0..MOST_PAGES {
        let page: Page = endpoint.post("/v3alpha/versionbatch", &body)?;
        found.extend(
            page.responses
                .into_iter()
                .map(|response| (response.request, response.version.unwrap_or_default())),
        );
        match page.next_page_token.filter(|token| !token.is_empty()) {
            Some(token) => body["pageToken"] = token.into(),
            None => {
                return questions
                    .iter()
                    .map(|question| found.remove(question).ok_or(Failure::Malformed))
                    .collect();
            }
        }
    }
    Err(Failure::Endless)
}

fn ask_one(endpoint: &Endpoint, release: &Release) -> Result<Option<Details>, Failure> {
    let VersionKey {
        system,
        name,
        version,
    } = key(release);
    let [name, version] = [name, version].map(|text| service::segment(&text));
    match endpoint.get(&format!(
        "/v3/systems/{system}/packages/{name}/versions/{version}"
    )) {
        Err(Failure::Status(404)) => Ok(None),
        body => serde_json::from_slice(&body?)
            .map(Some)
            .map_err(|_| Failure::Malformed),
    }
}
