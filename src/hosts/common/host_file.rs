//! A row of a host's table of files: where a file lies, how it is parsed, and what reads it.

use std::sync::Arc;

use super::file_reader::FileReader;
use crate::model::files::Files;
use crate::model::objection::{Ground, Response};
use crate::model::unit::Kind;
use crate::syntax::frontmatter::{Block, Delimiters, Frontmatter, Parsed};
use crate::syntax::json::{self, Leniency};
use crate::syntax::{Node, Source, Span, SyntaxError, dotenv, limits, toml, yaml};
use crate::text::paths;

#[derive(Debug, Clone, Copy)]
pub(crate) struct HostFile {
    /// From the root. It may end in `*.json` for the files of a directory, or in `**/*.md` for those at any depth.
    pub(crate) path: &'static str,
    pub(crate) kind: Kind,
    /// What else it may declare, for the manual's table.
    pub(crate) holds: &'static [Kind],
    /// Whether it is another host's file, whose faults are that host's concern.
    pub(crate) is_visit: bool,
    /// Whether it is only second-hand that the host reads it.
    pub(crate) is_unconfirmed: bool,
    /// Whether the host passes over it, though it lies where its author expects the host to look.
    pub(crate) is_stray: bool,
    pub(in crate::hosts) syntax: Syntax,
    pub(in crate::hosts) takes_byte_order_mark: bool,
    /// What the host does if it cannot parse it.
    pub(in crate::hosts) unparsed: Response,
    pub(in crate::hosts) read: fn(&mut FileReader<'_>),
    /// Whether a file of this path from the directory is left out.
    pub(in crate::hosts) except: fn(&str) -> bool,
    /// Set for a file that mostly serves another program, and is a unit only while this holds.
    pub(in crate::hosts) counts_if: Option<fn(&Source) -> bool>,
}

/// A host has one row for a path and a kind.
impl PartialEq for HostFile {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path && self.kind == other.kind
    }
}

impl Eq for HostFile {}

