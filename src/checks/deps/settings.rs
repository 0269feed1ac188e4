//! `[deps]`: the policy for dependencies.

use percent_encoding::percent_decode_str;
use schemars::JsonSchema;
use serde::Deserialize;

use super::formats::advisory::{Advisory, Severity};
use super::formats::{Dependency, Ecosystem, Scope, licence};
use crate::checks::settings::{Loosening, lacking};
use crate::text::phrase;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Deps {
    /// The least severity at which an advisory is an error.
    pub(crate) fail_on_severity: Severity,
    /// The scopes in which an advisory can be an error, and in which licences are judged.
    pub(crate) fail_on_scopes: Vec<Scope>,
    /// SPDX ids. If there are any, a package that cannot be used under them is an error.
    #[serde(alias = "allow-licences")]
    pub(crate) allow_licenses: Vec<LicenceId>,
    /// Packages whose licence is not judged.
    #[serde(alias = "allow-dependencies-licences")]
    pub(crate) allow_dependencies_licenses: Packages,
    /// Advisories that are accepted, each by any of its ids.
    #[serde(alias = "allow-ghsas")]
    pub(crate) allow_advisories: Vec<String>,
    /// Packages that must not be used.
    pub(crate) deny_packages: Packages,
    /// Packages from a private registry. Their names are never sent anywhere.
    pub(crate) private: Packages,
}

impl Default for Deps {
    fn default() -> Self {
        Self {
            fail_on_severity: Severity::High,
            fail_on_scopes: vec![Scope::Production],
            allow_licenses: Vec::new(),
            allow_dependencies_licenses: Packages::default(),
            allow_advisories: Vec::new(),
            deny_packages: Packages::default(),
            private: Packages::default(),
        }
    }
}

impl Deps {
    pub(crate) fn accepts(&self, advisory: &Advisory) -> bool {
        advisory.ids().any(|id| {
            self.allow_advisories
                .iter()
                .any(|allowed| allowed.eq_ignore_ascii_case(id))
        })
    }

    /// How it lets through what `old` did not.
    pub(crate) fn loosenings(&self, old: &Self) -> Vec<Loosening> {
        let listing =
            |key, template, entries: &[&str]| Loosening::listing(&["deps", key], template, entries);
        let plain = |key, words| Loosening::new(&["deps", key], words);
        let advisories = lacking(&self.allow_advisories, &old.allow_advisories, |id| {
            id.to_ascii_uppercase()
        });
        let advisories: Vec<_> = advisories.into_iter().map(String::as_str).collect();
        let licences = lacking(&self.allow_licenses, &old.allow_licenses, |id| {
            id.0.to_ascii_uppercase()
        });
        let licences: Vec<_> = licences.into_iter().map(AsRef::as_ref).collect();
        let drops_scope = old
            .fail_on_scopes
            .iter()
            .any(|scope| !self.fail_on_scopes.contains(scope));
        let found = [
            (self.fail_on_severity > old.fail_on_severity).then(|| {
                plain(
                    "fail-on-severity",
                    "raises `fail-on-severity`, so advisories that failed the check now pass",
                )
            }),
            drops_scope.then(|| {
                plain(
                    "fail-on-scopes",
                    "takes a scope out of `fail-on-scopes`, so its advisories and licences pass",
                )
            }),
            match (
                old.allow_licenses.is_empty(),
                self.allow_licenses.is_empty(),
            ) {
                (true, _) => None,
                (false, true) => Some(plain(
                    "allow-licenses",
                    "empties `allow-licenses`, so every licence is allowed",
                )),
                (false, false) => listing("allow-licenses", "allows packages under {}", &licences),
            },
            listing(
                "allow-dependencies-licenses",
                "stops judging the licence of {}",
                &self
                    .allow_dependencies_licenses
                    .beyond(&old.allow_dependencies_licenses),
            ),
            listing("allow-advisories", "accepts the advisory {}", &advisories),
            listing(
                "deny-packages",
                "no longer denies {}",
                &old.deny_packages.beyond(&self.deny_packages),
            ),
            listing(
                "private",
                "calls {} private, so no advisory is looked up for it",
                &self.private.beyond(&old.private),
            ),
        ];
        found.into_iter().flatten().collect()
    }
}

