//! The words for what code reaches. Each completes "it can …".

use super::access::{ANY, Access, AccessKind};
use crate::checks::power::risk::MOST_NAMED;
use crate::text::phrase::{code, list, short_list};

/// How many targets of one kind a sentence names. Credentials are all named.
const NAMED: usize = 5;

/// The words before the targets of `access`, and its target in words, which is empty if it has none.
pub(super) fn parts(access: &Access) -> (&'static str, String) {
    let verb = match access.kind {
        AccessKind::CredentialFile
        | AccessKind::Environment
        | AccessKind::Secret
        | AccessKind::EnvFile => "read ",
        AccessKind::CredentialCommand => "take credentials from ",
        AccessKind::Write => "write to ",
        AccessKind::Binary => "run or unpack ",
        AccessKind::Host => "contact ",
        AccessKind::Install => "install ",
        AccessKind::Sudo => "use ",
        AccessKind::OwnState => "keep state in ",
    };
    let object = match (access.kind, access.target.as_str()) {
        (AccessKind::Environment, _) => "the whole environment".to_owned(),
        (AccessKind::Host, ANY) => "a host that cannot be worked out".to_owned(),
        (AccessKind::Install, ANY) => "packages that cannot be worked out".to_owned(),
        // An installer that is given no package reads a list of them.
        (AccessKind::Install, command) if command.contains(' ') => {
            format!("packages with {}", code(command))
        }
        (_, target) => code(target),
    };
    (verb, object)
}

/// One clause for each verb, in the order of `accesses`.
pub(in crate::checks::power) fn sentence<'a>(accesses: impl Iterator<Item = &'a Access>) -> String {
    let mut clauses: Vec<(&str, Vec<&Access>)> = Vec::new();
    for access in accesses {
        let verb = parts(access).0;
        match clauses.iter_mut().find(|(own, _)| *own == verb) {
            Some((_, listed)) => listed.push(access),
            None => clauses.push((verb, vec![access])),
        }
    }
    let has_lists = clauses.iter().any(|(_, listed)| listed.len() > 1);
    let mut clauses: Vec<_> = clauses
        .into_iter()
        .map(|(verb, listed)| clause(verb, listed))
        .collect();
    // A comma keeps the last clause apart from a list before it.
    match clauses.pop() {
        Some(last) if has_lists && !clauses.is_empty() => {
            format!("{}, and {last}", clauses.join(", "))
        }
        last => list(clauses.into_iter().chain(last)),
    }
}

fn clause(verb: &str, mut listed: Vec<&Access>) -> String {
    // Names read best before phrases.
    listed.sort_by_key(|it| !it.kind.is_credential() && !parts(it).1.starts_with('`'));
    let credentials = listed.iter().filter(|it| it.kind.is_credential()).count();
    let objects = listed.iter().map(|access| parts(access).1);
    format!(
        "{verb}{}",
        short_list(objects, credentials.clamp(NAMED, MOST_NAMED))
    )
}
