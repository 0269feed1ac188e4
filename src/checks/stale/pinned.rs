//! A pinned skill against its source: the paths, symbols and imports that went between two commits of that.

use super::comments::Comments;
use super::loss::StaleMention;
use super::owner::Owner;
use super::page::{self, Page};
use super::rules;
use super::searches::{self, Claimed};
use super::trees::Trees;
use crate::hosts::common::references::Origins;
use crate::model::change::Changes;
use crate::model::files::Files;
use crate::model::gap::Gap;
use crate::model::unit::Unit;
use crate::syntax::mentions::Form;
use crate::text::paths;

/// What `source` takes from the skill `unit`, which lies among `files`. `root` is the directory of the source that
/// the skill says it is about.
pub(crate) fn in_source(
    files: &dyn Files,
    unit: &Unit,
    source: &dyn Changes,
    root: &str,
) -> (Vec<StaleMention>, Option<Gap>) {
    let Some(skill) = unit.skill() else {
        return (Vec::new(), None);
    };
    let owner = Owner {
        is_local: true,
        skill: None,
        plugin: None,
        project: root.to_owned(),
    };
    let trees = Trees::new(source);
    let searches = searches::of_code(&trees);
    let mut mentions = Vec::new();
    for text in page::texts(unit) {
        let mut page = Page::new(text, &owner);
        page.dir = None;
        page.mount = Some(root).filter(|root| source.base().kind(root).is_none());
        let origins = Origins::of(skill, &text.path);
        let is_the_skills: Claimed<'_> = &|mention| {
            let mut starts = origins.for_mention(mention).into_iter().take(2).flatten();
            mention.form == Form::Link
                || mention.anchor.is_some()
                || starts.any(|start| files.exists(&paths::join(start, &mention.path)))
        };
        mentions.extend(
            searches
                .iter()
                .flat_map(|search| search.find(&page, is_the_skills)),
        );
    }
    let mut mentions = searches::confirmed(&searches, mentions);
    let mut comments = Comments::default();
    mentions.retain(|it| {
        comments
            .silenced_at(rules::of(it.loss.kind).id, it)
            .is_none()
    });
    drop(searches);
    (mentions, trees.gap())
}
