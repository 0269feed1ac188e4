//! An expression of Python or of JavaScript, in one shape for both.

use crate::syntax::script::{Syntax, field_text, is_comment, text};

pub(super) enum Expression<'a> {
    /// `None`, `null` or `undefined`.
    Nothing,
    Text(Vec<Piece<'a>>),
    Name(&'a str),
    This,
    Member(Syntax<'a>, &'a str),
    Index(Syntax<'a>, Syntax<'a>),
    Call(Call<'a>),
    /// With its operator.
    Binary(Syntax<'a>, &'a str, Syntax<'a>),
    Either(Syntax<'a>, Syntax<'a>),
    /// Brackets, `await`, a cast and the like.
    Same(Syntax<'a>),
    List(Vec<Syntax<'a>>),
    Map,
    /// A function or a class.
    Definition,
    Unknown,
}

pub(super) enum Piece<'a> {
    Literal(String),
    Code(Syntax<'a>),
}

#[derive(Clone)]
pub(super) struct Call<'a> {
    pub(super) node: Syntax<'a>,
    pub(super) callee: Syntax<'a>,
    /// The list with its brackets, or the template that is tagged.
    pub(super) arguments: Option<Syntax<'a>>,
    /// Whether the first argument is the callee, as in `pool.submit(fetch, url)`.
    is_forwarded: bool,
}

/// One entry of a map. A map that is spread into it has no key.
pub(super) struct Entry<'a> {
    pub(super) key: Option<Syntax<'a>>,
    pub(super) value: Syntax<'a>,
}

impl<'a> Expression<'a> {
    pub(super) fn of(node: &Syntax<'a>) -> Self {
        Self::known(node).unwrap_or(Self::Unknown)
    }

    fn known(node: &Syntax<'a>) -> Option<Self> {
        let first = || children(node).next();
        Some(match kind(node) {
            "none" | "null" | "undefined" => Self::Nothing,
            "string" | "template_string" => Self::Text(children(node).filter_map(piece).collect()),
            "concatenated_string" => Self::Text(children(node).map(Piece::Code).collect()),
            "integer" | "number" | "property_identifier" => {
                Self::Text(vec![Piece::Literal(text(node).to_owned())])
            }
            "identifier" | "shorthand_property_identifier" => Self::Name(text(node)),
            "this" => Self::This,
            "attribute" => Self::Member(node.field("object")?, field_text(node, "attribute")),
            "member_expression" => {
                Self::Member(node.field("object")?, field_text(node, "property"))
            }
            "subscript" => Self::Index(node.field("value")?, node.field("subscript")?),
            "subscript_expression" => Self::Index(node.field("object")?, node.field("index")?),
            "call" | "call_expression" | "new_expression" => Self::Call(Call::of(node)?),
            "binary_operator" | "boolean_operator" | "binary_expression" => {
                let operator = field_text(node, "operator");
                Self::Binary(node.field("left")?, operator, node.field("right")?)
            }
            "conditional_expression" => Self::Either(first()?, children(node).last()?),
            "ternary_expression" => {
                Self::Either(node.field("consequence")?, node.field("alternative")?)
            }
            "parenthesized_expression"
            | "await"
            | "await_expression"
            | "as_expression"
            | "satisfies_expression"
            | "non_null_expression"
            | "computed_property_name" => Self::Same(first()?),
            "named_expression" => Self::Same(node.field("value")?),
            "assignment" | "assignment_expression" => Self::Same(node.field("right")?),
            "list" | "tuple" | "set" | "expression_list" | "array" => {
                Self::List(children(node).collect())
            }
            "list_comprehension" | "set_comprehension" | "generator_expression" => {
                Self::List(vec![node.field("body")?])
            }
            // One that picks nothing out holds all of what it goes through.
            "dictionary_comprehension" if children(node).count() == 2 => {
                Self::Same(children(node).last()?.field("right")?)
            }
            "dictionary" | "object" => Self::Map,
            other if is_function(other) || is_class(other) => Self::Definition,
            _ => return None,
        })
    }
}

impl<'a> Call<'a> {
    pub(super) fn of(node: &Syntax<'a>) -> Option<Self> {
        let mut callee = node
            .field("function")
            .or_else(|| node.field("constructor"))?;
        // TypeScript's grammar takes `await f<T>(x)` for a call of `await f`.
        if kind(&callee) == "await_expression" {
            callee = children(&callee).next()?;
        }
        Some(Self {
            node: node.clone(),
            callee,
            arguments: node.field("arguments"),
            is_forwarded: false,
        })
    }

    /// The call of its first argument with the others.
    pub(super) fn forwarded(&self) -> Option<Self> {
        Some(Self {
            callee: self.positional().into_iter().next()?,
            is_forwarded: true,
            ..self.clone()
        })
    }

    /// What it is called on, if that is written, and the name of what is called.
    pub(super) fn receiver_and_name(&self) -> (Option<Syntax<'a>>, &'a str) {
        match kind(&self.callee) {
            "attribute" => (
                self.callee.field("object"),
                field_text(&self.callee, "attribute"),
            ),
            "member_expression" => (
                self.callee.field("object"),
                field_text(&self.callee, "property"),
            ),
            "identifier" | "import" => (None, text(&self.callee)),
            _ => (None, ""),
        }
    }

    fn all(&self) -> Vec<Syntax<'a>> {
        match &self.arguments {
            Some(list) if matches!(kind(list), "arguments" | "argument_list") => {
                children(list).collect()
            }
            other => other.iter().cloned().collect(),
        }
    }

    pub(super) fn positional(&self) -> Vec<Syntax<'a>> {
        let mut all = self.all();
        all.retain(|it| !matches!(kind(it), "keyword_argument" | "dictionary_splat"));
        all.split_off(usize::from(self.is_forwarded))
    }

    pub(super) fn keywords(&self) -> impl Iterator<Item = (&'a str, Syntax<'a>)> {
        let all = self.all().into_iter();
        let keywords = all.filter(|it| kind(it) == "keyword_argument");
        keywords.filter_map(|it| Some((field_text(&it, "name"), it.field("value")?)))
    }

    pub(super) fn keyword(&self, name: &str) -> Option<Syntax<'a>> {
        self.keywords()
            .find(|(own, _)| *own == name)
            .map(|(_, value)| value)
    }
}

