//! The steps that every host takes: decode the file, find the block, parse it, and judge its fields.
//!
//! A step that fails decides the verdict. The later steps then run on what the author meant, so that one flaw
//! hides no other.

use std::sync::Arc;

use super::{Cost, Flaw, Harm, Verdict, blame};
use crate::hosts::Host;
use crate::syntax::frontmatter::{Block, Delimiters, Extent, Frontmatter, Opening, Parsed};
use crate::syntax::{BOM, Encoding, Field, Node, Source, Span, SyntaxError, limits};

/// How one host reads one kind of file.
#[derive(Clone, Copy)]
pub(in crate::hosts) struct Reader {
    pub(in crate::hosts) host: Host,
    pub(in crate::hosts) most_bytes: usize,
    /// Whether it reads UTF-16 that starts with a byte-order mark.
    pub(in crate::hosts) decodes_utf16: bool,
    /// What a byte that is not UTF-8 costs.
    pub(in crate::hosts) stray_byte: Cost,
    pub(in crate::hosts) delimiters: Delimiters,
    /// With whatever the host repairs.
    pub(in crate::hosts) parse: fn(Block<'_>) -> Parsed,
    /// What frontmatter costs that it cannot find or parse.
    pub(in crate::hosts) unread_block: Cost,
    /// What it costs that the author wrote none.
    pub(in crate::hosts) absent_block: Cost,
    pub(in crate::hosts) judge: fn(&mut Judgement<'_>),
}

/// A host's look at the fields, in which it sets the name and the description and notes any harm.
pub(in crate::hosts) struct Judgement<'a> {
    pub(in crate::hosts) source: &'a Source,
    pub(in crate::hosts) fields: &'a Node,
    pub(in crate::hosts) body: &'a str,
    pub(in crate::hosts) name: Option<String>,
    pub(in crate::hosts) description: Option<String>,
    top: Span,
    harms: Vec<Harm>,
}

impl Judgement<'_> {
    /// Notes a flaw of the field `key`, which may be missing.
    pub(in crate::hosts) fn harm(&mut self, key: &str, flaw: Flaw, cost: Cost) {
        let span = self
            .fields
            .field(key)
            .map_or(self.top, |field| field.key_span);
        self.harms.push(Harm { flaw, span, cost });
    }

    /// Notes that the host drops the file for a flaw of the field `key`.
    pub(in crate::hosts) fn refuse(&mut self, key: &str, flaw: Flaw) {
        self.harm(key, flaw, Cost::Dropped);
    }

    /// Refuses the file if `key` is set to a value that `fits` does not take.
    pub(in crate::hosts) fn require(
        &mut self,
        key: &'static str,
        wanted: &'static str,
        fits: fn(&Node) -> bool,
    ) {
        if self.fields.get(key).is_some_and(|value| !fits(value)) {
            self.refuse(key, Flaw::WrongType { key, wanted });
        }
    }

    /// Refuses the file for a `name` that is missing, or else not text.
    pub(in crate::hosts) fn refuse_name(&mut self) {
        let is_missing = self.fields.field("name").is_none_or(Field::is_blank);
        let flaw = if is_missing {
            Flaw::MissingName
        } else {
            Flaw::InvalidName
        };
        self.refuse("name", flaw);
    }

    /// The value of `key`, if it is a string.
    pub(in crate::hosts) fn string(&self, key: &str) -> Option<String> {
        self.fields.get(key)?.as_str().map(str::to_owned)
    }

    /// Takes `text` for the description, which tells the model nothing if it is blank.
    pub(in crate::hosts) fn describe(&mut self, text: String) {
        if text.trim().is_empty() {
            self.harm("description", Flaw::MissingDescription, Cost::Description);
        }
        self.description = Some(text);
    }
}

