//! What a step tells skillwire, whether by the Action's inputs, by flags or by variables.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Written, expression};
use crate::checks::gate::configuration::Moved;
use crate::checks::gate::weakening::Weakening;
use crate::checks::settings::FILE_NAME;
use crate::model::unit::Location;
use crate::syntax::{Node, Source};
use crate::text::phrase::code;
use crate::text::{mask, paths};

/// The options that are flags' names, and those that only a step has.
const NAMES: [&str; 24] = [
    "fail-on",
    "fail-on-gap",
    "config-from",
    "config",
    "scope",
    "offline",
    "online",
    "allow-workspace-drift",
    "advisory-db",
    "osv-url",
    "deps-dev-url",
    "policy-endpoint",
    "comments",
    "upload-sarif",
    "no-upload-sarif",
    "directory",
    "base",
    "head",
    "staged",
    WORKING_DIRECTORY,
    PATHS,
    ACTION,
    "binary",
    "cache",
];
pub(super) const WORKING_DIRECTORY: &str = "working-directory";
pub(super) const PATHS: &str = "paths";
pub(super) const ACTION: &str = "uses";

/// From the strictest.
const LEVELS: [&str; 4] = ["note", "warning", "error", "never"];

/// The options that bear on the verdict.
#[derive(Debug, Clone, Default)]
pub(super) struct Options(BTreeMap<&'static str, Written>);

impl Options {
    /// An empty value unsets it, as it does for the command.
    pub(super) fn set(&mut self, name: &str, value: Written) {
        let Some(name) = NAMES.into_iter().find(|known| *known == name) else {
            return;
        };
        if value.text.trim().is_empty() {
            self.0.remove(name);
        } else {
            self.0.insert(name, value);
        }
    }

    pub(super) fn set_variable(&mut self, variable: &str, value: Written) {
        if let Some(name) = variable.strip_prefix("SKILLWIRE_") {
            self.set(&name.to_ascii_lowercase().replace('_', "-"), value);
        }
    }

    /// Takes the `env` of a workflow, a job or a step.
    pub(super) fn set_environment(&mut self, source: &Arc<Source>, holder: &Node) {
        for field in holder.get("env").map_or(&[][..], Node::fields) {
            let value = field.value.as_text().unwrap_or_default();
            self.set_variable(&field.key, Written::new(value, source, &field.value));
        }
    }

    /// The Action passes its inputs as variables, so a step cannot count on its own to make the check stricter.
    pub(super) fn drop_stricter(&mut self) {
        self.0.retain(|name, value| match *name {
            "fail-on" => !LEVELS[..2].contains(&&*value.text),
            name => !matches!(name, "fail-on-gap" | "scope"),
        });
    }

    fn value(&self, name: &str) -> Option<String> {
        let value = expression::bare(&self.0.get(name)?.text);
        Some(expression::literal(&value).unwrap_or(&value).to_owned())
    }

    pub(super) fn uploads_sarif(&self) -> bool {
        !self.is_on("no-upload-sarif")
            && (self.is_on("upload-sarif") || !self.0.contains_key("upload-sarif"))
    }

    fn is_on(&self, name: &str) -> bool {
        const OFF: [&str; 6] = ["n", "no", "f", "false", "off", "0"];
        self.value(name)
            .is_some_and(|value| !OFF.contains(&&*value.to_ascii_lowercase()))
    }

    fn path(&self, name: &str) -> Option<String> {
        let value = self.value(name)?;
        let value = value.trim_start_matches("github.workspace");
        Some(paths::normalise("", value).unwrap_or_else(|| value.to_owned()))
    }

    /// Where it runs, from the root.
    fn directory(&self) -> String {
        let [outer, inner] =
            [WORKING_DIRECTORY, "directory"].map(|name| self.path(name).unwrap_or_default());
        paths::normalise(&outer, &inner).unwrap_or(inner)
    }
}

/// One side's options, with the command that gives them their defaults.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub(super) options: &'a Options,
    pub(super) is_ci: bool,
}

impl Run<'_> {
    fn config_from(self) -> String {
        let default = if self.is_ci { "base" } else { "head" };
        self.options
            .value("config-from")
            .unwrap_or_else(|| default.to_owned())
    }

    fn is_online(self) -> bool {
        !self.options.is_on("offline") && (self.is_ci || self.options.is_on("online"))
    }

    fn compares(self) -> bool {
        let base = self.options.value("base");
        self.is_ci
            || self.options.is_on("staged")
            || base
                .is_some_and(|base| !matches!(&*base, "HEAD" | "@" | "github.sha" | "$GITHUB_SHA"))
    }
}

