//! Compound names in code spans whose definition goes, and whose word is left nowhere in the code.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use aho_corasick::AhoCorasick;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Claimed, Search};
use crate::checks::stale::formats::definitions::{self, is_in_name};
use crate::checks::stale::loss::{Kind, Loss, StaleMention};
use crate::checks::stale::owner::Owner;
use crate::checks::stale::page::Page;
use crate::checks::stale::trees::{Side, Trees, is_auxiliary};
use crate::model::files::EntryKind;
use crate::syntax::{Source, Span, limits};
use crate::text::paths;
use crate::text::phrase::lists;

/// Prose, pictures and the like. A word in any other file keeps a name alive.
const NOT_CODE: &str = "adoc avif bin db docx gif gz ico ipynb jar jpeg jpg map markdown md mdc mdx mov mp3 mp4 onnx otf \
    pdf png pptx rst svg tgz ttf wasm wav webm webp woff woff2 xlsx zip";
/// How far before a word the start of a comment is looked for, in bytes.
const COMMENT_REACH: usize = 400;

pub(super) struct Symbols<'a> {
    trees: &'a Trees<'a>,
    /// The base's files that lose a definition, by its name.
    lost: FxHashMap<String, Vec<Definition<'a>>>,
}

struct Definition<'a> {
    path: &'a str,
    span: Span,
}

impl<'a> Symbols<'a> {
    pub(super) fn new(trees: &'a Trees<'a>) -> Self {
        let code: Vec<_> = trees
            .altered()
            .filter(|path| definitions::is_code(path) && !is_auxiliary(path))
            .collect();
        let all: Vec<_> = code
            .par_iter()
            .flat_map_iter(|path| lost_in(trees, path))
            .collect();
        let mut lost: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (name, definition) in all {
            lost.entry(name).or_default().push(definition);
        }
        Self { trees, lost }
    }

    fn loss(&self, name: &str, definition: &Definition<'_>) -> Arc<Loss> {
        let Definition { path, span } = *definition;
        self.trees.memo.of(&format!("{path}#{name}"), || {
            // Many names may go from one file.
            struct Old(Option<Arc<Source>>);
            let old = self
                .trees
                .memo
                .of(path, || Old(self.trees.text(Side::Base, path)));
            let removal = match &old.0 {
                Some(old) => self.trees.removal_of_name(old, span),
                None => self.trees.removal_with_file(path),
            };
            Loss::new(Kind::Symbol, name, removal)
        })
    }

    /// Those of `words` that the head's code or configuration still has. `None` if some code cannot be read.
    fn survivors<'w>(&self, words: &[&'w str]) -> Option<FxHashSet<&'w str>> {
        let search = AhoCorasick::new(words).ok()?;
        let found: Vec<_> = words.iter().map(|_| AtomicBool::new(false)).collect();
        let is_done = || found.iter().all(|it| it.load(Ordering::Relaxed));
        let note = |path: &str, text: &[u8]| {
            for hit in search.find_overlapping_iter(text) {
                let is_found = &found[hit.pattern()];
                if !is_found.load(Ordering::Relaxed) && is_live(path, text, hit.range().into()) {
                    is_found.store(true, Ordering::Relaxed);
                }
            }
        };
        let is_whole = AtomicBool::new(true);
        let look_in = |path: &String| {
            let head = self.trees.files(Side::Head);
            let is_other =
                paths::extension(path).is_some_and(|it| lists(NOT_CODE, &it.to_lowercase()));
            if is_other || is_done() || head.kind(path) != Some(EntryKind::File) {
                return;
            }
            // A module is imported by the name of its file.
            note("", path.as_bytes());
            match head.raw_if_present(path, limits::TEXT_FILE_BYTES) {
                Ok(bytes) if bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF") => {
                    note(path, Source::decode(path.clone(), bytes).text.as_bytes());
                }
                Ok(bytes) => note(path, &bytes),
                Err(_) if definitions::is_code(path) && !is_auxiliary(path) => {
                    self.trees.note_unread(path);
                    is_whole.store(false, Ordering::Relaxed);
                }
                Err(_) => {}
            }
        };
        // What only moves is in a changed file, and then no other need be read.
        self.trees
            .change
            .files()
            .par_iter()
            .for_each(|file| look_in(&file.path));
        if !is_done() {
            self.trees.paths(Side::Head).par_iter().for_each(look_in);
        }
        let survivors = words
            .iter()
            .zip(&found)
            .filter(|(_, it)| it.load(Ordering::Relaxed));
        is_whole
            .into_inner()
            .then(|| survivors.map(|(word, _)| *word).collect())
    }
}

