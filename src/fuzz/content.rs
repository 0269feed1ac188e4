//! Secrets, hidden text, command lines and permission rules.

use super::{assert_apart, assert_spans, decode};
use crate::checks::content::fuzz::{Mask, base64, invisible, runner, shell};
use crate::hosts::fuzz::permissions_of;
use crate::model::grant::{Permissions, covers_path, covers_text};
use crate::syntax::shell::{Pipeline, Reader, Surroundings, all_pipelines, named_files};
use crate::syntax::{Source, Span};

pub fn content(data: &[u8]) {
    let source = decode("file", data);
    let signs = source.signs();
    secrets(&source);

    assert_apart(&source, invisible::runs(&source.text));
    for run in invisible::runs(&source.text).map(|run| source.slice(run)) {
        assert!(run.chars().all(|c| invisible::class(c).is_some()));
        let message = invisible::carrier(run).and_then(|carrier| invisible::decoded(run, carrier));
        assert!(message.is_none_or(|message| (1..=run.len()).contains(&message.len())));
    }

    assert_apart(&source, signs.base64.iter().copied());
    for text in signs
        .base64
        .iter()
        .filter_map(|&run| base64::decoded(source.slice(run)))
    {
        assert!(!shell::is_command(&text) || !text.trim().is_empty());
    }

    assert_apart(&source, signs.commands.iter().copied());
    for &line in &signs.commands {
        let command = source.slice(line);
        let payload = shell::payload(command).map(|(span, _)| span);
        let found = [
            shell::download_and_run(command),
            shell::decode_and_run(command),
            payload,
        ];
        assert_spans(&Source::new("", command), found.into_iter().flatten());
        assert!(shell::address(command).is_none_or(|address| address.starts_with("http")));
    }

    if let Some(package) = runner::fetched(&source.text) {
        assert!(package.name.len() <= source.text.len());
    }
    commands(&source);
    permissions(&source.text.lines().take(6).collect::<Vec<_>>());
}

fn commands(source: &Source) {
    let pipelines = Reader::for_text(&source.text).read(&source.text);
    for command in all_pipelines(&pipelines)
        .into_iter()
        .flat_map(Pipeline::commands)
    {
        let words = command.all_words().map(|word| word.span);
        assert_spans(source, words.chain([command.span]));
    }
    let surroundings = Surroundings {
        directory: Some("a"),
        variables: &[("R", "a/b")],
        script: Some("a/b/c.sh"),
    };
    for file in named_files(&source.text, &surroundings) {
        assert!(!file.path.starts_with('/') && file.path.split('/').all(|segment| segment != ".."));
    }
}

fn secrets(source: &Source) {
    let secrets = &source.signs().secrets;
    assert_spans(
        source,
        secrets
            .iter()
            .flat_map(|secret| [secret.span, secret.value]),
    );
    let mut mask = Mask::default();
    mask.learn(source);
    let mut masked = source.text.clone();
    mask.apply(&mut masked);
    assert_eq!(masked.len(), source.text.len());

    let is_hidden = |text: &str| {
        text.bytes()
            .all(|byte| byte == b'*' || !byte.is_ascii_graphic())
    };
    for value in secrets
        .iter()
        .flat_map(|secret| [Some(secret.value), secret.partner])
        .flatten()
    {
        let tail = Span::new(value.end - 1, value.end);
        assert!(is_hidden(&masked[value.range()]));
        assert!(is_hidden(&Mask::slice(source, value)) && is_hidden(&Mask::slice(source, tail)));
    }
}

fn permissions(entries: &[&str]) {
    assert!(
        entries
            .iter()
            .all(|entry| covers_text(entry, entry) && covers_path("//**", entry))
    );
    let rules: Vec<_> = entries
        .iter()
        .flat_map(|entry| permissions_of(entry))
        .collect();
    for wide in &rules {
        let list = Permissions::from_iter([wide.clone()]);
        assert!(wide.covers(wide) && list.covers(wide));
        for narrow in &rules {
            // A list may doubt what its rule covers, which hides nothing. It must not cover more.
            assert!(!list.covers(narrow) || wide.covers(narrow));
            assert!(!narrow.covers(wide) || list.meets(narrow));
        }
    }
}
