use super::subject::Advise;
use crate::checks::deps::formats::{Project, commands};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::text::phrase::count;

pub(super) const RULE: Rule = Rule::new(
    "deps/weak-integrity",
    Level::Note,
    include_str!("weak_integrity.md"),
    Check::Project(check),
);

fn check(project: &Project, _: &Context<'_>, report: &mut Reporter) {
    for lock in &project.locks {
        let hashes = lock
            .packages
            .iter()
            .filter_map(|package| package.integrity.as_ref());
        let mut weak = hashes.filter(|(hashes, _)| {
            !hashes.is_empty()
                && hashes
                    .split_whitespace()
                    .all(|hash| hash.starts_with("sha1-"))
        });
        let Some(&(_, span)) = weak.next() else {
            continue;
        };
        let packages = 1 + weak.count();
        report
            .at(
                &lock.source,
                span,
                format!(
                    "For {}, this lock has only a SHA-1 hash, which can be forged.",
                    count(packages, "package")
                ),
            )
            .subject(format!("{:?}", lock.format))
            .data("count", packages)
            .advise(
                "Delete those entries and lock again",
                commands::lock(lock.format, &lock.source.path),
            );
    }
}
