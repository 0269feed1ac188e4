//! A skill's name under the convention. No name changes a verdict.

use rustc_hash::FxHashMap;

use crate::syntax::{Source, json};
use crate::text::paths;

/// The list of skills that may stand in a directory above them.
pub(crate) const MANIFEST: &str = "manifest.json";

/// The skills that gbrain once exempted by name.
const FORMERLY_EXEMPT: &str = "\
    brain-ops brain-commit brain-enrichment-pipeline brain-export brain-ingest-gate brain-librarian \
    brain-link-refs brain-link-report brain-pdf brain-pdf-auto brain-plan brain-publish brain-storage \
    brain-storage-links brain-taxonomist gbrain gbrain-pr gbrain-upgrade benchmark-gbrain \
    exa happenstance crustdata captain-api \
    healthcheck backblaze browser browser-use binary-deps captcha-solver container-restart durable-service \
    data-loss-gate channel-discovery clawvisor clawvisor-shield cron-scheduler cronify correction-pipeline \
    acknowledge ask-user backoff acp-coding code-pr skill-creator ingest freshness-monitor";

pub(super) fn was_exempt(name: &str) -> bool {
    FORMERLY_EXEMPT.split(' ').any(|exempt| exempt == name)
}

/// Names by the path of their entry file, from the manifest of `dir`. `None` unless every entry is sound.
pub(crate) fn in_manifest(manifest: &Source, dir: &str) -> Option<FxHashMap<String, String>> {
    let tree = json::parse(manifest).ok()?;
    let entries = tree.get("skills")?.items().iter().map(|entry| {
        let path = paths::normalise(dir, entry.get("path")?.as_str()?).unwrap_or_default();
        Some((path, entry.get("name")?.as_str()?.to_owned()))
    });
    entries.collect()
}
