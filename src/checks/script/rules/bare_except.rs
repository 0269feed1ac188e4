use crate::checks::{Check, Reporter, Rule};
use crate::model::finding::Level;
use crate::syntax::script::{self, Language, Script};

pub(super) const RULE: Rule = Rule::new(
    "script/bare-except",
    Level::Note,
    include_str!("bare_except.md"),
    CHECK,
)
.opt_in();
const CHECK: Check = Check::Skill(|skill, _, report| super::each(skill, report, check));

fn check(script: &Script, report: &mut Reporter) {
    if script.language != Language::Python
        || !script
            .after_word("except")
            .any(|rest| rest.trim_start().starts_with(':'))
    {
        return;
    }
    for keyword in script
        .find(script::is_bare_except)
        .iter()
        .filter_map(|clause| clause.child(0))
    {
        let message = "`except:` also catches `sys.exit` and Ctrl-C, so the script may go on after it should have stopped.";
        report
            .at(&script.source, script::span(&keyword), message)
            .help("Name the exception, or write `except Exception:`.");
    }
}
