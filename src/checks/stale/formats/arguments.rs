//! The flags that a Python script declares with argparse or click.
//!
//! The flags of all its subcommands are taken together. A script that may take others is *open*: one that works
//! out a flag's name, hands its parser to code elsewhere, or lets unknown flags through.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::syntax::script::{self, Call, Language, Script, Syntax};
use crate::syntax::{Source, Span};
use crate::text::phrase::lists;

/// Names whose use lets a parser take flags that it does not declare.
const OPENING: [&str; 9] = [
    "parse_known_args",
    "parse_known_intermixed_args",
    "REMAINDER",
    "prefix_chars",
    "ignore_unknown_options",
    "allow_interspersed_args",
    "token_normalize_func",
    "add_command",
    "CommandCollection",
];
/// The methods that give a parser, or something that takes arguments for one.
const PARSER_PARTS: &str =
    "add_argument_group add_mutually_exclusive_group add_parser add_subparsers";
/// The flag that each of click's ready-made options declares.
const READY_MADE: [(&str, &str); 4] = [
    ("confirmation_option", "--yes"),
    ("help_option", "--help"),
    ("password_option", "--password"),
    ("version_option", "--version"),
];

#[derive(Debug)]
pub(crate) struct Parser {
    pub(crate) source: Arc<Source>,
    pub(crate) flags: BTreeMap<String, Flag>,
    /// Where the script makes its first parser or command.
    pub(crate) span: Span,
    is_open: bool,
    takes_abbreviations: bool,
    /// With several, a flag's start need only be unique within one.
    has_several_parsers: bool,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Flag {
    pub(crate) span: Span,
    /// The offset of the call that declares it, which its other spellings share.
    declaration: usize,
}

impl Parser {
    /// `None` if the script uses neither library.
    pub(crate) fn read(source: Arc<Source>) -> Option<Self> {
        let script = Script::new(Arc::clone(&source))
            .filter(|it| it.language == Language::Python && it.mentions(&["argparse", "click"]))?;
        let calls: Vec<_> = script.calls().collect();
        let is_argparse = |call: &&Call<'_>| call.name == "argparse.ArgumentParser";
        let is_click =
            |call: &&Call<'_>| matches!(click_name(call), Some("command" | "group" | "option"));
        let made = calls
            .iter()
            .find(|call| is_argparse(call) || is_click(call))?;
        let parsers = calls
            .iter()
            .filter(|it| is_argparse(it) || it.method == Some("add_parser"));
        let is_strict = |call: &Call<'_>| {
            call.keyword("allow_abbrev")
                .is_some_and(|value| script::text(&value) == "False")
        };
        let mut parser = Self {
            source,
            flags: BTreeMap::new(),
            span: made.callee,
            is_open: script.has_errors()
                || opens(&script, &calls)
                || leaves_the_script(&script, &calls),
            takes_abbreviations: parsers.clone().any(|call| !is_strict(call)),
            has_several_parsers: parsers.count() > 1,
        };
        for call in &calls {
            parser.take(call);
        }
        // A script may look for a flag itself before its parser runs.
        if script.mentions(&["argv"]) {
            for node in script.find(|node| script::string(node).is_some()) {
                parser.declare(&node, node.range().start);
            }
        }
        Some(parser)
    }

    fn take(&mut self, call: &Call<'_>) {
        let (click, at) = (click_name(call), call.callee.start);
        let ready_made = READY_MADE.iter().find(|(name, _)| Some(*name) == click);
        if let Some((_, flag)) = ready_made {
            self.add(flag, call.callee, at);
        }
        let declares =
            call.method == Some("add_argument") || matches!(click, Some("option" | "Option"));
        if !declares && ready_made.is_none() {
            return;
        }
        let is_negatable = call
            .keyword("action")
            .is_some_and(|action| script::text(&action).ends_with("BooleanOptionalAction"));
        for argument in &call.arguments {
            match script::string(argument) {
                Some(name) if !name.contains('{') => {
                    self.declare(argument, at);
                    if let Some(rest) = name.strip_prefix("--").filter(|_| is_negatable) {
                        self.add(&format!("--no-{rest}"), script::span(argument), at);
                    }
                }
                _ => {
                    self.is_open |=
                        !matches!(&*argument.kind(), "keyword_argument" | "dictionary_splat")
                }
            }
        }
    }

