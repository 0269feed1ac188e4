//! Commands that run another in a container, or on another machine.

use crate::text::paths;
use crate::text::phrase::lists;

/// The options of those commands that take a value.
const VALUE_OPTIONS: &str = "-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name \
    --network --platform --index -c --container -n --namespace --context -l -o -F -J";

pub(super) struct Remote<'a> {
    /// Down to the container or the machine.
    pub(super) launcher: &'a [&'a str],
    pub(super) command: &'a [&'a str],
}

impl<'a> Remote<'a> {
    pub(super) fn of(words: &'a [&'a str]) -> Option<Self> {
        let program = paths::name(words.first()?);
        let verb = |verbs: &[&str]| words.iter().position(|word| verbs.contains(word));
        let mut at = 1 + match program {
            "docker" | "podman" | "docker-compose" => verb(&["exec", "run"])?,
            "kubectl" | "oc" => verb(&["exec"])?,
            "ssh" => 0,
            _ => return None,
        };
        let takes_value =
            |word: &str| lists(VALUE_OPTIONS, word) || (program, word) == ("ssh", "-i");
        let mut has_target = false;
        while let Some(word) = words.get(at) {
            if has_target && !word.starts_with('-') {
                break;
            }
            has_target |= !word.starts_with('-');
            at += 1 + usize::from(takes_value(word));
        }
        let (launcher, command) = words.split_at(at.min(words.len()));
        Some(Self { launcher, command })
    }
}
