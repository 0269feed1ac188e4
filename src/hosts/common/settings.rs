//! Reading a host's table of plain keys into [`Setting`]s.

use super::fields::{Fields, canonical};
use crate::model::grant::{
    Capability, Extent, Matching, ModeSetting, PermissionMode, Setting, SettingItem, Written,
};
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
    /// Set if the entries are not simply those of the value.
    items: Option<fn(&Fields<'_>) -> Vec<SettingItem>>,
    cause: Option<&'static str>,
    applies: fn(&Fields<'_>) -> bool,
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
    When(fn(&Fields<'_>) -> bool),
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

    /// A switch that grants while `test` holds, as one value of several may.
    pub(in crate::hosts) const fn when(
        key: &'static str,
        capability: Capability,
        test: fn(&Fields<'_>) -> bool,
    ) -> Self {
        Self::new(key, capability, Form::When(test))
    }

    const fn new(key: &'static str, capability: Capability, form: Form) -> Self {
        Self {
            key,
            capability,
            form,
            matching: Matching::Wildcards,
            has_commas: false,
            keeps_false: false,
            items: None,
            cause: None,
            applies: |_| true,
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

    pub(in crate::hosts) const fn items_by(
        self,
        items: fn(&Fields<'_>) -> Vec<SettingItem>,
    ) -> Self {
        Self {
            items: Some(items),
            ..self
        }
    }

    /// See [`Setting::cause`].
    pub(in crate::hosts) const fn because(self, cause: &'static str) -> Self {
        Self {
            cause: Some(cause),
            ..self
        }
    }

    /// Unless `applies` holds, the key counts as not set.
    pub(in crate::hosts) const fn only_if(self, applies: fn(&Fields<'_>) -> bool) -> Self {
        Self { applies, ..self }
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
        let own = if (self.applies)(fields) {
            *fields
        } else {
            fields.unset()
        };
        let node = own.get(self.key);
        let items = || match self.items {
            Some(items) => Some(items(&own)).filter(|items| node.is_some() || !items.is_empty()),
            None => node.map(|node| self.items(fields, node)),
        };
        let flag = own.flag(self.key);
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
            Form::When(test) => Extent::Switch {
                grants: test(&own),
                by_default: test(&own.unset()),
            },
        };
        let written = match node.map(Node::as_text) {
            None if matches!(&extent, Extent::Allows(items) | Extent::Denies(items) if !items.is_empty()) => {
                Written::Collection
            }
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
            cause: self.cause,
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

/// The mode at `key`. `modes` has each value that is not the host's default.
pub(in crate::hosts) fn mode(
    fields: &Fields<'_>,
    key: &'static str,
    modes: &[(&str, PermissionMode)],
) -> ModeSetting {
    let written = fields.text(key);
    let known = modes.iter().find(|(name, _)| Some(*name) == written);
    ModeSetting {
        key,
        mode: known.map(|(_, mode)| *mode).unwrap_or_default(),
        written: written.map(str::to_owned),
        location: fields.near(key),
    }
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
