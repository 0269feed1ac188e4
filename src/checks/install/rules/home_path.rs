use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::checks::install::commands::{PLUGIN_ROOT, has_a_shell, is_remote, with_word};
use crate::checks::install::own_script::{self, fix_to};
use crate::checks::pages::{Pages, Search};
use crate::checks::prose::{Intent, Usage};
use crate::checks::{Check, Context, Fix, Reporter, Rule};
use crate::model::files::Files;
use crate::model::finding::Level;
use crate::model::grant::{Command, Trigger};
use crate::model::unit::{Kind, Unit};
use crate::syntax::{Source, Span};
use crate::text::paths;
use crate::text::phrase::{code, lists};

pub(super) const RULE: Rule = Rule::new(
    "install/home-path",
    Level::Warning,
    include_str!("home_path.md"),
    Check::Unit(check),
);

/// Names that stand for any user, and the accounts of images, runners and sandboxes, which every copy has.
const NOBODY: &str = "admin administrator agent alice all app appuser azureuser bob circleci claude codespace coder default demo \
    deploy dev developer docker ec2-user example foo git gitpod jane jenkins john johndoe jovyan linuxbrew logfiles me myuser name node \
    nonroot oai pi public runner sandbox shared site someone test ubuntu user username vagrant vscode you";

/// A path is read up to this many bytes.
const LONGEST: usize = 1024;

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    let mut told = FxHashSet::default();
    let mut is_first = |source: &Source, span| told.insert(source.slice(span).to_owned());
    let pages = Pages::of(unit).filter(|it| !it.is_exhibit());
    let plugin = unit.commands().find_map(|it| it.variable(PLUGIN_ROOT));
    for (page, command) in configuration(unit) {
        for span in homes(&page)
            .into_iter()
            .filter(|&span| is_first(page.source, span))
        {
            let written = page.source.slice(span);
            let right = plugin
                .and_then(|root| own_file(context.files, root, written))
                .map(|it| format!("${{{PLUGIN_ROOT}}}/{it}"));
            let fix = right.as_ref().and_then(|right| {
                let is_a_value = page.source.just_before(span.start, 2).ends_with('"');
                match has_a_shell(command) {
                    true => with_word(fix_to(right), command, written, right),
                    false => is_a_value.then(|| fix_to(right).and(span, right)),
                }
            });
            tell(page.source, span, right, fix, report);
        }
    }
    let instructions = unit
        .sources
        .iter()
        .filter(|_| unit.id.kind == Kind::Instructions);
    let instructions = instructions.map(|it| Search::new(it, it.content()));
    for page in pages.iter().flat_map(Search::all).chain(instructions) {
        for span in homes(&page) {
            let skill = pages.as_ref().and_then(Pages::skill);
            let right =
                skill.and_then(|it| own_file(context.files, it.dir(), page.source.slice(span)));
            let is_meant = pages.as_ref().is_none_or(|it| it.instructs(page.source))
                && is_relied_on(&page, span, right.is_some());
            if is_meant && is_first(page.source, span) {
                let fix = right.as_ref().zip(pages.as_ref()).map(|(right, pages)| {
                    let may_differ = page.passage(&page.word(span)).follows_a_cd()
                        || own_script::is_in_frontmatter(pages, page.source.slice(span));
                    fix_to(right).and(span, right).only_if(!may_differ)
                });
                tell(page.source, span, right, fix, report);
            }
        }
    }
}

/// The text of the unit that says what a host starts: a file of servers or hooks whole, and of others each command.
fn configuration(unit: &Unit) -> Vec<(Search<'_>, &Command)> {
    let commands: Vec<_> = unit
        .commands()
        .filter(|it| it.trigger != Trigger::Expansion)
        .collect();
    let mut local = commands.iter().filter(|it| !is_remote(&it.line));
    if matches!(unit.id.kind, Kind::Mcp | Kind::Lsp) && local.clone().count() == commands.len() {
        return Vec::from_iter(
            local
                .next()
                .map(|&it| (Search::new(&it.source, it.source.content()), it)),
        );
    }
    let mut found = Vec::new();
    for command in local.filter(|it| it.line.contains("Users") || it.line.contains("/home/")) {
        // Separate arguments follow the command, up to the end of their list.
        let text = &command.source.text;
        let rest = &text[command.span.end..text.floor_char_boundary(command.span.end + LONGEST)];
        let arguments = rest
            .find(']')
            .filter(|_| command.has_arguments)
            .unwrap_or(0);
        let span = Span::new(command.span.start, command.span.end + arguments);
        found.push((Search::new(&command.source, span), *command));
    }
    found
}

