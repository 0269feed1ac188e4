//! The summary of a run, for the one comment on a pull request and for the job's page.

use super::STEP_SUMMARY_BYTES;
use crate::checks::{deps, drift, power, release};
use crate::model::describe;
use crate::model::finding::{Finding, Level};
use crate::model::report::{Report, Verdict};
use crate::report::group::{self, Group};
use crate::report::{DEFAULT_CATEGORY, wording};
use crate::text::markdown::escape::{code, inline};
use crate::text::markdown::link;
use crate::text::markdown::section::{self, Section};
use crate::text::phrase::{self, count};

/// How many places of one fault a comment names.
const PLACES: usize = 10;

/// The parts of the summary, top to bottom.
const SECTIONS: &[fn(&Report, &Context) -> Section] = &[
    |report, context| power::section(report, context.blob_url),
    super::acceptance::section,
    findings,
    |report, _| release::section(report),
    |report, context| deps::changes_section(report, context.blob_url),
    |report, _| deps::fixed_advisories_section(report),
    gaps,
    |report, context| drift::section(report, context.blob_url),
    suppressions,
    notes,
    sources,
    remarks,
];

/// What the summary needs to know of the place where it is shown.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    /// Whether the reader already sees a finding on the diff. The summary counts those, and lists the rest.
    pub(crate) is_inline: &'a dyn Fn(&Finding) -> bool,
    /// `https://HOST/OWNER/REPO/blob/COMMIT`, for the commit whose lines the findings count.
    pub(crate) blob_url: Option<&'a str>,
    pub(crate) max_bytes: usize,
    /// How many places of one fault are named.
    pub(crate) places: usize,
    pub(crate) category: &'a str,
    /// Messages about the delivery, such as why nothing was uploaded.
    pub(crate) remarks: &'a [String],
    /// Who opened the pull request.
    pub(crate) author: Option<&'a str>,
}

impl Default for Context<'_> {
    fn default() -> Self {
        Self {
            is_inline: &|_| false,
            blob_url: None,
            max_bytes: STEP_SUMMARY_BYTES,
            places: PLACES,
            category: DEFAULT_CATEGORY,
            remarks: &[],
            author: None,
        }
    }
}

impl Context<'_> {
    /// A file, or a line of it, as a link where there is an address.
    pub(super) fn place(&self, path: &str, line: Option<usize>) -> String {
        link::file(self.blob_url, path, line)
    }
}

pub(crate) fn summary(report: &Report, context: &Context) -> String {
    let opening = opening(report, context);
    let budget = context.max_bytes.saturating_sub(opening.len());
    opening
        + &section::fit(
            SECTIONS.iter().map(|section| section(report, context)),
            budget,
        )
}

/// The summary for the job's page, which names every place of each fault. What is too long loses its links first,
/// and then places of the commonest faults, so that one flood hides no other fault.
pub(crate) fn page(report: &Report, context: &Context) -> String {
    let groups = group::alike(&report.worst_first());
    let mut attempt = Context {
        max_bytes: usize::MAX,
        places: groups
            .iter()
            .map(|group| group.len().max(group.first.places.len()))
            .max()
            .unwrap_or(PLACES),
        ..*context
    };
    loop {
        let text = summary(report, &attempt);
        if text.len() <= context.max_bytes {
            return text;
        } else if attempt.blob_url.is_some() {
            attempt.blob_url = None;
        } else if attempt.places > PLACES {
            attempt.places = PLACES.max(attempt.places * 3 / 4);
        } else {
            attempt.max_bytes = context.max_bytes;
            return summary(report, &attempt);
        }
    }
}

fn opening(report: &Report, context: &Context) -> String {
    let category = match context.category {
        DEFAULT_CATEGORY | "" => String::new(),
        category => format!(" ({})", code(category)),
    };
    let verdict = match report.verdict {
        Verdict::Pass => "passed",
        Verdict::Fail => "failed",
        Verdict::Incomplete => "is incomplete",
    };
    let mut sentences = vec![wording::coverage(report)];
    match report
        .worst_first()
        .into_iter()
        .filter(|finding| (context.is_inline)(finding))
        .count()
    {
        0 => {}
        1 => sentences.push("1 finding is shown on the diff.".to_owned()),
        shown => sentences.push(format!("{shown} findings are shown on the diff.")),
    }
    sentences.extend(wording::not_new(report));
    sentences.extend(wording::fixable(report).as_deref().map(inline));
    format!(
        "### skillwire{category} {verdict}: {}\n\n{}\n",
        wording::outcome(report),
        sentences.join(" ")
    )
}

