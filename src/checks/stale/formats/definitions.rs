//! The compound names that source code defines and uses.
//!
//! This reads lines and no syntax, so that it serves every language. It can afford to be rough, since a name is
//! reported only once its word is gone from all the code.

use crate::syntax::{Source, Span};
use crate::text::paths;
use crate::text::phrase::lists;

const SHORTEST_NAME: usize = 6;

const CODE_EXTENSIONS: &str = "astro bash c cc cjs cpp cs cts cxx dart ex exs go h hh hpp c++ java js jsx kt kts lua m mjs \
    mm mts php pl proto ps1 py pyi rb rs scala sh svelte swift ts tsx vue zig zsh";
/// Where `#` starts a directive, an attribute or a private name.
const WITHOUT_HASH_COMMENTS: &str =
    "c cc cjs cpp cs cts cxx h hh hpp c++ js jsx m mjs mm mts rs swift ts tsx";

/// Words that define the name after them, wherever they stand.
const DEFINING: &str = "class def define defmodule defp enum fn fun func function interface macro_rules message module namespace \
    object protocol record struct sub trait type union";
/// Words that do so for others to see only at the top of a file, or after one of the [`PUBLISHING`].
const DECLARING: &str = "const let val var";
const PUBLISHING: &str = "export pub public static";
/// Words before a name that show it to be called, though a block follows.
const CALLING: &str = "await catch else for if in match new of return switch throw while yield";

pub(crate) fn is_code(path: &str) -> bool {
    paths::extension(path).is_some_and(|extension| lists(CODE_EXTENSIONS, extension))
}

pub(crate) fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_in_name(c))
        .filter(|word| !word.is_empty())
}

/// Whether `word` is too particular to be a word of prose: `open_kiln` or `openKiln`, but not `kiln` or `README`.
pub(crate) fn is_compound(word: &str) -> bool {
    let inner = word.trim_matches('_');
    let has_inner_capital =
        inner.chars().skip(1).any(char::is_uppercase) && inner.contains(char::is_lowercase);
    word.len() >= SHORTEST_NAME
        && inner.starts_with(char::is_alphabetic)
        && (inner.contains('_') || has_inner_capital)
}

/// Where `source` defines a compound name.
pub(crate) fn find(source: &Source) -> Vec<Span> {
    let mut found = Vec::new();
    // Some ways of defining are told by the end of the line, which must be near.
    let lines: Vec<_> = source
        .lines()
        .map(|(_, line)| &line[..line.floor_char_boundary(400)])
        .collect();
    let is_go = source.path.ends_with(".go");
    for (at, &line) in lines.iter().enumerate() {
        let name = defined(line, &lines[at + 1..], is_go).filter(|name| is_compound(name));
        let is_live =
            |name: &&str| !is_in_comment(&source.path, &line[..Span::of(name, line).start]);
        found.extend(
            name.filter(is_live)
                .map(|name| Span::of(name, &source.text)),
        );
    }
    found
}

/// `later` are the lines that follow.
fn defined<'a>(line: &'a str, later: &[&str], is_go: bool) -> Option<&'a str> {
    if let Some(method) = after_receiver(line) {
        return words(method).next();
    }
    let mut previous = "";
    let mut is_published = !line.starts_with([' ', '\t']);
    for word in words(line) {
        let span = Span::of(word, line);
        let (before, after) = (&line[..span.start], line[span.end..].trim_start());
        if before.contains(['=', '"', '\'', '`', '.', ',']) {
            return None;
        }
        let is_keyword = [DEFINING, DECLARING, PUBLISHING]
            .iter()
            .any(|it| lists(it, word));
        let follows_a_keyword =
            lists(DEFINING, previous) || is_published && lists(DECLARING, previous);
        if follows_a_keyword && !is_keyword && !line.trim_start().starts_with("import ") {
            return Some(word);
        }
        let is_constant = before.is_empty()
            || previous.is_empty()
                && (!word.contains(char::is_lowercase)
                    || is_go && word.starts_with(char::is_uppercase));
        let is_assigned = after.starts_with('=') && !after.starts_with("==")
            || after.starts_with(": ") && after.contains(" = ");
        if is_constant && is_assigned {
            return Some(word);
        }
        if after.starts_with('(') && !is_keyword {
            return (opens_a_body(line, later) && !lists(CALLING, previous)).then_some(word);
        }
        is_published |= lists(PUBLISHING, word);
        previous = word;
    }
    None
}

