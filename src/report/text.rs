//! The report for a terminal.

use annotate_snippets::{Annotation, AnnotationKind, Level as Label, Origin, Renderer, Snippet};
use anstyle::{AnsiColor, Style};

use super::digest::{self, Counts, LikeGaps};
use super::group::{self, Group};
use super::{Options, wording};
use crate::checks::{deps, drift};
use crate::model::describe;
use crate::model::finding::{Excerpt, Finding, Level};
use crate::model::report::{AddedSuppression, Report, Verdict};
use crate::text::inert::log_text;
use crate::text::phrase::count;

/// How many further places of one fault a bounded report names.
const PLACES: usize = 5;

/// The most lines of a fix that are shown, and the longest.
const FIX_LINES: usize = 4;
const FIX_BYTES: usize = 120;

const WHOLE_RESULT: &str = "`--limit 0` shows everything";

pub(super) fn render(report: &Report, options: &Options) -> String {
    let mut findings = report.worst_first();
    // An audit's recommendations stand in for its findings.
    findings.retain(|finding| report.dependencies.is_none() || finding.family() != "deps");
    let counts = match &options.digest {
        Some(digest) => digest.fold(report, &mut findings),
        None => Counts::default(),
    };
    let groups = group::alike(&findings);
    let (shown, left_out) = groups.split_at(options.limit.unwrap_or(usize::MAX).min(groups.len()));
    let mut blocks: Vec<String> = shown
        .iter()
        .map(|group| diagnostic(group, options))
        .collect();
    blocks.extend(counted(&counts, report, options));
    blocks.extend(
        report
            .dependencies
            .as_ref()
            .map(|audit| deps::audit_text(audit, options.limit)),
    );
    blocks.extend(section(
        "Pinned skills",
        &drift::report_rows(report),
        |row| log_text(&row.line()),
        options,
    ));
    let gaps = digest::like_gaps(&report.gaps, options.digest.as_ref());
    blocks.extend(section("Not checked", &gaps, gap, options));
    blocks.extend(section(
        "Suppressions that the change adds",
        &report.added_suppressions,
        suppression,
        options,
    ));
    blocks.extend(section(
        "Sources",
        &report.sources,
        |source| log_text(&describe::source(source)),
        options,
    ));
    blocks.push(closing(report, left_out, options));
    // The renderer drops zero-width joiners, which can join the halves of a workflow command.
    blocks.join("\n\n").replace("##[", "## [") + "\n"
}

/// The findings that a digest counts, and how to see them.
fn counted(counts: &Counts, report: &Report, options: &Options) -> Option<String> {
    let advice = counts.advice()?;
    let mut lines = Vec::new();
    for level in [Level::Warning, Level::Note] {
        if let Some(heading) = counts.heading(level) {
            lines.push(styled(&format!("{heading}:"), Style::new().bold(), options));
            let rules = counts.lines(level, report);
            lines.extend(rules.iter().map(|line| format!("  {line}")));
        }
    }
    lines.push(advice);
    Some(lines.join("\n"))
}

