//! Source code, read by its syntax.

mod call;
pub(crate) mod faults;
mod language;
pub(crate) mod lexer;
mod names;
pub(super) mod parse;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use ast_grep_core::tree_sitter::StrDoc;
use ast_grep_language::SupportLang;

pub(crate) use self::call::Call;
pub(crate) use self::language::Language;
use self::names::Names;
pub(crate) use self::names::required_module;
use super::{Source, Span};

pub(crate) type Syntax<'a> = ast_grep_core::Node<'a, StrDoc<SupportLang>>;

/// Levels of syntax that a walk enters. Looking upwards from a node costs its depth, so depth is bounded.
const DEPTH: usize = 512;

const NAME_KINDS: &[&str] = &[
    "identifier",
    "field_identifier",
    "type_identifier",
    "property_identifier",
    "shorthand_property_identifier",
    "shorthand_property_identifier_pattern",
    "variable_name",
    "word",
];

const STRING_KINDS: &[&str] = &[
    "string",
    "string_literal",
    "raw_string_literal",
    "template_string",
    "raw_string",
    "ansi_c_string",
];

/// A file of code. It is parsed when its syntax is first asked for, so test its text before that.
pub(crate) struct Script {
    pub(crate) source: Arc<Source>,
    pub(crate) language: Language,
    tree: OnceLock<Option<parse::Tree>>,
    names: OnceLock<Names>,
    too_deep: AtomicBool,
}

impl Script {
    /// `None` if the file is in no language that has a grammar here.
    pub(crate) fn new(source: Arc<Source>) -> Option<Self> {
        let language = Language::of(&source)?;
        Some(Self::in_language(source, language))
    }

    pub(crate) fn in_language(source: Arc<Source>, language: Language) -> Self {
        Self {
            source,
            language,
            tree: OnceLock::new(),
            names: OnceLock::new(),
            too_deep: AtomicBool::new(false),
        }
    }

    /// Whether the text holds one of `texts`, comments included. This does not parse.
    pub(crate) fn mentions(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.offsets(text).next().is_some())
    }

    /// What follows each use of `word` that is not part of a longer name. This does not parse.
    pub(crate) fn after_word<'a>(&'a self, word: &'a str) -> impl Iterator<Item = &'a str> {
        let text = &self.source.text;
        let in_name = |c: char| c.is_alphanumeric() || c == '_';
        self.offsets(word)
            .filter(move |&at| !text[..at].ends_with(in_name))
            .map(|at| &text[at + word.len()..])
            .filter(move |rest| !rest.starts_with(in_name))
    }

    /// Whether `word` is followed by a bracket anywhere. This does not parse.
    pub(crate) fn may_call(&self, word: &str) -> bool {
        self.after_word(word)
            .any(|rest| rest.trim_start_matches(' ').starts_with('('))
    }

    /// Whether the syntax was asked for, and the parser ran out of time or a walk out of depth.
    pub(crate) fn is_unparsed(&self) -> bool {
        matches!(self.tree.get(), Some(None)) || self.too_deep.load(Ordering::Relaxed)
    }

    /// Whether some of the code could not be parsed, so that what a walk misses may still be there.
    pub(crate) fn has_errors(&self) -> bool {
        self.tree().is_none_or(|tree| {
            let root = tree.root();
            // A line that is blanked to get past an error is one too.
            let (parsed, written) = (root.get_doc().src.bytes(), self.source.text.bytes());
            root.get_inner_node().has_error()
                || parsed.zip(written).any(|(a, b)| a == b' ' && b != b' ')
        })
    }

    /// Visits the named nodes in the file's order. `visit` says whether to enter the node.
    pub(crate) fn walk<'a>(&'a self, mut visit: impl FnMut(&Syntax<'a>) -> bool) {
        let Some(tree) = self.tree() else {
            return;
        };
        let mut ahead = vec![(tree.root(), 0)];
        while let Some((node, depth)) = ahead.pop() {
            if !visit(&node) || node.is_leaf() {
                continue;
            }
            if depth == DEPTH {
                self.too_deep.store(true, Ordering::Relaxed);
            } else {
                let first = ahead.len();
                ahead.extend(node.named_children().map(|child| (child, depth + 1)));
                ahead[first..].reverse();
            }
        }
    }

    /// The nodes that `wanted` picks, in the file's order.
    pub(crate) fn find<'a>(&'a self, wanted: impl Fn(&Syntax<'a>) -> bool) -> Vec<Syntax<'a>> {
        let mut found = Vec::new();
        self.walk(|node| {
            found.extend(wanted(node).then(|| node.clone()));
            true
        });
        found
    }

    /// Every call of a function or method, and every command of a shell script.
    pub(crate) fn calls(&self) -> impl Iterator<Item = Call<'_>> {
        self.find(call::is_call)
            .into_iter()
            .filter_map(|node| Call::of(self, &node))
    }

    /// Whether the code, as opposed to its comments and strings, uses one of `names`.
    pub(crate) fn uses(&self, names: &[&str]) -> bool {
        self.mentions(names)
            && !self
                .find(|node| name(node).is_some_and(|it| names.contains(&it)))
                .is_empty()
    }

    /// Whether a string literal is exactly one of `texts`.
    pub(crate) fn quotes(&self, texts: &[&str]) -> bool {
        self.mentions(texts)
            && !self
                .find(|node| string(node).is_some_and(|it| texts.contains(&it)))
                .is_empty()
    }

    /// Whether the code imports `module`, or something from it.
    pub(crate) fn imports(&self, module: &str) -> bool {
        self.mentions(&[module]) && self.names().imports(module)
    }

    /// A dotted name with its module in the place of its first part, if the file imports that.
    pub(crate) fn origin_of(&self, dotted: &str) -> Option<String> {
        self.names().imported(dotted)
    }

    fn tree(&self) -> Option<&parse::Tree> {
        let parse = || parse::tree(&self.source.text, self.language);
        self.tree.get_or_init(parse).as_ref()
    }

    fn offsets<'a>(&'a self, text: &'a str) -> impl Iterator<Item = usize> {
        memchr::memmem::find_iter(self.source.text.as_bytes(), text.as_bytes())
    }

    fn names(&self) -> &Names {
        self.names.get_or_init(|| Names::of(self))
    }
}

