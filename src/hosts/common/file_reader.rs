//! What a host's reader of one file is given, and where it notes what it finds.

use std::sync::Arc;

use super::agent;
use super::commands::Commands;
use super::fields::Fields;
use super::settings::{self, Key};
use super::shape::{self, Mismatch, MismatchKind, Shape};
use super::text_file::{self, Content};
use crate::hosts::Host;
use crate::hosts::loadout::LoadoutEntry;
use crate::model::files::Files;
use crate::model::grant::{Environment, Grants};
use crate::model::loadout::{Part, Place};
use crate::model::objection::{Footing, Ground, Objection, Reference, Response, Stake};
use crate::model::unit::{Location, Problem, Unit};
use crate::syntax::{Node, ReadError, Source, Span, SyntaxError};
use crate::text::paths;
use crate::text::phrase::code;

pub(in crate::hosts) struct FileReader<'a> {
    pub(in crate::hosts) files: &'a dyn Files,
    pub(in crate::hosts) host: Host,
    pub(in crate::hosts) entry: &'a LoadoutEntry,
    pub(in crate::hosts) source: &'a Arc<Source>,
    /// The whole file's, or the frontmatter's. An empty map if there is none.
    pub(in crate::hosts) tree: &'a Node,
    /// The text below the frontmatter. `None` if there is no frontmatter.
    pub(in crate::hosts) body: Option<Span>,
    pub(in crate::hosts) grants: Grants,
    pub(in crate::hosts) imports: Vec<String>,
    pub(in crate::hosts) unit: &'a mut Unit,
    pub(super) parts: Vec<(Part, Grants)>,
    pub(super) objections: Vec<Objection>,
    is_unconfirmed: bool,
    /// How many rules that count by their order the file has so far.
    pub(super) rulings: usize,
    pub(super) is_past_a_limit: bool,
    /// Set if the host passes over the file with no fault of the file's.
    pub(super) passed_over: Option<String>,
}

impl<'a> FileReader<'a> {
    pub(in crate::hosts) fn new(
        files: &'a dyn Files,
        host: Host,
        entry: &'a LoadoutEntry,
        source: &'a Arc<Source>,
        tree: &'a Node,
        unit: &'a mut Unit,
    ) -> Self {
        Self {
            files,
            host,
            entry,
            source,
            tree,
            body: None,
            grants: Grants::none(Fields::of_file(source, None).top()),
            imports: Vec::new(),
            unit,
            parts: Vec::new(),
            objections: Vec::new(),
            is_unconfirmed: entry.format.is_some_and(|format| format.is_unconfirmed),
            rulings: 0,
            is_past_a_limit: false,
            passed_over: None,
        }
    }

