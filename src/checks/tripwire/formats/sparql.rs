//! The one query for an endpoint, and its results in SPARQL 1.1 JSON.

use serde_json::Value;

use super::statements::{AEGIS, OF_RULES, RDFS_LABEL, SINGLE};
use super::{Origin, Statements, Wire};

/// It has no limit and no filter on the effect, so that no wire is left out.
pub(crate) fn query() -> String {
    let properties = || SINGLE.iter().chain(&OF_RULES);
    let variables: String = properties().map(|name| format!(" ?{name}")).collect();
    let optionals: String = properties()
        .map(|name| format!("  OPTIONAL {{ ?policy aegis:{name} ?{name} }}\n"))
        .collect();
    format!(
        "PREFIX aegis: <{AEGIS}>\n\
         SELECT ?policy ?name ?appliesTo{variables} WHERE {{\n  \
         ?policy a aegis:Policy ; aegis:boundary \"action\" ; aegis:appliesTo ?appliesTo .\n  \
         OPTIONAL {{ ?policy <{RDFS_LABEL}> ?name }}\n{optionals}}}\n"
    )
}

/// A reply that holds no result set is an error, never an empty one. The error is a clause in lower case.
pub(crate) fn decode(body: &str, origin: &Origin) -> Result<Vec<Wire>, String> {
    let reply: Value = serde_json::from_str(body.trim_start_matches(crate::syntax::BOM))
        .map_err(|error| format!("the reply is not JSON ({error})"))?;
    let Some(rows) = reply["results"]["bindings"].as_array() else {
        let shape = if reply["rows"].is_array() {
            "has `rows` instead of the standard SPARQL results format, and "
        } else {
            ""
        };
        return Err(format!("the reply {shape}has no `results.bindings`"));
    };
    let mut statements = Statements::default();
    for row in rows {
        let written = |variable: &str| row[variable]["value"].as_str();
        let bound = |variable: &str| written(variable).filter(|text| !text.is_empty());
        // An empty glob is kept, so that it shows as a defect.
        let Some((policy, glob)) = bound("policy").zip(written("appliesTo")) else {
            continue;
        };
        if OF_RULES.iter().any(|variable| bound(variable).is_some()) {
            continue;
        }
        let subject = statements.about(policy, origin);
        subject.add_glob(glob, None);
        subject.add_label(written("name").unwrap_or_default());
        for property in SINGLE {
            subject.add(property, written(property).unwrap_or_default());
        }
    }
    Ok(statements.wires())
}
