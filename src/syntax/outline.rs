//! The blocks of a Markdown file, for asking what stands around a place in it.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};

use super::{Source, Span};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum BlockKind {
    Heading,
    Paragraph,
    /// The text that a list item starts with.
    Item,
    /// A table's cell, with the head of its column.
    Cell {
        head: Option<Span>,
    },
    /// A code block, with its language in lower case.
    Code(String),
}

#[derive(Debug, Clone)]
pub(crate) struct Block {
    pub(crate) kind: BlockKind,
    pub(crate) span: Span,
    /// The text that brings in its list, table or code.
    pub(crate) lead_in: Option<Span>,
    /// The index of the heading that it stands under.
    heading: Option<usize>,
}

/// A link or an image.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Link {
    pub(crate) span: Span,
    pub(crate) is_image: bool,
}

/// Each list is in the order of the file.
#[derive(Debug, Default)]
pub(crate) struct Outline {
    blocks: Vec<Block>,
    code_spans: Vec<Span>,
    /// Without those that lie inside another.
    links: Vec<Link>,
    /// Each `[id]: target`, with the first link that uses it.
    definitions: Vec<(Span, Link)>,
}

impl Outline {
    pub(crate) fn of(source: &Source, body: Span) -> Self {
        let text = super::markdown::readable(source.slice(body));
        let options = Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES;
        let mut events = Parser::new_ext(&text, options).into_offset_iter();
        let mut builder = Builder::new(source);
        while let Some((event, range)) = events.next() {
            let span = Span::from(range).shifted(body.start);
            if let Event::Start(
                tag @ (Tag::Link { link_type, id, .. } | Tag::Image { link_type, id, .. }),
            ) = &event
            {
                let definition = events.reference_definitions().get(id);
                let definition = definition
                    .filter(|_| *link_type != LinkType::Inline)
                    .map(|definition| Span::from(definition.span.clone()).shifted(body.start));
                let is_image = matches!(tag, Tag::Image { .. });
                builder.link(Link { span, is_image }, definition);
            }
            builder.take(&event, span);
        }
        let mut outline = builder.outline;
        outline.definitions.sort_by_key(|(span, _)| *span);
        outline.definitions.dedup_by_key(|(span, _)| *span);
        outline
    }

    pub(crate) fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    pub(crate) fn block_at(&self, offset: usize) -> Option<&Block> {
        holding(&self.blocks, offset, |block| block.span)
    }

    pub(crate) fn code_span_at(&self, offset: usize) -> Option<Span> {
        holding(&self.code_spans, offset, |span| *span).copied()
    }

    /// The link that holds `offset`, or whose definition does.
    pub(crate) fn link_at(&self, offset: usize) -> Option<Link> {
        let defined = || holding(&self.definitions, offset, |(span, _)| *span).map(|it| &it.1);
        holding(&self.links, offset, |link| link.span)
            .or_else(defined)
            .copied()
    }

    /// The code spans that overlap `within`.
    pub(crate) fn code_spans_in(&self, within: Span) -> &[Span] {
        let spans = &self.code_spans;
        let rest = &spans[spans.partition_point(|span| span.end <= within.start)..];
        &rest[..rest.partition_point(|span| span.start < within.end)]
    }

    /// The headings above `block`, nearest first.
    pub(crate) fn headings<'a>(&'a self, block: &'a Block) -> impl Iterator<Item = Span> {
        let above = |block: &&Block| self.blocks.get(block.heading?);
        std::iter::successors(above(&block), above).map(|heading| heading.span)
    }
}

fn holding<T>(items: &[T], offset: usize, span: impl Fn(&T) -> Span) -> Option<&T> {
    let item = items.get(items.partition_point(|item| span(item).end <= offset))?;
    span(item).contains(offset).then_some(item)
}

struct Builder<'a> {
    source: &'a Source,
    outline: Outline,
    /// The headings in force, outermost first, each with the index of its block.
    headings: Vec<(HeadingLevel, usize)>,
    /// For each open list or table, the text that brings it in.
    lead_ins: Vec<Option<Span>>,
    /// The paragraph or item that came last, if nothing else has come since.
    last_text: Option<Span>,
    column_heads: Vec<Span>,
    column: usize,
    /// Whether a list item has opened and has no text yet.
    awaits_item_text: bool,
    /// Whether inline events belong to the last block.
    is_in_block: bool,
}

impl<'a> Builder<'a> {
    fn new(source: &'a Source) -> Self {
        Self {
            source,
            outline: Outline::default(),
            headings: Vec::new(),
            lead_ins: Vec::new(),
            last_text: None,
            column_heads: Vec::new(),
            column: 0,
            awaits_item_text: false,
            is_in_block: false,
        }
    }

