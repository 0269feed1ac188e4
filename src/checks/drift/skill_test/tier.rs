//! The tier: how deep the tools that generated a skill could look.

use crate::checks::drift::pinned::Pinning;
use crate::model::files::Files;
use crate::syntax::yaml;
use crate::text::paths;

const SIDECAR: &str = "_bmad/_memory/forger-sidecar";
pub(super) const QUICK: &str = "Quick";
const TIERS: [&str; 4] = [QUICK, "Forge", "Forge+", "Deep"];

/// The tier, and a sentence if it is not the tier file's. `machine` must show ignored files.
pub(super) fn find(machine: &dyn Files, pinning: &Pinning) -> (&'static str, Option<String>) {
    let known = |name: &str| TIERS.into_iter().find(|tier| *tier == name);
    let setting = |file: &str, key: &str| {
        [pinning.project.as_str(), ""]
            .into_iter()
            .find_map(|project| {
                let source = machine
                    .text(&paths::join(project, &format!("{SIDECAR}/{file}")))
                    .ok()?;
                known(yaml::parse(&source).ok()?.first()?.text(key)?)
            })
    };
    if let Some(tier) = setting("preferences.yaml", "tier_override") {
        return (
            tier,
            Some(format!(
                "`tier_override` in `preferences.yaml` sets the tier to {tier}."
            )),
        );
    }
    if let Some(tier) = setting("forge-tier.yaml", "tier") {
        return (tier, None);
    }
    let recorded = ["forge_tier", "confidence_tier"]
        .into_iter()
        .find_map(|key| known(pinning.metadata.as_ref()?.text(key)?));
    let missing = format!("`{SIDECAR}/forge-tier.yaml` is missing or names no tier");
    match recorded {
        Some(tier) => (
            tier,
            Some(format!(
                "{missing}, so the tier falls back to the one in `metadata.json`, {tier}."
            )),
        ),
        None => (
            QUICK,
            Some(format!(
                "{missing}, nor does the metadata, so the tier defaults to {QUICK}."
            )),
        ),
    }
}
