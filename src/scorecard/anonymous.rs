//! Keeping absolute paths, which name users and organisations, out of a scorecard.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::text::phrase;

/// The directories of an absolute path that starts a word.
static DIRECTORIES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(^|[\s"'`(\[<=,]|file://|:\s)(?:[A-Za-z]:)?[/\\](?:[^\s/\\]+[/\\])*"#)
        .expect("the pattern is valid")
});

pub(super) fn basename(path: &Path) -> Option<String> {
    path.file_name()
        .map(|name| name.to_string_lossy().into_owned())
}

/// What a program printed, with each absolute path cut to its last part.
pub(super) fn text(printed: &str) -> String {
    DIRECTORIES.replace_all(printed, "$1").into_owned()
}

/// The command line, with each absolute path cut to its last part.
pub(super) fn invocation(args: &[String]) -> String {
    let shown = |arg: &String| {
        let value_at = match arg.find('=') {
            Some(at) if arg.starts_with('-') => at + 1,
            _ if arg.starts_with('-') => arg.find('/').unwrap_or(0),
            _ => 0,
        };
        let (flag, value) = arg.split_at(value_at);
        let path = Path::new(value);
        let value = if path.has_root() {
            &basename(path).unwrap_or_else(|| ".".to_owned())
        } else {
            value
        };
        phrase::shell_word(&[flag, value].concat())
    };
    args.iter().map(shown).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_absolute_paths_are_cut() {
        assert_eq!(
            text("/opt/a/pip 23 from /home/b/pip (x/y)"),
            "pip 23 from pip (x/y)"
        );
        assert_eq!(
            text("see https://example.org/a"),
            "see https://example.org/a"
        );
        let args = ["/a/tool", "-C/home/b c/d", "--binary=/home/b/e", "f/g"].map(str::to_owned);
        assert_eq!(invocation(&args), "tool -Cd --binary=e f/g");
    }
}
