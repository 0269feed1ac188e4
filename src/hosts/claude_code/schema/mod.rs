//! What Claude Code asks of its JSON files, and what each defect costs.
//!
//! The host does not treat defects alike. One loses a field, another an entry, and another the whole file with its
//! restrictions. `refusals` and the `plugin/` rules both go by the [`Defect`]s that are found here.

pub(crate) mod hooks;
mod manifest;
mod marketplace;
pub(crate) mod servers;
mod settings;

use super::json_files::JsonFile;
use crate::hosts::common::shape::{self, MismatchKind};
use crate::model::unit::Kind;
use crate::syntax::{Node, Span};

pub(crate) use self::marketplace::conflicts;
pub(crate) use crate::hosts::common::shape::Shape;

#[derive(Debug, Clone)]
pub(crate) struct Defect {
    /// From the top of the file or of its entry, with `.` between levels and nothing for an item of a list.
    pub(crate) key: String,
    pub(crate) span: Span,
    pub(crate) problem: Problem,
    pub(crate) toll: Toll,
    /// The marketplace's entry that has it.
    pub(crate) entry: Option<Listed>,
}

/// An entry of a marketplace.
#[derive(Debug, Clone)]
pub(crate) struct Listed {
    pub(crate) name: Option<String>,
    /// The plugin's directory, if that is in the repository.
    pub(crate) root: Option<String>,
}

#[derive(Debug, Clone)]
pub(crate) enum Problem {
    /// The span is that of the blank field, or of the brace that opens its object.
    Missing,
    WrongType {
        found: &'static str,
        wanted: &'static Shape,
    },
    /// It has the right type, and is not among what the shape takes.
    WrongValue {
        wanted: &'static Shape,
    },
    UnknownKey,
    Path(PathProblem),
    Name(NameProblem),
    /// A permission rule that the host cannot read.
    Rule(RuleProblem),
    /// With `strict: false` the entry declares this component, though the plugin has a manifest of its own.
    Conflict,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PathProblem {
    /// It does not start with `./`.
    Bare,
    Remote,
    Outside,
    /// It has `..` in it, and may stay inside.
    Dots,
    NotMarkdown,
    NotJson,
    /// It names a `SKILL.md`, and not its directory.
    SkillFile,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum NameProblem {
    Character(char),
    /// It is kept for the host itself, or for its maker.
    Reserved,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RuleProblem {
    NotText,
    Brackets,
    /// It has a comma or a space where a list would.
    Several,
    LowerCase,
    NoDomain,
}

/// What the host does without.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Toll {
    /// All of the file, and with a manifest all of the plugin.
    File,
    /// One plugin of a marketplace.
    Entry,
    /// Only what the value itself would give.
    Value,
    /// Nothing that runs. Only `claude plugin validate` refuses it.
    Validation,
}

impl Defect {
    fn new(key: &str, span: Span, problem: Problem, toll: Toll) -> Self {
        Self {
            key: key.to_owned(),
            span,
            problem,
            toll,
            entry: None,
        }
    }

    /// Whether it is a word that a later release may add to those that the key takes.
    pub(crate) fn is_unknown_choice(&self) -> bool {
        matches!(
            self.problem,
            Problem::WrongValue {
                wanted: Shape::OneOf(_)
            }
        )
    }
}

/// Where `node` departs from `shape`.
fn check(node: &Node, shape: &'static Shape, toll: Toll) -> Vec<Defect> {
    let defects = shape::check(node, shape).into_iter().map(|mismatch| {
        let problem = match mismatch.kind {
            MismatchKind::Missing => Problem::Missing,
            MismatchKind::WrongType { found, wanted } => Problem::WrongType { found, wanted },
            MismatchKind::WrongValue { wanted } => Problem::WrongValue { wanted },
            MismatchKind::UnknownKey => Problem::UnknownKey,
        };
        Defect::new(&mismatch.key, mismatch.span, problem, toll)
    });
    defects.collect()
}

/// The defects of a file that is JSON, but for those inside its hooks and servers.
pub(super) fn defects(file: &JsonFile, tree: &Node) -> Vec<Defect> {
    match file.kind {
        Kind::Monitors => Vec::new(),
        _ if !tree.is_map() => check(tree, &Shape::Object(&[]), Toll::File),
        // Of a plugin's settings the host takes only `agent` and a status line, and minds nothing else.
        Kind::Settings if file.root.is_plugin => Vec::new(),
        Kind::Settings => settings::defects(tree),
        Kind::Plugin => manifest::defects(tree),
        Kind::Marketplace => marketplace::defects(file, tree),
        Kind::Hooks => check(tree, &hooks::FILE, Toll::File),
        Kind::Mcp => check(tree, &servers::FILE, Toll::File),
        _ => Vec::new(),
    }
}