impl std::fmt::Debug for Script {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{:?} script {}", self.language, self.source.path)
    }
}

pub(crate) fn span(node: &Syntax) -> Span {
    node.range().into()
}

pub(crate) fn text<'a>(node: &Syntax<'a>) -> &'a str {
    node.get_doc().src.get(node.range()).unwrap_or_default()
}

/// The text of a node's field; empty if it has none.
pub(crate) fn field_text<'a>(node: &Syntax<'a>, field: &str) -> &'a str {
    node.field(field).map_or("", |child| text(&child))
}

/// The node's text, if it is an identifier or a shell word.
pub(crate) fn name<'a>(node: &Syntax<'a>) -> Option<&'a str> {
    NAME_KINDS.contains(&&*node.kind()).then(|| text(node))
}

/// What stands between the quotes, with escapes as they are written, if the node is a string literal.
pub(crate) fn string<'a>(node: &Syntax<'a>) -> Option<&'a str> {
    if !STRING_KINDS.contains(&&*node.kind()) {
        return None;
    }
    let literal = text(node).trim_end_matches('#');
    let quoted = &literal[literal.find(['"', '\'', '`'])?..];
    let quote = ["\"\"\"", "'''"]
        .into_iter()
        .find(|triple| quoted.starts_with(triple))
        .unwrap_or(&quoted[..1]);
    let inner = &quoted[quote.len()..];
    Some(inner.strip_suffix(quote).unwrap_or(inner))
}

pub(crate) fn is_comment(node: &Syntax) -> bool {
    node.kind().ends_with("comment")
}

/// Whether a string, as it is written, holds a sequence that sets a colour or a text style.
pub(crate) fn sets_colour(written: &str) -> bool {
    let escapes = [
        r"\033[", r"\33[", r"\x1b[", r"\x1B[", r"\u001b[", r"\u001B[", r"\u{1b}[", r"\e[", r"\E[",
        "\x1b[",
    ];
    let is_style = |rest: &str| {
        let code = |c: char| c.is_ascii_alphanumeric() && c != 'm' || ";{}$%_".contains(c);
        rest.trim_start_matches(code).starts_with('m')
    };
    memchr::memchr_iter(b'[', written.as_bytes())
        .map(|at| written.split_at(at + 1))
        .any(|(before, rest)| {
            escapes.iter().any(|escape| before.ends_with(escape)) && is_style(rest)
        })
}

/// Whether the node is Python's `except:`, with no type.
pub(crate) fn is_bare_except(node: &Syntax) -> bool {
    node.kind() == "except_clause" && node.child(1).is_some_and(|second| second.kind() == ":")
}
