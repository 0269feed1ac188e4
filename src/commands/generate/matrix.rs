//! Which checks and rules cover which requirement.

use std::collections::BTreeSet;
use std::fmt::Write;

use clap::ValueEnum;
use serde::Serialize;
use serde_json::json;

use super::{MARK, NOTICE};
use crate::checks;
use crate::scorecard::spec::{self, Requirement, Strength};
use crate::scorecard::{self, Profile};
use crate::text::json;

#[derive(Serialize)]
struct Row {
    id: &'static str,
    principle: usize,
    level: Strength,
    summary: &'static str,
    applicability: Applicability,
    verifiers: Vec<Verifier>,
}

#[derive(Serialize)]
struct Applicability {
    kind: &'static str,
    condition: Option<&'static str>,
}

#[derive(Serialize)]
struct Verifier {
    check_id: &'static str,
    layer: &'static str,
    #[serde(skip)]
    covers: &'static [&'static str],
}

fn verifiers() -> impl Iterator<Item = Verifier> {
    let checks = scorecard::checks().map(|it| Verifier {
        check_id: it.id,
        layer: it.layer().name(),
        covers: it.covers,
    });
    checks.chain(checks::all().map(|it| Verifier {
        check_id: it.id,
        layer: "script",
        covers: it.covers,
    }))
}

fn rows() -> Vec<Row> {
    let row = |requirement: &Requirement| {
        let Requirement {
            id,
            condition,
            summary,
        } = *requirement;
        let mut verifiers: Vec<_> = verifiers().filter(|it| it.covers.contains(&id)).collect();
        // The Rust and the Python check for NO_COLOR share one id.
        verifiers.dedup_by_key(|it| it.check_id);
        let applicability = Applicability {
            kind: condition.map_or("universal", |_| "conditional"),
            condition,
        };
        Row {
            id,
            principle: requirement.principle(),
            level: requirement.strength(),
            summary,
            applicability,
            verifiers,
        }
    };
    spec::ALL.iter().map(row).collect()
}

/// How many requirements of `strength` there are, and how many of them are covered.
fn tally(rows: &[Row], strength: Strength) -> (usize, usize) {
    let of_strength = || rows.iter().filter(|row| row.level == strength);
    (
        of_strength().count(),
        of_strength()
            .filter(|row| !row.verifiers.is_empty())
            .count(),
    )
}

pub(super) fn json() -> String {
    let rows = rows();
    let layers = |row: &Row| {
        row.verifiers
            .iter()
            .map(|it| it.layer)
            .collect::<BTreeSet<_>>()
            .len()
    };
    let in_layers = |least| rows.iter().filter(|row| layers(row) >= least).count();
    let mut summary = json!({"total": rows.len(), "covered": in_layers(1), "uncovered": rows.len() - in_layers(1), "dual_layer": in_layers(2)});
    for strength in Strength::ALL {
        let (total, covered) = tally(&rows, strength);
        summary[strength.name()] = json!({"total": total, "covered": covered});
    }
    let profile = |it: &Profile| json!({"name": it, "description": it.description(), "suppresses": it.suppresses()});
    json::document(&json!({
        "schema_version": "1.0",
        "generated_by": MARK,
        "spec_version": spec::SPEC_VERSION,
        "credit": spec::CREDIT,
        "rows": rows,
        "summary": summary,
        "audit_profiles": Profile::value_variants().iter().map(profile).collect::<Vec<_>>(),
    }))
}

pub(super) fn markdown() -> String {
    let rows = rows();
    let mut page = format!(
        "<!-- {NOTICE} -->\n# Coverage matrix\n\nThe requirements for [agent readiness](readiness.md), and the `score` checks and \
         `script/` rules that look at each.\n\n{}\n\n| Level | Requirements | Covered |\n|---|---|---|\n",
        spec::CREDIT
    );
    for strength in Strength::ALL {
        let (total, covered) = tally(&rows, strength);
        let _ = writeln!(
            page,
            "| {} | {total} | {covered} |",
            strength.name().to_uppercase()
        );
    }
    for (members, title) in rows
        .chunk_by(|a, b| a.principle == b.principle)
        .zip(spec::PRINCIPLES)
    {
        let _ = write!(
            page,
            "\n## P{}: {title}\n\n| Requirement | Applies if | Summary | Covered by |\n|---|---|---|---|\n",
            members[0].principle
        );
        for row in members {
            let (condition, by) = (
                row.applicability.condition.unwrap_or("always"),
                listed(row.verifiers.iter().map(|it| it.check_id)),
            );
            let _ = writeln!(
                page,
                "| `{}` | {condition} | {} | {by} |",
                row.id, row.summary
            );
        }
    }
    page.push_str(
        "\n## Checks\n\n| Check | Layer | Applies to | A tool that passes |\n|---|---|---|---|\n",
    );
    for check in scorecard::checks() {
        let _ = writeln!(
            page,
            "| `{}` | {} | {} | {} |",
            check.id,
            check.layer().name(),
            check.subject(),
            check.label
        );
    }
    page.push_str("\n## Audit profiles\n\n| Profile | For | Suppresses |\n|---|---|---|\n");
    for profile in Profile::value_variants() {
        let suppressed = listed(profile.suppresses().iter().copied());
        let _ = writeln!(
            page,
            "| `{}` | {} | {suppressed} |",
            profile.name(),
            profile.description()
        );
    }
    page
}

fn listed<'a>(ids: impl Iterator<Item = &'a str>) -> String {
    ids.map(|id| format!("`{id}`"))
        .reduce(|all, id| format!("{all}, {id}"))
        .unwrap_or_else(|| "nothing".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_requirement_that_a_check_or_a_rule_covers_is_in_the_registry() {
        for verifier in verifiers() {
            for id in verifier.covers {
                assert!(
                    spec::ALL.iter().any(|it| it.id == *id),
                    "{} covers {id}",
                    verifier.check_id
                );
            }
        }
    }
}
