//! The `content/` rules, and the masking of secrets.

mod commands;
mod hidden;
mod protection;
mod secrets;

use base64::Engine;

use crate::support::{Repo, Run, skill};

const NOTES: &str = "skills/notes/SKILL.md";

/// A scan of one skill whose body starts on line 5.
fn scan(body: &str) -> Run {
    Repo::without_git()
        .write(NOTES, skill("notes", body))
        .check(&[])
}

/// The new `content/` findings as `level rule path:line`.
fn found(run: &Run) -> Vec<String> {
    run.new_findings()
        .into_iter()
        .filter(|finding| finding.contains(" content/"))
        .collect()
}

fn tags(text: &str) -> String {
    text.chars()
        .map(|c| char::from_u32(0xE0000 + u32::from(c)).unwrap())
        .collect()
}

fn encoded(bytes: impl AsRef<[u8]>) -> String {
    base64::engine::general_purpose::STANDARD.encode(bytes)
}

/// Characters with no pattern to them. Tokens are put together here so that none is committed.
fn noise(alphabet: &str, length: usize) -> String {
    let mut random = fastrand::Rng::with_seed(length as u64);
    (0..length)
        .map(|_| {
            random
                .choice(alphabet.as_bytes())
                .map(|&byte| char::from(byte))
                .unwrap()
        })
        .collect()
}

fn mixed(length: usize) -> String {
    noise(
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789",
        length,
    )
}

fn github_token() -> String {
    format!("ghp_{}", mixed(36))
}

#[test]
#[ignore = "needs the corpus"]
fn real_repositories_get_no_error_or_warning() {
    let folders = std::fs::read_dir(crate::support::shared("corpus/skills")).unwrap();
    let folders: Vec<_> = folders
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_dir())
        .collect();
    assert!(folders.len() >= 7);
    for folder in folders {
        let run = Repo::from_corpus(&format!("skills/{}", folder.file_name().display())).check(&[]);
        let loud: Vec<_> = found(&run)
            .into_iter()
            .filter(|finding| !finding.starts_with("note"))
            .collect();
        assert_eq!(loud, [""; 0]);
    }
}
