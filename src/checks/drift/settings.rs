//! `[drift]`.

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::{Deserializer, Error};

use super::formats::pin::{GitHubServer, Repository};
use crate::syntax::{Source, toml};
use crate::text::phrase::code;

const TOKEN_REPOSITORIES: &str = "token-repositories";

/// How pinned sources are read.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Drift {
    /// The repositories that may be sent `SKILLWIRE_SOURCE_TOKEN`: `owner/name` on the job's GitHub, or an https URL.
    /// Their cited lines are quoted in reports.
    #[serde(deserialize_with = "addresses")]
    token_repositories: Vec<String>,
}

impl Drift {
    /// `url` is a [`Repository::https_url`].
    pub(crate) fn lists(&self, url: &str, github: &GitHubServer) -> bool {
        self.token_repositories
            .iter()
            .any(|listed| Repository::parse(listed).is_at(url, github))
    }

    /// Whether `file`, which may be any file at all, is a configuration that lists `url`.
    pub(crate) fn is_listed_in(file: &Source, url: &str, github: &GitHubServer) -> bool {
        let Ok(tree) = toml::parse(file) else {
            return false;
        };
        let listed = tree
            .at(&["drift", TOKEN_REPOSITORIES])
            .into_iter()
            .flat_map(|list| list.items());
        let mut addresses = listed.filter_map(|item| item.as_str());
        addresses.any(|listed| Repository::parse(listed).is_at(url, github))
    }
}

fn addresses<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let address = |written: String| {
        if Repository::parse(&written).can_be_fetched() {
            return Ok(written);
        }
        Err(D::Error::custom(format!(
            "{} is neither `owner/name` nor an https URL",
            code(&written)
        )))
    };
    Vec::deserialize(deserializer)?
        .into_iter()
        .map(address)
        .collect()
}

impl Drift {
    pub(crate) fn token_repositories(&self) -> &[String] {
        &self.token_repositories
    }
}