/// Whether the block is too costly to parse again for each host. Such a block is read once, as it was meant.
fn is_past_a_limit(meant: &Frontmatter) -> bool {
    meant.error.as_ref().is_some_and(|error| error.past_limit)
        || meant
            .inside
            .is_some_and(|inside| inside.range().len() > limits::FRONTMATTER_BYTES)
}

impl Reader {
    /// A host that drops a file whose frontmatter it cannot read.
    pub(in crate::hosts) const fn new(
        host: Host,
        delimiters: Delimiters,
        parse: fn(Block<'_>) -> Parsed,
        judge: fn(&mut Judgement<'_>),
    ) -> Self {
        Self {
            host,
            most_bytes: usize::MAX,
            decodes_utf16: false,
            stray_byte: Cost::Characters,
            delimiters,
            parse,
            unread_block: Cost::Dropped,
            absent_block: Cost::Dropped,
            judge,
        }
    }

    pub(in crate::hosts) fn read(&self, source: &Source, meant: &Frontmatter) -> Verdict {
        if is_past_a_limit(meant) {
            return Verdict {
                host: self.host,
                fields: meant.fields.clone(),
                body: meant.body,
                name: None,
                description: None,
                harms: self.of_bytes(source, meant),
            };
        }
        let extent = self.extent(source);
        let is_as_meant = extent.is_some_and(|extent| meant.is_inside(source, extent.inside));
        let parsed = extent.map(|extent| {
            (self.parse)(Block {
                uncontested: meant.uncontested().filter(|_| is_as_meant),
                ..Block::new(source, extent.inside)
            })
        });
        let fields = parsed.as_ref().and_then(|parsed| parsed.as_ref().ok());
        let body = extent.map_or(source.content(), |extent| extent.body);
        let none = Node::EMPTY_MAP;
        let seen = self.judged(source, meant, fields.map_or(&none, Arc::as_ref), body);

        let mut harms = self.of_bytes(source, meant);
        match (extent, &parsed) {
            (Some(extent), Some(Ok(_))) if !is_as_meant => {
                harms.extend(self.of_another_block(source, meant, extent, seen.harms));
            }
            (_, Some(Ok(_))) => {
                harms.extend(blame::misreading(meant, seen.fields));
                harms.extend(
                    seen.harms
                        .into_iter()
                        .map(|harm| blame::behind(source, meant, seen.fields, harm)),
                );
            }
            (_, Some(Err(error))) if is_as_meant => {
                harms.extend(self.of_unparsed_block(source, meant, error));
            }
            _ => {
                harms.extend(self.of_missed_block(source, meant, extent));
                harms.extend(self.once_found(source, meant));
            }
        }
        let mut verdict = Verdict {
            host: self.host,
            fields: fields.filter(|fields| fields.is_map()).cloned(),
            body,
            name: seen.name,
            description: seen.description,
            harms,
        };
        if verdict.refusal().is_some() {
            verdict.description = None;
        }
        verdict
    }

    fn decodes(&self, source: &Source) -> bool {
        !source.is_utf16() || (self.decodes_utf16 && source.text.starts_with(BOM))
    }

    fn extent(&self, source: &Source) -> Option<Extent> {
        let found = self.delimiters.find(&source.text);
        found.filter(|_| self.decodes(source))
    }

    fn judged<'a>(
        &self,
        source: &'a Source,
        meant: &Frontmatter,
        fields: &'a Node,
        body: Span,
    ) -> Judgement<'a> {
        let mut judgement = Judgement {
            source,
            fields,
            body: source.slice(body),
            name: None,
            description: None,
            top: meant.top(source),
            harms: Vec::new(),
        };
        (self.judge)(&mut judgement);
        judgement
    }

    fn of_bytes(&self, source: &Source, meant: &Frontmatter) -> Vec<Harm> {
        let mut harms = Vec::new();
        if source.text.len() > self.most_bytes {
            harms.push(Harm {
                flaw: Flaw::TooLarge {
                    most: self.most_bytes,
                },
                span: meant.top(source),
                cost: Cost::Dropped,
            });
        }
        if let Encoding::Latin1 { first } = source.encoding {
            harms.push(Harm {
                flaw: Flaw::Encoding,
                span: Span::new(first, source.text.ceil_char_boundary(first + 1)),
                cost: self.stray_byte,
            });
        }
        harms
    }