#[derive(Debug, Clone, Copy)]
pub(in crate::hosts) enum Syntax {
    Json(Leniency),
    Toml,
    Yaml,
    Dotenv,
    /// Markdown whose frontmatter the host finds and parses in this way.
    Frontmatter(Delimiters, fn(Block<'_>) -> Parsed),
    /// Markdown whose frontmatter is taken as the author meant it, and is never at fault.
    LooseFrontmatter,
    /// It has no tree.
    Text,
    /// The host's own reader reads it, and the row only says where it lies.
    Own,
}

pub(in crate::hosts) const JSON: Syntax = Syntax::Json(Leniency::None);
pub(in crate::hosts) const JSONC: Syntax = Syntax::Json(Leniency::CommentsAndCommas);

/// A parsed file.
pub(in crate::hosts) struct Document {
    pub(in crate::hosts) tree: Arc<Node>,
    /// The text below the frontmatter. `None` if there is no frontmatter.
    pub(in crate::hosts) body: Option<Span>,
}

impl HostFile {
    pub(in crate::hosts) const fn new(
        path: &'static str,
        kind: Kind,
        syntax: Syntax,
        read: fn(&mut FileReader<'_>),
    ) -> Self {
        Self {
            path,
            kind,
            holds: &[],
            is_visit: false,
            is_unconfirmed: false,
            is_stray: false,
            syntax,
            takes_byte_order_mark: !matches!(
                syntax,
                Syntax::Json(Leniency::None | Leniency::Comments)
            ),
            unparsed: Response::drops("take[s] nothing from the file"),
            read,
            except: |_| false,
            counts_if: None,
        }
    }

    pub(in crate::hosts) const fn instructions(
        path: &'static str,
        read: fn(&mut FileReader<'_>),
    ) -> Self {
        Self::new(path, Kind::Instructions, Syntax::Text, read)
    }

    /// A file that gives the model text and grants nothing.
    pub(in crate::hosts) const fn text(path: &'static str, kind: Kind) -> Self {
        Self::new(path, kind, Syntax::Text, |_| {})
    }

    pub(in crate::hosts) const fn at(self, path: &'static str) -> Self {
        Self { path, ..self }
    }

    pub(in crate::hosts) const fn holding(self, holds: &'static [Kind]) -> Self {
        Self { holds, ..self }
    }

    pub(in crate::hosts) const fn visited(self) -> Self {
        Self {
            is_visit: true,
            ..self
        }
    }

    pub(in crate::hosts) const fn unconfirmed(self) -> Self {
        Self {
            is_unconfirmed: true,
            ..self
        }
    }

    pub(in crate::hosts) const fn without_byte_order_mark(self) -> Self {
        Self {
            takes_byte_order_mark: false,
            ..self
        }
    }

    pub(in crate::hosts) const fn stray(self) -> Self {
        Self {
            is_stray: true,
            ..self
        }
    }

    pub(in crate::hosts) const fn if_unparsed(self, unparsed: Response) -> Self {
        Self { unparsed, ..self }
    }

    pub(in crate::hosts) const fn except(self, except: fn(&str) -> bool) -> Self {
        Self { except, ..self }
    }

    pub(in crate::hosts) const fn counting_if(self, test: fn(&Source) -> bool) -> Self {
        Self {
            counts_if: Some(test),
            ..self
        }
    }

    pub(in crate::hosts) fn is_read_by_its_row(&self) -> bool {
        !matches!(self.syntax, Syntax::Own)
    }

    /// The file or the directory, and the pattern for what lies in a directory.
    pub(in crate::hosts) fn split(&self) -> (&'static str, &'static str) {
        match self.path.find("/*") {
            Some(at) => (&self.path[..at], &self.path[at + 1..]),
            None => (self.path, ""),
        }
    }

    /// Whether it takes the file at `relative` in its directory. That is empty where a file stands in its place.
    pub(in crate::hosts) fn takes(&self, relative: &str) -> bool {
        let (_, pattern) = self.split();
        let ending = pattern.rsplit('*').next().unwrap_or_default();
        let is_in_reach = pattern.starts_with("**") || !relative.contains('/');
        is_in_reach && relative.ends_with(ending) && !(self.except)(relative)
    }

    /// Its tree at `path`, for a look from another file. `None` if it is missing or does not parse.
    pub(in crate::hosts) fn peek(
        &self,
        files: &dyn Files,
        path: &str,
    ) -> Option<(Arc<Source>, Arc<Node>)> {
        struct Peeked(Option<(Arc<Source>, Arc<Node>)>);
        if let Some(shared) = self.shared(files, path) {
            return Some(shared);
        }
        let real = files.file_at(path).ok()?;
        let peeked = files.memo().of(&format!("{}\0{real}", self.path), || {
            let source = files.text(&real).ok();
            Peeked(source.and_then(|source| {
                Some((Arc::clone(&source), self.syntax.parse(&source).ok()?.tree))
            }))
        });
        peeked.0.clone()
    }

    /// The reading that all hosts share, if this is a manifest that has one.
    pub(super) fn shared(&self, files: &dyn Files, path: &str) -> Option<(Arc<Source>, Arc<Node>)> {
        let is_manifest = matches!(self.kind, Kind::Plugin | Kind::Marketplace);
        (is_manifest && matches!(self.syntax, Syntax::Json(_))).then(|| strict_json(files, path))?
    }

    /// [`Self::peek`] at the file of this row in the project or the plugin in `dir`.
    pub(in crate::hosts) fn peek_in(
        &self,
        files: &dyn Files,
        dir: &str,
    ) -> Option<(Arc<Source>, Arc<Node>)> {
        files
            .has(dir, self.path)
            .then(|| self.peek(files, &paths::join(dir, self.path)))?
    }
}

/// The file at `path` if it is strict JSON, which every parser reads alike. A plugin's manifest is asked for many
/// times, by each host, by the release rules and on both sides, and is parsed once.
pub(super) fn strict_json(files: &dyn Files, path: &str) -> Option<(Arc<Source>, Arc<Node>)> {
    struct StrictJson(Option<(Arc<Source>, Arc<Node>)>);
    let real = files.file_at(path).ok()?;
    let read = || {
        let source = files.text(&real).ok()?;
        let tree = json::parse(&source).ok()?;
        Some((source, Arc::new(tree)))
    };
    let (memo, key) = match files.stored_id(&real) {
        Some(id) => (files.memo_of_stored(), format!("{id} {real}")),
        None => (files.memo(), real.clone()),
    };
    memo.of(&key, || StrictJson(read())).0.clone()
}

impl Syntax {
    pub(in crate::hosts) fn parse(self, source: &Source) -> Result<Document, SyntaxError> {
        let tree = match self {
            Self::Json(Leniency::CommentsAndCommas)
                if source.slice(source.content()).trim().is_empty() =>
            {
                Node::EMPTY_MAP
            }
            Self::Json(leniency) => json::parse_with(source, leniency)?,
            Self::Toml => toml::parse(source)?,
            Self::Yaml => yaml::parse(source)?
                .into_iter()
                .next()
                .unwrap_or(Node::EMPTY_MAP),
            Self::Dotenv => dotenv::parse(source),
            Self::Frontmatter(delimiters, parse) => return frontmatter(source, delimiters, parse),
            Self::LooseFrontmatter => {
                let meant = Frontmatter::parse(source);
                return match meant.error.filter(|error| error.past_limit) {
                    Some(error) => Err(error),
                    None => Ok(Document::of(
                        meant.fields,
                        meant.closing.map(|_| meant.body),
                    )),
                };
            }
            Self::Text | Self::Own => Node::EMPTY_MAP,
        };
        Ok(Document::of(Some(Arc::new(tree)), None))
    }

    /// The ground of a slip in it, and what a message calls it. `None` if nothing is a slip.
    pub(in crate::hosts) fn ground(self) -> Option<(Ground, &'static str)> {
        match self {
            Self::Json(_) => Some((Ground::Json, "JSON")),
            Self::Toml => Some((Ground::Toml, "TOML")),
            Self::Yaml | Self::Frontmatter(..) => Some((Ground::Yaml, "YAML")),
            Self::Dotenv | Self::LooseFrontmatter | Self::Text | Self::Own => None,
        }
    }
}

impl Document {
    pub(in crate::hosts) fn of(tree: Option<Arc<Node>>, body: Option<Span>) -> Self {
        let tree = tree.unwrap_or_else(|| Arc::new(Node::EMPTY_MAP));
        Self { tree, body }
    }
}

fn frontmatter(
    source: &Source,
    delimiters: Delimiters,
    parse: fn(Block<'_>) -> Parsed,
) -> Result<Document, SyntaxError> {
    let Some(extent) = delimiters.find(&source.text) else {
        return Ok(Document::of(None, None));
    };
    if extent.inside.range().len() > limits::FRONTMATTER_BYTES {
        let message = "its frontmatter is larger than the limit of 1 MiB";
        return Err(SyntaxError::limit(
            Span::point(extent.inside.start),
            message,
        ));
    }
    let tree = parse(Block::new(source, extent.inside))?;
    Ok(Document::of(
        Some(tree).filter(|tree| !tree.is_null()),
        Some(extent.body),
    ))
}

/// Whether `source` has one of `words`, or an escape that could spell one.
pub(in crate::hosts) fn may_hold(source: &Source, words: &[&str]) -> bool {
    words
        .iter()
        .chain(&["\\u"])
        .any(|word| source.text.contains(word))
}