pub(super) fn entries<'a>(map: &Syntax<'a>) -> Vec<Entry<'a>> {
    let entry = |node: Syntax<'a>| {
        let (key, value) = match kind(&node) {
            "pair" => (node.field("key"), node.field("value")?),
            "method_definition" => (node.field("name"), node),
            "shorthand_property_identifier" => (Some(node.clone()), node),
            _ => (None, spread(&node)?),
        };
        Some(Entry { key, value })
    };
    children(map).filter_map(entry).collect()
}

/// What `*x`, `**x` or `...x` spreads.
pub(super) fn spread<'a>(node: &Syntax<'a>) -> Option<Syntax<'a>> {
    matches!(
        kind(node),
        "list_splat" | "dictionary_splat" | "spread_element"
    )
    .then(|| children(node).next())?
}

pub(super) fn kind<'a>(node: &Syntax<'a>) -> &'a str {
    node.get_inner_node().kind()
}

pub(super) fn children<'a>(node: &Syntax<'a>) -> impl Iterator<Item = Syntax<'a>> + use<'a> {
    let all: Vec<_> = node.named_children().filter(|it| !is_comment(it)).collect();
    all.into_iter()
}

pub(super) fn is_function(kind: &str) -> bool {
    matches!(
        kind,
        "function_definition"
            | "lambda"
            | "function_declaration"
            | "function_expression"
            | "arrow_function"
            | "generator_function_declaration"
            | "generator_function"
            | "method_definition"
    )
}

pub(super) fn is_class(kind: &str) -> bool {
    matches!(
        kind,
        "class_definition" | "class_declaration" | "abstract_class_declaration" | "class"
    )
}

fn piece(node: Syntax<'_>) -> Option<Piece<'_>> {
    Some(match kind(&node) {
        "interpolation" | "template_substitution" => Piece::Code(children(&node).next()?),
        "string_fragment" => Piece::Literal(text(&node).to_owned()),
        // A raw string has no escapes for children.
        "string_content" if node.is_leaf() => Piece::Literal(text(&node).to_owned()),
        "string_content" | "escape_sequence" => Piece::Literal(unescaped(text(&node))),
        _ => return None,
    })
}

fn unescaped(written: &str) -> String {
    let mut text = String::new();
    let mut rest = written;
    while let Some((before, escape)) = rest.split_once('\\') {
        text.push_str(before);
        let mut after = escape.chars();
        let first = after.next();
        rest = after.as_str();
        let digits = match first {
            Some('x') => 2,
            Some('u') => 4,
            _ => 0,
        };
        let code = rest
            .get(..digits)
            .and_then(|hex| u32::from_str_radix(hex, 16).ok());
        match (code.and_then(char::from_u32), first) {
            (Some(coded), _) => {
                text.push(coded);
                rest = &rest[digits..];
            }
            (_, Some('n')) => text.push('\n'),
            (_, Some('t')) => text.push('\t'),
            (_, Some('\n' | '\r') | None) => {}
            (_, Some(other)) => text.push(other),
        }
    }
    text + rest
}