    pub(in crate::hosts) fn fields(&self) -> Fields<'a> {
        Fields::of_file(self.source, Some(self.tree))
    }

    /// The directory of the project or the plugin.
    pub(in crate::hosts) fn root(&self) -> &'a str {
        &self.entry.root.path
    }

    /// The file's own directory, as the host sees it.
    pub(in crate::hosts) fn dir(&self) -> &'a str {
        paths::parent(&self.entry.place.seen)
    }

    pub(in crate::hosts) fn top(&self) -> Span {
        Span::point(self.source.content().start)
    }

    pub(in crate::hosts) fn at(&self, span: Span) -> Location {
        Location::Text(Arc::clone(self.source), span)
    }

    /// Whether it is a `README.md` or the like, with no frontmatter, that stands beside agents.
    pub(in crate::hosts) fn is_documentation(&self) -> bool {
        self.body.is_none()
            && agent::is_named_as_documentation(paths::stem_and_extension(&self.entry.place.seen).0)
    }

    /// Names the unit by its path in its directory of agents or commands, with `separator` between the levels.
    pub(in crate::hosts) fn name_by_path(&mut self, separator: &str) {
        let top = paths::join(
            self.root(),
            self.entry.format.map_or("", |format| format.split().0),
        );
        if let Some((path, _)) =
            paths::below(&top, &self.entry.place.seen).and_then(|path| path.rsplit_once('.'))
        {
            self.unit.name = Some(path.replace('/', separator));
        }
    }

    /// A plugin's commands mostly run in the user's project. Its own files still count where a path fits them.
    pub(in crate::hosts) fn commands(&self) -> Commands<'a> {
        let (profile, root) = (self.host.profile(), &self.entry.root);
        let names = if root.is_plugin {
            profile.plugin_variables
        } else {
            profile.variables
        };
        let in_root = Environment {
            directory: Some(root.path.clone()),
            variables: names
                .iter()
                .map(|name| (*name, root.path.clone()))
                .collect(),
            is_plugin: root.is_plugin,
        };
        if !root.is_plugin || profile.runs_in_plugin {
            return Commands::new(self.files, Arc::new([in_root]));
        }
        let elsewhere = Environment {
            directory: None,
            ..in_root.clone()
        };
        Commands::new(self.files, Arc::new([elsewhere, in_root]))
    }

    pub(in crate::hosts) fn settings(&mut self, keys: &[Key]) {
        self.grants
            .settings
            .extend(settings::read(&self.fields(), keys));
    }

    /// Adds something that the file declares, and that has grants of its own.
    pub(in crate::hosts) fn part(
        &mut self,
        noun: &'static str,
        name: &str,
        likeness: &str,
        grants: Grants,
    ) -> &mut Part {
        let (name, likeness) = (name.to_owned(), likeness.to_owned());
        let part = Part {
            noun,
            name,
            likeness,
            content: String::new(),
        };
        &mut self.parts.push_mut((part, grants)).0
    }

    /// What `read` takes from another document that the file holds or names. Its faults and its parts are left out.
    pub(in crate::hosts) fn read_inner(
        &mut self,
        source: &Arc<Source>,
        tree: &Node,
        read: fn(&mut FileReader<'_>),
    ) -> Grants {
        let mut inner = FileReader::new(self.files, self.host, self.entry, source, tree, self.unit);
        read(&mut inner);
        inner.grants
    }

    /// `what` is one sentence.
    pub(in crate::hosts) fn object(
        &mut self,
        ground: Ground,
        span: Span,
        what: impl Into<String>,
        response: Response,
    ) -> &mut Objection {
        let text = &self.source.text;
        let span = Span::new(
            text.floor_char_boundary(span.start),
            text.ceil_char_boundary(span.end),
        );
        self.objections.push_mut(Objection {
            host: self.host.name(),
            ground,
            location: self.at(span),
            subject: String::new(),
            what: what.into(),
            help: String::new(),
            response,
            footing: if self.is_unconfirmed {
                Footing::Unconfirmed
            } else {
                Footing::Known
            },
            skipped: None,
        })
    }

    /// Runs `read` for a product of the host that was not run, so that what it objects to is unconfirmed.
    pub(in crate::hosts) fn as_untested(&mut self, read: impl FnOnce(&mut Self)) {
        let before = std::mem::replace(&mut self.is_unconfirmed, true);
        read(self);
        self.is_unconfirmed = before;
    }

    /// Objects to the file wherever it departs from `shape`, and says whether it keeps to it.
    pub(in crate::hosts) fn expect(&mut self, shape: &'static Shape, response: Response) -> bool {
        self.expect_in(self.tree, "", shape, response)
    }

    /// The same for `node`, which stands at `key`.
    pub(in crate::hosts) fn expect_in(
        &mut self,
        node: &Node,
        key: &str,
        shape: &'static Shape,
        response: Response,
    ) -> bool {
        let mismatches = shape::check(node, shape);
        for mismatch in &mismatches {
            self.mismatch(mismatch, key, response);
        }
        mismatches.is_empty()
    }

    /// Objects to one departure from a shape, below `outer`.
    pub(in crate::hosts) fn mismatch(
        &mut self,
        mismatch: &Mismatch,
        outer: &str,
        response: Response,
    ) -> &mut Objection {
        let whole = [outer, &mismatch.key].join(".");
        let subject = whole.trim_matches('.');
        let key = if subject.is_empty() {
            "The top level".to_owned()
        } else {
            code(subject)
        };
        let (ground, what, help) = match mismatch.kind {
            MismatchKind::Missing => (
                Ground::MissingField,
                format!("{key} is missing."),
                "Set it.".to_owned(),
            ),
            MismatchKind::WrongType { found, wanted } => (
                Ground::WrongType,
                format!("{key} is {found}, not {}.", wanted.name()),
                format!("Make it {}.", wanted.name()),
            ),
            MismatchKind::WrongValue { wanted } => (
                Ground::WrongValue,
                format!(
                    "{key} cannot be {}.",
                    code(self.source.slice(mismatch.span).trim_matches(['"', '\'']))
                ),
                format!("Write {}.", wanted.name()),
            ),
            MismatchKind::UnknownKey => (
                Ground::UnknownKey,
                format!("{key} is not a known key."),
                "Remove it.".to_owned(),
            ),
        };
        let is_a_word = matches!(
            mismatch.kind,
            MismatchKind::UnknownKey
                | MismatchKind::WrongValue {
                    wanted: Shape::OneOf(_)
                }
        );
        let objection = self
            .object(ground, mismatch.span, what, response)
            .about(subject)
            .help(help);
        objection.footing(if is_a_word {
            Footing::Release
        } else {
            Footing::Known
        })
    }

    /// Objects to a `name` that `is_refused`. `why` follows the name in a sentence.
    pub(in crate::hosts) fn check_name(
        &mut self,
        is_refused: impl Fn(&str) -> bool,
        why: &str,
        response: Response,
        help: &str,
    ) {
        if let Some((span, name)) = self
            .fields()
            .strings("name")
            .find(|(_, name)| is_refused(name))
        {
            self.object(
                Ground::Name,
                span,
                format!("{} {why}.", code(name)),
                response,
            )
            .about("name")
            .help(help);
        }
    }

    /// Says that the host ignores `key`, if that is set. `why` follows the key in a sentence.
    pub(in crate::hosts) fn ignore(&mut self, key: &str, why: &str, help: &str) {
        if let Some(field) = self.fields().with_dotted_keys().field(key) {
            let what = format!("{} {why}.", code(key));
            self.object(Ground::Ignored, field.key_span, what, Response::IGNORES)
                .about(key)
                .help(help);
        }
    }

    /// Notes that the host takes nothing from the file, which is no fault. `cause` is a clause.
    pub(in crate::hosts) fn pass_over(&mut self, cause: impl Into<String>) {
        self.passed_over = Some(cause.into());
    }

    /// Notes a path that is `written` at `span` and starts from `dir`. It gives the path, if that is in the repository.
    pub(in crate::hosts) fn refer(
        &mut self,
        span: Span,
        written: &str,
        dir: &str,
        response: Response,
    ) -> Option<String> {
        let target = local_path(dir, written)?;
        self.unit.named_paths.push(target.clone());
        self.unit.references.push(Reference {
            host: self.host.name(),
            location: self.at(span),
            written: written.to_owned(),
            target: target.clone(),
            response,
            is_certain: true,
        });
        Some(target)
    }

    /// Has the text rules read the file at `path` with this one.
    pub(in crate::hosts) fn attach(&mut self, path: &str) -> Option<Arc<Source>> {
        struct Attached(Result<Option<Arc<Source>>, ReadError>);
        let real = self.files.file_at(path).ok()?;
        // Many units may name one file, and then share its text.
        let read = self.files.memo().of(&real, || {
            Attached(
                text_file::read(self.files, &real, false).map(|content| match content {
                    Content::Text(source) => Some(source),
                    Content::Binary => None,
                }),
            )
        });
        if path != real {
            self.unit.places.push(Place {
                seen: path.to_owned(),
                real: real.clone(),
            });
        }
        let source = read.0.clone().unwrap_or_else(|error| {
            self.unit
                .gaps
                .push(text_file::gap(&real, &error.to_string()));
            None
        });
        self.unit.sources.extend(source.clone());
        source
    }

    /// Makes a gap of something in the file that no rule covers. `cause` is a clause.
    pub(in crate::hosts) fn leave_unread(&mut self, cause: &str) {
        self.unit
            .gaps
            .push(text_file::partial_gap(&self.source.path, cause));
    }

    pub(in crate::hosts) fn refuse_past_limit(&mut self, span: Span, cause: String) {
        if !std::mem::replace(&mut self.is_past_a_limit, true) {
            self.unit.problems.push(Problem::unparsed(
                self.source,
                &SyntaxError::limit(span, cause),
            ));
        }
    }

    /// Whether the host surely does without what `objection` is about. A doubt keeps its grants in sight.
    pub(super) fn is_sure_of(&self, objection: &Objection) -> bool {
        self.host.is_tested()
            && objection.footing != Footing::Unconfirmed
            && objection.response.stake != Stake::Start
    }

    /// The same for the last objection.
    pub(super) fn skips_the_last(&self) -> bool {
        self.objections
            .last()
            .is_some_and(|last| self.is_sure_of(last))
    }
}

/// `written` from `dir`, unless it leaves the repository or is more than a plain path.
pub(in crate::hosts) fn local_path(dir: &str, written: &str) -> Option<String> {
    let is_plain = !written.starts_with(['/', '~']) && !written.contains([':', '$', '*', '{']);
    paths::normalise(dir, written).filter(|_| is_plain)
}