/// `step` is where an option that is no longer written is reported.
pub(super) fn laxer(
    old: Run<'_>,
    new: Run<'_>,
    step: &Location,
    moved: Moved<'_>,
) -> Vec<Weakening> {
    let (had, has) = (old.options, new.options);
    let mut found = Vec::new();
    let mut tell = |name: &str, words: String| {
        let location = has
            .0
            .get(name)
            .map_or(step, |value| &value.location)
            .clone();
        found.push(Weakening {
            key: name.to_owned(),
            words,
            location,
        });
    };
    let shown = |name: &str| {
        code(&mask::without_credentials(&mask::passwords(
            &has.value(name).unwrap_or_default(),
        )))
    };

    let [was, is] = [had, has].map(|options| {
        options
            .value("fail-on")
            .unwrap_or_else(|| "error".to_owned())
    });
    // An expression that cannot be read may come to any level, and is held against the default when it goes.
    let (before, after) = (ranks(&was, 2), ranks(&is, 3));
    if was != is
        && (after.iter().min() > before.iter().min() || after.iter().max() > before.iter().max())
    {
        tell(
            "fail-on",
            format!(
                "takes `fail-on` from {} to {}, so fewer findings fail the check",
                code(&was),
                code(&is)
            ),
        );
    }
    if had.is_on("fail-on-gap") && !has.is_on("fail-on-gap") {
        tell(
            "fail-on-gap",
            "turns `fail-on-gap` off, so an outage passes the check".to_owned(),
        );
    }
    if old.config_from() != "head"
        && new.config_from() != "base"
        && old.config_from() != new.config_from()
    {
        tell("config-from", "takes the configuration from the head, so a pull request can switch off its own checks".to_owned());
    }
    if had.value("scope").as_deref() == Some("all") && has.value("scope").as_deref() != Some("all")
    {
        tell(
            "scope",
            "narrows `scope` from `all` to what a change touches".to_owned(),
        );
    }
    if old.is_online() && !new.is_online() {
        tell(
            "offline",
            "runs skillwire offline, so advisories, policies and pinned sources are not looked up"
                .to_owned(),
        );
    }
    if old.compares() && !new.compares() {
        tell(
            "base",
            "leaves skillwire no base to compare with, so it cannot report new powers or crossed tripwires"
                .to_owned(),
        );
    }
    if has.is_on("allow-workspace-drift") && !had.is_on("allow-workspace-drift") {
        tell(
            "allow-workspace-drift",
            "lets a source's checkout differ from its pin".to_owned(),
        );
    }
    if has.is_on("cache") && !had.is_on("cache") {
        tell(
            "cache",
            "runs skillwire from a cache, which another job of a pull request can write".to_owned(),
        );
    }
    if has.value("comments").as_deref() == Some("none")
        && had.value("comments") != has.value("comments")
    {
        tell(
            "comments",
            "turns skillwire's comments off, so reviewers see less of what it finds".to_owned(),
        );
    }

    let follows = |from: &str, to: &str| from == to || moved(from).as_deref() == Some(to);
    let [was, is] = [had, has].map(|options| match options.path("config") {
        Some(file) => paths::join(&options.directory(), &file),
        None => FILE_NAME.to_owned(),
    });
    if !follows(&was, &is) {
        tell(
            "config",
            format!(
                "gives skillwire the configuration {} in the place of {}",
                code(&is),
                code(&was)
            ),
        );
    }
    let (was, is) = (had.directory(), has.directory());
    if !paths::within(&is, &was) && !follows(&was, &is) {
        let name = if has.0.contains_key("directory") {
            "directory"
        } else {
            WORKING_DIRECTORY
        };
        tell(
            name,
            format!(
                "runs skillwire in {}, so it checks nothing outside that",
                code(&is)
            ),
        );
    }
    if let Some(is) = has.value(PATHS) {
        let was = had.value(PATHS).unwrap_or_else(|| ".".to_owned());
        let normal = |path: &str| paths::normalise("", path).unwrap_or_else(|| path.to_owned());
        let is_kept = |path: &str| {
            is.split(' ').take(64).any(|kept| {
                paths::within(&normal(kept), &normal(path)) || follows(&normal(path), &normal(kept))
            })
        };
        if was != is && !was.split(' ').all(is_kept) {
            tell(PATHS, format!("has skillwire check only {}", code(&is)));
        }
    }
    for name in [
        "advisory-db",
        "osv-url",
        "deps-dev-url",
        "policy-endpoint",
        "binary",
        "head",
    ] {
        if has.value(name).is_some()
            && has.value(name) != had.value(name)
            && (name != "head" || had.value(name).is_some())
        {
            tell(
                name,
                format!("points skillwire's {} at {}", code(name), shown(name)),
            );
        }
    }
    if had.value(ACTION).is_some()
        && has.value(ACTION).is_some()
        && had.value(ACTION) != has.value(ACTION)
    {
        tell(ACTION, format!("takes the Action from {}", shown(ACTION)));
    }
    found
}

/// The places in [`LEVELS`] that a value of `fail-on` may have.
fn ranks(value: &str, unknown: usize) -> Vec<usize> {
    let levels = expression::results(value).unwrap_or_else(|| vec![value]);
    let rank = |level| LEVELS.iter().position(|known| *known == level);
    levels
        .into_iter()
        .map(|level| rank(level).unwrap_or(unknown))
        .collect()
}
