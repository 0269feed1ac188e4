//! What a help page says: its flags, subcommands and environment variables.

use std::sync::LazyLock;

use regex::Regex;

/// Lines between a flag and the variable that is taken to set it.
const NEARBY_LINES: usize = 4;

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// A whole flag, and the placeholder of its value.
static FLAG: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?m)(?:^|[\s\[(|,/`'])(--?[A-Za-z][A-Za-z0-9_-]*)(?:[ =]\[?(?:<([^>\n]*)>|([A-Z_]{2,}|file|path|dir)\b))?",
    )
});
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\$\{?[A-Z][A-Z0-9_]+|(?:^|[\s(`'\x22])(?:[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b|[A-Z]{4,}=)")
});
static PAGER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i:\bpagers?\b)|_PAGER\b|`(?:less|more)[` ]|\b(?:less|more)(?:\(1\)| -[A-Za-z])|(?:\| ?|(?:through|via|into|using|uses|with|in|to) )less\b[^ ]|\| ?more\b|(?:through|via) less\b",
    )
});

pub(super) struct Help {
    text: String,
}

impl Help {
    pub(super) fn new(printed: &str) -> Self {
        Self {
            text: anstream::adapter::strip_str(printed).to_string(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub(super) fn has_flags(&self) -> bool {
        FLAG.is_match(&self.text)
    }

    pub(super) fn lists_one_of(&self, flags: &[&str]) -> bool {
        FLAG.captures_iter(&self.text)
            .any(|flag| flags.contains(&&flag[1]))
    }

    /// The flags that choose a format. `--output FILE` names a place, not a format.
    pub(super) fn format_flags(&self) -> Vec<&'static str> {
        let names_a_place = |flag: &regex::Captures| {
            let value = flag
                .get(2)
                .or(flag.get(3))
                .map_or(String::new(), |it| it.as_str().to_lowercase());
            ["file", "path", "dir"]
                .iter()
                .any(|place| value.contains(place))
        };
        let chooses_format = |name: &&str| {
            let uses: Vec<_> = FLAG
                .captures_iter(&self.text)
                .filter(|flag| &flag[1] == *name)
                .collect();
            !uses.is_empty() && !uses.iter().any(names_a_place)
        };
        ["--output", "--format", "--output-format"]
            .into_iter()
            .filter(chooses_format)
            .collect()
    }

    pub(super) fn has_usage(&self) -> bool {
        self.text
            .lines()
            .map(|line| line.trim().to_lowercase())
            .any(|line| line.starts_with("usage") || line.contains("usage:") || line == "synopsis")
    }

    pub(super) fn has_example(&self) -> bool {
        self.text.to_lowercase().contains("example")
    }

    pub(super) fn mentions_pager(&self) -> bool {
        PAGER.is_match(&self.text)
    }

    pub(super) fn names_a_variable(&self) -> bool {
        let (mut in_section, mut last_flag, mut last_variable) = (false, None, None);
        for (number, line) in self.text.lines().enumerate() {
            if is_heading(line) {
                in_section = line.to_lowercase().contains("environment");
                continue;
            }
            let listed = line
                .split([' ', '\t', ':', '='])
                .find(|word| !word.is_empty())
                .unwrap_or_default();
            let is_upper = listed.len() > 2
                && listed
                    .bytes()
                    .all(|c| matches!(c, b'A'..=b'Z' | b'0'..=b'9' | b'_'));
            if line.contains("[env:") || line.contains("[env var:") || in_section && is_upper {
                return true;
            }
            // The placeholder in `--log-file LOG_FILE` is no variable, nor is one in a usage line.
            let prose = FLAG.replace_all(line, " ");
            last_flag = FLAG.is_match(line).then_some(number).or(last_flag);
            let names_one = VARIABLE.is_match(&prose) && !line.to_lowercase().contains("usage:");
            last_variable = names_one.then_some(number).or(last_variable);
            let is_near = last_flag
                .zip(last_variable)
                .is_some_and(|(a, b)| a.abs_diff(b) <= NEARBY_LINES);
            if is_near || in_section && names_one {
                return true;
            }
        }
        false
    }

    /// The names that are listed under a heading about commands, or as argparse's `{a,b}` choices.
    pub(super) fn subcommands(&self) -> Vec<&str> {
        let is_name = |word: &&str| {
            word.starts_with(|c: char| c.is_ascii_lowercase())
                && word
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        };
        let (mut names, mut in_section, mut list_indent) = (Vec::new(), false, None);
        for line in self.text.lines() {
            let entry = line.trim_start();
            let indent = line.len() - entry.len();
            if is_heading(line) {
                (in_section, list_indent) = (line.to_lowercase().contains("commands"), None);
            } else if let Some((choices, _)) = entry
                .strip_prefix('{')
                .and_then(|rest| rest.split_once('}'))
            {
                names.extend(choices.split(',').filter(is_name));
            } else if in_section
                && indent > 0
                && !entry.is_empty()
                && *list_indent.get_or_insert(indent) == indent
            {
                names.extend(entry.split([' ', '\t', ',', ':']).next().filter(is_name));
            }
        }
        names.retain(|&name| name != "help");
        names
    }
}

fn is_heading(line: &str) -> bool {
    let line = line.trim_end();
    let shouts = !line.contains(|c: char| c.is_lowercase() || c == '_');
    line.starts_with(char::is_alphabetic) && (line.ends_with(':') || shouts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn subcommands_come_from_command_lists_and_not_from_prose() {
        let help = Help::new(
            "Commands:\n  build, b  Compiles, and then\n            links it\n  help  Helps\n\n\
             Examples:\n  tool build\n\npositional arguments:\n  {add,drop}\n",
        );
        assert_eq!(help.subcommands(), ["build", "add", "drop"]);
    }

    #[test]
    fn a_flag_is_matched_whole() {
        let help = Help::new(
            "  --query Q\n  --no-quirks\n  --output-dir D\n  --output <FILE>\n  --format=<F>",
        );
        assert!(!help.lists_one_of(&["-q", "--quiet"]));
        assert_eq!(help.format_flags(), ["--format"]);
    }

    #[test]
    fn a_placeholder_is_not_a_variable() {
        assert!(
            !Help::new("  -l LOG_FILE, --log-file LOG_FILE  where to log\n  --x <OUT_DIR>")
                .names_a_variable()
        );
        assert!(Help::new("  --log FILE  where to log (default: $TOOL_LOG)").names_a_variable());
        assert!(
            Help::new("  --log\n\n\n\n\n\nENVIRONMENT\n  EDITOR  what to open").names_a_variable()
        );
    }

    #[test]
    fn more_and_less_in_prose_are_not_pagers() {
        assert!(
            !Help::new("Print less, unless asked. See the manual for more information.")
                .mentions_pager()
        );
        assert!(Help::new("Output is piped through less by default").mentions_pager());
    }
}
