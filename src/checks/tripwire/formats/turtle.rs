//! Policies in Turtle. Reading goes on after a broken statement, so that one hides no other.

use std::sync::Arc;

use oxrdf::vocab::{rdf, xsd};
use oxrdf::{NamedOrBlankNode, Term, Triple};
use oxttl::turtle::LowLevelTurtleParser;
use oxttl::{TurtleParser, TurtleSyntaxError};
use rustc_hash::FxHashMap;

use super::globs::BLANK_NODE;
use super::statements::{AEGIS, OF_RULES, RDFS_LABEL};
use super::{Origin, Statements};
use crate::model::unit::Location;
use crate::syntax::{Source, Span, SyntaxError, nesting};
use crate::text::paths::in_url;
use crate::text::phrase::code;

/// After this many errors the text is taken to be no Turtle at all.
const MOST_ERRORS: usize = 20;
/// The most of one line that the parser gets at once, and how far back a value is looked for.
const STEP: usize = 1024;
/// The steps without a triple after which the steps grow.
const PATIENCE: usize = 256;

/// Adds the file's statements, and gives the first error of each broken one.
pub(crate) fn read(source: &Arc<Source>, statements: &mut Statements) -> Vec<SyntaxError> {
    if let Some(at) = nesting::runaway(&source.text) {
        let message = format!(
            "it is nested deeper than the limit of {} brackets",
            nesting::MOST_OPEN
        );
        return vec![SyntaxError::limit(Span::point(at), message)];
    }
    let base = format!("file:///{}", in_url(&source.path));
    let mut parser = TurtleParser::new()
        .with_base_iri(base)
        .unwrap_or_default()
        .low_level();
    let mut reader = Reader {
        source,
        statements,
        blank_nodes: FxHashMap::default(),
    };
    let (text, mut start) = (source.text.as_str(), source.content().start);
    let mut errors = Vec::new();
    // The parser's own recovery can swallow the next statement, so a new one starts after each error.
    while let Err(error) = reader.parse(&mut parser, start) {
        let offset = usize::try_from(error.location().start.offset).unwrap_or_default() + start;
        // An error at the very end belongs to the last line that has text.
        let at = Span::point(text.floor_char_boundary(offset.min(text.trim_end().len())));
        if errors.len() == MOST_ERRORS {
            let message = format!("it has over {MOST_ERRORS} errors, so the rest is not read");
            errors.push(SyntaxError::limit(at, message));
            break;
        }
        errors.push(SyntaxError::new(
            at,
            format!("it is not valid Turtle: {}", code(error.message())),
        ));
        let Some(next) = next_statement(source, offset.max(start + 1)) else {
            break;
        };
        (parser, start) = (successor(&parser).unwrap_or_default().low_level(), next);
    }
    errors
}

/// The first line from `offset` on that is not indented, or that follows a full stop.
fn next_statement(source: &Source, offset: usize) -> Option<usize> {
    let lines =
        (source.line_of(offset)..).map(|number| (source.line(number - 1), source.line(number)));
    let mut lines = lines.take_while(|(_, line)| line.start < source.text.len());
    let opens = |(above, line): &(Span, Span)| {
        let is_flush = source
            .slice(*line)
            .starts_with(|c: char| !c.is_whitespace() && c != '#');
        line.start >= offset && (is_flush || source.slice(*above).trim_end().ends_with('.'))
    };
    lines.find(opens).map(|(_, line)| line.start)
}

/// A parser with the base and the prefixes that `parser` has come to know.
fn successor(parser: &LowLevelTurtleParser) -> Option<TurtleParser> {
    let based = TurtleParser::new().with_base_iri(parser.base_iri()?).ok()?;
    parser
        .prefixes()
        .try_fold(based, |next, (name, iri)| next.with_prefix(name, iri).ok())
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    statements: &'a mut Statements,
    /// The parser names blank nodes at random, so they are numbered as they come.
    blank_nodes: FxHashMap<String, usize>,
}

