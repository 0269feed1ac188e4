use rustc_hash::{FxHashMap, FxHashSet};

use super::{own_file, toll};
use crate::checks::{Check, Context, Fix, Reporter, Rule};
use crate::hosts::claude_code::json_files::{JsonFile, PLUGIN_FILE};
use crate::hosts::claude_code::schema;
use crate::model::finding::Level;
use crate::model::loadout::Root;
use crate::model::unit::{Kind, Unit};
use crate::text::paths;
use crate::text::phrase::{code, list};

pub(super) const RULE: Rule = Rule::new(
    "plugin/conflicting-manifests",
    Level::Error,
    include_str!("conflicting_manifests.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    let Some(file) = own_file(unit).filter(|file| file.kind == Kind::Marketplace) else {
        return;
    };
    let former_names = former_names(file, context);
    // A new name does not make an old conflict new.
    let known_as = |name: &str| {
        former_names
            .get(name)
            .map_or(name, String::as_str)
            .to_owned()
    };
    let mut conflicting = FxHashSet::default();
    for defect in schema::conflicts(context.files, file) {
        let what = format!(
            "With `strict: false` an entry may declare {} only for a plugin that has no `plugin.json`, but this plugin has one.",
            code(&defect.key)
        );
        conflicting.insert(defect.span);
        toll::tell(report, unit, (file, &defect), &what)
            .subject(format!("{} strict", known_as(toll::entry_name(&defect))))
            .help("Remove `strict`, or declare the components only in `plugin.json`.");
    }
    for entry in file.plugins() {
        let lenient = entry
            .node
            .field("strict")
            .filter(|field| field.value.as_bool() == Some(false));
        let version = entry.node.get("version");
        let Some(root) = entry
            .root
            .as_deref()
            .filter(|_| lenient.is_some() || version.is_some())
        else {
            continue;
        };
        let Ok(source) = context.files.text(&paths::join(root, PLUGIN_FILE)) else {
            continue;
        };
        let own = JsonFile::parse(Kind::Plugin, Root::plugin(root), source);
        let Some(plugin) = own.plugins().pop() else {
            continue;
        };
        let (name, path) = (entry.name().unwrap_or_default(), code(&own.source.path));
        let declared = list(plugin.components().map(|field| code(&field.key)));
        if let Some(field) =
            lenient.filter(|it| !declared.is_empty() && !conflicting.contains(&it.span()))
        {
            let message = format!(
                "`strict: false` has no effect: `claude-code` still loads the {declared} that {path} declares."
            );
            report
                .at(&file.source, field.span(), message)
                .level(Level::Note)
                .subject(format!("{} strict", known_as(name)))
                .harms_no_host()
                .help("Remove `strict`.");
        }
        let Some((listed, real)) = version.zip(plugin.node.get("version")) else {
            continue;
        };
        if let Some((written, wins)) = listed
            .as_str()
            .zip(real.as_str())
            .filter(|(written, wins)| written != wins)
        {
            let message = format!(
                "The marketplace lists {} at {}, but {path} says {}, and that wins.",
                code(name),
                code(written),
                code(wins)
            );
            report
                .at(&file.source, listed.span, message)
                .level(Level::Warning)
                .subject(format!("{} version", known_as(name)))
                .help("Make the two agree, or keep the version only in `plugin.json`.")
                .fix(Fix::suggested(
                    "Use the plugin's version",
                    listed.span,
                    own.source.slice(real.span),
                ));
        }
    }
}

/// What the base called each entry that the change renames, by its new name.
fn former_names(file: &JsonFile, context: &Context<'_>) -> FxHashMap<String, String> {
    let Some(old_file) = context.before.and_then(|before| own_file(before.unit?)) else {
        return FxHashMap::default();
    };
    let roots_and_names = |file: &JsonFile| -> Vec<(String, String)> {
        let entries = file.plugins().into_iter();
        entries
            .filter_map(|entry| Some((entry.root.clone()?, entry.name()?.to_owned())))
            .collect()
    };
    let (old, new) = (roots_and_names(old_file), roots_and_names(file));
    let [old_names, new_names] = [&old, &new].map(|entries| {
        entries
            .iter()
            .map(|(_, name)| name)
            .collect::<FxHashSet<_>>()
    });
    let gone: FxHashMap<_, _> = old
        .iter()
        .filter(|(_, name)| !new_names.contains(name))
        .map(|(root, name)| (root, name))
        .collect();
    new.iter()
        .filter(|(_, name)| !old_names.contains(name))
        .filter_map(|(root, name)| Some((name.clone(), (*gone.get(root)?).clone())))
        .collect()
}