    fn link(&mut self, link: Link, definition: Option<Span>) {
        let outline = &mut self.outline;
        if outline
            .links
            .last()
            .is_none_or(|last| last.span.end <= link.span.start)
        {
            outline.links.push(link);
        }
        outline
            .definitions
            .extend(definition.map(|span| (span, link)));
    }

    fn take(&mut self, event: &Event<'_>, span: Span) {
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                self.headings.retain(|(outer, _)| outer < level);
                self.open(BlockKind::Heading, span, None);
                self.headings.push((*level, self.outline.blocks.len() - 1));
            }
            Event::Start(Tag::Paragraph) => self.open_text(span),
            Event::Start(Tag::CodeBlock(kind)) => {
                let language = match kind {
                    CodeBlockKind::Fenced(info) => info.split([' ', ',', '{', ':']).next(),
                    CodeBlockKind::Indented => None,
                };
                let kind = BlockKind::Code(language.unwrap_or_default().to_lowercase());
                self.open(kind, span, self.last_text);
            }
            Event::Start(Tag::List(_) | Tag::Table(_)) => {
                let ends_in_colon = |text: &Span| {
                    let text = self.source.slice(*text).trim_end();
                    text.trim_end_matches(['*', '_']).ends_with([':', '：'])
                };
                let lead_in = self.last_text.take().filter(ends_in_colon);
                self.lead_ins.push(lead_in.or(self.lead_in()));
                self.column_heads.clear();
                self.is_in_block = false;
            }
            Event::End(TagEnd::List(_) | TagEnd::Table) => {
                self.lead_ins.pop();
                self.last_text = None;
            }
            Event::Start(Tag::Item) => (self.awaits_item_text, self.is_in_block) = (true, false),
            Event::Start(Tag::TableHead | Tag::TableRow) => self.column = 0,
            Event::Start(Tag::TableCell) => {
                let head = self.column_heads.get(self.column).copied();
                if head.is_none() {
                    self.column_heads.push(span);
                }
                self.column += 1;
                self.open(BlockKind::Cell { head }, span, self.lead_in());
            }
            Event::End(
                TagEnd::Heading(_)
                | TagEnd::Paragraph
                | TagEnd::CodeBlock
                | TagEnd::TableCell
                | TagEnd::Item,
            ) => (self.awaits_item_text, self.is_in_block) = (false, false),
            Event::Code(_) => {
                self.outline.code_spans.push(span);
                self.inline(span);
            }
            Event::Text(_)
            | Event::InlineHtml(_)
            | Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. }) => {
                self.inline(span);
            }
            _ => {}
        }
    }

    /// The items of a tight list have no paragraph, so their text is gathered from its pieces.
    fn inline(&mut self, span: Span) {
        if !self.is_in_block {
            self.open_text(span);
        }
        if let Some(block) = self.outline.blocks.last_mut() {
            block.span.end = block.span.end.max(span.end);
            if self.last_text.is_some() {
                self.last_text = Some(block.span);
            }
        }
    }

    fn open_text(&mut self, span: Span) {
        if self.awaits_item_text {
            self.open(BlockKind::Item, span, self.lead_in());
        } else {
            self.open(BlockKind::Paragraph, span, None);
        }
        self.last_text = Some(span);
    }

    fn open(&mut self, kind: BlockKind, span: Span, lead_in: Option<Span>) {
        self.outline.blocks.push(Block {
            kind,
            span,
            lead_in,
            heading: self.headings.last().map(|(_, index)| *index),
        });
        (self.awaits_item_text, self.is_in_block) = (false, true);
        self.last_text = None;
    }

    fn lead_in(&self) -> Option<Span> {
        self.lead_ins.last().copied().flatten()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_knows_its_headings_and_what_brings_it_in() {
        let text = "# Top\n## Old\n## Near\nRead:\n- one\n  - two\n\nIt prints\n```Text\nthree\n```\n| H |\n|-|\n| four |\n";
        let source = Source::new("a.md", text);
        let outline = Outline::of(&source, source.content());
        let block = |word| outline.block_at(text.find(word).unwrap()).unwrap();
        let written = |span| source.slice(span).trim();
        let headings: Vec<_> = outline.headings(block("two")).map(written).collect();
        assert_eq!(headings, ["## Near", "# Top"]);
        assert_eq!(block("two").kind, BlockKind::Item);
        assert_eq!(block("two").lead_in.map(written), Some("Read:"));
        assert_eq!(block("three").kind, BlockKind::Code("text".to_owned()));
        assert_eq!(block("three").lead_in.map(written), Some("It prints"));
        let BlockKind::Cell { head } = block("four").kind else {
            panic!("not a cell");
        };
        assert_eq!(head.map(written), Some("H"));
    }
}
