//! Code scanning. The newest upload for a ref and category is the whole state of its alerts.

use std::collections::BTreeSet;
use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;
use serde_json::{Value, json};

use super::{State, contract, refusal};
use crate::support::server::Response;
use crate::support::text;

const REQUIRED_OF_RULES: [&str; 4] = [
    "/id",
    "/shortDescription/text",
    "/fullDescription/text",
    "/help/text",
];
const REQUIRED_OF_RESULTS: [&str; 4] = [
    "/message/text",
    "/ruleId",
    "/locations/0/physicalLocation/artifactLocation/uri",
    "/partialFingerprints/primaryLocationLineHash",
];

#[derive(Debug, Clone)]
pub(crate) struct Upload {
    pub(crate) git_ref: String,
    pub(crate) commit: String,
    pub(crate) sarif: Value,
    /// Why processing fails.
    pub(crate) error: Option<String>,
    looks: usize,
}

impl Upload {
    pub(crate) fn category(&self) -> &str {
        text(&self.sarif["runs"][0]["automationDetails"]["id"])
            .rsplit_once('/')
            .map_or("", |(category, _)| category)
    }

    /// The rules of the results that fail code scanning's own check under its default settings.
    pub(crate) fn blocking(&self) -> Vec<String> {
        let run = &self.sarif["runs"][0];
        let blocks = |result: &&Value| {
            let score = rule_of(run, result).and_then(score).unwrap_or_default();
            result["level"] == "error" || score >= 7.0
        };
        let results = run["results"].as_array().unwrap().iter();
        results
            .filter(blocks)
            .map(|result| text(&result["ruleId"]).to_owned())
            .collect()
    }

    /// Each result as `rule path:line`.
    pub(crate) fn results(&self) -> Vec<String> {
        let line = |result: &Value| {
            let place = &result["locations"][0]["physicalLocation"];
            format!(
                "{} {}:{}",
                text(&result["ruleId"]),
                text(&place["artifactLocation"]["uri"]),
                place["region"]["startLine"]
            )
        };
        self.sarif["runs"][0]["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(line)
            .collect()
    }
}

impl State {
    /// The open alerts of a ref, as `rule path:line`.
    pub(crate) fn alerts(&self, git_ref: &str) -> BTreeSet<String> {
        let mut categories = BTreeSet::new();
        let newest_first = self
            .uploads
            .iter()
            .rev()
            .filter(|upload| upload.git_ref == git_ref && upload.error.is_none());
        newest_first
            .filter(|upload| categories.insert(upload.category()))
            .flat_map(Upload::results)
            .collect()
    }

    pub(crate) fn only_upload(&self) -> Upload {
        assert_eq!(self.uploads.len(), 1, "{:#?}", self.calls);
        assert_eq!(self.uploads[0].error, None);
        self.uploads[0].clone()
    }

    pub(super) fn upload(&mut self, body: &Value) -> Response {
        let (git_ref, commit) = (
            text(&body["ref"]).to_owned(),
            text(&body["commit_sha"]).to_owned(),
        );
        let Ok(gzip) = BASE64_STANDARD.decode(text(&body["sarif"])) else {
            return refusal(400, "Not base64");
        };
        let mut json = Vec::new();
        if gzip.len() > 10_000_000 {
            return refusal(413, "Payload Too Large");
        } else if GzDecoder::new(&gzip[..]).read_to_end(&mut json).is_err() {
            return refusal(400, "Not gzip");
        } else if self
            .origin
            .commit(&git_ref)
            .and(self.origin.commit(&commit))
            .is_none()
        {
            return refusal(404, "ref or commit not found");
        }
        let sarif: Value = serde_json::from_slice(&json).unwrap_or_default();
        self.violations.extend(contract::check_sarif(&sarif).err());
        self.uploads.push(Upload {
            git_ref,
            commit,
            error: fault(&sarif),
            sarif,
            looks: 0,
        });
        Response::json(
            202,
            &json!({"id": format!("upload-{}", self.uploads.len() - 1)}),
        )
    }

    /// The first look finds an upload pending.
    pub(super) fn upload_status(&mut self, id: &str) -> Response {
        let index = id
            .strip_prefix("upload-")
            .and_then(|index| index.parse::<usize>().ok());
        let Some(upload) = index.and_then(|index| self.uploads.get_mut(index)) else {
            return refusal(404, "Not Found");
        };
        upload.looks += 1;
        let progress = match &upload.error {
            _ if upload.looks == 1 || self.backlog => {
                json!({"processing_status": "pending", "errors": null})
            }
            Some(error) => json!({"processing_status": "failed", "errors": [error]}),
            None => json!({"processing_status": "complete", "errors": null}),
        };
        Response::json(200, &progress)
    }

    pub(super) fn analyses(&self, git_ref: Option<String>) -> Vec<Value> {
        let listed = self
            .uploads
            .iter()
            .rev()
            .filter(|upload| git_ref.as_ref().is_none_or(|name| *name == upload.git_ref));
        listed
            .map(|upload| json!({"commit_sha": upload.commit, "category": upload.category()}))
            .collect()
    }
}

/// The rule that `result` names both by its place and by its id.
fn rule_of<'a>(run: &'a Value, result: &Value) -> Option<&'a Value> {
    let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64()? as usize];
    (rule["id"] == result["ruleId"]).then_some(rule)
}

/// A `security-severity` is a string that holds a number.
fn score(rule: &Value) -> Option<f64> {
    let score = rule["properties"]["security-severity"]
        .as_str()?
        .parse()
        .ok()?;
    (0.0..=10.0).contains(&score).then_some(score)
}

/// What code scanning demands beyond the SARIF schema.
fn fault(sarif: &Value) -> Option<String> {
    let run = &sarif["runs"][0];
    let (Some(rules), Some(results)) = (
        run["tool"]["driver"]["rules"].as_array(),
        run["results"].as_array(),
    ) else {
        return Some("a run needs rules and results".to_owned());
    };
    let lacks = |items: &[Value], pointers: &[&str]| {
        let missing = |pointer: &&&str| {
            items.iter().any(|item| {
                item.pointer(pointer)
                    .and_then(Value::as_str)
                    .is_none_or(str::is_empty)
            })
        };
        pointers
            .iter()
            .find(missing)
            .map(|pointer| format!("{pointer} is missing"))
    };
    let has_region = |result: &Value| {
        let region = &result["locations"][0]["physicalLocation"]["region"];
        ["startLine", "startColumn", "endLine", "endColumn"]
            .iter()
            .all(|key| region[key].as_u64() > Some(0))
    };
    let has_bad_score =
        |rule: &Value| !rule["properties"]["security-severity"].is_null() && score(rule).is_none();
    let ids: BTreeSet<_> = rules.iter().map(|rule| rule["id"].as_str()).collect();
    if rules.iter().any(has_bad_score) {
        return Some("a security-severity is not a number".to_owned());
    } else if ids.len() < rules.len() || results.iter().any(|result| rule_of(run, result).is_none())
    {
        return Some("a result does not name exactly one rule".to_owned());
    }
    lacks(
        std::slice::from_ref(sarif),
        &["/$schema", "/version", "/runs/0/tool/driver/name"],
    )
    .or_else(|| lacks(rules, &REQUIRED_OF_RULES))
    .or_else(|| lacks(results, &REQUIRED_OF_RESULTS))
    .or_else(|| (!results.iter().all(has_region)).then(|| "a region is not valid".to_owned()))
    .or_else(|| (results.len() > 25_000).then(|| "too many results".to_owned()))
}