    /// The host gets no fields, and it was not looking at the block that the author meant.
    fn of_missed_block(
        &self,
        source: &Source,
        meant: &Frontmatter,
        extent: Option<Extent>,
    ) -> Vec<Harm> {
        let is_attempted =
            meant.opening.is_some() || source.slice(source.content()).starts_with("---\r");
        let cost = if is_attempted {
            self.unread_block
        } else {
            self.absent_block
        };
        let harm = |flaw, span| Harm { flaw, span, cost };
        if let Some(cut) = extent.and_then(|extent| blame::early_end(source, meant, extent)) {
            return vec![harm(Flaw::EndsEarly, cut)];
        }
        let mut flaws = Vec::new();
        if !self.decodes(source) {
            flaws.push(Flaw::Encoding);
        }
        if source.text.starts_with(BOM) && !self.delimiters.skips_byte_order_mark {
            flaws.extend((!source.is_utf16()).then_some(Flaw::ByteOrderMark));
        }
        let mut lenient = self.delimiters;
        lenient.skips_byte_order_mark = true;
        if lenient.opening == Opening::Exact && meant.padding(source).is_some() {
            lenient.opening = Opening::Padded;
            flaws.push(Flaw::PaddedOpening);
        }
        let would_find = lenient.find(&source.text);
        if flaws.is_empty() || !would_find.is_some_and(|it| meant.is_inside(source, it.inside)) {
            flaws.push(Flaw::NoBlock);
        }
        let top = meant.top(source);
        flaws.into_iter().map(|flaw| harm(flaw, top)).collect()
    }

    /// The host gets fields from more or less text than the author meant. `seen` is what it minds in them.
    fn of_another_block(
        &self,
        source: &Source,
        meant: &Frontmatter,
        extent: Extent,
        seen: Vec<Harm>,
    ) -> Vec<Harm> {
        let Some(span) = blame::early_end(source, meant, extent) else {
            return seen;
        };
        let anyway = meant
            .fields
            .as_ref()
            .map(|fields| self.judged(source, meant, fields, meant.body).harms);
        let (own, by_the_cut): (Vec<_>, Vec<_>) = seen
            .into_iter()
            .partition(|harm| anyway.iter().flatten().any(|it| it.flaw == harm.flaw));
        let is_dropped = by_the_cut.iter().any(|harm| harm.cost == Cost::Dropped);
        let cut = Harm {
            flaw: Flaw::EndsEarly,
            span,
            cost: if is_dropped {
                Cost::Dropped
            } else {
                Cost::Rest
            },
        };
        std::iter::once(cut).chain(own).collect()
    }

    /// What the host minds in the block that the author meant.
    fn once_found(&self, source: &Source, meant: &Frontmatter) -> Vec<Harm> {
        let Some(inside) = meant.inside else {
            return Vec::new();
        };
        match (self.parse)(Block::new(source, inside)) {
            Ok(fields) => self.judged(source, meant, &fields, meant.body).harms,
            Err(error) => self.of_unparsed_block(source, meant, &error),
        }
    }

    /// The host cannot parse the block that the author meant.
    fn of_unparsed_block(
        &self,
        source: &Source,
        meant: &Frontmatter,
        error: &SyntaxError,
    ) -> Vec<Harm> {
        // What the host makes of YAML that is past a limit of skillwire's is not known.
        let Some(inside) = meant.inside.filter(|_| !error.past_limit) else {
            return Vec::new();
        };
        let mut harms = blame::yaml(self, source, meant, inside, error);
        if let Some(fields) = &meant.fields {
            harms.extend(self.judged(source, meant, fields, meant.body).harms);
        }
        harms
    }
}
