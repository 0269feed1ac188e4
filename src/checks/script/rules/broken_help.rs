use crate::checks::{Check, Context, Fix, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::syntax::Span;
use crate::syntax::script::{self, Language, Script, Syntax};

pub(super) const RULE: Rule = Rule::new(
    "script/broken-help",
    Level::Warning,
    include_str!("broken_help.md"),
    Check::Unit(check),
);

/// What Python's `%` takes between the sign and the letter, and the letters that accept argparse's table of values.
const FLAGS: &str = " #+-.0123456789";
const TEXT_LETTERS: [char; 3] = ['a', 'r', 's'];

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    if let Some(skill) = unit.skill() {
        super::each_with_level(skill, report, in_script);
    }
    for script in super::of_its_plugin(unit, context.files)
        .into_iter()
        .filter_map(Script::new)
    {
        in_script(&script, &|| Level::Warning, report);
    }
}

fn in_script(script: &Script, level: &dyn Fn() -> Level, report: &mut Reporter) {
    if script.language != Language::Python || !may_have_one(script) || !script.imports("argparse") {
        return;
    }
    for call in script
        .calls()
        .filter(|it| matches!(it.method, Some("add_argument" | "add_parser")))
    {
        let signs = call
            .keyword("help")
            .map(|it| bare_signs(&it))
            .unwrap_or_default();
        let Some(&first) = signs.first() else {
            continue;
        };
        let after = script.source.text[first.end..].trim_start_matches(|c| FLAGS.contains(c));
        let outcome = match signs.len() == 1 && after.starts_with(TEXT_LETTERS) {
            true => "`--help` prints argparse's own data in its place",
            false => "`--help` crashes",
        };
        let fix = signs.iter().fold(Fix::titled("Write `%%`"), |fix, &span| {
            fix.and(span, if span.start == span.end { "%" } else { "%%" })
        });
        report
            .at(
                &script.source,
                first,
                format!("argparse takes this `%` for a format, so {outcome}."),
            )
            .level(level())
            .subject(call.arguments.first().map_or("", script::text))
            .help("Write `%%`.")
            .fix(fix);
    }
}

/// Most scripts have no `%` in the lines after a `help=`, and then need no parse.
fn may_have_one(script: &Script) -> bool {
    script.after_word("help").any(|rest| {
        let near = &rest[..rest.floor_char_boundary(1000)];
        near.trim_start().starts_with('=')
            && near
                .split("add_argument")
                .next()
                .is_some_and(|it| it.contains('%'))
    })
}

/// Those of a literal text. In any other expression the script may format the text itself.
fn bare_signs(node: &Syntax) -> Vec<Span> {
    match &*node.kind() {
        "parenthesized_expression" | "concatenated_string" | "string" => node
            .named_children()
            .filter(|it| it.kind() != "parenthesized_expression")
            .flat_map(|it| bare_signs(&it))
            .collect(),
        // `{share:.0%}` gives a text that ends in the sign.
        "interpolation"
            if ends_in_a_sign(node)
                && !node
                    .next()
                    .is_some_and(|it| script::text(&it).starts_with('%')) =>
        {
            vec![Span::point(script::span(node).end)]
        }
        "string_content" => {
            let (text, start) = (script::text(node), script::span(node).start);
            let mut signs = text.match_indices('%').map(|(at, _)| at);
            if text.starts_with('%') && node.prev().is_some_and(|it| ends_in_a_sign(&it)) {
                signs.next();
            }
            let mut bare = Vec::new();
            while let Some(at) = signs.next() {
                let rest = &text[at + 1..];
                let key = rest
                    .strip_prefix('(')
                    .map(|it| it.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_'));
                if rest.starts_with('%') {
                    signs.next();
                } else if !key.is_some_and(|it| it.starts_with(')')) {
                    bare.push(Span::new(start + at, start + at + 1));
                }
            }
            bare
        }
        _ => Vec::new(),
    }
}

fn ends_in_a_sign(node: &Syntax) -> bool {
    node.kind() == "interpolation" && script::text(node).ends_with("%}")
}
