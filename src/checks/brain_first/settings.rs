//! The `[brain-first]` table.

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::formats::{Pattern, Signals};
use crate::checks::settings::{ConfigError, Loosening, lacking};
use crate::text::paths;
use crate::text::phrase::code;

/// The rule that a skill asks the team's own knowledge base before an outside service.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct BrainFirst {
    /// Whether it gives findings. By default it does where the repository uses the convention.
    enabled: Option<bool>,
    /// Regular expressions for outside look-ups, in place of the built-in ones.
    #[schemars(with = "Option<Vec<String>>")]
    outside: Option<Vec<Spanned<String>>>,
    /// Regular expressions for outside look-ups, beside the others.
    #[schemars(with = "Vec<String>")]
    extend_outside: Vec<Spanned<String>>,
    /// Regular expressions for asking the knowledge base, in place of the built-in ones.
    #[schemars(with = "Option<Vec<String>>")]
    brain: Option<Vec<Spanned<String>>>,
    /// One line of Markdown that declares the convention. The fix inserts it.
    #[schemars(with = "Option<String>")]
    callout: Option<Spanned<String>>,
    /// The page that explains the convention, from the root. The built-in callout links to it.
    convention: Option<String>,
    #[serde(skip)]
    compiled: [Option<Vec<Pattern>>; 3],
}

impl BrainFirst {
    /// Compiles the patterns, which [`Self::signals`] then gives.
    pub(crate) fn prepare(&mut self) -> Result<(), ConfigError> {
        let is_one_line = |text: &str| text.trim().lines().count() == 1;
        if let Some(callout) = self
            .callout
            .as_ref()
            .filter(|callout| !is_one_line(callout.get_ref()))
        {
            let message = "the callout must be one line of text. Write one, or remove the key.";
            return Err(ConfigError::new(callout.span(), message.to_owned()));
        }
        let compile = |list: Option<&Vec<_>>| {
            list.map(|list| list.iter().map(pattern).collect())
                .transpose()
        };
        let more = (!self.extend_outside.is_empty()).then_some(&self.extend_outside);
        self.compiled = [
            compile(self.outside.as_ref())?,
            compile(more)?,
            compile(self.brain.as_ref())?,
        ];
        Ok(())
    }

    pub(crate) fn signals(&self) -> Signals<'_> {
        let [outside, more, brain] = self.compiled.each_ref().map(Option::as_deref);
        let callout = self
            .callout
            .as_ref()
            .map(|callout| callout.get_ref().trim());
        Signals {
            outside,
            more_outside: more.unwrap_or_default(),
            brain,
            callout,
        }
    }

    /// `None` if it is left to the repository's files. To describe a knowledge base is to use the convention.
    pub(crate) fn is_enabled(&self) -> Option<bool> {
        let is_described = self.compiled.iter().any(Option::is_some)
            || self.callout.is_some()
            || self.convention.is_some();
        self.enabled.or(is_described.then_some(true))
    }

    /// How it lets through what `old` did not.
    pub(crate) fn loosenings(&self, old: &Self) -> Vec<Loosening> {
        let plain = |key, words| Loosening::new(&["brain-first", key], words);
        match (old.is_enabled(), self.is_enabled()) {
            (Some(false), _) => return Vec::new(),
            // To switch it on is to adopt the rule, in whatever terms.
            (None, _) if self.enabled == Some(true) => return Vec::new(),
            (_, Some(false)) => return vec![plain("enabled", "switches the brain-first rule off")],
            (Some(true), None) => {
                return vec![plain(
                    "enabled",
                    "no longer switches the brain-first rule on",
                )];
            }
            _ => {}
        }
        let outside = |settings: &Self| -> Vec<String> {
            let written = settings
                .outside
                .iter()
                .flatten()
                .chain(&settings.extend_outside);
            written.map(|pattern| pattern.get_ref().clone()).collect()
        };
        let (had, has) = (outside(old), outside(self));
        let asks_otherwise = match (&old.brain, &self.brain) {
            (Some(had), Some(has)) => !lacking(has, had, Spanned::get_ref).is_empty(),
            (had, has) => had.is_some() != has.is_some(),
        };
        let found = [
            (old.outside.is_none() && self.outside.is_some()).then(|| {
                plain(
                    "outside",
                    "replaces the built-in outside services of the brain-first rule",
                )
            }),
            Loosening::listing(
                &["brain-first", "extend-outside"],
                "no longer counts {} as an outside service",
                &lacking(&had, &has, String::as_str),
            ),
            asks_otherwise
                .then(|| plain("brain", "counts other text as asking the knowledge base")),
            (self.callout.is_some() && self.signals().callout != old.signals().callout)
                .then(|| plain("callout", "counts another line as the brain-first callout")),
        ];
        found.into_iter().flatten().collect()
    }

    pub(crate) fn convention(&self) -> Option<String> {
        paths::normalise("", self.convention.as_ref()?)
    }
}

fn pattern(written: &Spanned<String>) -> Result<Pattern, ConfigError> {
    Pattern::new(written.get_ref()).map_err(|cause| {
        let shown = code(written.get_ref());
        ConfigError::new(
            written.span(),
            format!("the pattern {shown} cannot be used: {cause}. Correct or remove it."),
        )
    })
}
