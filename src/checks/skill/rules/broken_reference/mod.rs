mod examples;
mod lookalike;
mod lost;
mod prose;

use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use self::lookalike::Lookalike;
use self::lost::Losses;
use self::prose::Prose;
use crate::checks::{Check, Context, Diagnostic, Fix, Reporter, Rule};
use crate::hosts::common::references::{self, Origins};
use crate::hosts::common::skill::Skill;
use crate::model::files::EntryKind;
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::syntax::Source;
use crate::syntax::mentions::{Anchor, Depth, Form, Mention};
use crate::text::paths;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "skill/broken-reference",
    Level::Error,
    include_str!("../broken_reference.md"),
    Check::Skill(check),
);

/// One Markdown file of a skill.
struct Page<'a> {
    skill: &'a Skill,
    source: &'a Arc<Source>,
    origins: Origins<'a>,
    context: &'a Context<'a>,
}

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let before = context
        .before
        .filter(|before| before.change.removes_anything());
    let losses = before.and_then(|before| {
        Some(Losses::new(
            before.change,
            before.unit.and_then(Unit::skill)?,
            skill,
        ))
    });
    for source in skill
        .documents()
        .filter(|source| !examples::is_third_party(skill, source))
    {
        let page = Page {
            skill,
            source,
            origins: Origins::of(skill, &source.path),
            context,
        };
        let depth = match losses {
            Some(_) => Depth::Words,
            None if page.trusts_code_spans() => Depth::CodeSpans,
            None => Depth::Certain,
        };
        let mentions = references::mentions_in(skill, source, depth);
        // A link often repeats its target as its label. That is one fault, and one fix mends both.
        let line = |mention: &Mention| source.line_of(mention.span.start);
        for repeats in mentions.chunk_by(|a, b| a.path == b.path && line(a) == line(b)) {
            let Some(mention) = repeats.iter().min_by_key(|mention| mention.form) else {
                continue;
            };
            let is_settled = losses
                .as_ref()
                .is_some_and(|losses| losses.report(&page, report, mention, repeats));
            if !is_settled && page.is_broken(mention) {
                page.report_missing(report, mention, repeats);
            }
        }
    }
}

impl Page<'_> {
    /// Whether a code span here can be a path into the package, and is no lesson on how to write one.
    fn trusts_code_spans(&self) -> bool {
        Arc::ptr_eq(self.source, &self.skill.entry)
            && !examples::teaches_authoring(self.skill)
            && self
                .context
                .files
                .list(self.skill.dir())
                .iter()
                .any(|entry| entry.kind != EntryKind::File)
    }

    fn is_broken(&self, mention: &Mention) -> bool {
        let is_meant = match (mention.anchor, mention.form) {
            (_, Form::Fenced) | (None, Form::Word) => false,
            (None, Form::Link) => !examples::is_sample_link(self.skill, self.source, mention),
            (None, Form::CodeSpan) => self.starts_in_package(mention) && self.trusts_code_spans(),
            (Some(Anchor::Skill | Anchor::Plugin), _) => !examples::teaches_authoring(self.skill),
            (Some(_), _) => false,
        };
        is_meant
            && self.origins.is_missing(self.context.files, mention)
            && !self.is_only_shown(mention)
    }

    /// Whether the skill does not count on the file being there.
    fn is_only_shown(&self, mention: &Mention) -> bool {
        let prose = Prose::around(self.source, mention);
        if mention.form == Form::Link {
            let is_shown =
                prose.introduces_an_example() || examples::is_in_a_project(&mention.path);
            return is_shown
                && !self.starts_in_package(mention)
                && lookalike::find(self.context.files, &self.origins, mention).is_none();
        }
        prose.hints_at_an_example()
            || prose.introduces_an_example()
            || prose.expects_it_absent()
            || examples::is_placeholder(&mention.path)
    }

    fn starts_in_package(&self, mention: &Mention) -> bool {
        let Some((first, _)) = mention.path.trim_start_matches("./").split_once('/') else {
            return false;
        };
        let is_directory = |path: &str| {
            self.context
                .files
                .resolve(path)
                .is_ok_and(|found| found.kind == EntryKind::Directory)
        };
        paths::extension(&mention.path).is_some()
            && first != ".."
            && is_directory(&paths::join(self.skill.dir(), first))
    }

    fn report_missing(&self, report: &mut Reporter, mention: &Mention, repeats: &[Mention]) {
        let named = code(&mention.path);
        match lookalike::find(self.context.files, &self.origins, mention) {
            Some(Lookalike::Case(right)) => {
                let fault = match right.nfc().eq(mention.path.trim_start_matches("./").nfc()) {
                    true => "has its accents in another Unicode form",
                    false => "has the wrong case",
                };
                let message = format!(
                    "{named} {fault}: the file is {}. On Linux no host finds it.",
                    code(&right)
                );
                self.respell(self.report(report, mention, message), repeats, &right, true);
            }
            Some(Lookalike::Extension(right)) => {
                let message = format!(
                    "{named} does not exist, so no host finds it, but {} does.",
                    code(&right)
                );
                self.respell(
                    self.report(report, mention, message),
                    repeats,
                    &right,
                    false,
                );
            }
            None => {
                let finding = self.report(
                    report,
                    mention,
                    format!("{named} does not exist, so no host finds it."),
                );
                finding.help("Add the file, or correct the path.");
                // With no sign of what was meant, the span may yet name a file that the agent is to create.
                if mention.form == Form::CodeSpan && mention.anchor.is_none() {
                    finding.level(Level::Warning);
                }
            }
        }
    }

    fn report<'r>(
        &self,
        report: &'r mut Reporter,
        mention: &Mention,
        message: String,
    ) -> &'r mut Diagnostic {
        let subject = mention.path.trim_start_matches("./");
        report
            .at(self.source, mention.span, message)
            .subject(subject)
            .data("reference", mention.path.as_str())
    }

    fn respell(&self, finding: &mut Diagnostic, repeats: &[Mention], right: &str, sure: bool) {
        let edit = |mention: &Mention| {
            let keeps_dot =
                self.source.slice(mention.span).starts_with("./") && !right.starts_with('.');
            let path = if keeps_dot {
                format!("./{right}")
            } else {
                right.to_owned()
            };
            let escaped = || {
                path.replace('%', "%25")
                    .replace(' ', "%20")
                    .replace('(', "%28")
                    .replace(')', "%29")
            };
            (
                mention.span,
                if mention.form == Form::Link {
                    escaped()
                } else {
                    path.clone()
                },
            )
        };
        // A space would split the path in two wherever it stands bare.
        let is_plain = !right.contains(char::is_whitespace)
            || repeats.iter().all(|mention| mention.form == Form::Link);
        let title = format!("Write {}", code(right));
        let fix = Fix {
            title,
            safe: sure && is_plain,
            edits: repeats.iter().map(edit).collect(),
            rename_to: None,
        };
        finding.help(format!("{}.", fix.title)).fix(fix);
    }
}
