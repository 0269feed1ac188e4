//! The `[[tripwire]]` and `[policies]` tables.

use std::collections::BTreeMap;
use std::num::NonZeroU16;
use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::formats::{Demand, Glob, Origin, Setting, Wire, value};
use crate::checks::settings::ConfigError;
use crate::model::unit::{Location, Problem};
use crate::syntax::{Source, Span, SyntaxError};
use crate::text::address::web_url;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(2);

/// A governed path.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Tripwire {
    #[schemars(with = "String")]
    name: Spanned<String>,
    /// Globs for whole paths from the root. `*` crosses `/`, and a directory's files are `dir/**`.
    #[schemars(with = "Vec<String>")]
    paths: Vec<Spanned<String>>,
    /// `deny`, `require-approval`, `escalate`, `warn`, `throttle`, `record` or `allow`.
    effect: Option<String>,
    /// One sentence that states the compliant condition.
    claim: Option<String>,
    /// `hard`, `soft` or `escalation`. It is shown, and changes no level.
    class: Option<String>,
    /// The verification point, such as `PAG` or `PAA`. It is shown, and changes no level.
    point: Option<String>,
    /// The formula of a `throttle`.
    backoff_formula: Option<String>,
    /// People (`login`) and teams (`org/team`) who can approve a change under `require-approval` or `escalate`.
    approvers: Option<Vec<String>>,
}

/// Tripwires that are kept as RDF.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Policies {
    /// Turtle files, directories of `.ttl` files, or globs, from the root.
    #[schemars(with = "Vec<String>")]
    files: Vec<Spanned<String>>,
    /// The address of a Quipu or SPARQL server, without its `/query`.
    #[schemars(with = "Option<String>")]
    endpoint: Option<Spanned<String>>,
    /// The seconds to wait for the endpoint. The default is 2.
    timeout: Option<NonZeroU16>,
    /// Approvers by a tripwire's IRI or name. A tripwire with none of its own has the top-level `approvers`.
    approvers: BTreeMap<String, Vec<String>>,
}

/// All that one configuration says about tripwires.
#[derive(Debug, Default)]
pub(crate) struct Governance {
    /// `None` if it says nothing about them.
    pub(crate) source: Option<Arc<Source>>,
    pub(crate) wires: Vec<Wire>,
    pub(crate) files: Vec<Setting>,
    pub(crate) endpoint: Option<Setting>,
    timeout: Option<NonZeroU16>,
    by_wire: BTreeMap<String, Vec<String>>,
    approvers: Vec<String>,
}

impl Governance {
    /// Reads these tables alone, so that a mistake elsewhere in the file drops no wire.
    pub(crate) fn read(source: &Arc<Source>) -> Result<Self, Problem> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Tables {
            tripwire: Vec<Tripwire>,
            policies: Policies,
            approvers: Vec<String>,
        }

        if !["tripwire", "policies", "approvers"]
            .iter()
            .any(|key| source.text.contains(key))
        {
            return Ok(Self::default());
        }
        match toml::from_str::<Tables>(source.slice(source.content())) {
            Ok(tables) => Ok(Self::new(
                source,
                tables.tripwire,
                tables.policies,
                &tables.approvers,
            )),
            Err(error) => {
                let span =
                    Span::from(error.span().unwrap_or_default()).shifted(source.content().start);
                Err(Problem::unparsed(
                    source,
                    &SyntaxError::new(span, error.message().trim()),
                ))
            }
        }
    }

    pub(crate) fn new(
        source: &Source,
        wires: Vec<Tripwire>,
        policies: Policies,
        approvers: &[String],
    ) -> Self {
        let Policies {
            files,
            endpoint,
            timeout,
            approvers: by_wire,
        } = policies;
        let mut all = Self {
            timeout,
            by_wire,
            approvers: approvers.to_vec(),
            ..Self::default()
        };
        if wires.is_empty() && files.is_empty() && endpoint.is_none() {
            return all;
        }
        let source = all
            .source
            .insert(Arc::new(Source::new(&source.path, &source.text)))
            .clone();
        let setting = |written: Spanned<String>| Setting {
            location: Location::Text(Arc::clone(&source), span_in(&source, &written)),
            value: written.into_inner(),
        };
        all.files = files.into_iter().map(setting).collect();
        all.endpoint = endpoint.map(setting);
        let mut holders = BTreeMap::<String, usize>::new();
        for mut written in wires {
            let own = written.approvers.take();
            let mut wire = written.wire(&source);
            // A repeated name must not let one wire stand in for another.
            let holder = holders
                .entry(wire.name.clone())
                .and_modify(|count| *count += 1)
                .or_insert(1);
            if *holder > 1 {
                wire.id = format!("{}#{holder}", wire.name);
            }
            all.assign_approvers(&mut wire, own);
            all.wires.push(wire);
        }
        all
    }

    pub(crate) fn assign_approvers(&self, wire: &mut Wire, own: Option<Vec<String>>) {
        if wire.demand() == Demand::Approval {
            let named = self
                .by_wire
                .get(&wire.id)
                .or_else(|| self.by_wire.get(&wire.name));
            wire.approvers = own.unwrap_or_else(|| named.unwrap_or(&self.approvers).clone());
        }
    }

    /// The keys of `[policies.approvers]`.
    pub(crate) fn approved_wires(&self) -> impl Iterator<Item = &str> {
        self.by_wire.keys().map(String::as_str)
    }

    /// Whether an approval can change a verdict.
    pub(crate) fn names_approvers(&self) -> bool {
        let own = self.wires.iter().map(|wire| &wire.approvers);
        own.chain(self.by_wire.values())
            .chain([&self.approvers])
            .any(|names| !names.is_empty())
    }

    /// The tables of approvers, as text to compare.
    pub(crate) fn approvers_digest(&self) -> String {
        format!("{:?}", (&self.by_wire, &self.approvers))
    }

    pub(crate) fn timeout(&self) -> Duration {
        self.timeout.map_or(DEFAULT_TIMEOUT, |seconds| {
            Duration::from_secs(seconds.get().into())
        })
    }
}

impl Policies {
    pub(crate) fn validate(&self) -> Result<(), ConfigError> {
        let is_web = |text: &str| web_url(text.trim()).is_some();
        match self
            .endpoint
            .as_ref()
            .filter(|endpoint| !is_web(endpoint.get_ref()))
        {
            Some(endpoint) => {
                let message = "the endpoint is not an http or https address. Write one such as `https://quipu.example`.";
                Err(ConfigError::new(endpoint.span(), message.to_owned()))
            }
            None => Ok(()),
        }
    }
}

impl Tripwire {
    fn wire(mut self, source: &Arc<Source>) -> Wire {
        self.paths.sort();
        self.paths.dedup();
        let glob = |written: Spanned<String>| {
            let location = Location::Text(Arc::clone(source), span_in(source, &written));
            Glob::new(written.into_inner(), Some(location))
        };
        let [effect, claim, class, point, backoff_formula] = [
            self.effect,
            self.claim,
            self.class,
            self.point,
            self.backoff_formula,
        ]
        .map(|text| value(&text?));
        Wire {
            id: self.name.get_ref().clone(),
            origin: Origin::File(Arc::clone(source), span_in(source, &self.name)),
            name: self.name.into_inner(),
            globs: self.paths.into_iter().map(glob).collect(),
            effect,
            claim,
            class,
            point,
            backoff_formula,
            conflicts: Vec::new(),
            approvers: Vec::new(),
        }
    }
}

fn span_in(source: &Source, written: &Spanned<String>) -> Span {
    Span::from(written.span()).shifted(source.content().start)
}
