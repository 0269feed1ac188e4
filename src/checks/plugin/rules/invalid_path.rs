use super::toll;
use crate::checks::{Check, Context, Fix, Reporter, Rule, objections};
use crate::hosts::claude_code::schema::{PathProblem, Problem};
use crate::model::finding::Level;
use crate::model::objection::Ground;
use crate::model::unit::Unit;
use crate::syntax::Span;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "plugin/invalid-path",
    Level::Error,
    include_str!("invalid_path.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    objections::report(unit, context, report, &[Ground::Path]);
    for (file, defect) in toll::defects(unit) {
        let Problem::Path(problem) = defect.problem else {
            continue;
        };
        let (key, span) = (&defect.key, defect.span);
        let path = file.source.slice(span).trim_matches('"');
        let (what, help) = match problem {
            PathProblem::Bare => ("does not start with `./`", "Put `./` before it."),
            PathProblem::Remote => (
                "is not a path",
                "Write a remote source as an object, such as `{\"source\": \"url\", \"url\": …}`.",
            ),
            PathProblem::Outside => (
                "leads out of the plugin",
                "Keep the file inside the plugin, because an install copies only the plugin's directory.",
            ),
            PathProblem::Dots => (
                "has `..` in it",
                "Start from the directory that holds `.claude-plugin`, and stay below it.",
            ),
            PathProblem::NotMarkdown => (
                "is not a `.md` file",
                "List each agent's file, or remove the key to load all of `agents/`.",
            ),
            PathProblem::NotJson => ("is not a `.json` file", "Name the file itself."),
            PathProblem::SkillFile => (
                "is a file, not a skill's directory",
                "Leave out `/SKILL.md`.",
            ),
        };
        let is_bare = problem == PathProblem::Bare
            && !path.is_empty()
            && !path.starts_with('$')
            && path != ".";
        let after_quote = Span::point(span.start + 1);
        toll::tell(
            report,
            unit,
            (file, defect),
            &format!("{} in {} {what}.", code(path), code(key)),
        )
        .subject(format!("{key} {path}"))
        .help(help)
        .fix(is_bare.then(|| Fix::safe("Start it with `./`", after_quote, "./")));
    }
}
