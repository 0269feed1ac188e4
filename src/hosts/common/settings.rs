//! Reading a host's table of plain keys into [`Setting`]s.

use super::fields::{Fields, canonical};
use crate::model::grant::{Capability, Extent, Matching, Setting, SettingItem, Written};
use crate::syntax::{Node, Span, Value, one_or_many};
use crate::text::phrase::as_typed;

/// The keys under which an entry that is a map has its name.
const NAME_KEYS: [&str; 9] = [
    "name",
    "value",
    "serverName",
    "server",
    "path",
    "formula",
    "package",
    "module",
    "id",
];

/// A row of a host's table.
pub(in crate::hosts) struct Key {
    /// With `.` between levels.
    key: &'static str,
    capability: Capability,
    form: Form,
    matching: Matching,
    /// Whether a string holds several entries, with commas between.
    has_commas: bool,
    /// Whether `false` is a value like any other. Elsewhere it switches a map's entry off.
    keeps_false: bool,
    switch: fn(&Fields<'_>) -> bool,
    is_overruled: fn(&Fields<'_>) -> bool,
    is_implied: fn(&Fields<'_>) -> bool,
}

#[derive(Clone, Copy)]
enum Form {
    Allows,
    Denies,
    AllowsOnly,
    AtMost,
    OffByDefault,
    OnByDefault,
    Forbids,
}

impl Key {
    /// Each entry, or the one value, adds to what is allowed.
    pub(in crate::hosts) const fn allows(key: &'static str, capability: Capability) -> Self {
        Self::new(key, capability, Form::Allows)
    }

    /// Each entry, or the one value, takes something away.
    pub(in crate::hosts) const fn denies(key: &'static str, capability: Capability) -> Self {
        Self::new(key, capability, Form::Denies)
    }

    /// A list that allows everything while it is absent.
    pub(in crate::hosts) const fn allows_only(key: &'static str, capability: Capability) -> Self {
        Self::new(key, capability, Form::AllowsOnly)
    }

    /// A number that is no limit while it is absent.
    pub(in crate::hosts) const fn at_most(key: &'static str, capability: Capability) -> Self {
        Self::new(key, capability, Form::AtMost)
    }

    /// A switch that grants when it is true.
    pub(in crate::hosts) const fn off_by_default(
        key: &'static str,
        capability: Capability,
    ) -> Self {
        Self::new(key, capability, Form::OffByDefault)
    }

    /// A switch that grants unless it is false.
    pub(in crate::hosts) const fn on_by_default(key: &'static str, capability: Capability) -> Self {
        Self::new(key, capability, Form::OnByDefault)
    }

    /// A switch that grants unless it is true.
    pub(in crate::hosts) const fn forbids(key: &'static str, capability: Capability) -> Self {
        Self::new(key, capability, Form::Forbids)
    }

    const fn new(key: &'static str, capability: Capability, form: Form) -> Self {
        Self {
            key,
            capability,
            form,
            matching: Matching::Wildcards,
            has_commas: false,
            keeps_false: false,
            switch: |_| false,
            is_overruled: |_| false,
            is_implied: |_| false,
        }
    }

    pub(in crate::hosts) const fn matching(self, matching: Matching) -> Self {
        Self { matching, ..self }
    }

    pub(in crate::hosts) const fn with_commas(self) -> Self {
        Self {
            has_commas: true,
            ..self
        }
    }

    pub(in crate::hosts) const fn keeping_false(self) -> Self {
        Self {
            keeps_false: true,
            ..self
        }
    }

    /// See [`Setting::switch`].
    pub(in crate::hosts) const fn under(self, switch: fn(&Fields<'_>) -> bool) -> Self {
        Self { switch, ..self }
    }

    /// See [`Setting::is_overruled`].
    pub(in crate::hosts) const fn overruled_if(
        self,
        is_overruled: fn(&Fields<'_>) -> bool,
    ) -> Self {
        Self {
            is_overruled,
            ..self
        }
    }

    /// See [`Setting::is_implied`].
    pub(in crate::hosts) const fn implied_if(self, is_implied: fn(&Fields<'_>) -> bool) -> Self {
        Self { is_implied, ..self }
    }

    fn read(&self, fields: &Fields<'_>) -> Setting {
        let node = fields.get(self.key);
        let items = || node.map(|node| self.items(fields, node));
        let flag = fields.flag(self.key);
        let extent = match self.form {
            Form::Allows => Extent::Allows(items().unwrap_or_default()),
            Form::Denies => Extent::Denies(items().unwrap_or_default()),
            Form::AllowsOnly => Extent::AllowsOnly(items()),
            Form::AtMost => {
                Extent::AtMost(fields.text(self.key).and_then(|text| text.parse().ok()))
            }
            Form::OffByDefault => Extent::Switch {
                grants: flag == Some(true),
                by_default: false,
            },
            Form::OnByDefault => Extent::Switch {
                grants: flag != Some(false),
                by_default: true,
            },
            Form::Forbids => Extent::Switch {
                grants: flag != Some(true),
                by_default: true,
            },
        };
        let written = match node.map(Node::as_text) {
            None => Written::Absent,
            Some(Some(text)) => Written::Scalar(text.to_owned()),
            Some(None) => Written::Collection,
        };
        Setting {
            key: self.key,
            capability: self.capability,
            extent,
            matching: self.matching,
            written,
            location: fields.near(self.key),
            switch: (self.switch)(fields),
            is_overruled: (self.is_overruled)(fields),
            is_implied: (self.is_implied)(fields),
        }
    }

    fn items(&self, fields: &Fields<'_>, node: &Node) -> Vec<SettingItem> {
        let item = |span: Span, label: String, identity: String| SettingItem {
            label,
            identity,
            location: fields.at(span),
        };
        let mut items = Vec::new();
        if node.is_map() {
            for field in node.effective_fields() {
                if self.keeps_false || field.value.value != Value::Bool(false) {
                    let identity = format!("{}\0{}", field.key, canonical(&field.value));
                    items.push(item(field.key_span, field.key.to_string(), identity));
                }
            }
            return items;
        }
        for entry in one_or_many(node) {
            let Some(text) = entry.as_text() else {
                items.push(item(entry.span, label_of(entry), canonical(entry)));
                continue;
            };
            // A comma in braces belongs to a glob.
            let splits = self.has_commas && !text.contains('{');
            for part in text.split(|c| splits && c == ',') {
                let part = as_typed(part.trim_start());
                items.push(item(entry.span, part.clone(), part));
            }
        }
        items.retain(|item| !item.identity.is_empty() && item.identity != "false");
        items
    }
}

/// One setting for each of `keys`, set or not.
pub(in crate::hosts) fn read(fields: &Fields<'_>, keys: &[Key]) -> Vec<Setting> {
    keys.iter().map(|key| key.read(fields)).collect()
}

fn label_of(entry: &Node) -> String {
    if let Some(name) = NAME_KEYS.iter().find_map(|key| entry.text(key)) {
        return name.to_owned();
    }
    let first = entry.fields().first();
    first
        .map(|field| canonical(&field.value).replace('\0', " "))
        .unwrap_or_default()
}
