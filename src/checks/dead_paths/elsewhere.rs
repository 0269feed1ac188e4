//! Files that are missing from a skill for a reason: a run makes them, or another skill has them.

use super::Page;
use crate::checks::ignored;
use crate::checks::prose::{Intent, Passage};
use crate::syntax::mentions::{self, Form, Mention};
use crate::text::paths;

/// The types of file that are ignored because a run makes them, or because they hold secrets.
const LOCAL_TYPES: [&str; 9] = [
    "cache", "db", "env", "json", "key", "log", "pem", "sqlite", "tmp",
];

/// Whether git is told to ignore the file, from the page or from the skill.
pub(super) fn is_ignored(page: &Page<'_>, mention: &Mention) -> bool {
    let files = page.context.files;
    let origins = page.origins.for_mention(mention).into_iter().flatten();
    let mut targets = origins
        .take(2)
        .filter_map(|origin| paths::normalise(origin, &mention.path));
    // Where the skill itself was added against the patterns, they say nothing of its files.
    targets.any(|target| ignored::by_git(files, &target))
        && !ignored::by_git(files, &page.pages.entry.path)
}

/// Whether the whole repository ignores files of its type, as with `*.png`. Such a pattern is not about this skill,
/// and keeps a file out of a commit without its author noticing.
pub(super) fn is_of_an_ignored_type(page: &Page<'_>, mention: &Mention) -> bool {
    paths::extension(&mention.path)
        .filter(|extension| !LOCAL_TYPES.contains(extension))
        .is_some_and(|extension| ignored::by_git(page.context.files, &format!("any.{extension}")))
}

/// Whether another line of the page has the agent write the file, or write into its folder, which is not there.
pub(super) fn is_made_by_a_run(page: &Page<'_>, mention: &Mention) -> bool {
    let place = |mention: &Mention| {
        let path = mention.path.trim_start_matches("./");
        let top = path.split('/').next().unwrap_or(path);
        let is_for_work = !mentions::names_a_usual_folder(path)
            && !page.context.files.exists(&paths::join(page.pages.dir, top));
        if is_for_work { top } else { path }.to_owned()
    };
    let outputs = page.outputs.get_or_init(|| {
        let is_output = |mention: &&Mention| page.passage(mention).intent() == Intent::Output;
        page.mentions.iter().filter(is_output).map(place).collect()
    });
    outputs.contains(&place(mention))
}

/// Whether the text gives the file to another skill. A link, or a path that climbs out of the skill, has to
/// lead to its target whatever the text says.
pub(super) fn is_a_siblings(page: &Page<'_>, passage: &Passage<'_>, mention: &Mention) -> bool {
    if mention.form == Form::Link || mention.anchor.is_some() || mention.path.starts_with("../") {
        return false;
    }
    names_its_owner(page, passage, mention)
}

/// Whether the words around the path say which other skill has the file.
pub(super) fn names_its_owner(page: &Page<'_>, passage: &Passage<'_>, mention: &Mention) -> bool {
    let (files, shelf) = (page.context.files, paths::parent(page.pages.dir));
    let has_it = |name: &str| {
        let sibling = paths::join(shelf, name);
        files.kind(&sibling).is_some() && files.exists(&paths::join(&sibling, &mention.path))
    };
    passage.names_another_owner() || has_it("") || passage.names().any(has_it)
}

/// Whether a `#` or `?` in the path belongs to the name of a file that is there.
pub(super) fn is_cut_short(page: &Page<'_>, mention: &Mention) -> bool {
    let rest = &page.source.text[mention.span.end..];
    let rest = &rest[..rest.floor_char_boundary(256)];
    let tail = rest.split([' ', '\r', '\n', '`', ')', '>', '*']).next();
    tail.filter(|tail| tail.starts_with(['#', '?']))
        .is_some_and(|tail| {
            let whole = Mention {
                path: format!("{}{tail}", mention.path),
                ..mention.clone()
            };
            !page.origins.is_missing(page.context.files, &whole)
        })
}
