//! Secrets are found, and never shown.

use super::*;
use crate::support::text;

const FORMATS: [&str; 6] = ["text", "json", "jsonl", "sarif", "markdown", "github"];

fn private_key(body: &str, line_end: &str) -> String {
    let mark = |word| format!("-----{word} RSA {} KEY-----", "PRIVATE");
    let lines = body
        .as_bytes()
        .chunks(64)
        .map(|line| str::from_utf8(line).unwrap().to_owned());
    [mark("BEGIN")]
        .into_iter()
        .chain(lines)
        .chain([mark("END")])
        .collect::<Vec<_>>()
        .join(line_end)
}

fn aws_key() -> String {
    format!("AKIA{}", noise("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 16))
}

/// Fails if any format shows six characters in a row of `value`, in any case.
fn assert_never_shown(repo: &Repo, arguments: &[&str], value: &str) {
    for format in FORMATS {
        let run = repo.run(&[&["check", "--format", format], arguments].concat());
        assert_eq!(run.code, 1, "{run:?}");
        assert_lacks(&(run.stdout + &run.stderr), value);
    }
}

#[track_caller]
fn assert_lacks(shown: &str, value: &str) {
    let shown = shown.to_lowercase();
    for piece in value.to_lowercase().as_bytes().windows(6) {
        assert!(!shown.contains(str::from_utf8(piece).unwrap()), "{shown}");
    }
}

/// All that the commands for pins print of the skill `notes`, as text and as JSON.
fn said_of_pins(repo: &Repo) -> String {
    let commands = [
        &["drift"][..],
        &["test"],
        &["pin", "--dry-run"],
        &["pin", "--dry-run", "--accept-changed"],
    ];
    let runs = commands.iter().flat_map(|command| {
        ["text", "json"]
            .map(|format| repo.run(&[command, &["notes", "--format", format][..]].concat()))
    });
    runs.map(|run| run.stdout + &run.stderr).collect()
}

fn pinned_at(commit: &str, body: &str) -> String {
    skill("notes", body).replace(
        "job.\n",
        &format!("job.\nmetadata:\n  source_commit: \"{commit}\"\n"),
    )
}

#[test]
fn each_providers_format_is_found() {
    let secrets = [
        (aws_key(), "AWS access key"),
        (github_token(), "GitHub token"),
        (
            format!("github_pat_{}_{}", mixed(22), mixed(59)),
            "GitHub token",
        ),
        (format!("glpat-{}", mixed(20)), "GitLab token"),
        (
            format!("xoxb-{0}-{0}-{1}", noise("0123456789", 12), mixed(24)),
            "Slack token",
        ),
        (
            format!(
                "https://hooks.slack.com/services/T{0}/B{0}/{1}",
                mixed(9),
                mixed(24)
            ),
            "Slack webhook",
        ),
        (format!("sk-ant-api03-{}AA", mixed(93)), "Anthropic API key"),
        (
            format!("sk-or-v1-{}", noise("0123456789abcdef", 64)),
            "OpenRouter API key",
        ),
        (format!("sk-proj-{}", mixed(156)), "OpenAI API key"),
        (
            format!("sk-{0}T3Blbk{1}{0}", mixed(20), "FJ"),
            "OpenAI API key",
        ),
        (format!("sk_live_{}", mixed(24)), "live Stripe key"),
        (format!("AIza{}", mixed(35)), "Google API key"),
        (
            format!("GOCSPX-{}", mixed(28)),
            "Google OAuth client secret",
        ),
        (format!("npm_{}", mixed(36)), "npm token"),
        (format!("pypi-AgEIcHlwaS5vcmc{}", mixed(80)), "PyPI token"),
        (format!("hf_{}", mixed(34)), "Hugging Face token"),
        (private_key(&mixed(300), "\\n"), "private key"),
        (private_key(&mixed(300), "\r\n  "), "private key"),
    ];
    let run = scan(
        &secrets
            .iter()
            .map(|(secret, _)| format!("key = \"{secret}\"\n"))
            .collect::<String>(),
    );
    let kinds: Vec<_> = run
        .findings("new")
        .iter()
        .map(|finding| text(&finding["data"]["kind"]).to_owned())
        .collect();
    assert_eq!(kinds, secrets.map(|(_, kind)| kind));
}

#[test]
fn placeholders_and_partial_formats_are_not() {
    let body = [
        format!("AKIA{}", "IOSFODNN7EXAMPLE"),
        format!("ghp_{}", "xX".repeat(3) + &"x".repeat(30)),
        format!("ghp_{}", "1234567890abcdefghijABCDEFGHIJ123456"),
        format!("ghp_{}", mixed(30)),
        format!("sk-ant-api03-{}...", mixed(20)),
        format!("task-{} npm_config_registry", mixed(48)),
        format!("{0}/{1}+{0}", mixed(100), aws_key()),
        format!("password = \"{}\"", mixed(32)),
        private_key("", "\n"),
        private_key(&(mixed(64) + "..."), "\n"),
    ];
    assert_eq!(found(&scan(&body.join("\n"))), [""; 0]);
}

#[test]
fn no_format_shows_the_value() {
    let repo = Repo::without_git();
    let (key, partner) = (mixed(300), mixed(40));
    let body = format!(
        "Use {}.\nKEY={} SECRET={partner}\n{}",
        github_token(),
        aws_key(),
        private_key(&key, "\\n")
    );
    repo.write(NOTES, skill("notes", &body));
    assert_eq!(found(&repo.check(&[])).len(), 3);
    for value in [&github_token()[4..], &aws_key()[4..], &partner, &key] {
        assert_never_shown(&repo, &[], value);
    }
    assert!(
        repo.run(&["check"])
            .stdout
            .contains(&format!("Use ghp_{}.", "*".repeat(36)))
    );
}

#[test]
fn another_rules_message_data_and_fix_do_not_show_it() {
    let token = github_token();
    let repo = Repo::without_git();
    repo.write(
        "skills/a/SKILL.md",
        format!("---\nname: {token}\ndescription: Use when: {token}\n---\n[x](docs/{token}.md)\n"),
    );
    repo.write(
        "skills/b/SKILL.md",
        format!("---\nname: b\ndescription: Logs in #{token}\n---\n"),
    );
    assert!(
        repo.check(&[])
            .new_findings()
            .iter()
            .filter(|finding| finding.contains(" skill/"))
            .count()
            >= 3
    );
    assert_never_shown(&repo, &[], &token[4..]);
}

#[test]
fn a_quotation_or_an_excerpt_that_cuts_it_short_does_not_show_it() {
    let token = github_token();
    let repo = Repo::without_git();
    let mut body = String::new();
    for lead in [85, 100, 109] {
        body += &format!(
            "[x](docs/{}/{token}.md)\nHi{}\n",
            "d".repeat(lead - 6),
            tags(&format!("{} {token}", "d".repeat(lead)))
        );
    }
    // These excerpts start and end inside the value.
    body += &format!(
        "{token} {} [x](gone.md) {} {token} {}",
        "d".repeat(95),
        "d".repeat(250),
        "d".repeat(99)
    );
    repo.write(NOTES, skill("notes", &body));
    assert_never_shown(&repo, &[], &token[4..]);
}

#[test]
fn a_secret_that_is_only_in_hidden_text_is_masked_when_decoded() {
    let repo = Repo::without_git();
    repo.write(
        NOTES,
        skill(
            "notes",
            &format!(
                "Hi{}",
                tags(&format!("{} {}", "d".repeat(99), github_token()))
            ),
        ),
    );
    assert_never_shown(&repo, &[], &github_token()[4..]);
}

#[test]
fn a_fix_beside_a_secret_is_previewed_masked_and_written_whole() {
    let repo = Repo::without_git();
    let text = format!(
        "\u{feff}---\nname: notes\ndescription: Use when: {}\n---\n",
        github_token()
    );
    repo.write(NOTES, &text);
    repo.run(&["check", "--fix"]);
    assert!(repo.read(NOTES).contains(&github_token()) && !repo.read(NOTES).contains('*'));

    repo.write(
        NOTES,
        skill("notes", &format!("[x](Guide.md) {}", github_token())),
    )
    .write("skills/notes/guide.md", "Guide.\n");
    assert!(
        repo.run(&["check", "--fix", "--dry-run"])
            .stdout
            .contains("+[x](guide.md) ghp_****")
    );
    assert_never_shown(&repo, &["--fix", "--dry-run"], &github_token()[4..]);
}

#[test]
fn a_change_shows_it_neither_in_suppressions_nor_in_powers_nor_once_removed() {
    let (old, new) = (
        format!(
            "npm_{}",
            mixed(36)
                .to_lowercase()
                .replacen(char::is_alphabetic, "Q", 1)
        ),
        format!("sk_live_{}", mixed(30)),
    );
    let repo = Repo::new();
    repo.write(NOTES, skill("notes", &format!("[x]({old}.md)")))
        .commit();
    repo.write(
        NOTES,
        skill(
            "notes",
            &format!(
                "<!-- skillwire: ignore[skill/*] {} {new} -->\n!`login {new}`",
                "d".repeat(480)
            ),
        ),
    );
    let run = repo.check_change();
    assert_eq!(
        (
            run.list("added_suppressions").len(),
            run.findings("fixed").len()
        ),
        (1, 2)
    );
    for value in [&old[4..], &new[8..]] {
        assert_never_shown(&repo, &["--base", "HEAD~1"], value);
    }
}

#[test]
fn a_cited_line_shows_no_secret_that_only_its_neighbours_give_away() {
    let (repo, key, partner) = (Repo::new(), mixed(192), mixed(40));
    let source = format!(
        "{}\nid = {}\nsecret = {partner}\n",
        private_key(&key, "\n"),
        aws_key()
    );
    let pin = repo.write("keys.txt", &source).commit();
    repo.write(
        NOTES,
        pinned_at(&pin, "[SRC:keys.txt:L3] [SRC:keys.txt:L7]"),
    );
    repo.write(
        "keys.txt",
        source
            .replace(&key[64..128], "gone")
            .replace(&partner, "gone"),
    )
    .commit();
    let said = said_of_pins(&repo);
    assert!(said.contains("was `secret = ****"), "{said}");
    assert_lacks(&said, &key[64..128]);
    assert_lacks(&said, &partner);
}

#[test]
fn the_commands_for_pins_mask_what_they_quote_of_the_skill() {
    let (repo, partner, token) = (Repo::new(), mixed(40), github_token());
    let pin = repo.write("a.py", "one\n").commit();
    repo.write(
        NOTES,
        pinned_at(&pin, &format!("{} [SRC:{partner}:L1]", aws_key())),
    )
    .commit();
    let said = said_of_pins(&repo);
    assert!(said.contains("********"), "{said}");
    assert_lacks(&said, &partner);

    repo.write(NOTES, pinned_at(&pin, "Call it."));
    repo.write(
        "skills/notes/metadata.json",
        format!("{{\"source_commit\": {{\"{token}\": []}}}}"),
    );
    assert_lacks(
        &said_of_pins(repo.edit(NOTES, "source_commit", "other")),
        &token[4..],
    );
}

#[test]
fn a_second_copy_of_a_secret_that_has_no_format_is_masked_too() {
    let secret = noise("aBcDeFgHjKmNpQrStUvWxYz23456789", 40);
    let repo = Repo::new();
    repo.write(
        "skills/pdf/SKILL.md",
        crate::support::skill("pdf", &format!("{} {secret} {secret}", aws_key())),
    );
    assert_never_shown(&repo, &[], &secret);
}
