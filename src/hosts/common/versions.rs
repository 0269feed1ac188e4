//! Skills that are kept in several versions, as `skills/NAME/VERSION/NAME/`.

use crate::model::files::Files;
use crate::text::paths;

/// The link, beside a skill's versions, to the one in use.
pub(crate) const ACTIVE: &str = "active";
/// The file, beside the skills, that names the version in use of each.
pub(crate) const EXPORT_MANIFEST: &str = ".export-manifest.json";

/// Whether the skill in `dir` is one of several versions.
pub(crate) fn is_one_of_several(files: &dyn Files, dir: &str) -> bool {
    let (name, above) = (paths::name(dir), paths::parent(dir));
    let (version, family) = (paths::name(above), paths::parent(above));
    !family.is_empty()
        && paths::name(family) == name
        && (version
            .trim_start_matches('v')
            .starts_with(|c: char| c.is_ascii_digit())
            || files.kind(&paths::join(family, ACTIVE)).is_some()
            || files
                .kind(&paths::join(paths::parent(family), EXPORT_MANIFEST))
                .is_some())
}
