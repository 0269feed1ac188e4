//! One word of a command: its text without quotes, and the expansions in it.

use super::command::Pipeline;
use crate::syntax::Span;

#[derive(Debug, Clone, Default)]
pub(crate) struct Word {
    /// With its quotes.
    pub(crate) span: Span,
    /// Without quotes and escapes. Expansions stay as they are written.
    pub(crate) text: String,
    pub(in crate::syntax) parts: Vec<Part>,
}

#[derive(Debug, Clone)]
pub(in crate::syntax) enum Part {
    Text(String),
    Variable(Variable),
    Substitution(Substitution),
    /// An expansion that is not followed, such as arithmetic.
    Unknown,
}

#[derive(Debug, Clone)]
pub(in crate::syntax) struct Variable {
    pub(in crate::syntax) name: String,
    /// As in `${name:-operand}`. Empty for a plain `$name`.
    pub(in crate::syntax) operator: String,
    pub(in crate::syntax) operand: Word,
    pub(in crate::syntax) is_quoted: bool,
}

/// `$(…)`, backticks, `<(…)` or `>(…)`.
#[derive(Debug, Clone)]
pub(crate) struct Substitution {
    /// Whether it stands for the name of a pipe, and not for the output itself.
    pub(crate) is_process: bool,
    pub(crate) body: Vec<Pipeline>,
}

impl Variable {
    /// What it stands for when it is not set.
    pub(in crate::syntax) fn default(&self) -> Option<&Word> {
        matches!(&*self.operator, ":-" | "-" | ":=" | "=").then_some(&self.operand)
    }
}

impl Word {
    /// A word that comes from no text. Its span holds `position`, by which it is known again in an invocation.
    pub(in crate::syntax) fn numbered(position: usize, text: &str) -> Self {
        let mut word = Self {
            span: Span::point(position),
            ..Self::default()
        };
        word.push_text(text);
        word
    }

    /// One whose parts are not followed.
    pub(super) fn unknown(span: Span, written: &str) -> Self {
        Self {
            span,
            text: written.to_owned(),
            parts: vec![Part::Unknown],
        }
    }

    /// Whether the shell expands nothing in it but wildcards.
    pub(crate) fn is_literal(&self) -> bool {
        self.parts.iter().all(|part| matches!(part, Part::Text(_)))
    }

    /// Whether it has the variable `name` outside quotes, where the shell splits the value at each space.
    pub(crate) fn splits(&self, name: &str) -> bool {
        let is_split = |it: &Variable| it.name == name && !it.is_quoted;
        self.parts
            .iter()
            .any(|part| matches!(part, Part::Variable(it) if is_split(it)))
    }

    pub(crate) fn substitutions(&self) -> Vec<&Substitution> {
        let mut found = Vec::new();
        for part in &self.parts {
            match part {
                Part::Substitution(substitution) => found.push(substitution),
                Part::Variable(variable) => found.extend(variable.operand.substitutions()),
                Part::Text(_) | Part::Unknown => {}
            }
        }
        found
    }

    /// The substitution that it starts with.
    pub(crate) fn leading_substitution(&self) -> Option<&Substitution> {
        match self.parts.first()? {
            Part::Substitution(substitution) => Some(substitution),
            _ => None,
        }
    }

    /// What follows the `=` of `--option=value` or `NAME=value`.
    pub(super) fn value(&self) -> Option<Self> {
        let Part::Text(first) = self.parts.first()? else {
            return None;
        };
        let (name, value) = first.split_once('=')?;
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        if name.is_empty() || !name.chars().all(is_in_name) {
            return None;
        }
        let mut word = Self {
            span: self.span,
            ..Self::default()
        };
        word.push_text(value);
        word.parts.extend_from_slice(&self.parts[1..]);
        word.text = self.text[name.len() + 1..].to_owned();
        Some(word)
    }

    /// The text that it has when no variable is set, so far as that is known: `python3` for `${PYTHON:-python3}`.
    pub(super) fn default_text(&self) -> &str {
        match &self.parts[..] {
            [Part::Variable(variable)] => variable.default().map_or(&self.text, Self::default_text),
            _ => &self.text,
        }
    }

    pub(super) fn push_text(&mut self, text: &str) {
        self.text.push_str(text);
        match self.parts.last_mut() {
            Some(Part::Text(last)) => last.push_str(text),
            _ if text.is_empty() => {}
            _ => self.parts.push(Part::Text(text.to_owned())),
        }
    }

    /// Adds `written` less each backslash that stands before a character of which `escapes` holds.
    pub(super) fn push_escaped(&mut self, written: &str, escapes: fn(char) -> bool) {
        let mut text = String::new();
        let mut rest = written.chars();
        while let Some(c) = rest.next() {
            if c != '\\' {
                text.push(c);
                continue;
            }
            match rest.next() {
                Some('\n') => {}
                Some(next) if escapes(next) => text.push(next),
                Some(next) => text.extend([c, next]),
                None => text.push(c),
            }
        }
        self.push_text(&text);
    }

    /// Makes a variable of `name` and the `$` that the word ends with.
    pub(super) fn push_variable_name(&mut self, name: &str) {
        if let Some(Part::Text(last)) = self.parts.last_mut()
            && !name.is_empty()
        {
            last.pop();
            let variable = Variable {
                name: name.to_owned(),
                operator: String::new(),
                operand: Self::default(),
                is_quoted: false,
            };
            self.push_expansion(Part::Variable(variable), name);
        }
    }

    pub(super) fn push_expansion(&mut self, part: Part, written: &str) {
        self.text.push_str(written);
        self.parts.push(part);
    }
}