/// Each path in the home of someone in particular.
fn homes(page: &Search<'_>) -> Vec<Span> {
    let source = page.source;
    let mut found = Vec::new();
    for (at, folder) in ["/home/", "Users"]
        .into_iter()
        .flat_map(|it| page.offsets(it).map(move |at| (at, it)))
    {
        let lead = source.just_before(at, 16);
        let root = lead.trim_end_matches(['/', '\\']);
        let is_drive = |it: &str| {
            it.strip_suffix(':').is_some_and(|it| {
                it.ends_with(|c: char| c.is_ascii_alphabetic())
                    && !it[..it.len() - 1].ends_with(char::is_alphanumeric)
            })
        };
        let start = match folder {
            "Users" if root.len() < lead.len() && is_drive(root) => {
                at - (lead.len() - root.len()) - 2
            }
            "Users" if lead.ends_with("/mnt/c/") => at - "/mnt/c/".len(),
            "Users" if lead.ends_with('/') => at - 1,
            "Users" => continue,
            _ => at,
        };
        let before = source.just_before(start, 16);
        let starts_a_word = before
            .chars()
            .next_back()
            .is_none_or(|c| c.is_whitespace() || "`\"'(=@".contains(c));
        let rest = &source.text[at..source.text.floor_char_boundary(at + LONGEST)];
        let path = rest
            .split(|c: char| c.is_whitespace() || "`\"'(),;|".contains(c))
            .next()
            .unwrap_or(rest);
        let path = path.trim_end_matches(['.', ':', '\\']);
        let mut segments = path.split(['/', '\\']).filter(|it| !it.is_empty());
        let is_personal = segments
            .next()
            .is_some_and(|it| it == folder.trim_matches('/'))
            && segments.next().is_some_and(is_someone)
            && segments.next().is_some_and(|it| it != "...");
        if is_personal && (starts_a_word || before.ends_with("file://")) {
            found.push(Span::new(start, at + path.len()));
        }
    }
    found.sort();
    found
}

fn is_someone(name: &str) -> bool {
    let lower = name.to_lowercase();
    name.starts_with(char::is_alphabetic)
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "._-".contains(c))
        && name.len() > 1
        && name.contains(char::is_lowercase)
        && !lists(NOBODY, lower.trim_end_matches(|c: char| c.is_ascii_digit()))
        && !["your", "user", "xx"].iter().any(|it| lower.contains(it))
}

/// Whether the text has the agent use the path, and does not only show one.
fn is_relied_on(page: &Search<'_>, span: Span, is_own: bool) -> bool {
    let word = page.word(span);
    let passage = page.passage(&word);
    let line = page.source.end_of(
        Span::new(page.source.line_at(span.start).start, span.start),
        LONGEST,
    );
    // A site has routes that start like this too.
    let written = page.source.slice(span);
    let method = line
        .trim_end()
        .rsplit([' ', '`'])
        .next()
        .unwrap_or_default();
    let may_be_a_route = lists("DELETE GET PATCH POST PUT", method)
        || written.starts_with("/home/") && !written.contains('.') && passage.speaks_of_a_site();
    let is_used = match passage.intent() {
        Intent::Example | Intent::Record => false,
        Intent::Named => is_own || passage.may_be_used(),
        Intent::Needed | Intent::Consulted | Intent::Output => {
            is_own
                || passage.usage() != Some(Usage::Argument)
                || line.trim_end_matches([' ', '"']).ends_with("cd")
                || passage.may_be_used() && line.ends_with('=')
        }
    };
    is_used
        && !may_be_a_route
        && !passage.hints_at_an_example()
        && !passage.warns_against_it()
        && !is_remote(line)
}

/// The longest end of `path` that is a file in `dir` and has a folder in it.
fn own_file(files: &dyn Files, dir: &str, path: &str) -> Option<String> {
    let segments: Vec<_> = path
        .split(['/', '\\'])
        .filter(|it| !it.is_empty())
        .collect();
    let mut ends = (2..segments.len() - 1).map(|from| segments[from..].join("/"));
    ends.find(|end| !end.contains("..") && files.file_at(&paths::join(dir, end)).is_ok())
}

fn tell(
    source: &Arc<Source>,
    span: Span,
    right: Option<String>,
    fix: Option<Fix>,
    report: &mut Reporter,
) {
    let written = source.slice(span);
    let help = match &right {
        Some(right) => format!("Write {}.", code(right)),
        None => {
            "Write the path relative to the skill, the plugin or the project, or take it from a variable."
                .to_owned()
        }
    };
    report
        .at(
            source,
            span,
            format!(
                "{} lies in one person's home directory, so it is missing on every other machine.",
                code(written)
            ),
        )
        .subject(written)
        .help(help)
        .data("reference", written)
        .fix(fix);
}
