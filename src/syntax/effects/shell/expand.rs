//! The texts that a word of shell expands to.

use super::variables::Words;
use super::walk::Walk;
use crate::syntax::Span;
use crate::syntax::effects::Action;
use crate::syntax::effects::texts::Texts;
use crate::syntax::shell::{Part, Variable, Word};

impl<'a> Walk<'a> {
    /// The arguments that `word` makes. An array makes several, and so does a variable outside quotes.
    pub(super) fn fields(&mut self, word: &'a Word) -> Words {
        let [Part::Variable(variable)] = &word.parts[..] else {
            return vec![self.text(word)];
        };
        match &self.variable(variable, word.span)[..] {
            [only] if !variable.is_quoted && only.iter().count() == 1 => {
                only.first().split_whitespace().map(Texts::one).collect()
            }
            words => words.to_vec(),
        }
    }

    pub(super) fn text(&mut self, word: &'a Word) -> Texts {
        let mut text = Texts::one("");
        for part in &word.parts {
            let next = match part {
                Part::Text(literal) => Texts::one(literal),
                Part::Variable(variable) => spaced(&self.variable(variable, word.span)),
                Part::Substitution(substitution) => self.output_of(&substitution.body),
                Part::Unknown => Texts::unknown(),
            };
            if !self.log.spend(text.weight() + next.weight()) {
                return Texts::unknown();
            }
            text = text.then(&next);
        }
        text
    }

    fn variable(&mut self, variable: &'a Variable, span: Span) -> Words {
        let (name, index) = variable
            .name
            .split_once('[')
            .unwrap_or((&variable.name, ""));
        let mut words = self.held_by(name, span);
        if !self.log.spend(words.iter().map(Texts::weight).sum()) {
            return Vec::new();
        }
        let is_whole = matches!(index, "@]" | "*]") || matches!(name, "@" | "*");
        if !is_whole && words.len() != 1 {
            let mut any = Texts::default();
            words.into_iter().for_each(|word| any.merge(word));
            words = vec![if any.is_empty() { Texts::one("") } else { any }];
        }
        let operand = self.text(&variable.operand);
        match (&*variable.operator, &mut words[..]) {
            (":-" | "-", [word]) => *word = std::mem::take(word).or(operand),
            (":=" | "=", [word]) => {
                *word = std::mem::take(word).or(operand);
                self.variables.set(name, words.clone());
            }
            (":+" | "+", [word]) => *word = operand,
            ("%", [word]) if operand.first() == "/*" => *word = word.parents(),
            // To trim slashes or to demand a value changes neither a host nor a place.
            ("%" | "%%", _) if operand.first() == "/" => {}
            ("/", _) if operand.first().starts_with("#~") => {}
            ("" | ":?" | "?", _) => {}
            (_, [word]) => *word = Texts::unknown(),
            _ => {}
        }
        words
    }

    fn held_by(&self, name: &str, span: Span) -> Words {
        let unknown = || vec![Texts::unknown()];
        if matches!(name, "@" | "*") {
            return self.variables.arguments().cloned().unwrap_or_else(unknown);
        }
        if let Ok(position) = name.parse::<usize>() {
            return match self.variables.arguments().zip(position.checked_sub(1)) {
                Some((arguments, index)) => arguments.get(index).cloned().into_iter().collect(),
                None => unknown(),
            };
        }
        if let Some(words) = self.variables.get(name) {
            return words.clone();
        }
        // A name in lower case is one of the script's own, which a file that it sources may set.
        if !name.contains(|c: char| c.is_ascii_lowercase()) {
            self.log.note(Action::ReadVariable, name, self.place(span));
        }
        vec![Texts::of_variable(name)]
    }
}

/// `words` as one, with a space between two.
pub(super) fn spaced(words: &[Texts]) -> Texts {
    let Some((first, rest)) = words.split_first() else {
        return Texts::one("");
    };
    rest.iter().fold(first.clone(), |all, word| {
        all.combine(word, |left, right| format!("{left} {right}"))
    })
}