/// An id on the SPDX licence list.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub(crate) struct LicenceId(String);

impl TryFrom<String> for LicenceId {
    type Error = String;

    fn try_from(id: String) -> Result<Self, String> {
        if licence::is_known(&id) {
            return Ok(Self(id));
        }
        let nearest = phrase::nearest(&id, licence::ids()).unwrap_or("MIT");
        Err(format!(
            "{} is not an SPDX licence id. The nearest is `{nearest}`",
            phrase::code(&id)
        ))
    }
}

impl AsRef<str> for LicenceId {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

/// Each a name, `name@version`, a prefix that ends in `*`, or a package URL such as `pkg:npm/left-pad`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
pub(crate) struct Packages(#[schemars(with = "Vec<String>")] Vec<Pattern>);

impl Packages {
    /// The names in those of its patterns that none of `other`'s covers.
    fn beyond<'a>(&'a self, other: &'a Self) -> Vec<&'a str> {
        /// Later patterns cover only their equals, so that the cost stays linear.
        const MOST_PATTERNS: usize = 256;
        let unequal = lacking(&self.0, &other.0, |pattern| {
            (pattern.ecosystem, &pattern.name, &pattern.version)
        });
        let is_covered = |pattern: &Pattern| {
            other
                .0
                .iter()
                .take(MOST_PATTERNS)
                .any(|wide| wide.covers(pattern))
        };
        unequal
            .into_iter()
            .filter(|pattern| !is_covered(pattern))
            .map(|pattern| pattern.name.as_str())
            .collect()
    }

    pub(crate) fn contains(&self, ecosystem: Ecosystem, dependency: &Dependency) -> bool {
        self.0.iter().any(|pattern| {
            let name = ecosystem.normalise(&pattern.name);
            let is_named = name
                .strip_suffix('*')
                .map_or(name == dependency.name, |start| {
                    dependency.name.starts_with(start)
                });
            is_named
                && pattern.ecosystem.is_none_or(|only| only == ecosystem)
                && (pattern.version.is_none() || pattern.version == dependency.version)
        })
    }
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
struct Pattern {
    ecosystem: Option<Ecosystem>,
    name: String,
    version: Option<String>,
}

impl Pattern {
    fn covers(&self, other: &Self) -> bool {
        self.name
            .strip_suffix('*')
            .map_or(self.name == other.name, |start| {
                other.name.starts_with(start)
            })
            && (self.ecosystem.is_none() || self.ecosystem == other.ecosystem)
            && (self.version.is_none() || self.version == other.version)
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (ecosystem, rest) = match text
            .strip_prefix("pkg:")
            .map(|url| url.split_once('/').unwrap_or((url, "")))
        {
            None => (None, text.as_str()),
            Some(("npm", rest)) => (Some(Ecosystem::Npm), rest),
            Some(("pypi", rest)) => (Some(Ecosystem::PyPi), rest),
            Some(("golang", rest)) => (Some(Ecosystem::Go), rest),
            Some(("cargo", rest)) => (Some(Ecosystem::Cargo), rest),
            Some(("maven", rest)) => (Some(Ecosystem::Maven), rest),
            Some(("gem", rest)) => (Some(Ecosystem::RubyGems), rest),
            Some((kind, _)) => {
                return Err(format!(
                    "{} is not a package type. Use npm, pypi, golang, cargo, maven or gem",
                    phrase::code(kind)
                ));
            }
        };
        let (name, version) = match rest.rsplit_once('@') {
            Some((name, version)) if !name.is_empty() => {
                (name, Some(version.trim_start_matches('v').to_owned()))
            }
            _ => (rest, None),
        };
        let name = percent_decode_str(name).decode_utf8_lossy();
        let name = if ecosystem == Some(Ecosystem::Maven) {
            name.replace('/', ":")
        } else {
            name.into_owned()
        };
        if name.is_empty() || name.trim_end_matches('*').contains(['*', ' ']) {
            return Err(format!(
                "{} is not a package. Write a name, which may end in `*` or `@version`",
                phrase::code(&text)
            ));
        }
        Ok(Self {
            ecosystem,
            name,
            version,
        })
    }
}
