//! Building blocks of messages. A message is one line of plain text whose only markup is the code span.

/// Longest piece of a user's text that a message quotes, in characters.
const QUOTED_CHARS: usize = 120;

/// A user's text as a code span. Backticks and line breaks in it cannot end the span.
pub(crate) fn code(text: &str) -> String {
    let tame = |c| match c {
        '`' => '\'',
        '\n' | '\r' | '\t' => ' ',
        other => other,
    };
    let shown: String = clipped(text, QUOTED_CHARS).chars().map(tame).collect();
    if shown.is_empty() {
        "`\"\"`".to_owned()
    } else {
        format!("`{shown}`")
    }
}

/// The first `most` characters of `text`, with an ellipsis if there are more.
pub(crate) fn clipped(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The words of `text`, with one space between two.
pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether `word` is one of `words`, which have a space between two.
pub(crate) fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}

/// `a`, `a and b`, or `a, b and c`.
pub(crate) fn list<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    let mut items: Vec<String> = items
        .into_iter()
        .map(|item| item.as_ref().to_owned())
        .collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// A [`list`] of the first `most` items that counts the rest.
pub(crate) fn short_list<S: AsRef<str>>(items: impl IntoIterator<Item = S>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<S> = items.by_ref().take(most).collect();
    let left_out = items.count();
    let rest = (left_out > 0).then(|| format!("{left_out} more"));
    list(shown.iter().map(AsRef::as_ref).chain(rest.as_deref()))
}

/// A predicate for so many `subjects`, from one that has its verb's ending in brackets: `drop[s] the skill`.
pub(crate) fn conjugated(does: &str, subjects: usize) -> String {
    match (does.split_once('['), does.split_once(']')) {
        (Some((stem, _)), Some((_, rest))) if subjects > 1 => format!("{stem}{rest}"),
        _ => does.replace(['[', ']'], ""),
    }
}

/// `1 error`, `2 errors`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// How old something is, rounded down: `90s`, `1m`, `48h`, `2d`.
pub(crate) fn age(seconds: u64) -> String {
    match seconds {
        0..=90 => format!("{seconds}s"),
        91..=5_400 => format!("{}m", seconds / 60),
        5_401..=172_800 => format!("{}h", seconds / 3_600),
        _ => format!("{}d", seconds / 86_400),
    }
}

/// The candidate that is spelt most like `word`.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let likeness = |candidate: &str| strsim::jaro_winkler(word, candidate);
    candidates
        .into_iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

/// The [`nearest`] candidate, if it is so alike that `word` may be a slip for it.
pub(crate) fn near_miss<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    const LIKENESS: f64 = 0.9;
    nearest(word, candidates).filter(|near| strsim::jaro_winkler(near, word) > LIKENESS)
}

/// A question that offers the [`nearest`] candidate, if there is one.
pub(crate) fn did_you_mean<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    nearest(word, candidates).map(|near| format!("Did you mean {}?", code(near)))
}

/// One argument of a command that a person may paste into a POSIX shell.
pub(crate) fn shell_word(word: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || "@%+=:,./_-".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// `text` without what an editor adds or strips unasked: carriage returns, and space at the end of a line or of the
/// text. Space stays where it may decide what a shell runs: after a backslash, and beside a here-document.
pub(crate) fn as_typed(text: &str) -> String {
    let has_here_document = text.contains("<<");
    let kept = |line: &'_ str| match line.trim_end_matches([' ', '\t']) {
        words if has_here_document || words.ends_with('\\') => line.len(),
        words => words.len(),
    };
    text.lines()
        .map(|line| &line[..kept(line)])
        .collect::<Vec<_>>()
        .join("\n")
        .trim_end_matches('\n')
        .to_owned()
}

/// `text` with a full stop, if it lacks one.
pub(crate) fn sentence(text: &str) -> String {
    let text = text.trim();
    if text.ends_with(['.', '!', '?']) {
        text.to_owned()
    } else {
        format!("{text}.")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_text_stays_inside_its_span() {
        assert_eq!(code("a`b\nc"), "`a'b c`");
    }

    #[test]
    fn ages_round_down() {
        let ages = [90, 91, 5_400, 5_401, 172_800, 172_801].map(age);
        assert_eq!(ages, ["90s", "1m", "90m", "1h", "48h", "2d"]);
    }

    #[test]
    fn a_long_list_counts_what_it_leaves_out() {
        assert_eq!(short_list(["a", "b", "c", "d"], 2), "a, b and 2 more");
        assert_eq!(short_list(["a", "b"], 2), "a and b");
    }
}
