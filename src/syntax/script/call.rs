//! Calls and shell commands, in one shape for every language.

use super::{Language, Script, Syntax, field_text, is_comment, text};
use crate::syntax::{Span, shell};
use crate::text::paths;

/// A callee longer than this is an expression, not a name.
const NAME_BYTES: usize = 200;

pub(crate) struct Call<'a> {
    pub(crate) node: Syntax<'a>,
    /// What is called, through the file's imports: `r.get` is `requests.get` after `import requests as r`.
    pub(crate) name: String,
    /// The name after the last dot, if the call has a receiver.
    pub(crate) method: Option<&'a str>,
    pub(crate) arguments: Vec<Syntax<'a>>,
    /// Where the file names what is called.
    pub(crate) callee: Span,
}

pub(super) fn is_call(node: &Syntax) -> bool {
    matches!(&*node.kind(), "call" | "call_expression" | "command")
}

impl<'a> Call<'a> {
    pub(crate) fn of(script: &Script, node: &Syntax<'a>) -> Option<Self> {
        if !is_call(node) {
            return None;
        }
        if script.language == Language::Bash {
            return Self::of_command(node);
        }
        let function = node.field("function")?;
        let function = if function.kind() == "generic_function" {
            function.field("function")?
        } else {
            function
        };
        let member = ["attribute", "property", "field"]
            .iter()
            .find_map(|field| function.field(field));
        let is_name = |it: &str| it.len() <= NAME_BYTES && !it.contains(['(', '\n']);
        let callee = text(&function);
        let written = is_name(callee).then_some(callee);
        Some(Self {
            node: node.clone(),
            name: written
                .map(|it| script.names().resolve(&it.replace("?.", ".")))
                .unwrap_or_default(),
            method: member.as_ref().map(text),
            arguments: node
                .field("arguments")?
                .named_children()
                .filter(|it| !is_comment(it))
                .collect(),
            callee: member
                .filter(|_| written.is_none())
                .unwrap_or(function)
                .range()
                .into(),
        })
    }

    fn of_command(node: &Syntax<'a>) -> Option<Self> {
        let mut words: Vec<_> = node
            .field("name")
            .into_iter()
            .chain(node.field_children("argument"))
            .collect();
        let written: Vec<_> = words.iter().map(text).collect();
        let arguments = words.split_off(shell::wrapped_program(&written)? + 1);
        let program = words.pop()?;
        let written = text(&program);
        if written.len() > NAME_BYTES {
            return None;
        }
        Some(Self {
            node: node.clone(),
            name: paths::name(written).to_owned(),
            method: None,
            arguments,
            callee: program.range().into(),
        })
    }

    /// Whether the file itself defines what is called.
    pub(crate) fn is_own(&self) -> bool {
        self.name.starts_with(super::names::OWN)
    }

    /// The value of a Python keyword argument.
    pub(crate) fn keyword(&self, name: &str) -> Option<Syntax<'a>> {
        let named =
            |it: &&Syntax| it.kind() == "keyword_argument" && field_text(it, "name") == name;
        self.arguments.iter().find(named)?.field("value")
    }
}
