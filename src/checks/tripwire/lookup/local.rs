//! The wires that a snapshot's own files declare. Only the paths that its configuration names are read.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::checks::tripwire::formats::{Glob, Policy, Setting, Statements, turtle};
use crate::checks::tripwire::settings::Governance;
use crate::model::files::{EntryKind, Files};
use crate::model::gap::{Provenance, SourceState};
use crate::model::unit::Problem;
use crate::text::paths;
use crate::text::phrase::code;

/// A configuration, and the files that it names in one snapshot.
#[derive(Clone)]
pub(super) struct Side<'a> {
    pub(super) governance: &'a Governance,
    pub(super) policy: Arc<Policy>,
    turtle_files: BTreeSet<String>,
}

impl<'a> Side<'a> {
    /// `path` is the configuration's, where `governance` may not know it.
    pub(super) fn read(files: &dyn Files, governance: &'a Governance, path: Option<&str>) -> Self {
        let mut problems = Vec::new();
        let mut turtle_files = BTreeSet::new();
        for entry in &governance.files {
            match named_by(files, &entry.value) {
                Ok(found) => turtle_files.extend(found),
                Err(why) => problems.push(unnamed(entry, &why)),
            }
        }
        let mut statements = Statements::default();
        for path in &turtle_files {
            match files.text(path) {
                Ok(source) => {
                    let errors = turtle::read(&source, &mut statements);
                    problems.extend(errors.iter().map(|error| Problem::unparsed(&source, error)));
                }
                Err(error) => problems.push(Problem::unread(path, &error)),
            }
        }
        let mut in_turtle = statements.tripwires();
        in_turtle
            .iter_mut()
            .for_each(|wire| governance.assign_approvers(wire, None));
        let own_path = governance
            .source
            .as_ref()
            .map(|source| source.path.as_str());
        let policy = Policy {
            wires: governance.wires.iter().cloned().chain(in_turtle).collect(),
            problems,
            path: own_path.or(path).unwrap_or_default().to_owned(),
            endpoint: governance.endpoint.clone(),
            endpoint_approvers: governance.approvers_digest(),
        };
        Self {
            governance,
            policy: Arc::new(policy),
            turtle_files,
        }
    }

    /// A side whose configuration cannot be read. It has no wires and no endpoint, only `stand_in`'s settings.
    pub(super) fn unreadable(problem: &Problem, stand_in: &'a Governance) -> Self {
        let path = problem.location.path().to_owned();
        let policy = Policy {
            problems: vec![problem.clone()],
            path,
            ..Policy::default()
        };
        Self {
            governance: stand_in,
            policy: Arc::new(policy),
            turtle_files: BTreeSet::new(),
        }
    }

    /// The files that were searched for wires.
    pub(super) fn sources(&self) -> Vec<Provenance> {
        let config = Some(&self.policy.path).filter(|_| !self.governance.wires.is_empty());
        let local = |name: &String| Provenance {
            name: name.clone(),
            state: SourceState::Local,
            age_seconds: None,
            error: None,
        };
        config
            .into_iter()
            .chain(&self.turtle_files)
            .map(local)
            .collect()
    }
}

/// The files of an entry of `files`, or why it has none.
fn named_by(files: &dyn Files, entry: &str) -> Result<Vec<String>, String> {
    let path = paths::normalise("", entry)
        .filter(|_| !entry.starts_with('/'))
        .ok_or("it leads out of the repository")?;
    let below = |dir: &str| files.walk(dir, &|_| true).into_iter().map(|(path, _)| path);
    let found: Vec<_> = match (files.resolve(&path), path.find(['*', '?', '['])) {
        (Ok(real), _) if real.kind == EntryKind::Directory => below(&real.path)
            .filter(|path| paths::extension(path) == Some("ttl"))
            .collect(),
        (Ok(_), _) => vec![path],
        (Err(error), None) => return Err(error.to_string()),
        (Err(_), Some(wildcard)) => {
            let glob = Glob::new(path.clone(), None);
            if let Some(fault) = glob.fault() {
                return Err(fault.to_owned());
            }
            below(paths::parent(&path[..=wildcard]))
                .filter(|path| glob.matches(path))
                .collect()
        }
    };
    if found.is_empty() {
        Err("no Turtle file is there".to_owned())
    } else {
        Ok(found)
    }
}

fn unnamed(entry: &Setting, why: &str) -> Problem {
    let reason = format!("`files` names {}, but {why}", code(&entry.value));
    Problem {
        location: entry.location.clone(),
        reason,
        past_limit: false,
    }
}
