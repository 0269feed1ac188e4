//! Help pages and source files, for the fuzz targets.

use super::anonymous;
use super::help::Help;
use super::signs::Signs;
use crate::syntax::Source;

pub(crate) fn help(printed: &str) {
    let help = Help::new(printed);
    let subcommands = help.subcommands();
    // Each is passed to the program as an argument.
    assert!(
        subcommands
            .iter()
            .all(|name| !name.starts_with('-') && !name.contains(char::is_whitespace))
    );
    assert!(
        help.format_flags()
            .iter()
            .all(|&flag| help.lists_one_of(&[flag]))
    );
    let says = [
        help.has_flags(),
        help.has_usage(),
        help.mentions_pager(),
        help.names_a_variable(),
    ];
    assert!(!help.is_empty() || !says.contains(&true));
    assert!(anonymous::text(printed).len() <= printed.len());
}

pub(crate) fn signs(data: &[u8]) {
    for path in ["a.py", "a.rs"] {
        let source = Source::decode(path.to_owned(), data.to_vec());
        let lines = 1..=source.line_of(source.text.len());
        assert!(
            Signs::of(source)
                .iter()
                .all(|(_, line)| lines.contains(line))
        );
    }
}
