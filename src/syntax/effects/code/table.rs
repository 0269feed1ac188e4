//! The form of a language's table, and the search of it.
//!
//! A row names functions by the way to them from their module, so an alias or a `require` makes no difference. Its
//! ast-grep patterns are matched against the call's arguments, and pick out those that matter as `$X` and `$Y`.

use std::sync::OnceLock;

use ast_grep_core::matcher::MatcherExt;
use ast_grep_core::{MatchStrictness, Pattern};
use rustc_hash::FxHashMap;

use super::calls::Target;
use super::expression::{Call, kind};
use super::value::Value;
use super::{javascript, python};
use crate::syntax::effects::texts::Texts;
use crate::syntax::script::{Language, Syntax};
use crate::text::phrase::lists;

/// In the place of a row's owners: a method of anything that the file does not define.
pub(super) const ANY: &str = "*";
/// In the place of a row's owners: a function that needs no import, or is all of its module.
pub(super) const GLOBAL: &str = "";

pub(super) const NO_ARGUMENT: &[&str] = &["($$$)"];
pub(super) const FIRST: &[&str] = &["($X, $$$)"];
pub(super) const FIRST_TWO: &[&str] = &["($X, $Y, $$$)", "($X, $$$)"];

#[derive(Debug, Clone, Copy)]
pub(super) enum Meaning {
    Does(Does),
    Gives(Gives),
}

/// The effect of a call. Where a pattern has no `$X`, that is what the method is called on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Does {
    /// To the URL `$X`, or to what the options `$X` name.
    Request,
    /// The same for the base URL of a client, which has no effect without one.
    MakeClient,
    /// A request, if `$X` is a whole URL.
    MayRequest,
    /// The same, if what it is called on is named like a client, too.
    MayGet,
    /// To the host `$X`.
    Connect,
    Read,
    Write,
    /// `$X` in the mode `$Y`.
    Open,
    /// `$X` to `$Y`.
    Copy,
    /// A line of shell, a list of words, or the program `$X` with the list `$Y`.
    Run,
    /// All of its arguments are the words of a command.
    RunWords,
    /// Turns `$X` into text.
    Serialise,
    ReadVariable,
    ReadFile(&'static str),
    AskForCredential(&'static str),
}

/// The value of a call. `$X` is as in [`Does`].
#[derive(Debug, Clone, Copy)]
pub(super) enum Gives {
    Same,
    Text(&'static str),
    Module,
    /// The variable `$X`, or else `$Y`.
    Variable,
    /// Its arguments, joined.
    Path,
    Parent,
    /// `$X`, which may be relative to `$Y`.
    Url,
    Format,
    /// The list `$X` with the receiver between its items, or the receiver with `$Y` between them.
    Joined,
    /// With `$Y` in the place of `$X`.
    Replaced,
    Concatenated,
    /// What a map has under `$X`, or else `$Y`.
    Entry,
    /// Any item of the list `$X`.
    Item,
    /// The paths in the folder that it is called on, which `$Y` may pick from.
    Children,
    Values,
    Entries,
}

/// Owners and names are lists with spaces between. A name with a `*` at one end stands for many, in any case.
pub(super) struct Row {
    owners: &'static str,
    names: &'static str,
    /// The first that matches counts.
    patterns: &'static [&'static str],
    meaning: Meaning,
}

pub(super) const fn does(
    owners: &'static str,
    names: &'static str,
    patterns: &'static [&'static str],
    does: Does,
) -> Row {
    let meaning = Meaning::Does(does);
    Row {
        owners,
        names,
        patterns,
        meaning,
    }
}

pub(super) const fn gives(
    owners: &'static str,
    names: &'static str,
    patterns: &'static [&'static str],
    gives: Gives,
) -> Row {
    let meaning = Meaning::Gives(gives);
    Row {
        owners,
        names,
        patterns,
        meaning,
    }
}

pub(super) struct Match<'a, M> {
    pub(super) meaning: M,
    pub(super) first: Option<Syntax<'a>>,
    pub(super) second: Option<Syntax<'a>>,
    /// Whether the row is for a method of anything.
    pub(super) is_method: bool,
}

pub(super) struct Table {
    by_name: FxHashMap<&'static str, Vec<&'static Row>>,
    /// The names with a `*`.
    wildcards: Vec<(&'static str, &'static Row)>,
    patterns: FxHashMap<&'static str, Pattern>,
}

