use super::started::{self, Started};
use crate::checks::{Check, Context, Fix, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::syntax::Source;
use crate::syntax::script::Language;
use crate::text::paths;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "script/broken-shebang",
    Level::Warning,
    include_str!("broken_shebang.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    // Git on Windows turns every line end of a checkout, and commits them as they were.
    let is_turned = |source: &Source| {
        let is_whole_checkout = unit
            .sources
            .first()
            .is_some_and(|entry| entry.newline() != "\n");
        source.newline() != "\n"
            && is_whole_checkout
            && context.files.stored_id(&source.path).is_none()
    };
    let is_suspect = |source: &Source| source.has_a_broken_shebang() && !is_turned(source);
    for Started {
        source,
        is_direct,
        by,
    } in started::by(unit, context, is_suspect)
    {
        let has_crlf = source.newline() != "\n";
        let is_shell = Language::of(&source) == Some(Language::Bash);
        let (fault, outcome) = match (has_crlf, is_direct) {
            (true, true) => (
                "has CRLF line ends",
                "Linux and macOS take the CR for part of the interpreter's name",
            ),
            (true, false) if is_shell => (
                "has CRLF line ends",
                "a shell takes the CR for part of each command",
            ),
            (false, true) => (
                "starts with a byte-order mark",
                "the system does not see its `#!` line",
            ),
            _ => continue,
        };
        let name = paths::name(&source.path);
        let whole = source.slice(source.content());
        let fix = Fix::safe(
            "Write LF line ends",
            source.content(),
            whole.replace("\r\n", "\n"),
        );
        report
            .at(&source, source.line(1), format!("{} {fault}, and {by} it. That fails, since {outcome}.", code(name)))
            .subject(name)
            .help("Save it as UTF-8 with LF line ends and no mark. `eol=lf` in `.gitattributes` keeps the line ends so.")
            .fix((source.newline() == "\r\n" && source.content().start == 0).then_some(fix));
    }
}
