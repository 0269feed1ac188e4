//! Version ranges: how tightly one pins, and which versions it takes.

use std::cmp::Ordering;

use super::{Ecosystem, version};

/// The language that a range is written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Npm,
    Pep440,
    Poetry,
    Cargo,
    Gem,
    Maven,
    /// A go.mod names one version.
    Go,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Pin {
    Exact(String),
    /// Several versions, below some bound.
    Bounded,
    Wide(Width),
    /// It is no range, or it is kept elsewhere.
    Unknown,
}

/// Why a range takes releases that do not exist yet, however much they break.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Width {
    Any,
    /// A name such as `latest`, which its publisher moves.
    Tag,
    NoUpperBound,
}

/// An operator and a version.
type Clause<'a> = (&'a str, &'a str);

impl Dialect {
    pub(crate) fn pin(self, range: &str) -> Pin {
        let range = range.trim();
        match self {
            Self::Go => return Pin::Exact(range.to_owned()),
            Self::Maven => return maven_pin(range),
            _ if range.contains(['$', '{', '%']) => return Pin::Unknown,
            _ => {}
        }
        let mut pins = alternatives(range).map(|alternative| self.pin_of(&clauses(alternative)));
        let first = pins.next().unwrap_or(Pin::Wide(Width::Any));
        pins.fold(first, |widest, pin| match (widest, pin) {
            (Pin::Wide(width), _) | (_, Pin::Wide(width)) => Pin::Wide(width),
            _ => Pin::Bounded,
        })
    }

    fn pin_of(self, clauses: &[Clause<'_>]) -> Pin {
        let is_any = |version: &str| {
            version
                .split('.')
                .all(|part| matches!(part, "" | "*" | "x" | "X"))
        };
        let is_version = |version: &str| {
            version
                .trim_start_matches('v')
                .starts_with(|c: char| c.is_ascii_digit())
        };
        if clauses.iter().all(|&(_, version)| is_any(version)) {
            return Pin::Wide(Width::Any);
        }
        match clauses {
            [("", tag)] if self == Self::Npm && !is_version(tag) => return Pin::Wide(Width::Tag),
            [_, ("", "-"), _] => return Pin::Bounded,
            _ if !clauses
                .iter()
                .all(|&(_, version)| is_version(version) || is_any(version)) =>
            {
                return Pin::Unknown;
            }
            _ => {}
        }
        if let Some((_, version)) = clauses.iter().find(|&&clause| self.is_exact(clause)) {
            return Pin::Exact(version.trim_start_matches('v').to_owned());
        }
        let is_open = |&(operator, version): &Clause<'_>| {
            matches!(operator, ">" | ">=" | "!=") || is_any(version)
        };
        if clauses.iter().all(is_open) {
            Pin::Wide(Width::NoUpperBound)
        } else {
            Pin::Bounded
        }
    }

    fn is_exact(self, (operator, version): Clause<'_>) -> bool {
        let release = || {
            version
                .split(['-', '+'])
                .next()
                .unwrap_or(version)
                .split('.')
        };
        let wildcard = release().any(|part| matches!(part, "*" | "x" | "X"));
        !wildcard
            && match self {
                Self::Npm => matches!(operator, "" | "=") && release().count() >= 3,
                Self::Cargo => operator == "=" && release().count() >= 3,
                Self::Pep440 => matches!(operator, "==" | "==="),
                _ => matches!(operator, "" | "=" | "==" | "==="),
            }
    }

    /// Whether `range` takes `version`; `None` if either cannot be read.
    pub(crate) fn allows(self, range: &str, version: &str) -> Option<bool> {
        let by_clause = |holds: fn(Clause<'_>, &str) -> Option<bool>| {
            alternatives(range).try_fold(false, |any, alternative| {
                let all = clauses(alternative)
                    .into_iter()
                    .try_fold(true, |all, clause| Some(all & holds(clause, version)?));
                Some(any | all?)
            })
        };
        match self {
            _ if matches!(self.pin(range), Pin::Wide(Width::Any | Width::Tag)) => Some(true),
            Self::Npm => {
                let version = nodejs_semver::Version::parse(version).ok()?;
                Some(
                    nodejs_semver::Range::parse(range)
                        .ok()?
                        .satisfies_with_prerelease(&version, true),
                )
            }
            Self::Cargo => Some(
                semver::VersionReq::parse(range)
                    .ok()?
                    .matches(&version.parse().ok()?),
            ),
            Self::Pep440 | Self::Poetry => by_clause(python_holds),
            Self::Gem => by_clause(gem_holds),
            Self::Go => Some(range == version),
            Self::Maven => None,
        }
    }
}

fn alternatives(range: &str) -> impl Iterator<Item = &str> {
    range
        .split('|')
        .filter(|alternative| !alternative.is_empty())
}

/// The clauses of `>= 1.2, <2`, whether commas or spaces part them.
fn clauses(range: &str) -> Vec<Clause<'_>> {
    let is_operator = |c: char| "<>=!~^".contains(c);
    let is_gap = |c: char| c == ',' || c.is_whitespace();
    let mut clauses = Vec::new();
    let mut rest = range.trim_start_matches(is_gap);
    while !rest.is_empty() {
        let (operator, after) = rest.split_at(rest.find(|c| !is_operator(c)).unwrap_or(rest.len()));
        let after = after.trim_start();
        let (version, after) = after.split_at(after.find(is_gap).unwrap_or(after.len()));
        clauses.push((operator, version));
        rest = after.trim_start_matches(is_gap);
    }
    clauses
}

