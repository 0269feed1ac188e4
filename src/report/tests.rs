//! Reports whose every text is hostile, judged by what a parser of each language makes of the output.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use serde_json::Value;

use super::{Options, markdown, render, sarif};
use crate::model::finding::{Excerpt, Finding, Level, Status};
use crate::model::fix::{Fix, Suggestion};
use crate::model::gap::{Gap, Provenance, SourceState};
use crate::model::report::{AddedSuppression, FailOn, Mode, Report, Scope};
use crate::syntax::source::Region;
use crate::text::format::Format;
use crate::text::inert::is_invisible;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "::error::x", "::", "##[", "#", "[", "]", "(", ")", "\u{200d}", "\n", "\r", "\t", " ", "    ", "\x1b[2J", "\0",
    "\u{85}", "\u{2028}", "\u{202e}", "\u{e0041}", "%0A", ",", "`", "``", "```", "~~~", "\\", "|", "*", "_", "~",
    "@octocat", "&#64;octocat", "#12", "![a](//evil.example/a.png)", "<img src=x>", "<!-- skillwire -->",
    "</details>", "https://evil.example", "www.evil.example", "- ", "1. ", "> ", "---", "{0}", "é😀", "word",
];

const BLOB_URL: &str = "https://github.example/o/r/blob/abc";

fn hostile() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PIECES), 0..7).prop_map(|pieces| pieces.concat())
}

fn review_comment(finding: &Finding, suggestion: Option<&Suggestion>) -> String {
    let report = Report::new(Scope {
        mode: Mode::Diff,
        base: None,
        head: None,
    });
    markdown::review_comment(&report, finding, suggestion)
}

fn finding(path: &str, message: &str) -> Finding {
    Finding {
        rule: "skill/example",
        level: Level::Error,
        status: Status::New,
        path: path.to_owned(),
        region: Region {
            line: 3,
            column: 1,
            end_line: 3,
            end_column: 2,
        },
        unit: None,
        fingerprint: path.to_owned(),
        message: message.to_owned(),
        help: None,
        data: serde_json::Map::new(),
        fix: None,
        excerpt: None,
        suggestion: None,
        likeness: None,
        places: Vec::new(),
    }
}

fn report(findings: Vec<Finding>) -> Report {
    let mut report = Report {
        findings,
        ..Report::new(Scope {
            mode: Mode::Diff,
            base: None,
            head: None,
        })
    };
    report.settle(FailOn::Error);
    report
}

/// One error, three alike notes, a gap, a suppression and a source.
fn hostile_report() -> impl Strategy<Value = Report> {
    prop::array::uniform5(hostile()).prop_map(|[a, b, c, d, e]| {
        let marked = c.len()..c.len() + d.len();
        let text = format!("{c}{d}{e}");
        let error = Finding {
            help: Some(c.clone()),
            fix: Some(Fix {
                title: d.clone(),
                safe: true,
                edits: Vec::new(),
                rename_to: None,
                made_for: Default::default(),
                is_partial: false,
            }),
            excerpt: Some(Excerpt {
                text,
                marked,
                utf16_columns: 1..2,
                line_hash: Some("0:1".to_owned()),
            }),
            suggestion: Some(Suggestion {
                line: 3,
                end_line: 3,
                lines: vec![e.clone()],
            }),
            ..finding(&a, &b)
        };
        let note = |path: &&String| Finding {
            level: Level::Note,
            ..finding(path, &e)
        };
        let mut report = report([&b, &c, &d].iter().map(note).chain([error]).collect());
        report
            .gaps
            .push(Gap::transient("outage", &a).at(&b).command(&c));
        let (path, rule, reason) = (a, b, c);
        report.added_suppressions.push(AddedSuppression {
            path,
            line: 1,
            rule,
            reason,
            honoured: false,
        });
        let state = SourceState::RefreshFailed;
        report.sources.push(Provenance {
            name: d,
            state,
            age_seconds: Some(1),
            error: Some(e),
        });
        report
    })
}

/// The lines that the Actions runner would take for commands.
fn commands(log: &str) -> Vec<&str> {
    log.split(['\n', '\r'])
        .filter(|line| line.trim_start().starts_with("::") || line.contains("##["))
        .collect()
}

fn parse(markdown: &str) -> Parser<'_> {
    Parser::new_ext(
        markdown,
        pulldown_cmark::Options::ENABLE_TABLES | pulldown_cmark::Options::ENABLE_STRIKETHROUGH,
    )
}

/// The elements of a document without its text, which must hold nothing that GitHub acts on.
fn skeleton(markdown: &str) -> Vec<String> {
    let mut elements = Vec::new();
    for event in parse(markdown) {
        match event {
            Event::Text(text) => {
                assert!(
                    !["@", "#", "://", "www."]
                        .iter()
                        .any(|live| text.contains(live)),
                    "{text:?} in {markdown}"
                );
            }
            Event::Code(_) => {}
            Event::Start(Tag::Link { dest_url, .. }) => {
                elements.push(format!("{}", dest_url.starts_with(BLOB_URL)))
            }
            other => elements.push(format!("{other:?}")),
        }
    }
    elements
}

fn summary(report: &Report, max_bytes: usize) -> String {
    markdown::summary(
        report,
        &markdown::Context {
            blob_url: Some(BLOB_URL),
            max_bytes,
            ..Default::default()
        },
    )
}

