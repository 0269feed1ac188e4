//! The badge: a local SVG file, and the Markdown that shows it.

use std::path::Path;

use super::anonymous;
use super::card::Badge;
use crate::text::paths::in_url;

pub(super) const DEFAULT_FILE: &str = "agent-readiness.svg";
const FLOOR: usize = 80;

impl Badge {
    /// `complete` is whether every check could be made: a badge does not rest on part of them.
    pub(super) fn new(score: usize, name: &str, complete: bool, file: Option<&Path>) -> Self {
        let eligible = score >= FLOOR && complete && !name.is_empty();
        let link = match file {
            Some(file) if file.has_root() => anonymous::basename(file),
            file => file.map(|file| file.to_string_lossy().replace('\\', "/")),
        };
        let link = in_url(link.as_deref().unwrap_or(DEFAULT_FILE));
        Self {
            eligible,
            score_pct: score,
            embed_markdown: eligible.then(|| format!("![agent readiness]({link})")),
            scorecard_url: None,
            badge_url: None,
            convention_url: None,
            has_file: file.is_some(),
        }
    }

    pub(crate) fn svg(&self) -> String {
        let score = self.score_pct;
        let colour = match score {
            FLOOR.. => "#2e7d32",
            60.. => "#9a6700",
            _ => "#c62828",
        };
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="146" height="20" role="img" aria-label="agent readiness: {score}%">
  <title>agent readiness: {score}%</title>
  <clipPath id="round"><rect width="146" height="20" rx="3"/></clipPath>
  <g clip-path="url(#round)">
    <rect width="102" height="20" fill="#555"/>
    <rect x="102" width="44" height="20" fill="{colour}"/>
  </g>
  <g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11" text-anchor="middle">
    <text x="51" y="14">agent readiness</text>
    <text x="124" y="14">{score}%</text>
  </g>
</svg>
"##
        )
    }
}
