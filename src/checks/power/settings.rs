//! The `[power]` table of `skillwire.toml`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::risk::Risk;
use crate::model::finding::Level;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "PowerSettings")]
pub(crate) struct Settings {
    /// The least risk at which a gain is an error. By default none is. A level in `[rules]` comes first.
    pub(crate) block_from: Option<Risk>,
}

impl Settings {
    pub(crate) fn level(&self, risk: Risk) -> Level {
        match risk {
            _ if self.block_from.is_some_and(|least| risk >= least) => Level::Error,
            Risk::Low => Level::Note,
            Risk::Medium | Risk::High => Level::Warning,
        }
    }
}