fn findings(report: &Report, context: &Context) -> Section {
    let any_inline = report.worst_first().into_iter().any(context.is_inline);
    let title = if any_inline {
        "Other findings"
    } else {
        "Findings"
    };
    Section::list(title, entries(report, context, |level| level > Level::Note))
}

fn notes(report: &Report, context: &Context) -> Section {
    let title = count(report.count(Level::Note), "note");
    Section::list(
        title,
        entries(report, context, |level| level == Level::Note),
    )
    .folded()
}

fn entries(report: &Report, context: &Context, wanted: fn(Level) -> bool) -> Vec<String> {
    let mut listed = report.worst_first();
    listed.retain(|finding| wanted(finding.level) && !(context.is_inline)(finding));
    group::alike(&listed)
        .iter()
        .map(|group| entry(group, context))
        .collect()
}

fn entry(group: &Group, context: &Context) -> String {
    let place = |finding: &Finding| context.place(&finding.path, Some(finding.region.line));
    let finding = group.first;
    let (level, message) = (finding.level.name(), inline(&wording::with_help(finding)));
    let rule = format!("<sub>`{}`</sub>", finding.rule);
    if group.others.is_empty() {
        let further = wording::further_places(finding);
        let named = further
            .iter()
            .take(context.places)
            .map(|it| context.place(&it.path, Some(it.number)));
        let also = match further.len() {
            0 => String::new(),
            all => format!("\n  - Also {}", with_the_rest(named.collect(), all)),
        };
        return format!("**{level}** {}: {message} {rule}{also}", place(finding));
    }
    let all = std::iter::once(&finding).chain(&group.others);
    let places: Vec<_> = all
        .take(context.places)
        .map(|finding| place(finding))
        .collect();
    format!(
        "**{level}** in {} places: {message} {rule}\n  - {}",
        group.len(),
        with_the_rest(places, group.len())
    )
}

/// `named`, and the number of the others among `all`.
fn with_the_rest(mut named: Vec<String>, all: usize) -> String {
    let unnamed = all - named.len();
    named.extend((unnamed > 0).then(|| format!("and {unnamed} more")));
    named.join(", ")
}

fn gaps(report: &Report, context: &Context) -> Section {
    let mut gaps: Vec<_> = report.gaps.iter().collect();
    gaps.sort_by_key(|gap| !gap.transient);
    let items = gaps.into_iter().map(|gap| {
        let subject = gap
            .path
            .as_deref()
            .map_or_else(|| code(gap.kind), |path| context.place(path, None));
        let command = gap
            .command
            .as_deref()
            .map(|run| format!(" To check it: {}", code(run)));
        format!(
            "{subject}{}{}",
            inline(&describe::gap_after_path(gap)),
            command.unwrap_or_default()
        )
    });
    Section::list("Not checked", items)
}

fn suppressions(report: &Report, context: &Context) -> Section {
    let rows = report.added_suppressions.iter().map(|added| {
        let honoured = if added.honoured { "yes" } else { "**no**" }.to_owned();
        [
            context.place(&added.path, Some(added.line)),
            code(&added.rule),
            inline(&added.reason),
            honoured,
        ]
    });
    Section::table(
        "Suppressions that the change adds",
        ["Where", "Rule", "Reason", "Honoured"],
        rows,
    )
}

fn sources(report: &Report, _: &Context) -> Section {
    Section::list(
        "Sources",
        report
            .sources
            .iter()
            .map(|source| inline(&describe::source(source))),
    )
    .folded()
}

fn remarks(_: &Report, context: &Context) -> Section {
    let items = context
        .remarks
        .iter()
        .map(|remark| format!("**note:** {}", inline(&phrase::sentence(remark))));
    Section::list("About this report", items)
}
