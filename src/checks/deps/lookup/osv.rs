//! Advisories from the OSV API.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::service::{self, Endpoint, Failure, MOST_PAGES, Service};
use super::{Answers, AuditSettings};
use crate::checks::deps::formats::advisory::{self, Advisory, Record, Release, Severity};
use crate::model::gap::Gap;
use crate::system::cache::Cache;

/// The most queries that the service takes in one request.
const BATCH: usize = 1000;
const FRESH_SECONDS: u64 = 3600;

/// All that a batch tells of a record.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Hit {
    id: String,
    #[serde(default)]
    modified: String,
}

#[derive(Deserialize)]
struct Page {
    results: Vec<Outcome>,
}

#[derive(Deserialize)]
struct Outcome {
    vulns: Option<Vec<Hit>>,
    next_page_token: Option<String>,
}

pub(super) type Osv = Service<Vec<Hit>>;

pub(super) fn open(settings: &AuditSettings, cache: Cache) -> Osv {
    Service::new(
        "osv",
        Endpoint::new(&settings.osv_url, settings.osv_time_limit),
        FRESH_SECONDS,
        cache,
    )
}

pub(super) fn advisories(osv: &Osv, releases: &[Release]) -> Answers<Vec<Advisory>> {
    let (hits, mut failure) = osv.answers(releases, |wanted| {
        service::in_batches("Asking OSV", wanted, BATCH, |batch| {
            query(&osv.endpoint, batch)
        })
    });
    let mut records = BTreeMap::new();
    fetch_all(
        osv,
        hits.known.values().flatten().cloned().collect(),
        &mut records,
        &mut failure,
    );
    let merged = |release: &Release, found: &[Hit], records: &BTreeMap<String, Record>| {
        // A hit whose record could not be had is still an advisory, of unknown severity.
        let bare: Vec<Record> = found
            .iter()
            .filter(|hit| !records.contains_key(&hit.id))
            .map(|hit| Record::bare(&hit.id))
            .collect();
        let matching: Vec<&Record> = found
            .iter()
            .filter_map(|hit| records.get(&hit.id))
            .chain(&bare)
            .collect();
        advisory::merge(release, &matching, |id| records.get(id))
    };
    let all = hits
        .known
        .iter()
        .flat_map(|(release, found)| merged(release, found, &records));
    let of_unrated = all
        .filter(|found| found.severity == Severity::Unrated)
        .flat_map(|found| found.aliases);
    let rated_elsewhere =
        of_unrated.filter(|id| id.starts_with("GHSA-") && !records.contains_key(id));
    fetch_all(
        osv,
        rated_elsewhere
            .map(|id| Hit {
                id,
                modified: String::new(),
            })
            .collect(),
        &mut records,
        &mut failure,
    );
    let gap = |failure| {
        Gap::transient(
            "advisories-unavailable",
            format!("OSV {failure}, so advisories may be missing."),
        )
    };
    let mut source = hits.source;
    if let Some(source) = &mut source {
        source.error = failure.as_ref().map(Failure::to_string);
    }
    Answers {
        known: hits
            .known
            .iter()
            .map(|(release, found)| (release.clone(), merged(release, found, &records)))
            .collect(),
        gaps: failure.map(gap).into_iter().collect(),
        source,
    }
}

/// The hits of each release. Only the queries that have more pages are sent again.
fn query(osv: &Endpoint, batch: &[&Release]) -> Result<Vec<Vec<Hit>>, Failure> {
    let mut hits = vec![Vec::new(); batch.len()];
    let first = |Release {
                     ecosystem,
                     name,
                     version,
                 }: &Release| json!({"package": {"ecosystem": ecosystem.name(), "name": name}, "version": version});
    let mut open: Vec<(usize, Value)> = batch
        .iter()
        .map(|release| first(release))
        .enumerate()
        .collect();
    for _ in 0..MOST_PAGES {
        let queries: Vec<&Value> = open.iter().map(|(_, query)| query).collect();
        let page: Page = osv.post("/v1/querybatch", &json!({"queries": queries}))?;
        if page.results.len() != open.len() {
            return Err(Failure::Malformed);
        }
        let unfinished =
            open.into_iter()
                .zip(page.results)
                .filter_map(|((index, mut query), outcome)| {
                    hits[index].extend(outcome.vulns.unwrap_or_default());
                    query["page_token"] = outcome
                        .next_page_token
                        .filter(|token| !token.is_empty())?
                        .into();
                    Some((index, query))
                });
        open = unfinished.collect();
        if open.is_empty() {
            return Ok(hits);
        }
    }
    Err(Failure::Endless)
}

/// Adds the record of each hit. Once the service has failed, only the cache is read.
fn fetch_all(
    osv: &Osv,
    mut hits: Vec<Hit>,
    records: &mut BTreeMap<String, Record>,
    failure: &mut Option<Failure>,
) {
    hits.sort_by(|a, b| (&a.id, &b.modified).cmp(&(&b.id, &a.modified)));
    hits.dedup_by(|a, b| a.id == b.id);
    let path = |hit: &Hit| format!("/v1/vulns/{}", service::segment(&hit.id));
    let address = |hit: &Hit| osv.endpoint.address(&path(hit));
    hits.retain(|hit| {
        let Some(entry) = osv
            .cache
            .get::<(String, Record)>("osv-records", &address(hit))
        else {
            return true;
        };
        let (modified, record) = entry.value;
        records.insert(hit.id.clone(), record);
        modified != hit.modified || (modified.is_empty() && entry.age.as_secs() >= FRESH_SECONDS)
    });
    if failure.is_some() || hits.is_empty() {
        return;
    }
    let fetch = |hit: &Hit| {
        let record = match osv.endpoint.get(&path(hit)) {
            // An alias need not be a record of OSV's.
            Err(Failure::Status(404)) if hit.modified.is_empty() => Record::bare(&hit.id),
            body => Record::parse(&body?).map_err(|_| Failure::Malformed)?,
        };
        osv.cache
            .put("osv-records", &address(hit), &(&hit.modified, &record));
        Ok(record)
    };
    let (fetched, fault) = osv.unless_down(|| service::each("Fetching advisories", &hits, fetch));
    records.extend(
        hits.into_iter()
            .zip(fetched)
            .filter_map(|(hit, record)| Some((hit.id, record?))),
    );
    *failure = fault;
}
