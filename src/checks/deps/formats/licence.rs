//! What a licence expression asks of those who use the package.

use spdx::expression::{ExprNode, Operator};
use spdx::{Expression, LicenseReq, ParseMode};

/// From the mildest to the strictest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Class {
    Permissive,
    WeakCopyleft,
    StrongCopyleft,
    Proprietary,
    Unknown,
}

impl Class {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Permissive => "permissive",
            Self::WeakCopyleft => "weak_copyleft",
            Self::StrongCopyleft => "strong_copyleft",
            Self::Proprietary => "proprietary",
            Self::Unknown => "unknown",
        }
    }
}

/// Takes the old spellings that registries hold, and guesses at none.
const MODE: ParseMode = ParseMode {
    allow_slash_as_or_operator: true,
    allow_imprecise_license_names: false,
    allow_postfix_plus_on_gpl: true,
    allow_deprecated: true,
    allow_unknown: true,
};

/// Starts of SPDX ids. The first that fits decides.
const CLASSES: &[(Class, &[&str])] = &[
    (
        Class::Proprietary,
        &[
            "BUSL-",
            "CC-BY-NC",
            "CC-BY-ND",
            "Elastic-",
            "FSL-",
            "PolyForm-",
        ],
    ),
    (
        Class::StrongCopyleft,
        &[
            "AGPL-",
            "CC-BY-SA-",
            "EUPL-",
            "GPL-",
            "OSL-",
            "RPL-",
            "SSPL-",
            "Sleepycat",
        ],
    ),
    (
        Class::WeakCopyleft,
        &["CDDL-", "CPL-", "EPL-", "LGPL-", "MPL-", "MS-RL", "OFL-"],
    ),
    (
        Class::Permissive,
        &[
            "0BSD",
            "AFL-",
            "Apache-",
            "Artistic-2",
            "BSD-1-",
            "BSD-2-",
            "BSD-3-",
            "BSD-4-",
            "BSL-1.0",
            "BlueOak-",
            "CC-BY-",
            "CC0-",
            "CDLA-Permissive-",
            "HPND",
            "ISC",
            "MIT",
            "NCSA",
            "OpenSSL",
            "PSF-",
            "PostgreSQL",
            "Python-",
            "Unicode-",
            "Unlicense",
            "WTFPL",
            "X11",
            "Zlib",
        ],
    ),
];

/// `A OR B` has the milder class of the two, and `A AND B` the stricter.
pub(crate) fn class(text: &str) -> Class {
    let lower = text.to_ascii_lowercase();
    let parsed = expression(text).and_then(|expression| {
        let mut stack = Vec::new();
        for node in expression.iter() {
            let class = match node {
                ExprNode::Req(term) => class_of(&term.req),
                ExprNode::Op(Operator::Or) => Class::min(stack.pop()?, stack.pop()?),
                ExprNode::Op(Operator::And) => Class::max(stack.pop()?, stack.pop()?),
            };
            stack.push(class);
        }
        stack.pop()
    });
    match parsed.filter(|&class| class != Class::Unknown) {
        _ if lower == "unlicensed" => Class::Proprietary,
        Some(class) => class,
        None if lower.contains("proprietary") || lower.contains("commercial") => Class::Proprietary,
        // One choice that cannot be read leaves the others open.
        None if !text.contains(['(', ')']) && text.contains(" OR ") => text
            .split(" OR ")
            .map(class)
            .min()
            .unwrap_or(Class::Unknown),
        None => Class::Unknown,
    }
}

fn class_of(term: &LicenseReq) -> Class {
    let Some(id) = term.license.id() else {
        return Class::Unknown;
    };
    let listed = CLASSES
        .iter()
        .find(|(_, starts)| starts.iter().any(|start| id.name.starts_with(start)));
    let allows_linking = term.addition.as_ref().is_some_and(|exception| {
        ["Classpath-", "GCC-", "Universal-FOSS-"]
            .iter()
            .any(|start| exception.to_string().starts_with(start))
    });
    match listed.map(|&(class, _)| class) {
        Some(Class::StrongCopyleft) if allows_linking => Class::WeakCopyleft,
        Some(class) => class,
        None if id.is_copyleft() => Class::StrongCopyleft,
        None if id.is_osi_approved() => Class::Permissive,
        None => Class::Unknown,
    }
}

/// Whether `id` is on the SPDX list.
pub(crate) fn is_known(id: &str) -> bool {
    spdx::license_id(id).is_some()
}

pub(crate) fn ids() -> impl Iterator<Item = &'static str> {
    spdx::identifiers::LICENSES
        .iter()
        .map(|licence| licence.name)
}

/// Whether the package can be used under the `allowed` SPDX ids alone.
pub(crate) fn is_within(text: &str, allowed: &[impl AsRef<str>]) -> bool {
    let family = |id: &'_ str| {
        id.trim_end_matches("-only")
            .trim_end_matches("-or-later")
            .to_owned()
    };
    let is_allowed = |term: &LicenseReq| {
        term.license.id().is_some_and(|id| {
            allowed
                .iter()
                .any(|ok| family(ok.as_ref()) == family(id.name))
        })
    };
    expression(text).is_some_and(|expression| expression.evaluate(is_allowed))
}

/// A longer text is a licence's whole wording, or junk.
fn expression(text: &str) -> Option<Expression> {
    const LONGEST: usize = 4096;
    (text.len() <= LONGEST).then(|| Expression::parse_mode(text, MODE).ok())?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_licence_is_classed_from_its_text_and_never_guessed() {
        for (text, expected) in [
            ("MIT/Apache-2.0", Class::Permissive),
            ("(GPL-2.0 OR MIT)", Class::Permissive),
            ("Public Domain OR MIT", Class::Permissive),
            ("Unlicense", Class::Permissive),
            ("EPL-2.0", Class::WeakCopyleft),
            ("LGPL-2.1+", Class::WeakCopyleft),
            (
                "GPL-2.0-only WITH Classpath-exception-2.0",
                Class::WeakCopyleft,
            ),
            ("MIT AND AGPL-3.0-or-later", Class::StrongCopyleft),
            ("UNLICENSED", Class::Proprietary),
            ("BSD", Class::Unknown),
            ("non-standard", Class::Unknown),
            ("SEE LICENSE IN LICENSE", Class::Unknown),
            ("", Class::Unknown),
        ] {
            assert_eq!(class(text), expected, "{text}");
        }
    }
}
