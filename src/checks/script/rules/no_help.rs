use crate::checks::{Check, Reporter, Rule};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;
use crate::syntax::script::{self, Language, Script, text};

pub(super) const RULE: Rule = Rule::new(
    "script/no-help",
    Level::Note,
    include_str!("no_help.md"),
    CHECK,
)
.covers(&["p3-must-top-level-examples"])
.opt_in();
const CHECK: Check = Check::Skill(|skill, _, report| {
    super::each(skill, report, |script, report| check(skill, script, report))
});

const PARSERS: &[&str] = &["argparse", "click", "typer", "docopt", "fire", "optparse"];

fn check(skill: &Skill, script: &Script, report: &mut Reporter) {
    if script.language != Language::Python
        || !script.mentions(&["sys.argv"])
        || !super::is_named_by(skill, &script.source.path)
    {
        return;
    }
    if PARSERS.iter().any(|parser| script.imports(parser)) || script.quotes(&["--help", "-h"]) {
        return;
    }
    if let Some(first) = script
        .find(|node| node.kind() == "attribute" && text(node) == "sys.argv")
        .first()
    {
        let message = "The script takes arguments but has no `--help`, so an agent must read it to learn them.";
        report
            .at(&script.source, script::span(first), message)
            .help("Read the arguments with `argparse`, which adds `--help`.");
    }
}
