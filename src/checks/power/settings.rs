//! The `[power]` table of `skillwire.toml`, which is also called `[powers]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::reach::KnownHost;
use super::risk::Risk;
use crate::checks::settings::{Loosening, lacking};
use crate::model::finding::Level;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "PowerSettings")]
pub(crate) struct Settings {
    /// The lowest risk at which a new power is an error. By default none is. A level in `[rules]` comes first.
    pub(crate) block_from: Option<Risk>,
    /// Hosts that code may come to contact without a mention. `*.github.com` stands for all hosts below that one.
    pub(crate) known_hosts: Vec<KnownHost>,
}

impl Settings {
    /// Takes in what the table says under its other name.
    pub(crate) fn absorb(&mut self, other: Self) {
        self.block_from = self.block_from.into_iter().chain(other.block_from).min();
        self.known_hosts.extend(other.known_hosts);
    }

    /// How it lets through what `old` did not, other than by a level.
    pub(crate) fn loosening(&self, old: &Self) -> Option<Loosening> {
        let added = lacking(&self.known_hosts, &old.known_hosts, |host| host);
        let words = "adds {} to `known-hosts`, so code can come to send data there with no finding";
        Loosening::listing(&["powers", "known-hosts"], words, &added)
    }

    pub(crate) fn level(&self, risk: Risk) -> Level {
        match risk {
            _ if self.block_from.is_some_and(|least| risk >= least) => Level::Error,
            Risk::Low => Level::Note,
            Risk::Medium | Risk::High => Level::Warning,
        }
    }
}
