//! `gate/loosened` on `skillwire.toml`.

use super::*;

fn holds(cases: &[Case<'_>]) {
    let repo = Repo::new();
    repo.write(".claude/settings.json", "{}");
    assert_cases(&repo, CONFIG, cases);
}

#[test]
fn a_new_exclude_is_shown_and_a_narrower_or_respelt_one_is_not() {
    let docs = "exclude = ['docs/**', '*.bak', '!docs/keep']";
    holds(&[
        ["", "exclude = '**'", "excludes `**`"],
        [
            "",
            "exclude = ['node_modules/']",
            "that a host loads are still",
        ],
        ["", "exclude = ['skills/[ab]']", "`skills/[ab]`"],
        ["", "exclude = ['', '/', './/', '# a', '../b']", ""],
        ["", "# Nothing.\nexclude = []", ""],
        ["exclude = ['/drafts']", "exclude = 'drafts/**'", ""],
        ["exclude = ['/drafts']", "exclude = 'drafts'", "`drafts`"],
        [
            "exclude = ['/drafts']",
            "exclude = '/drafts*'",
            "`/drafts*`",
        ],
        [
            "exclude = ['/drafts']",
            "exclude = ['./drafts/old/', 'drafts/*.md']",
            "",
        ],
        ["exclude = ['/drafts']", "", ""],
        [
            docs,
            "exclude = ['*.bak', 'docs/**', '!docs/keep', '!docs/more']",
            "",
        ],
        [docs, "exclude = ['docs/**', '*.bak']", "`docs/keep`"],
        [
            docs,
            "exclude = ['!docs/keep', 'docs/**', '*.bak']",
            "`docs/keep`",
        ],
    ]);
}

#[test]
fn a_level_is_compared_by_what_it_comes_to() {
    let strict = "[rules]\n'power/*' = 'error'";
    let blocking = "power.block-from = 'medium'";
    holds(&[
        [
            "",
            "rules = {'skill/broken-reference' = 'note'}",
            "lowers `skill/broken-reference` from error to note",
        ],
        [
            "",
            "rules = {'content/*' = 'off'}",
            "rules of `content/*` off",
        ],
        [
            "",
            "rules = {'power/new-hook' = 'warning', 'script/*' = 'error'}",
            "",
        ],
        [strict, "rules.'power/*' = \"error\"", ""],
        [strict, "", "`power/*` an error, so no new power fails"],
        [
            strict,
            "[rules]\n'power/*' = 'error'\n'power/new-hook' = 'warning'",
            "lowers `power/new-hook` from error to warning",
        ],
        [strict, "power.block-from = 'low'", ""],
        [
            strict,
            "power.block-from = 'high'",
            "new powers of less than high risk pass",
        ],
        [blocking, "power.block-from = 'high'", "`block-from`"],
        [blocking, "", "`block-from`"],
        [blocking, strict, ""],
        ["rules = {'script/*' = 'off'}", "", ""],
    ]);
}

#[test]
fn an_ignore_is_shown_where_it_silences_more() {
    let ignore = |rule: &str, more: &str| format!("[[ignore]]\nrule = '{rule}'\n{more}\n");
    let old = ignore("skill/*", "path = 'skills/old/**'");
    holds(&[
        [
            "",
            &old,
            "ignores the findings of `skill/*` under `skills/old/**`",
        ],
        [
            &old,
            &ignore("skill/*", "path = ['/skills/old']\nreason = 'old'"),
            "",
        ],
        [
            &old,
            &ignore("skill/name-mismatch", "path = 'skills/old/a/**'"),
            "",
        ],
        [&old, &ignore("skill/*", ""), "everywhere"],
        [&old, &ignore("*", "path = 'skills/old/**'"), "of `*`"],
        [
            &old,
            &ignore("skill/*", "path = ['skills/old/**', 'skills/new']"),
            "under `skills/new`.",
        ],
        [&old, "", ""],
    ]);
}

#[test]
fn every_other_key_that_can_weaken_the_check_is_shown() {
    let grace = "approvers = ['grace', 'acme/leads']";
    let deps = "[deps]\nallow-licenses = ['MIT']\ndeny-packages = ['left-*']\nallow-advisories = ['GHSA-a']\n";
    let wiki = "[brain-first]\nextend-outside = ['WebFetch']\n";
    let endpoint = "[policies]\nendpoint = 'https://policy.example'\n";
    holds(&[
        [grace, "approvers = ['acme/leads', '@Grace']", ""],
        [
            grace,
            "approvers = ['grace', 'acme/leads', 'mallory']",
            "adds `mallory`",
        ],
        [
            grace,
            "approvers = ['mallory', 'acme/leads']",
            "`mallory` in the place of `grace`",
        ],
        [grace, "", "out of `approvers`"],
        [
            "hosts = ['codex', 'gemini']",
            "hosts = ['gemini-cli', 'codex', 'zed']",
            "",
        ],
        [
            "hosts = ['codex', 'gemini']",
            "hosts = ['codex']",
            "`gemini-cli`",
        ],
        ["", "hosts = ['claude-code', 'codex']", ""],
        ["", "hosts = ['zed']", "`claude-code`"],
        [
            "",
            "deps.fail-on-severity = 'critical'",
            "`fail-on-severity`",
        ],
        ["", "deps.fail-on-scopes = []", "`fail-on-scopes`"],
        [
            "",
            "deps = {fail-on-severity = 'low', fail-on-scopes = ['runtime', 'development'], allow-licenses = ['MIT']}",
            "",
        ],
        ["", "deps.private = ['@acme/*']", "`@acme/*` private"],
        [
            "",
            "deps.allow-dependencies-licences = ['a']",
            "licence of `a`",
        ],
        ["", "drift.token-repositories = ['acme/sdk']", "acme/sdk"],
        ["", "brain-first.enabled = false", "brain-first rule off"],
        ["", "brain-first = {enabled = true, brain = ['wiki']}", ""],
        [
            deps,
            &deps
                .replace("allow-advisories = ['GHSA", "allow-ghsas = ['ghsa")
                .replace("left-*", "l*"),
            "",
        ],
        [
            deps,
            &deps.replace("'MIT'", "'MIT', 'GPL-3.0-only'"),
            "`GPL-3.0-only`",
        ],
        [deps, &deps.replace("'MIT'", ""), "every licence"],
        [
            deps,
            &deps.replace("left-*", "left-pad"),
            "no longer denies `left-*`",
        ],
        [deps, &deps.replace("GHSA-a", "GHSA-b"), "`GHSA-b`"],
        [wiki, &wiki.replace("'WebFetch'", "'WebFetch', 'curl'"), ""],
        [wiki, &wiki.replace("WebFetch", "curl"), "`WebFetch`"],
        [wiki, &format!("{wiki}brain = ['.']"), "other text"],
        [wiki, &format!("{wiki}outside = []"), "built-in"],
        [wiki, &format!("{wiki}callout = '#'"), "callout"],
        [
            endpoint,
            &format!("{endpoint}timeout = 1"),
            "shortens the wait",
        ],
        [endpoint, &format!("{endpoint}timeout = 9"), ""],
    ]);
}

#[test]
fn a_finding_stands_on_the_entry_that_loosens() {
    let repo = Repo::new();
    repo.write(
        CONFIG,
        "exclude = [\n  'a',\n]\n\n[rules]\n'power/*' = 'error'\n",
    )
    .commit();
    repo.write(
        CONFIG,
        "\u{feff}exclude = [\r\n  'a',\r\n  'b',\r\n]\r\n\r\n[rules]\r\n'power/*' = 'off'\r\n",
    );
    assert_eq!(
        repo.check_change().new_findings(),
        [3, 7].map(|line| format!("warning {LOOSENED} {CONFIG}:{line}"))
    );
}

#[test]
fn deleting_the_file_is_shown_only_if_it_was_stricter_than_the_defaults() {
    for (config, findings) in [("rules = {'power/*' = 'error'}", 1), ("exclude = ['a']", 0)] {
        let repo = Repo::new();
        repo.write(CONFIG, config).commit();
        assert_eq!(
            loosened(&repo.remove(CONFIG).check_change()).len(),
            findings,
            "{config}"
        );
    }
}

#[test]
fn a_configuration_behind_a_link_or_under_another_name_is_watched_too() {
    let repo = Repo::new();
    repo.write("ci/gate.toml", "")
        .link(CONFIG, "ci/gate.toml")
        .commit();
    repo.write("ci/gate.toml", "exclude = ['a']");
    for arguments in [
        &["--base", "HEAD"][..],
        &["--base", "HEAD", "--config", "ci/gate.toml"],
    ] {
        assert_eq!(repo.check(arguments).only(LOOSENED)["path"], "ci/gate.toml");
    }
}

#[test]
fn an_exclude_that_follows_its_folder_says_nothing() {
    let repo = Repo::new();
    repo.write(CONFIG, "exclude = ['/drafts/']")
        .write("drafts/a.md", "A draft.\n")
        .commit();
    repo.write(CONFIG, "exclude = ['/docs/drafts/']")
        .rename("drafts", "docs/drafts");
    assert_eq!(loosened(&repo.check_change()), [""; 0]);
}

#[test]
fn adopting_skillwire_says_nothing_and_a_first_configuration_after_that_does() {
    let modest = "exclude = ['drafts']\napprovers = ['grace']\nrules = {'script/*' = 'off'}";
    for (before, after, config, findings) in [
        (false, true, modest, 0),
        (false, false, modest, 0),
        (
            false,
            false,
            "exclude = ['**']\nrules = {'power/*' = 'off'}",
            2,
        ),
        (true, true, modest, 3),
    ] {
        let repo = Repo::new();
        let step = |runs| {
            if runs {
                with_action()
            } else {
                workflow("run: make")
            }
        };
        repo.write(WORKFLOW, step(before)).commit();
        let found = loosened(
            &repo
                .write(WORKFLOW, step(after))
                .write(CONFIG, config)
                .check_change(),
        );
        assert_eq!(found.len(), findings, "{config}: {found:?}");
    }
}

#[test]
fn the_head_cannot_silence_it_and_the_base_can() {
    let repo = Repo::new();
    repo.write(CONFIG, "").commit();
    for head in [
        "rules = {'gate/*' = 'off'}",
        "rules = {'gate/loosened' = 'note'}",
        "exclude = ['**']",
        "[[ignore]]\nrule = '*'",
        "# skillwire: ignore[gate/loosened] fine\nexclude = ['a']",
    ] {
        let run = repo.write(CONFIG, head).check(&["--base", "HEAD"]);
        assert_eq!(run.only(LOOSENED)["level"], "warning", "{head}");
    }
    repo.write(CONFIG, "rules = {'gate/*' = 'error'}").commit();
    assert_eq!(repo.write(CONFIG, "").check(&["--base", "HEAD"]).code, 1);
    repo.write(CONFIG, "rules = {'gate/*' = 'off'}").commit();
    assert_eq!(
        loosened(
            &repo
                .write(CONFIG, "exclude = ['a']")
                .check(&["--base", "HEAD"])
        ),
        [""; 0]
    );
}
