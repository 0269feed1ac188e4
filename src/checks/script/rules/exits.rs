//! A Python script's way of giving up: it prints an error, and its next statement exits.

use crate::syntax::script::{self, Call, Language, Script, Syntax, text};

const EXITS: &[&str] = &["exit", "quit", "sys.exit", "os._exit", "SystemExit"];

pub(super) struct GivingUp<'a> {
    pub(super) print: Call<'a>,
    pub(super) exit: Call<'a>,
}

impl GivingUp<'_> {
    pub(super) fn exits_with_success(&self) -> bool {
        self.exit
            .arguments
            .iter()
            .all(|code| matches!(text(code), "0" | "None"))
    }
}

pub(super) fn find(script: &Script) -> Vec<GivingUp<'_>> {
    if script.language != Language::Python || !may_give_up(script) {
        return Vec::new();
    }
    let mut found = Vec::new();
    for block in script.find(|node| matches!(&*node.kind(), "block" | "module")) {
        let statements: Vec<_> = block
            .named_children()
            .filter(|it| !script::is_comment(it))
            .collect();
        found.extend(statements.array_windows().filter_map(|[first, second]| {
            let print = call(script, first).filter(prints_error)?;
            Some(GivingUp {
                print,
                exit: call(script, second).filter(|it| EXITS.contains(&&*it.name))?,
            })
        }));
    }
    found
}

fn may_give_up(script: &Script) -> bool {
    let starts_error = |rest: &str| {
        let quoted = rest.trim_start_matches(['(', ' ', '\t', '\r', '\n', 'f', 'r', 'F', 'R']);
        quoted.starts_with(['"', '\'']) && is_error(quoted)
    };
    script.after_word("print").any(starts_error)
}

fn call<'a>(script: &Script, statement: &Syntax<'a>) -> Option<Call<'a>> {
    let is_plain = matches!(
        &*statement.kind(),
        "expression_statement" | "raise_statement"
    );
    Call::of(
        script,
        &statement.named_children().next().filter(|_| is_plain)?,
    )
}

fn prints_error(call: &Call) -> bool {
    // The literal that comes first in `"a" + b`, `"a" % b` and `"a".format(b)`.
    let leftmost = std::iter::successors(call.arguments.first().cloned(), |node| node.child(0));
    call.name == "print"
        && leftmost
            .take(16)
            .find_map(|node| script::string(&node))
            .is_some_and(is_error)
}

/// Whether the first word, after any symbols and line breaks, is "error" or "fatal".
fn is_error(message: &str) -> bool {
    let start: String = message
        .chars()
        .take(24)
        .collect::<String>()
        .replace("\\n", " ")
        .to_lowercase();
    let words = start.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '{');
    let rest = words.strip_prefix("error").or(words.strip_prefix("fatal"));
    rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || "-_".contains(c)))
}
