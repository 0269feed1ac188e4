//! What one host makes of a Markdown file with frontmatter.
//!
//! Each host's folder has a [`Reader`] that reads as the host does. Its [`Verdict`] is the one source of that
//! host's grants, of the hosts that a format rule names, and of the name and description in `inventory`.

mod blame;
mod reader;

use std::sync::Arc;

pub(in crate::hosts) use self::reader::{Judgement, Reader};
use crate::hosts::Host;
use crate::syntax::{Node, Span};

#[derive(Debug, Clone)]
pub(crate) struct Verdict {
    pub(crate) host: Host,
    /// The fields that it gets, which may be fewer or other than the author wrote.
    pub(crate) fields: Option<Arc<Node>>,
    pub(crate) body: Span,
    /// `None` if it goes by the name of the directory or the file.
    pub(crate) name: Option<String>,
    /// What it tells the model. `None` if it tells it nothing of the author's.
    pub(crate) description: Option<String>,
    /// Those that it meets, and behind a flaw that stops it, those that it would meet next.
    pub(crate) harms: Vec<Harm>,
}

/// What a flaw costs the host.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Harm {
    pub(crate) flaw: Flaw,
    pub(crate) span: Span,
    pub(crate) cost: Cost,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Flaw {
    TooLarge {
        most: usize,
    },
    /// The file is not UTF-8.
    Encoding,
    ByteOrderMark,
    /// White space follows the opening `---`.
    PaddedOpening,
    /// The host does not find the frontmatter.
    NoBlock,
    /// The host takes a `---` inside the frontmatter for its end.
    EndsEarly,
    /// It holds the parser's complaint, as a clause.
    Yaml(String),
    MissingName,
    InvalidName,
    /// There is none, or it is blank, or it is not text.
    MissingDescription,
    LongDescription {
        most: usize,
    },
    /// `wanted` completes "it has to be …".
    WrongType {
        key: &'static str,
        wanted: &'static str,
    },
    /// A hook that could stop a tool is malformed.
    Guard,
}

/// The worst comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cost {
    Dropped,
    /// It loads with no field.
    Fields,
    /// The same, and the model is not told of it.
    FieldsAndListing,
    /// The same, for an agent that then has every tool.
    FieldsAndLimits,
    /// What follows the flaw is read as the body.
    Rest,
    /// The model is not told of it.
    Listing,
    /// The agent gets no tool.
    Tools,
    /// The field restricts nothing.
    Limit,
    /// The description is read without some of its words.
    Words,
    /// The model is told of it with no description.
    Description,
    /// The host makes up a description that says nothing.
    StockDescription,
    /// The start of the body stands in for the description.
    BodyAsDescription,
    /// The end of the description is cut off.
    Clipped,
    /// The characters that are not UTF-8 are lost.
    Characters,
}

impl Verdict {
    /// Why the host takes nothing from the file, if it does not.
    pub(crate) fn refusal(&self) -> Option<&Harm> {
        self.harms.iter().find(|harm| harm.cost == Cost::Dropped)
    }

    /// Why the host gets none of the fields, or only the first of them.
    pub(crate) fn lost_fields(&self) -> Option<&Harm> {
        self.harms.iter().find(|harm| harm.cost <= Cost::Rest)
    }
}

impl Flaw {
    /// A clause about the file, in lower case and with no full stop.
    pub(crate) fn clause(&self) -> String {
        match self {
            Self::TooLarge { most } => format!("it is larger than {most} bytes"),
            Self::Encoding => "it is not UTF-8".to_owned(),
            Self::ByteOrderMark => "it starts with a byte-order mark".to_owned(),
            Self::PaddedOpening | Self::NoBlock => "it has no frontmatter".to_owned(),
            Self::EndsEarly => "a `---` ends its frontmatter early".to_owned(),
            Self::Yaml(_) => "its frontmatter does not load".to_owned(),
            Self::MissingName => "it has no `name`".to_owned(),
            Self::InvalidName => "its `name` is refused".to_owned(),
            Self::MissingDescription => "it has no `description`".to_owned(),
            Self::LongDescription { .. } => "its `description` is too long".to_owned(),
            Self::WrongType { key, wanted } => format!("`{key}` is not {wanted}"),
            Self::Guard => "a hook that guards its tools is malformed".to_owned(),
        }
    }
}
