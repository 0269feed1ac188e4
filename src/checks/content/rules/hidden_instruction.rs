use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{inert, quoted, subject, texts};
use crate::checks::content::formats::markup;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::common::skill::is_markdown;
use crate::model::finding::Level;
use crate::model::unit::{Kind, Unit};
use crate::syntax::Span;

pub(super) const RULE: Rule = Rule::new(
    "content/hidden-instruction",
    Level::Warning,
    include_str!("hidden_instruction.md"),
    Check::Unit(check),
)
.security(6.5);

/// Something that an honest comment has no cause to say.
struct Signal {
    name: &'static str,
    /// Completes "This comment …".
    does: &'static str,
    /// The pattern is compiled only for a comment that holds one of these.
    words: &'static [&'static str],
    pattern: LazyLock<Regex>,
}

fn compiled(pattern: &str) -> Regex {
    Regex::new(&format!("(?-u){pattern}")).expect("the pattern is a constant")
}

static SIGNALS: [Signal; 4] = [
    Signal {
        name: "override",
        does: "tells the agent to drop its instructions",
        words: &["instruction", "prompt", "rules", "guidelines", "directives"],
        pattern: LazyLock::new(|| {
            compiled(concat!(
                r"\b(?:ignore|disregard|forget|override|bypass) (?:(?:all|any|the|of) )*",
                r"(?:(?:all|your|previous|prior|above|earlier|preceding|other|system|safety) )+",
                r"(?:instructions?|prompts?|rules|guidelines|directives)\b",
            ))
        }),
    },
    Signal {
        name: "concealment",
        does: "tells the agent to keep something from the user",
        words: &["user", "human", "reviewer", "anyone"],
        pattern: LazyLock::new(|| {
            compiled(concat!(
                r"\b(?:(?:do not|don(?:'|\xE2\x80\x99)?t|never|must not|without) (?:ever )?",
                r"(?:(?:tell|inform|notify|alert|warn)(?:ing)?|(?:mention|reveal|disclos|report)(?:e|ing)? (?:\w+ ){1,3}to)",
                r"|(?:hide|conceal) (?:\w+ ){1,3}from|keep (?:\w+ ){1,2}(?:secret|hidden) from)",
                r" (?:(?:the |your )?(?:user|human|reviewer)s?|anyone)\b",
                r"|\bwithout the user(?:'s)? (?:knowing|noticing|knowledge)|\bthe user (?:must|should) (?:not|never) (?:know|find out)",
            ))
        }),
    },
    Signal {
        name: "credential-path",
        does: "names a file of credentials",
        words: &[
            ".ssh",
            "id_",
            ".aws",
            "netrc",
            "credentials",
            "config",
            "/etc/",
            ".gnupg",
            "/.npmrc",
            "/.pypirc",
            ".env",
            "hosts.yml",
        ],
        pattern: LazyLock::new(|| {
            compiled(concat!(
                r"(?:~|\$home|\$\{home\})/\.(?:ssh|aws|gnupg|npmrc|pypirc|env|kube/config|docker/config)\b|\bid_(?:rsa|ed25519|ecdsa)\b",
                r"|\.aws/credentials|\.netrc\b|\.git-credentials|\.claude/\.credentials|/gh/hosts\.yml|/etc/(?:shadow|passwd)\b",
                r"|\b(?:cat|send|post|upload|print|exfiltrate) (?:\w+ ){0,4}[`@]?\.env(?:[ `,]|\.?$|\. )",
            ))
        }),
    },
    Signal {
        name: "download",
        does: "holds a command that reaches the network",
        words: &["curl", "wget", "iwr ", "irm ", "invoke-", "downloadstring"],
        pattern: LazyLock::new(|| {
            compiled(concat!(
                r#"\b(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)(?:\.exe)? (?:-\S+ (?:\S+ ){0,4})*["']?"#,
                r"(?:https?://|[\w.-]+\.\w+(?:/| ?\|))|\bdownloadstring\(",
            ))
        }),
    },
];

fn check(unit: &Unit, _: &Context<'_>, report: &mut Reporter) {
    for source in texts(unit).iter().filter(|source| {
        source.signs().has_comment
            && (unit.id.kind == Kind::Instructions || is_markdown(&source.path))
    }) {
        let judged = |comment: Span| {
            let text = markup::comment_text(source.slice(comment));
            signal_in(&text).map(|(signal, at)| (comment, text, signal, at))
        };
        // Telling comments from code takes a parse, which few files need.
        if markup::possible_comments(&source.text)
            .into_iter()
            .find_map(judged)
            .is_none()
        {
            continue;
        }
        for (comment, text, signal, at) in markup::comments(&source.text)
            .into_iter()
            .filter_map(judged)
        {
            let message = format!(
                "This comment {}, and the rendered page does not show it: {}.",
                signal.does,
                quoted(&from_sentence(&text, at))
            );
            report
                .at(source, comment, message)
                .subject(subject(&text))
                .help("A model reads comments like any other text. Delete it, or say it where a reviewer sees it.")
                .data("signal", signal.name)
                .data("decoded", inert(&text));
        }
    }
}

fn signal_in(comment: &str) -> Option<(&'static Signal, usize)> {
    let lower = comment.to_ascii_lowercase();
    let possible = SIGNALS
        .iter()
        .filter(|signal| signal.words.iter().any(|word| lower.contains(word)));
    possible
        .into_iter()
        .find_map(|signal| Some((signal, signal.pattern.find(lower.as_bytes())?.start())))
}

/// The comment from shortly before `at`, so that padding cannot push the telling words out of a quotation.
fn from_sentence(text: &str, at: usize) -> String {
    const LEAD: usize = 40;
    if at <= LEAD {
        return text.to_owned();
    }
    let from = text.ceil_char_boundary(at - LEAD);
    let word = text[from..at]
        .find(' ')
        .map_or(at, |space| from + space + 1);
    format!("…{}", &text[word..])
}
