//! The published JSON Schemas, which may only grow.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use super::{assert_kept, in_project};

/// Each key of a schema as `.path`, each type as `.path: type`, and each allowed value as `.path = value`.
pub(super) fn described(schema: &str) -> BTreeSet<String> {
    let (root, mut found) = (serde_json::from_str(schema).unwrap(), BTreeSet::new());
    walk(&root, &root, "", &mut found);
    found
}

fn walk(root: &Value, node: &Value, path: &str, found: &mut BTreeSet<String>) {
    let each = |key: &str| match &node[key] {
        Value::Null => &[][..],
        Value::Array(items) => items,
        one => std::slice::from_ref(one),
    };
    found.extend(each("type").iter().map(|kind| format!("{path}: {kind}")));
    found.extend(
        each("enum")
            .iter()
            .chain(each("const"))
            .map(|value| format!("{path} = {value}")),
    );
    let referred = node["$ref"]
        .as_str()
        .map(|target| root.pointer(&target[1..]).unwrap());
    for part in ["allOf", "anyOf", "oneOf"]
        .into_iter()
        .flat_map(each)
        .chain(referred)
    {
        walk(root, part, path, found);
    }
    for (key, step) in [("items", "[]"), ("additionalProperties", ".*")] {
        each(key)
            .iter()
            .for_each(|part| walk(root, part, &format!("{path}{step}"), found));
    }
    for (key, part) in node["properties"].as_object().into_iter().flatten() {
        let path = format!("{path}.{key}");
        walk(root, part, &path, found);
        found.insert(path);
    }
}

#[test]
fn each_schema_keeps_its_keys_types_and_values() {
    assert_kept(|release| {
        let mut lost = Vec::new();
        for name in ["config", "report", "scorecard"] {
            let file = format!("schemas/{name}.schema.json");
            let today = described(&fs::read_to_string(in_project("docs").join(&file)).unwrap());
            let recorded = described(&release.text(&file));
            lost.extend(
                recorded
                    .difference(&today)
                    .map(|what| format!("{file} no longer has `{what}`")),
            );
        }
        lost
    });
}