impl Search for Symbols<'_> {
    fn keywords(&self) -> Vec<String> {
        self.lost.keys().cloned().collect()
    }

    fn concerns(&self, owner: &Owner) -> bool {
        owner.is_local
            || owner
                .skill
                .as_ref()
                .is_some_and(|dir| !self.trees.change.below(dir).is_empty())
    }

    fn find(&self, page: &Page<'_>, _: Claimed<'_>) -> Vec<StaleMention> {
        let text = &page.source.text;
        let mut mentions = Vec::new();
        for word in page
            .code_spans()
            .flat_map(|span| definitions::words(page.source.slice(span)))
        {
            let mut definitions = self.lost.get(word).into_iter().flatten();
            let span = Span::of(word, text);
            if let Some(definition) =
                definitions.find(|it| page.owner.is_local || page.owner.bundles(it.path))
                && !is_in_a_file_name(&text[..span.start], &text[span.end..])
            {
                mentions.push(page.stale(&self.loss(word, definition), span, "still names it"));
            }
        }
        mentions
    }

    fn confirm(&self, mentions: &mut Vec<StaleMention>) {
        let is_ours = |mention: &StaleMention| mention.loss.kind == Kind::Symbol;
        let named: BTreeSet<_> = mentions
            .iter()
            .filter(|it| is_ours(it))
            .map(|it| it.loss.name.clone())
            .collect();
        if named.is_empty() {
            return;
        }
        let survivors = self.survivors(&named.iter().map(String::as_str).collect::<Vec<_>>());
        mentions.retain(|it| {
            !is_ours(it)
                || survivors
                    .as_ref()
                    .is_some_and(|all| !all.contains(&*it.loss.name))
        });
    }
}

fn lost_in<'a>(trees: &Trees<'_>, path: &'a str) -> Vec<(String, Definition<'a>)> {
    let Some(old) = trees.text(Side::Base, path) else {
        return Vec::new();
    };
    let defined = definitions::find(&old);
    let new = trees.text(Side::Head, path).filter(|_| !defined.is_empty());
    let kept: FxHashSet<_> = new
        .iter()
        .flat_map(|new| {
            definitions::find(new)
                .into_iter()
                .map(|span| new.slice(span))
        })
        .collect();
    let lost = defined
        .into_iter()
        .filter(|span| !kept.contains(old.slice(*span)));
    lost.map(|span| (old.slice(span).to_owned(), Definition { path, span }))
        .collect()
}

/// Whether `hit` is a whole word of `text`, outside a comment.
fn is_live(path: &str, text: &[u8], hit: Span) -> bool {
    let continues =
        |byte: Option<&u8>| byte.is_some_and(|&it| it.is_ascii() && is_in_name(char::from(it)));
    let near = &text[hit.start.saturating_sub(COMMENT_REACH)..hit.start];
    let line = near
        .rsplit(|byte| b"\n\r".contains(byte))
        .next()
        .unwrap_or(near);
    // In a string, `\nname` is the name on a line of its own.
    let follows_an_escape = near.ends_with(b"\\n") || near.ends_with(b"\\t");
    (follows_an_escape || !continues(near.last()))
        && !continues(text.get(hit.end))
        && !definitions::is_in_comment(path, &String::from_utf8_lossy(line))
}

/// Or in a longer name with hyphens, or in a placeholder.
fn is_in_a_file_name(before: &str, after: &str) -> bool {
    let extension = after
        .strip_prefix('.')
        .and_then(|rest| rest.split(|c| !is_in_name(c)).next());
    let is_extension = |it: &str| {
        definitions::is_code(&format!("a.{it}"))
            || lists(NOT_CODE, it)
            || lists("css html json toml txt yaml yml test spec", it)
    };
    before.ends_with(['/', '-'])
        || after.starts_with(['/', '*'])
        || after.starts_with('-') && !after.starts_with("->")
        || extension.is_some_and(is_extension)
}
