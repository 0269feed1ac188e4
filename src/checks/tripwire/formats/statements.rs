//! From RDF statements, in any order, to wires. Turtle files and an endpoint's rows both go through here.

use std::collections::{BTreeMap, BTreeSet};

use super::{Demand, Glob, Origin, Wire, value};
use crate::model::unit::Location;

pub(super) const AEGIS: &str = "http://aegis.gastown.local/ontology/";
pub(super) const RDFS_LABEL: &str = "http://www.w3.org/2000/01/rdf-schema#label";

/// The properties that may have one value.
pub(super) const SINGLE: [&str; 5] = [
    "effect",
    "claim",
    "constraintClass",
    "verificationPoint",
    "backoffFormula",
];
/// Either of these makes a policy a rule about content, and no tripwire.
pub(super) const OF_RULES: [&str; 2] = ["selector", "predicate"];

/// What is said of each subject, by its IRI.
#[derive(Debug, Default)]
pub(crate) struct Statements(pub(super) BTreeMap<String, Subject>);

#[derive(Debug)]
pub(super) struct Subject {
    pub(super) origin: Origin,
    pub(super) is_policy: bool,
    pub(super) bounds_actions: bool,
    pub(super) is_rule: bool,
    labels: BTreeSet<String>,
    globs: BTreeMap<String, Option<Location>>,
    /// In the order of [`SINGLE`].
    values: [BTreeSet<String>; 5],
}

impl Statements {
    pub(super) fn about(&mut self, id: &str, origin: &Origin) -> &mut Subject {
        self.0.entry(id.to_owned()).or_insert_with(|| Subject {
            origin: origin.clone(),
            is_policy: false,
            bounds_actions: false,
            is_rule: false,
            labels: BTreeSet::new(),
            globs: BTreeMap::new(),
            values: Default::default(),
        })
    }

    /// Every subject as a wire, sorted by id.
    pub(super) fn wires(self) -> Vec<Wire> {
        self.0
            .into_iter()
            .map(|(id, subject)| subject.wire(id))
            .collect()
    }

    /// The subjects that the endpoint's query would select.
    pub(crate) fn tripwires(mut self) -> Vec<Wire> {
        self.0.retain(|_, it| {
            it.is_policy && it.bounds_actions && !it.is_rule && !it.globs.is_empty()
        });
        self.wires()
    }
}

impl Subject {
    pub(super) fn add_label(&mut self, label: &str) {
        self.labels.extend(value(label));
    }

    pub(super) fn add_glob(&mut self, glob: &str, location: Option<Location>) {
        self.globs.entry(glob.to_owned()).or_insert(location);
    }

    /// A property that is not one of [`SINGLE`] says nothing about a wire.
    pub(super) fn add(&mut self, property: &str, written: &str) {
        if let Some(index) = SINGLE.iter().position(|single| *single == property) {
            self.values[index].extend(value(written));
        }
    }

    fn wire(mut self, id: String) -> Wire {
        let conflicts = SINGLE
            .into_iter()
            .zip(&self.values)
            .filter(|(_, values)| values.len() > 1);
        let conflicts = conflicts.map(|(property, _)| property).collect();
        // Statements have no order, and a second effect must not be a way to weaken the first.
        let strictness = |effect: &&String| Demand::of(effect).unwrap_or(Demand::Attention);
        let effect = self.values[0].iter().rev().max_by_key(strictness).cloned();
        let [_, claim, class, point, backoff_formula] =
            self.values.map(|mut values| values.pop_first());
        let tail = id.rsplit(['/', '#']).next().filter(|tail| !tail.is_empty());
        Wire {
            name: self
                .labels
                .pop_first()
                .unwrap_or_else(|| tail.unwrap_or(&id).to_owned()),
            id,
            globs: self
                .globs
                .into_iter()
                .map(|(text, location)| Glob::new(text, location))
                .collect(),
            effect,
            claim,
            class,
            point,
            backoff_formula,
            conflicts,
            approvers: Vec::new(),
            origin: self.origin,
        }
    }
}
