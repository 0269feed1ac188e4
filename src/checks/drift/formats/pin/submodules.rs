//! `.gitmodules`.

use crate::syntax::Source;

pub(crate) const FILE_NAME: &str = ".gitmodules";

/// The `path` and `url` of each section that has a path.
pub(crate) fn parse(source: &Source) -> Vec<(&str, &str)> {
    let mut sections = Vec::new();
    for line in source.lines().map(|(_, line)| line.trim()) {
        if line.starts_with('[') {
            sections.push(("", ""));
        } else if let (Some((key, value)), Some((path, url))) =
            (line.split_once('='), sections.last_mut())
        {
            let value = match value.trim().strip_prefix('"') {
                Some(quoted) => quoted.split('"').next(),
                None => value.split(['#', ';']).next().map(str::trim),
            };
            let value = value.unwrap_or_default();
            match key.trim().to_ascii_lowercase().as_str() {
                "path" => *path = value.trim_end_matches('/'),
                "url" => *url = value,
                _ => {}
            }
        }
    }
    sections.retain(|(path, _)| !path.is_empty());
    sections
}
