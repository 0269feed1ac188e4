//! Keys that the author misspelt.

use super::Frontmatter;
use crate::syntax::Field;

impl Frontmatter {
    /// The field `key`, or else its near miss.
    pub(crate) fn meant(&self, key: &str, known: &[&'static str]) -> Option<&Field> {
        self.field(key).or_else(|| {
            self.near_misses(known)
                .into_iter()
                .find(|miss| miss.1 == key)
                .map(|miss| miss.0)
        })
    }

    /// The fields whose key is a slip for one of `known` that the block lacks, each with that key.
    pub(crate) fn near_misses(&self, known: &[&'static str]) -> Vec<(&Field, &'static str)> {
        let mut misses: Vec<(&Field, &str)> = Vec::new();
        let mut absent: Vec<_> = known
            .iter()
            .copied()
            .filter(|key| self.field(key).is_none())
            .collect();
        for field in self
            .fields
            .iter()
            .flat_map(|fields| fields.fields())
            .filter(|field| !known.contains(&&*field.key))
        {
            if let Some(index) = absent.iter().position(|key| is_slip(&field.key, key)) {
                misses.push((field, absent.remove(index)));
            }
        }
        misses
    }
}

/// Another case or separator, or one wrong letter in a long key. Short keys have too many honest neighbours.
fn is_slip(written: &str, key: &str) -> bool {
    if written.len().abs_diff(key.len()) > 3 {
        return false;
    }
    let letters = |key: &str| {
        key.chars()
            .filter(|c| !"-_ ".contains(*c))
            .flat_map(char::to_lowercase)
            .collect::<String>()
    };
    let is_private = written.starts_with(['_', '-']);
    let (written, key) = (letters(written), letters(key));
    let is_plural =
        written.strip_suffix('s') == Some(&key) || key.strip_suffix('s') == Some(&written);
    let sorted = |text: &str| {
        let mut bytes = text.as_bytes().to_vec();
        bytes.sort_unstable();
        bytes
    };
    !is_private
        && match strsim::damerau_levenshtein(&written, &key) {
            0 => true,
            1 if is_plural => key.len() >= 10,
            1 => {
                key.len() >= 8
                    || (key == "license" && written != "licensed")
                    || sorted(&written) == sorted(&key)
            }
            2 => key.len() >= 16,
            _ => false,
        }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_are_told_from_other_words() {
        for (written, key) in [
            ("allowedTools", "allowed-tools"),
            ("descripton", "description"),
            ("nmae", "name"),
        ] {
            assert!(is_slip(written, key), "{written}");
        }
        for (written, key) in [
            ("agents", "agent"),
            ("mode", "model"),
            ("content", "context"),
            ("argument", "arguments"),
        ] {
            assert!(!is_slip(written, key), "{written}");
        }
    }
}