fn maven_pin(range: &str) -> Pin {
    let only = range
        .strip_prefix('[')
        .and_then(|range| range.strip_suffix(']'))
        .filter(|only| !only.contains(','));
    match range {
        _ if range.is_empty() || range.contains("${") => Pin::Unknown,
        "LATEST" | "RELEASE" => Pin::Wide(Width::Tag),
        _ if range.replace(' ', "").ends_with(",)") => Pin::Wide(Width::NoUpperBound),
        _ if only.is_none() && range.starts_with(['[', '(']) => Pin::Bounded,
        _ => Pin::Exact(only.unwrap_or(range).trim().to_owned()),
    }
}

/// The leading numbers of a version.
fn numbers(version: &str) -> Vec<u64> {
    version
        .split('.')
        .map_while(|part| part.parse().ok())
        .collect()
}

/// Whether `version` is at least `floor`, and has the same first `kept` numbers.
fn stays_within(ecosystem: Ecosystem, floor: &str, kept: usize, version: &str) -> bool {
    let first = |version| {
        numbers(version)
            .into_iter()
            .chain(std::iter::repeat(0))
            .take(kept)
    };
    version::compare(ecosystem, version, floor).is_ge() && first(floor).eq(first(version))
}

/// PEP 440's operators, with Poetry's `^`, `~` and bare version.
fn python_holds((operator, bound): Clause<'_>, version: &str) -> Option<bool> {
    let written = numbers(bound);
    let kept = match operator {
        _ if bound == "*" => return Some(true),
        "^" => written
            .iter()
            .position(|&number| number != 0)
            .map_or(written.len(), |first| first + 1),
        "~" => written.len().min(2),
        _ => {
            let operator = if matches!(operator, "" | "=") {
                "=="
            } else {
                operator
            };
            let specifier: pep440_rs::VersionSpecifier =
                format!("{operator}{bound}").parse().ok()?;
            return Some(specifier.contains(&version.parse().ok()?));
        }
    };
    let release: pep440_rs::Version = version.parse().ok()?;
    let same_start = (0..kept).all(|at| release.release().get(at).unwrap_or(&0) == &written[at]);
    Some(same_start && version::compare(Ecosystem::PyPi, version, bound).is_ge())
}

fn gem_holds((operator, bound): Clause<'_>, version: &str) -> Option<bool> {
    let holds = match operator {
        "~>" => {
            let kept = numbers(bound).len().saturating_sub(1).max(1);
            return Some(stays_within(Ecosystem::RubyGems, bound, kept, version));
        }
        "" | "=" => Ordering::is_eq,
        "!=" => Ordering::is_ne,
        ">" => Ordering::is_gt,
        ">=" => Ordering::is_ge,
        "<" => Ordering::is_lt,
        "<=" => Ordering::is_le,
        _ => return None,
    };
    Some(holds(version::compare(Ecosystem::RubyGems, version, bound)))
}

#[cfg(test)]
mod tests {
    use super::Dialect::{Cargo, Gem, Maven, Npm, Pep440, Poetry};
    use super::*;

    #[test]
    fn the_same_text_pins_differently_in_each_dialect() {
        let exact = |version: &str| Pin::Exact(version.to_owned());
        for (dialect, range, pin) in [
            (Npm, "1.2.3", exact("1.2.3")),
            (Npm, "1.2", Pin::Bounded),
            (Npm, "1.0.0 - 2.0.0", Pin::Bounded),
            (Npm, "^1 || >=3", Pin::Wide(Width::NoUpperBound)),
            (Npm, "next", Pin::Wide(Width::Tag)),
            (Npm, "", Pin::Wide(Width::Any)),
            (Npm, "{{version}}", Pin::Unknown),
            (Cargo, "1.2.3", Pin::Bounded),
            (Cargo, "=1.2.3", exact("1.2.3")),
            (Poetry, "1.2", exact("1.2")),
            (Pep440, "== 1.*", Pin::Bounded),
            (Pep440, ">=1,!=1.5", Pin::Wide(Width::NoUpperBound)),
            (Maven, "[1,2)", Pin::Bounded),
            (Maven, "[1.5]", exact("1.5")),
        ] {
            assert_eq!(dialect.pin(range), pin, "{dialect:?} {range}");
        }
    }

    #[test]
    fn a_range_ends_where_its_dialect_says() {
        for (dialect, range, last, first_outside) in [
            (Npm, "^0.2.1", "0.2.9", "0.3.0"),
            (Cargo, "1.2", "1.9.0+build", "2.0.0"),
            (Poetry, "^0.2", "0.2.9", "0.3"),
            (Poetry, "~1.2.1 || 1.4", "1.4.0", "1.3"),
            (Pep440, "~=1.1", "1.9", "2.0"),
            (Gem, "~> 1.2", "1.9", "2.0"),
            (Gem, "~> 1.2.0, >= 1.2.1", "1.2.9", "1.3"),
        ] {
            assert_eq!(dialect.allows(range, last), Some(true), "{range}");
            assert_eq!(dialect.allows(range, first_outside), Some(false), "{range}");
        }
    }
}
