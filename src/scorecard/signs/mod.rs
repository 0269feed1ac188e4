//! One pass over a source file that notes all that the checks ask about, so that no tree is kept.

mod python;
mod rust;

use std::sync::Arc;

use crate::syntax::Source;
use crate::syntax::script::{self, Language, Script, Syntax};
use crate::system::log;

/// Something that code does or has. Comments never count.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sign {
    BareExcept,
    Clamp,
    Colour,
    /// A clap argument that agents set on every call, such as `--quiet`.
    CommonFlag,
    DryRun,
    ErrorEnum,
    ExitOutsideMain,
    FlagWithoutEnv,
    FormatEnum,
    HeadlessOption,
    HttpClient,
    List,
    LiteralExitCode,
    LocalFlag,
    Login,
    NoColor,
    NoPagerOption,
    Pager,
    ParseUnwrap,
    Renderer,
    StrayPrint,
    Subcommands,
    TerminalTest,
    TimeoutOption,
    Unwrap,
    WriteVerb,
}

const WRITE_VERBS: &[&str] = &[
    "write", "delete", "create", "update", "remove", "deploy", "install", "push",
];

/// The signs of one file, each with its line.
pub(super) struct Signs {
    source: Arc<Source>,
    found: Vec<(Sign, usize)>,
}

impl Signs {
    pub(super) fn of(source: Source) -> Vec<(Sign, usize)> {
        let mut signs = Self {
            source: Arc::new(source),
            found: Vec::new(),
        };
        match Script::new(Arc::clone(&signs.source)) {
            Some(script) => signs.note_syntax(&script),
            None => signs.note_text(),
        }
        signs.found.sort_unstable();
        signs.found.dedup();
        signs.found
    }

    fn note_syntax(&mut self, script: &Script) {
        match script.language {
            Language::Rust => rust::note(script, self),
            Language::Python => python::note(script, self),
            _ => script.walk(|node| {
                self.note_common(node);
                true
            }),
        }
        if script.is_unparsed() {
            log::warn(format_args!(
                "{} is too deeply nested or too broken to be scored in full",
                script.source.path
            ));
        }
    }

    /// For a language with no grammar here, the quoted words of each line.
    fn note_text(&mut self) {
        let source = Arc::clone(&self.source);
        for (span, line) in source.lines() {
            for quoted in line.split(['"', '\'']).skip(1).step_by(2) {
                self.note_option(quoted, span.start);
            }
        }
    }

    /// What means the same in every language.
    fn note_common(&mut self, node: &Syntax) {
        if let Some(name) = script::name(node) {
            self.add_if(spells(name, &["dryrun"]), Sign::DryRun, node);
        } else if let Some(text) = script::string(node) {
            self.note_option(text, node.range().start);
            self.add_if(text == "NO_COLOR", Sign::NoColor, node);
        }
    }

    /// A string that may be a flag or a subcommand.
    fn note_option(&mut self, text: &str, offset: usize) {
        let verb = WRITE_VERBS
            .contains(&text.trim_start_matches('-'))
            .then_some(Sign::WriteVerb);
        let dry_run = spells(text, &["dryrun"]).then_some(Sign::DryRun);
        self.found.extend(
            verb.or(dry_run)
                .map(|sign| (sign, self.source.line_of(offset))),
        );
    }

    fn add(&mut self, sign: Sign, node: &Syntax) {
        self.found
            .push((sign, self.source.line_of(node.range().start)));
    }

    fn add_if(&mut self, holds: bool, sign: Sign, node: &Syntax) {
        if holds {
            self.add(sign, node);
        }
    }
}

/// Whether a name or a short string holds one of `words`, whatever its case, dashes and underscores.
fn spells(text: &str, words: &[&str]) -> bool {
    let plain = || text.to_ascii_lowercase().replace(['-', '_'], "");
    text.len() <= 80 && words.iter().any(|word| plain().contains(word))
}