impl Reader<'_> {
    /// Adds the triples from `start` to the first error.
    ///
    /// The parser gives no positions for triples, so it is fed a line at a time. It reads an unfinished token
    /// again at each step, so the steps grow while nothing comes out.
    fn parse(
        &mut self,
        parser: &mut LowLevelTurtleParser,
        start: usize,
    ) -> Result<(), TurtleSyntaxError> {
        let source = self.source;
        let (mut fed, mut settled, mut idle_steps) = (start, start, 0);
        while !parser.is_end() {
            idle_steps += 1;
            let ahead = &source.text.as_bytes()[fed..source.text.len().min(fed + STEP)];
            let line = memchr::memchr(b'\n', ahead).map_or(STEP, |newline| newline + 1);
            let size = if idle_steps > PATIENCE {
                line.max(fed - settled)
            } else {
                line
            };
            let step = Span::new(fed, source.text.ceil_char_boundary(fed + size));
            fed = step.end;
            parser.extend_from_slice(source.slice(step).as_bytes());
            if fed == source.text.len() {
                parser.end();
            }
            while let Some(parsed) = parser.parse_next() {
                (settled, idle_steps) = (fed, 0);
                // An error comes out ahead of the triple that the same token completes.
                let triple = parsed.inspect_err(|_| {
                    if let Some(Ok(triple)) = parser.parse_next() {
                        self.add(&triple, step);
                    }
                })?;
                self.add(&triple, step);
            }
        }
        Ok(())
    }

    /// `step` is the text that completed the triple.
    fn add(&mut self, triple: &Triple, step: Span) {
        let predicate = triple.predicate.as_str();
        let object = match &triple.object {
            Term::NamedNode(iri) => iri.as_str(),
            Term::Literal(literal) => literal.value(),
            Term::BlankNode(_) => BLANK_NODE,
        };
        let types_policy = triple.predicate == rdf::TYPE
            && triple.object.is_named_node()
            && object.strip_prefix(AEGIS) == Some("Policy");
        let property = predicate.strip_prefix(AEGIS);
        if !types_policy && property.is_none() && predicate != RDFS_LABEL {
            return;
        }
        let id = self.id(&triple.subject);
        let here = Origin::File(Arc::clone(self.source), Span::point(step.start));
        let subject = self.statements.about(&id, &here);
        match property {
            None if types_policy => (subject.is_policy, subject.origin) = (true, here),
            None => subject.add_label(object),
            Some("appliesTo") => {
                let span = quoted(self.source, object, step).unwrap_or(Span::point(step.start));
                subject.add_glob(object, Some(Location::Text(Arc::clone(self.source), span)));
            }
            Some("boundary") => {
                let is_string =
                    matches!(&triple.object, Term::Literal(text) if text.datatype() == xsd::STRING);
                subject.bounds_actions |= is_string && object == "action";
            }
            Some(property) if OF_RULES.contains(&property) => subject.is_rule |= !object.is_empty(),
            Some(property) => subject.add(property, object),
        }
    }

    fn id(&mut self, subject: &NamedOrBlankNode) -> String {
        match subject {
            NamedOrBlankNode::NamedNode(iri) => iri.as_str().to_owned(),
            NamedOrBlankNode::BlankNode(node) => {
                let next = self.blank_nodes.len() + 1;
                let number = self
                    .blank_nodes
                    .entry(node.as_str().to_owned())
                    .or_insert(next);
                format!("_:{}#unnamed-{number}", self.source.path)
            }
        }
    }
}

/// Where `value` stands in double quotes, in or shortly before `step`.
fn quoted(source: &Source, value: &str, step: Span) -> Option<Span> {
    let from = source
        .text
        .floor_char_boundary(step.end.saturating_sub(2 * STEP));
    let start = from
        + source
            .slice(Span::new(from, step.end))
            .rfind(&format!("\"{value}\""))?;
    Some(Span::new(start, start + value.len() + 2))
}