/// Whether the parameters that start on `line` are followed by a block, as a function's are and a call's are not.
fn opens_a_body(line: &str, later: &[&str]) -> bool {
    const MOST_PARAMETERS: usize = 20;
    let opens = |line: &str| {
        line.trim_end().ends_with('{') && !line.contains("=>") && !line.trim_end().ends_with("({")
    };
    let next = later.first().map_or("", |next| next.trim_start());
    let indent = &line[..line.len() - line.trim_start().len()];
    let closing = || {
        later
            .iter()
            .take(MOST_PARAMETERS)
            .find_map(|it| it.strip_prefix(indent)?.strip_prefix(')'))
    };
    opens(line)
        || line.trim_end().ends_with(')') && (next.trim_end() == "{" || next.starts_with("throws "))
        || line.trim_end().ends_with('(') && closing().is_some_and(opens)
}

/// What follows the receiver, which Go and Ruby write between the keyword and a method's name.
fn after_receiver(line: &str) -> Option<&str> {
    let in_go = line
        .strip_prefix("func (")
        .and_then(|rest| Some(rest.split_once(") ")?.1));
    in_go.or(line.trim_start().strip_prefix("def self."))
}

/// Whether what follows `before` on its line of the file at `path` is a comment.
pub(crate) fn is_in_comment(path: &str, before: &str) -> bool {
    let extension = paths::extension(path).unwrap_or_default();
    let has_hashes = !lists(WITHOUT_HASH_COMMENTS, extension);
    let start = before.trim_start();
    let opens_one = ["//", "/*", "* ", "<!--", "-- "]
        .iter()
        .any(|it| start.starts_with(it));
    let is_outside_quotes = |code: &str| {
        ['"', '\'']
            .iter()
            .all(|&it| code.matches(it).count() % 2 == 0)
    };
    let trails = |opener: &str| {
        before
            .split_once(opener)
            .is_some_and(|(code, rest)| is_outside_quotes(code) && !rest.contains("*/"))
    };
    opens_one && !start.contains("*/")
        || has_hashes && (start.starts_with('#') || trails(" # "))
        || !matches!(extension, "py" | "pyi") && (trails(" // ") || trails(" /* "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn definitions_are_told_from_uses_in_each_language() {
        let names = |path, text| {
            let source = Source::new(path, text);
            let found = find(&source).into_iter();
            found
                .map(|span| source.slice(span).to_owned())
                .collect::<Vec<_>>()
                .join(" ")
        };
        let python = "async def open_kiln(a_value):\n    local_one = call_it(1)\n# def old_one():\nMAX_HEAT: int = 3\nfrom a_b import c_d_e_f\n";
        assert_eq!(names("a.py", python), "open_kiln MAX_HEAT");
        let typescript = "export const makeKiln = () => {\n  const localOne = 1;\n  if (isReady(x)) {\n  useEffect(() => {\n  private async fireKiln(a: B): C {\nimport type KilnType from 'a';\n";
        assert_eq!(names("a.ts", typescript), "makeKiln fireKiln");
        assert_eq!(names("a.go", "func (k *Kiln) FireUp(a int) {\n"), "FireUp");
        assert_eq!(
            names("a.rs", "    pub(crate) const fn fire_up<T>(\n"),
            "fire_up"
        );
        assert_eq!(
            names("a.h", "#define MAX_HEAT 3\nvoid Kiln::fireUp(int a) {\n"),
            "MAX_HEAT fireUp"
        );
        assert_eq!(
            names(
                "a.cs",
                "  public void FireUp(int a)\n  {\n    coolDown(\n    );\n"
            ),
            "FireUp"
        );
        assert_eq!(
            names("a.ts", "  fireUp(\n    a: A,\n  ): B {\n  coolDown({\n"),
            "fireUp"
        );
        assert_eq!(names("a.go", "const (\n\tMaxHeat = 3\n)\n"), "MaxHeat");
        assert_eq!(names("a.sh", "fire_up() {\n"), "fire_up");
    }
}