fn diagnostic(group: &Group, options: &Options) -> String {
    let finding = group.first;
    let label = match finding.level {
        Level::Error => Label::ERROR,
        Level::Warning => Label::WARNING,
        Level::Note => Label::NOTE,
    };
    let (path, line) = (log_text(&finding.path), finding.region.line);
    let title = label
        .primary_title(log_text(&finding.message))
        .id(finding.rule);
    let mut block = match finding.excerpt.as_ref().and_then(snippet) {
        Some(snippet) => title.element(snippet.path(path).line_start(line)),
        None => title.element(Origin::path(path).line(line).char_column(1)),
    };
    if let Some(help) = &finding.help {
        block = block.element(Label::HELP.message(log_text(help)));
    }
    if let Some(fix) = &finding.fix {
        let name = if fix.safe { "fix" } else { "suggestion" };
        block = block.element(
            Label::HELP
                .with_name(name)
                .message(remedy(&fix.title, finding)),
        );
    }
    let further = wording::further_places(finding).iter();
    let further: Vec<_> = further.map(|it| (&*it.path, it.number)).collect();
    let others: Vec<_> = group
        .others
        .iter()
        .map(|it| (&*it.path, it.region.line))
        .collect();
    for (lead, places) in [("also in", further), ("the same in", others)] {
        if !places.is_empty() {
            block = block.element(Label::NOTE.message(other_places(lead, &places, options)));
        }
    }
    let renderer = if options.color {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    with_column(&renderer.render(&[block]), finding.region.column)
}

/// The renderer ends its second line with a column that it counts in the excerpt, which is cut and escaped.
fn with_column(diagnostic: &str, column: usize) -> String {
    let mut lines: Vec<_> = diagnostic.split('\n').map(str::to_owned).collect();
    if let Some(place) = lines.get_mut(1) {
        *place = format!(
            "{}{column}",
            place.trim_end_matches(|c: char| c.is_ascii_digit())
        );
    }
    lines.join("\n")
}

fn snippet(excerpt: &Excerpt) -> Option<Snippet<'static, Annotation<'static>>> {
    let Excerpt { text, marked, .. } = excerpt;
    let before = log_text(text.get(..marked.start)?);
    let inside = log_text(text.get(marked.clone())?);
    let span = before.len()..before.len() + inside.len();
    let source = [before, inside, log_text(text.get(marked.end..)?)].concat();
    let has_text = !source.trim().is_empty();
    has_text.then(|| Snippet::source(source).annotation(AnnotationKind::Primary.span(span)))
}

/// A fix's title, and the lines that it writes if they are few and short.
fn remedy(title: &str, finding: &Finding) -> String {
    let is_brief = |lines: &&Vec<String>| {
        lines.len() <= FIX_LINES && lines.iter().all(|line| line.len() <= FIX_BYTES)
    };
    let lines = finding
        .suggestion
        .as_ref()
        .map(|suggestion| &suggestion.lines)
        .filter(is_brief);
    lines
        .into_iter()
        .flatten()
        .fold(log_text(title), |text, line| {
            format!("{text}\n+ {}", log_text(line))
        })
}

/// Each of `others` is a path and a line.
fn other_places(lead: &str, others: &[(&str, usize)], options: &Options) -> String {
    let most = if options.limit.is_some() {
        PLACES
    } else {
        usize::MAX
    };
    let mut lines = vec![format!("{lead} {}:", count(others.len(), "more place"))];
    let place = |(path, line): &(&str, usize)| format!("- {}:{line}", log_text(path));
    lines.extend(others.iter().take(most).map(place));
    lines.extend(more(others.len(), most));
    lines.join("\n")
}

/// A titled list. Each item starts with a dash, so that no line starts with a user's text.
fn section<T>(
    title: &str,
    items: &[T],
    describe: impl Fn(&T) -> String,
    options: &Options,
) -> Option<String> {
    let most = options.limit.unwrap_or(usize::MAX);
    let mut lines = vec![styled(&format!("{title}:"), Style::new().bold(), options)];
    lines.extend(
        items
            .iter()
            .take(most)
            .map(|item| format!("- {}", describe(item))),
    );
    lines.extend(more(items.len(), most));
    (!items.is_empty()).then(|| lines.join("\n  "))
}

fn more(total: usize, shown: usize) -> Option<String> {
    (total > shown).then(|| format!("- and {} more; {WHOLE_RESULT}", total - shown))
}

fn gap(like: &LikeGaps) -> String {
    let gap = like.first;
    let text = match &gap.path {
        Some(path) => path.clone() + &describe::gap_after_path(gap),
        None => describe::gap(gap),
    };
    let mut lines = vec![log_text(&text)];
    if let Some(command) = &gap.command {
        lines.push(format!("To check it: {}", log_text(command)));
    }
    if like.more > 0 {
        lines.push(format!(
            "And {} more of this kind ({}); `--show gaps` lists them.",
            like.more, gap.kind
        ));
    }
    lines.join("\n    ")
}

fn suppression(added: &AddedSuppression) -> String {
    let AddedSuppression {
        path,
        line,
        rule,
        reason,
        honoured,
    } = added;
    let effect = if *honoured { "" } else { " (not honoured)" };
    log_text(&format!("{path}:{line}: {rule}{effect}: {reason}"))
}

fn closing(report: &Report, left_out: &[Group], options: &Options) -> String {
    let mut lines = Vec::new();
    if !left_out.is_empty() {
        let levels = wording::levels(left_out.iter().map(|group| (group.first, group.len())));
        lines.push(format!("Left out: {levels}; {WHOLE_RESULT}."));
    }
    lines.extend(wording::not_new(report));
    lines.extend(wording::fixable(report).as_deref().map(log_text));
    let color = match report.verdict {
        Verdict::Pass => AnsiColor::Green,
        Verdict::Fail => AnsiColor::Red,
        Verdict::Incomplete => AnsiColor::Yellow,
    };
    let verdict = styled(report.verdict.name(), color.on_default().bold(), options);
    lines.push(format!(
        "{verdict}: {}. {}",
        wording::outcome(report),
        wording::coverage(report)
    ));
    lines.join("\n")
}

fn styled(text: &str, style: Style, options: &Options) -> String {
    if options.color {
        format!("{style}{text}{style:#}")
    } else {
        text.to_owned()
    }
}
