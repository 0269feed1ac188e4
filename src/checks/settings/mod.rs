//! `skillwire.toml`.

mod error;
mod loosening;
mod rules;

use std::mem::take;

use schemars::JsonSchema;
use serde::Deserialize;

pub(crate) use self::error::ConfigError;
pub(crate) use self::loosening::{Loosening, lacking, named};
pub(crate) use self::rules::{Ignore, RuleLevels, selects, unknown_rule};
use super::tripwire::{Governance, Policies, Tripwire};
use super::{brain_first, deps, drift, power};
use crate::hosts::Host;
use crate::model::error::Result;
use crate::syntax::Source;
use crate::syntax::patterns::Patterns;

pub(crate) const FILE_NAME: &str = "skillwire.toml";

/// The settings of one repository. Every key is optional.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "skillwire.toml")]
pub(crate) struct Config {
    /// Paths to leave out, in gitignore syntax, beside the default excludes.
    pub(crate) exclude: Patterns,
    /// The hosts that the skills are meant for. By default they are inferred from where the files live.
    pub(crate) hosts: Option<Vec<Host>>,
    /// People (`login`) and teams (`org/team`) whose approval accepts a new power, a weaker check, a new suppression
    /// of a protected finding, or a change under a tripwire that has no approvers of its own.
    pub(crate) approvers: Vec<String>,
    /// A level, or `off`, for a rule id or a pattern such as `script/*`.
    pub(crate) rules: RuleLevels,
    /// Findings that are known and accepted.
    pub(crate) ignore: Vec<Ignore>,
    /// Which new powers fail the check, and which network hosts are never reported.
    pub(crate) power: power::Settings,
    /// Another name for `power`. A file may have both.
    powers: power::Settings,
    pub(crate) brain_first: brain_first::Settings,
    /// Governed paths.
    tripwire: Vec<Tripwire>,
    policies: Policies,
    /// What the two tables above come to.
    #[serde(skip)]
    pub(crate) governance: Governance,
    /// The policy for dependencies.
    pub(crate) deps: deps::Settings,
    /// How the sources of pinned skills are read.
    pub(crate) drift: drift::Settings,
}

impl Config {
    /// Whether `host` counts, where a file is read by several.
    pub(crate) fn is_for(&self, host: Host) -> bool {
        self.hosts
            .as_ref()
            .is_none_or(|hosts| hosts.is_empty() || hosts.contains(&host))
    }

    /// `rule_ids` are the rules that the file may name.
    pub(crate) fn parse(source: &Source, rule_ids: &[&str]) -> Result<Self> {
        let read = || {
            let mut config: Self =
                toml::from_str(source.slice(source.content())).map_err(ConfigError::from)?;
            let named = config
                .rules
                .named()
                .chain(config.ignore.iter().map(|ignore| &ignore.rule));
            for pattern in named {
                rules::validate(pattern, rule_ids)?;
            }
            config.power.absorb(take(&mut config.powers));
            config.brain_first.prepare()?;
            config.policies.validate()?;
            let (wires, policies) = (take(&mut config.tripwire), take(&mut config.policies));
            config.governance = Governance::new(source, wires, policies, &config.approvers);
            Ok(config)
        };
        read().map_err(|error: ConfigError| error.in_file(source))
    }
}
