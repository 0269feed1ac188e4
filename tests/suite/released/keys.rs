//! The keys of a JSON value, each written as `.path.to[].key: type`.

use std::collections::BTreeSet;

use serde_json::Value;

#[derive(Default)]
pub(super) struct Keys(BTreeSet<String>);

impl Keys {
    pub(super) fn of<'a>(values: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut keys = Self::default();
        values.into_iter().for_each(|value| keys.add("", value));
        keys
    }

    fn add(&mut self, path: &str, value: &Value) {
        let kind = match value {
            Value::Null => "null",
            Value::Bool(_) => "boolean",
            Value::Number(number) if number.is_f64() => "number",
            Value::Number(_) => "integer",
            Value::String(_) => "string",
            Value::Array(items) => {
                items
                    .iter()
                    .for_each(|item| self.add(&format!("{path}[]"), item));
                "array"
            }
            Value::Object(fields) => {
                fields
                    .iter()
                    .for_each(|(key, field)| self.add(&format!("{path}.{key}"), field));
                "object"
            }
        };
        self.0.extend([format!("{path}: {kind}"), path.to_owned()]);
    }

    /// The `recorded` keys that are gone or have another type. One that was only ever null has no type.
    pub(super) fn lost(&self, owner: &str, recorded: &[String]) -> Vec<String> {
        // A finding that harms no host's current release lists none.
        let is_an_empty_list = |key: &str| {
            key == ".hosts[]: string"
                && !self.0.contains(".hosts[]")
                && self.0.contains(".hosts: array")
        };
        let lost = recorded
            .iter()
            .filter(|key| !self.0.contains(*key) && !is_an_empty_list(key));
        lost.map(|key| format!("{owner} no longer gives `{key}`"))
            .collect()
    }
}
