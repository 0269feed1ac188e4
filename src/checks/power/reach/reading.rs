//! What one piece of code reaches.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::access::Access;
use super::code::{Form, Piece};
use crate::model::gap::Gap;
use crate::model::memo::Memo;
use crate::syntax::effects::{self, Effects};
use crate::syntax::outline::{BlockKind, Outline};
use crate::syntax::{Source, Span, limits};
use crate::text::digest::sha256;
use crate::text::phrase::{code, lists};

const SHELL_FENCES: &str = "sh bash zsh shell";

#[derive(Default)]
pub(super) struct Reading {
    /// Each once, with the first place that has it.
    pub(super) accesses: Vec<(Access, Span)>,
    /// Why they may not be all, as what follows the file's name.
    shortfall: Option<&'static str>,
}

impl Reading {
    /// Copies of a script are read once for each `memo`, on whichever side they lie.
    pub(super) fn of(piece: &Piece, memo: &Memo) -> Arc<Self> {
        let source = &piece.source;
        let language = match &piece.form {
            Form::Inline(line, span) => {
                let mut reading = Self::from(effects::of_shell(line, &[Span::new(0, line.len())]));
                reading.accesses.iter_mut().for_each(|(_, at)| *at = *span);
                return Arc::new(reading);
            }
            Form::Fences => return Arc::new(Self::of_fences(source)),
            Form::Foreign => {
                return Arc::new(Self::unread(
                    "is not Python, shell, JavaScript or TypeScript",
                ));
            }
            Form::Script(_) if source.text.len() > limits::CHECKED_SCRIPT_BYTES => {
                return Arc::new(Self::unread("is over 1 MiB"));
            }
            Form::Script(language) => *language,
        };
        let key = format!("{language:?} {}", sha256([&source.text]));
        memo.of(&key, || effects::of_script(source, language).into())
    }

    fn unread(shortfall: &'static str) -> Self {
        Self {
            accesses: Vec::new(),
            shortfall: Some(shortfall),
        }
    }

    /// A block that teaches need not parse, so none is a gap.
    fn of_fences(source: &Source) -> Self {
        let blocks = shell_blocks(source);
        Self {
            shortfall: None,
            ..effects::of_shell(&source.text, &blocks).into()
        }
    }

    pub(super) fn gap(&self, piece: &Piece) -> Option<Gap> {
        let path = &piece.source.path;
        let shortfall = self.shortfall.filter(|_| piece.is_script())?;
        let reason = format!(
            "{} {shortfall}, so it may use hosts, secrets or files that are not reported",
            code(path)
        );
        Some(Gap::lasting("unparsed-script", reason).at(path))
    }
}

impl From<Effects> for Reading {
    fn from(effects: Effects) -> Self {
        let mut seen = FxHashSet::default();
        let found = effects
            .found
            .iter()
            .filter_map(|it| Some((Access::of(it)?, it.span)));
        Self {
            accesses: found
                .filter(|(access, _)| seen.insert(access.clone()))
                .collect(),
            shortfall: (!effects.is_complete).then_some("could not be parsed or followed in full"),
        }
    }
}

/// What stands between the fences of each block of shell.
pub(super) fn shell_blocks(source: &Source) -> Vec<Span> {
    let text = &source.text;
    if text.len() > limits::PAGE_BYTES || !(text.contains("```") || text.contains("~~~")) {
        return Vec::new();
    }
    let outline = Outline::of(source, source.content());
    let blocks = outline.blocks().iter();
    let of_shell = blocks.filter(
        |it| matches!(&it.kind, BlockKind::Code(language) if lists(SHELL_FENCES, language)),
    );
    let bodies = of_shell.filter_map(|block| {
        let (_, rest) = source.slice(block.span).split_once('\n')?;
        Some(Span::of(rest.trim_end().trim_end_matches(['`', '~']), text))
    });
    bodies.collect()
}