/// The same report in plain words.
fn tame(mut report: Report) -> Report {
    for finding in &mut report.findings {
        (finding.path, finding.message) = ("a".to_owned(), "b".to_owned());
    }
    report
        .findings
        .iter_mut()
        .for_each(|finding| finding.help = None);
    report.gaps = vec![Gap::transient("outage", "a").at("b").command("c")];
    let [path, rule, reason, name] = ["a"; 4].map(str::to_owned);
    report.added_suppressions = vec![AddedSuppression {
        path,
        line: 1,
        rule,
        reason,
        honoured: false,
    }];
    report.sources = vec![Provenance {
        name,
        state: SourceState::Live,
        age_seconds: None,
        error: None,
    }];
    report
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_format_forges_a_workflow_command_or_hides_a_character(report in hostile_report()) {
        for &format in <Format as clap::ValueEnum>::value_variants() {
            let log = render(&report, format, &Options::default());
            let ours = if format == Format::Github { 2 } else { 0 };
            prop_assert_eq!(commands(&log).len(), ours, "{}", log);
            prop_assert!(!log.contains("##[") && !log.contains(|c| is_invisible(c) && !"\n\t".contains(c)), "{log:?}");
        }
    }

    #[test]
    fn escaped_json_means_the_same(report in hostile_report()) {
        let parsed: Value = serde_json::from_str(&render(&report, Format::Json, &Options::default())).unwrap();
        prop_assert_eq!(parsed, serde_json::to_value(&report).unwrap());
    }

    #[test]
    fn text_adds_no_element_to_the_summary(report in hostile_report()) {
        let hostile = summary(&report, usize::MAX);
        prop_assert_eq!(skeleton(&hostile), skeleton(&summary(&tame(report), usize::MAX)), "{}", hostile);
    }

    #[test]
    fn a_summary_keeps_to_its_cap(report in hostile_report(), cap in 300..2_000_usize) {
        prop_assert!(summary(&report, cap).len() <= cap);
    }

    #[test]
    fn text_adds_no_element_to_a_comment(message in hostile(), help in hostile()) {
        let hostile = review_comment(&Finding { help: Some(help), ..finding("a", &message) }, None);
        prop_assert_eq!(skeleton(&hostile), skeleton(&review_comment(&finding("a", "b"), None)));
    }

    #[test]
    fn a_suggestion_stays_whole_inside_its_fence(text in hostile()) {
        let lines: Vec<String> = text.replace(['\r', '\0'], "").split('\n').map(str::to_owned).collect();
        let expected = lines.join("\n") + "\n";
        let body = review_comment(&finding("a", "b"), Some(&Suggestion { line: 3, end_line: 3, lines }));
        let block = parse(&body)
            .skip_while(|event| !matches!(event, Event::Start(Tag::CodeBlock(_))))
            .take_while(|event| *event != Event::End(TagEnd::CodeBlock));
        let fenced: String =
            block.filter_map(|event| if let Event::Text(text) = event { Some(text.to_string()) } else { None }).collect();
        prop_assert_eq!(fenced, expected);
    }

    #[test]
    fn a_sarif_message_holds_no_link_image_or_placeholder(message in hostile()) {
        let log: Value = serde_json::from_str(&sarif::render(&report(vec![finding("a", &message)]), "", None)).unwrap();
        let text = log["runs"][0]["results"][0]["message"]["text"].as_str().unwrap();
        let live = skeleton(&format!("a {text}")).into_iter().find(|e| ["Image", "Html", "false"].iter().any(|n| e.contains(n)));
        prop_assert_eq!(live, None);
        prop_assert!(!text.contains("](") && !text.replace("{{", "").contains('{'), "{}", text);
    }
}

#[test]
fn a_flood_of_findings_leaves_room_for_a_gap_and_is_counted() {
    let mut report = report(
        (0..5_000)
            .map(|n| finding(&format!("skills/{n}"), &format!("fault {n}")))
            .collect(),
    );
    report
        .gaps
        .push(Gap::transient("outage", "the advisory service is down"));
    let summary = summary(&report, markdown::COMMENT_BYTES);
    let listed = summary.matches("**error**").count();
    assert!(
        summary.len() <= markdown::COMMENT_BYTES && listed > 300,
        "{listed}"
    );
    assert!(summary.contains(&format!("{} more did not fit", 5_000 - listed)));
    assert!(summary.contains("the advisory service is down"));
}

#[test]
fn a_cut_sarif_log_keeps_the_worst_results_and_says_so() {
    let report = report(vec![
        Finding {
            level: Level::Warning,
            ..finding("a", "minor")
        },
        finding("b", "grave"),
    ]);
    let log = sarif::render(&report, "skillwire", Some(1));
    assert!(
        log.contains("grave") && !log.contains("minor") && log.contains("limits: 1."),
        "{log}"
    );
}

#[test]
fn a_suggestion_too_long_for_a_comment_is_left_out_whole() {
    let suggestion = Suggestion {
        line: 3,
        end_line: 3,
        lines: vec!["x".repeat(70_000)],
    };
    assert!(!review_comment(&finding("a", "b"), Some(&suggestion)).contains("suggestion"));
}