    /// Click writes a flag and its opposite as `--shout/--no-shout`.
    fn declare(&mut self, literal: &Syntax<'_>, declaration: usize) {
        let written = script::text(literal);
        let names = script::string(literal)
            .unwrap_or_default()
            .split('/')
            .map(str::trim);
        for name in names.filter(|name| name.starts_with('-') && !name.contains(' ')) {
            self.add(
                name,
                Span::of(name, written).shifted(literal.range().start),
                declaration,
            );
        }
    }

    fn add(&mut self, name: &str, span: Span, declaration: usize) {
        self.flags
            .entry(name.to_owned())
            .or_insert(Flag { span, declaration });
    }

    pub(crate) fn accepts(&self, flag: &str) -> bool {
        let is_help = flag == "-h" || "--help".starts_with(flag);
        self.is_open || is_help || self.meant_by(flag).is_some()
    }

    /// The declared flag that `flag` is, abbreviates, or starts with as in `-xvf`.
    pub(crate) fn meant_by(&self, flag: &str) -> Option<(&String, &Flag)> {
        let short = flag.get(..2).filter(|start| *start != "--");
        let exact = [Some(flag), short]
            .into_iter()
            .flatten()
            .find_map(|it| self.flags.get_key_value(it));
        let mut longer = self
            .flags
            .range(flag.to_owned()..)
            .take_while(|(name, _)| name.starts_with(flag));
        let first = longer.next().filter(|_| self.takes_abbreviations);
        let is_unique = |(_, first): &(_, &Flag)| {
            self.has_several_parsers
                || longer.all(|(_, other)| other.declaration == first.declaration)
        };
        exact.or(first.filter(is_unique))
    }

    /// Whether it takes all that `old` does.
    pub(crate) fn covers(&self, old: &Self) -> bool {
        self.is_open
            || !old.is_open
                && self.takes_abbreviations == old.takes_abbreviations
                && self.flags.keys().eq(old.flags.keys())
    }
}

fn click_name<'a>(call: &'a Call<'_>) -> Option<&'a str> {
    let (library, name) = call.name.split_once('.')?;
    matches!(library, "click" | "rich_click").then_some(name)
}

fn opens(script: &Script, calls: &[Call<'_>]) -> bool {
    let inherits = |call: &Call<'_>| gives_a_parser(call) && call.keyword("parents").is_some();
    script.uses(&OPENING) || script.quotes(&OPENING) || calls.iter().any(inherits)
}

fn gives_a_parser(call: &Call<'_>) -> bool {
    call.name == "argparse.ArgumentParser" || call.method.is_some_and(|it| lists(PARSER_PARTS, it))
}

/// Whether code of another file can add flags: it is handed a parser, or it decorates one of click's commands.
fn leaves_the_script(script: &Script, calls: &[Call<'_>]) -> bool {
    let is_given_one = |node: &Syntax<'_>| {
        let value = node
            .field("right")
            .and_then(|value| Call::of(script, &value));
        node.kind() == "assignment" && value.is_some_and(|call| gives_a_parser(&call))
    };
    let assignments = script.find(is_given_one);
    let parsers: FxHashSet<_> = assignments
        .iter()
        .map(|it| script::field_text(it, "left"))
        .collect();
    let takes_a_parser = |call: &Call<'_>| {
        let mut values = call
            .arguments
            .iter()
            .map(|it| it.field("value").unwrap_or(it.clone()));
        !call.is_own() && values.any(|value| parsers.contains(script::text(&value)))
    };
    let is_foreign_decorator = |node: &Syntax<'_>| {
        let name = script::text(node)
            .trim_start_matches('@')
            .split('(')
            .next()
            .unwrap_or_default();
        let origin = || script.origin_of(name);
        node.kind() == "decorator"
            && origin().is_some_and(|it| {
                !lists(
                    "click contextlib dataclasses functools rich_click typing",
                    it.split('.').next().unwrap_or_default(),
                )
            })
    };
    calls.iter().any(takes_a_parser)
        || script.imports("click") && !script.find(is_foreign_decorator).is_empty()
}