impl Table {
    pub(super) fn of(language: Language) -> &'static Self {
        static TABLES: [OnceLock<Table>; 4] = [const { OnceLock::new() }; 4];
        let (slot, rows, list) = match language {
            Language::Python => (0, python::ROWS, "argument_list"),
            Language::TypeScript => (1, javascript::ROWS, "arguments"),
            Language::Tsx => (2, javascript::ROWS, "arguments"),
            _ => (3, javascript::ROWS, "arguments"),
        };
        TABLES[slot].get_or_init(|| Self::new(rows, language, list))
    }

    /// `list` is what the grammar calls a call's arguments.
    fn new(rows: &'static [Row], language: Language, list: &str) -> Self {
        let mut table = Self {
            by_name: FxHashMap::default(),
            wildcards: Vec::new(),
            patterns: FxHashMap::default(),
        };
        for row in rows {
            for name in row.names.split(' ') {
                match name.contains('*') {
                    true => table.wildcards.push((name, row)),
                    false => table.by_name.entry(name).or_default().push(row),
                }
            }
            for &written in row.patterns {
                table.patterns.entry(written).or_insert_with(|| {
                    Pattern::contextual(&format!("f{written}"), list, language.grammar())
                        .expect("the patterns of the tables parse")
                        .with_strictness(MatchStrictness::Relaxed)
                });
            }
        }
        table
    }

    fn rows(&self, name: &str) -> impl Iterator<Item = &'static Row> {
        let lower = name.trim_start_matches('_').to_ascii_lowercase();
        let covers = move |wildcard: &str| match wildcard.strip_suffix('*') {
            Some(start) => lower.starts_with(start),
            None => lower.ends_with(&wildcard[1..]),
        };
        let by_wildcard = self.wildcards.iter().filter(move |(it, _)| covers(it));
        let by_name = self.by_name.get(name).into_iter().flatten();
        by_name.chain(by_wildcard.map(|(_, row)| row)).copied()
    }

    /// Whether a method of this name may have an effect.
    pub(super) fn may_act(&self, name: &str) -> bool {
        self.rows(name)
            .any(|row| matches!(row.meaning, Meaning::Does(_)))
    }

    /// The first row that `call` matches, among those whose meaning is `wanted`.
    pub(super) fn find<'a, M>(
        &self,
        call: &Call<'a>,
        target: &Target<'a>,
        wanted: impl Fn(Meaning) -> Option<M>,
    ) -> Option<Match<'a, M>> {
        let matches = |row: &Row| self.arguments(call, row, wanted(row.meaning)?);
        let by_owner = target.callee.names().find_map(|path| {
            let (owner, name) = path.rsplit_once('.').unwrap_or((GLOBAL, path));
            let mut rows = self.rows(name).filter(|row| lists(row.owners, owner));
            rows.find_map(matches)
        });
        if by_owner.is_some() || target.callee.is_own() {
            return by_owner;
        }
        let (receiver, name) = call.receiver_and_name();
        // A function from another file is known by its name alone, as a method is.
        let is_open =
            |row: &&Row| row.owners == ANY && (receiver.is_some() || row.names.contains('*'));
        self.rows(name).filter(is_open).find_map(matches)
    }

    fn arguments<'a, M>(&self, call: &Call<'a>, row: &Row, meaning: M) -> Option<Match<'a, M>> {
        let arguments = call.arguments.as_ref()?;
        let (first, second) = if kind(arguments) == "template_string" {
            (Some(arguments.clone()), None)
        } else {
            row.patterns.iter().find_map(|written| {
                let found = self.patterns[written].match_node(arguments.clone())?;
                let [first, second] = ["X", "Y"].map(|it| found.get_env().get_match(it).cloned());
                // A pattern that wants an argument by its position does not mean one with a name.
                let is_named = [&first, &second]
                    .into_iter()
                    .flatten()
                    .any(|it| kind(it) == "keyword_argument");
                (!is_named).then_some((first, second))
            })?
        };
        let is_method = row.owners == ANY;
        Some(Match {
            meaning,
            first,
            second,
            is_method,
        })
    }

    /// The module that an import names.
    pub(super) fn module<'a>(&self, written: &str) -> Value<'a> {
        let name = written
            .trim_start_matches("node:")
            .trim_start_matches("npm:");
        self.value_of(&match name {
            "fs/promises" | "fs-extra" | "graceful-fs" => "fs".to_owned(),
            "node-fetch" | "cross-fetch" | "isomorphic-fetch" => "fetch".to_owned(),
            "ws" => "WebSocket".to_owned(),
            _ if name.starts_with('.') => format!("local{name}"),
            _ => name.to_owned(),
        })
    }

    /// Something from outside the file, by the way to it.
    pub(super) fn value_of<'a>(&self, path: &str) -> Value<'a> {
        match path {
            "sys.executable" => Texts::one("python").into(),
            "process.execPath" => Texts::one("node").into(),
            "os.sep" | "path.sep" => Texts::one("/").into(),
            // Code for a browser calls back to the server that sent it.
            "location.host" | "location.hostname" => Texts::one("localhost").into(),
            "location.origin" | "location.href" => Texts::one("http://localhost").into(),
            "fs.promises" => Value::named("fs"),
            "path.posix" => Value::named("path"),
            _ => Value::named(
                path.trim_start_matches("globalThis.")
                    .trim_start_matches("window."),
            ),
        }
    }
}
