//! `gate/loosened` on the workflow's skillwire step.

use super::*;

/// Each edit to `base`, as the text that it replaces, the new text, and what is said of it.
fn edits(base: &str, edits: &[Case<'_>]) {
    let heads: Vec<_> = edits
        .iter()
        .map(|[from, to, _]| {
            assert!(base.contains(from), "{from}");
            base.replacen(from, to, 1)
        })
        .collect();
    let cases: Vec<_> = heads
        .iter()
        .zip(edits)
        .map(|(head, [.., says])| [base, head, says])
        .collect();
    assert_cases(&Repo::new(), WORKFLOW, &cases);
}

/// Each step in the place of `base`, and what is said of it.
fn steps(base: &str, heads: &[[&str; 2]]) {
    let base = workflow(base);
    let files: Vec<_> = heads.iter().map(|[step, _]| workflow(step)).collect();
    let cases: Vec<_> = files
        .iter()
        .zip(heads)
        .map(|(head, [_, says])| [&*base, head, says])
        .collect();
    assert_cases(&Repo::new(), WORKFLOW, &cases);
}

#[test]
fn a_weaker_use_of_the_action_is_shown() {
    let with = |more: &str| format!("uses: acme/skillwire@v1\n{more}");
    steps(
        &with(""),
        &[
            [
                "run: make",
                "removes the step that runs skillwire on `pull_request` and `push`",
            ],
            ["uses: mallory/skillwire@v1", "from `mallory/skillwire`"],
            [&with("continue-on-error: true"), "`continue-on-error`"],
            [&with("if: false"), "only if `false`"],
            [&with("with: {fail-on: never}"), "from `error` to `never`"],
            [
                &with("with: {fail-on: '${{ vars.LEVEL }}'}"),
                "`vars.LEVEL`",
            ],
            [&with("with: {config-from: head}"), "from the head"],
            [&with("with: {config: lax.toml}"), "`lax.toml`"],
            [&with("with: {working-directory: docs}"), "in `docs`"],
            [&with("with: {offline: true}"), "offline"],
            [&with("with: {binary: ./true}"), "`binary`"],
            [&with("with: {cache: true}"), "from a cache"],
            [&with("with: {comments: none}"), "comments off"],
            [
                &with("env: {SKILLWIRE_OSV_URL: 'https://a:pass1234@osv.example'}"),
                "at `https://osv.example`",
            ],
            [
                "name: Review\nuses: Acme/skillwire@0123456789abcdef0123456789abcdef01234567 # v2",
                "",
            ],
            [
                &with(
                    "with: {fail-on: warning, fail-on-gap: true, scope: all, category: a, upload-sarif: false}",
                ),
                "",
            ],
            [
                &with(
                    "with: {fail-on: error, config: ./skillwire.toml, config-from: base, offline: 'false'}",
                ),
                "",
            ],
            [
                &with("if: ${{ !cancelled() }}\ncontinue-on-error: false"),
                "",
            ],
        ],
    );
    steps(
        &with("with: {fail-on: warning, fail-on-gap: true}"),
        &[
            [
                &with("with: {fail-on-gap: true}"),
                "from `warning` to `error`",
            ],
            [&with("with: {fail-on: warning}"), "`fail-on-gap`"],
            ["run: skillwire ci --fail-on=warning --fail-on-gap", ""],
        ],
    );
}

#[test]
fn a_weaker_run_of_the_command_is_shown() {
    let lines = |script: &str| format!("run: |\n  {}", script.replace('\n', "\n  "));
    steps(
        "run: skillwire ci",
        &[
            ["run: echo skillwire ci", "removes the step"],
            ["run: skillwire ci --help", "removes the step"],
            ["run: skillwire deps", "removes the step"],
            ["run: skillwire ci || true", "`||`"],
            ["run: skillwire ci && echo ok || echo failed", "`||`"],
            ["run: true || skillwire ci", "not be reached"],
            ["run: skillwire ci | tee log", "piped"],
            ["run: skillwire ci &", "background"],
            ["run: '! skillwire ci'", "negated"],
            ["run: if skillwire ci; then echo ok; fi", "inside"],
            ["run: echo $(skillwire ci)", "inside"],
            [&lines("set +e\nskillwire ci\necho done"), "followed by"],
            [&lines("exit 0\nskillwire ci"), "not be reached"],
            [&lines("skillwire ci \\\n  --fail-on never"), "`never`"],
            ["run: SKILLWIRE_FAIL_ON=never skillwire ci", "`never`"],
            [
                "run: env SKILLWIRE_CONFIG_FROM=head skillwire ci",
                "from the head",
            ],
            [
                &lines("export SKILLWIRE_FAIL_ON=never\nskillwire ci"),
                "`never`",
            ],
            ["run: skillwire -C docs ci", "in `docs`"],
            [
                "run: skillwire ci\nenv: {SKILLWIRE_CONFIG: lax.toml}",
                "`lax.toml`",
            ],
            [
                "run: skillwire check --online --base origin/${{ github.base_ref }}",
                "from the head",
            ],
            [
                "run: skillwire ci --fail-on error\nenv: {SKILLWIRE_FAIL_ON: never}",
                "",
            ],
            ["run: skillwire ci | tee log\nshell: bash", ""],
            [
                "run: timeout 600 ./bin/skillwire --format json ci > report.json",
                "",
            ],
            ["run: skillwire ci || exit 1", ""],
            ["run: report=$(skillwire ci)", ""],
            [
                "run: docker run --rm -v \"$PWD:/repo\" registry.example/acme/skillwire:2 ci",
                "",
            ],
            [
                &lines("set -euo pipefail\nmake tools && skillwire ci | tee log\necho done"),
                "",
            ],
            [
                &lines("set +e\nskillwire ci\nstatus=$?\necho done\nexit $status"),
                "",
            ],
            ["uses: acme/skillwire@v1", ""],
        ],
    );
    steps(
        "run: skillwire check --base origin/main",
        &[
            [
                "run: skillwire check --base origin/main docs",
                "only `docs`",
            ],
            ["run: skillwire check --base HEAD", "no base"],
            [
                "run: skillwire check . --base=origin/main --config-from base",
                "",
            ],
        ],
    );
}

#[test]
fn fewer_events_and_a_weaker_job_are_shown() {
    let (pull, job) = ("  pull_request:\n", "    runs-on:");
    let earlier = "      - uses: actions/checkout@v7\n";
    edits(
        &with_action(),
        &[
            [pull, "", "no longer runs skillwire on `pull_request`"],
            [
                pull,
                "  pull_request:\n    paths: [docs/**]\n",
                "runs only for `docs/**`",
            ],
            [
                pull,
                "  pull_request:\n    paths-ignore: ['**.md']\n",
                "skips `**.md`",
            ],
            [
                pull,
                "  pull_request:\n    paths: ['**', '!skills/**']\n",
                "skips `skills/**`",
            ],
            [
                pull,
                "  pull_request:\n    types: [opened, reopened]\n",
                "`synchronize`",
            ],
            ["[main]", "[old]", "no longer runs for `main`"],
            [
                "branches: [main]",
                "tags: ['v*']",
                "no longer runs for branches",
            ],
            [
                job,
                "    if: github.actor != 'mallory'\n    runs-on:",
                "`github.actor != 'mallory'`",
            ],
            [
                job,
                "    continue-on-error: true\n    runs-on:",
                "`continue-on-error`",
            ],
            [
                "  review:\n",
                "  first: {if: 'false'}\n  review:\n    needs: first\n",
                "only if `false`",
            ],
            [
                "jobs:",
                "env: {SKILLWIRE_DIRECTORY: docs}\njobs:",
                "in `docs`",
            ],
            [
                earlier,
                "      - run: echo SKILLWIRE_DIRECTORY=docs >> \"$GITHUB_ENV\"\n",
                "in `docs`",
            ],
            ["jobs:", "jobs: [", "unreadable"],
            [
                pull,
                "  pull_request:\n    types: [opened, synchronize, reopened, edited]\n  merge_group:\n",
                "",
            ],
            [
                "  pull_request:\n  push:\n    branches: [main]\n",
                "  [push, pull_request]\n",
                "",
            ],
            ["[main]", "[main, 'release/**']", ""],
            [
                "  review:\n",
                "  first: {runs-on: a}\n  audit:\n    needs: [first]\n",
                "",
            ],
            [
                earlier,
                "      - {run: make || true, continue-on-error: true, if: false}\n",
                "",
            ],
        ],
    );
}

#[test]
fn a_step_that_moves_says_nothing_and_is_still_watched() {
    const CALLED: &str = ".github/workflows/shared.yaml";
    const ACTION: &str = ".github/actions/lint/action.yml";
    let repo = Repo::new();
    let step = "uses: acme/skillwire@v1\nwith: {fail-on: warning}";
    repo.write(WORKFLOW, workflow(step)).commit();
    let other = ".github/workflows/ci.yml";
    assert_eq!(
        loosened(&repo.rename(WORKFLOW, other).check_change()),
        [""; 0]
    );

    let passed_on = "{uses: acme/skillwire@v1, with: {fail-on: '${{ inputs.level }}'}}";
    repo.write(other, workflow("uses: ./.github/actions/lint"))
        .write(ACTION, format!("inputs: {{level: {{default: warning}}}}\nruns: {{using: composite, steps: [{passed_on}]}}"));
    assert_eq!(loosened(&repo.check_change()), [""; 0]);

    repo.write(
        CALLED,
        "on: workflow_call\njobs: {a: {steps: [{uses: ./.github/actions/lint}]}}",
    )
    .write(
        other,
        format!("on: [push, pull_request]\njobs: {{a: {{uses: ./{CALLED}}}}}"),
    );
    assert_eq!(loosened(&repo.check_change()), [""; 0]);

    let run = repo.edit(ACTION, "warning", "never").check_change();
    assert_eq!(run.only(LOOSENED)["path"], ACTION);
    let run = repo.remove(other).check_change();
    assert!(loosened(&run)[0].contains("skillwire on `pull_request` and `push`"));
    assert_eq!(run.only(LOOSENED)["path"], other);
}

#[test]
fn a_finding_stands_on_the_line_that_weakens_or_where_the_step_was() {
    let repo = Repo::new();
    repo.write(WORKFLOW, with_action() + "      - run: make\n")
        .commit();
    repo.edit(WORKFLOW, "@v1\n", "@v1\n        continue-on-error: true\n");
    let line = |line| [format!("warning {LOOSENED} {WORKFLOW}:{line}")];
    assert_eq!(repo.check(&["--base", "HEAD"]).new_findings(), line(11));
    repo.write(WORKFLOW, workflow("run: make"));
    assert_eq!(repo.check(&["--base", "HEAD"]).new_findings(), line(10));
    assert_eq!(repo.remove(WORKFLOW).check_change().new_findings(), line(1));
}

#[test]
fn a_new_step_and_an_unrelated_workflow_say_nothing() {
    let repo = Repo::new();
    repo.write(".github/workflows/a.yml", workflow("run: make"))
        .commit();
    repo.write(
        WORKFLOW,
        workflow("uses: acme/skillwire@v1\ncontinue-on-error: true"),
    )
    .write(".github/workflows/a.yml", "on: [");
    let run = repo.check_change();
    assert_eq!((run.new_findings().len(), run.list("gaps").len()), (0, 0));
}

#[test]
fn an_action_that_uses_itself_many_times_ends_with_a_gap() {
    let repo = Repo::new();
    let uses = "  - uses: ./.github/actions/a\n".repeat(200);
    repo.write(
        ".github/actions/a/action.yml",
        format!("runs:\n  steps:\n{uses}"),
    )
    .write(WORKFLOW, workflow("uses: ./.github/actions/a"))
    .commit();
    let gaps = repo
        .edit(WORKFLOW, "main", "trunk")
        .check_change()
        .list("gaps");
    assert!(
        text(&gaps[0]["reason"]).contains("more steps than skillwire follows"),
        "{gaps:?}"
    );
}

#[test]
fn a_filter_is_compared_by_what_it_matches() {
    let on = |filter: &str| {
        with_action().replace(
            "  pull_request:\n",
            &format!("  pull_request: {{{filter}}}\n"),
        )
    };
    let cases = [
        ("branches: [main]", "branches: ['*']", ""),
        ("branches: [release/v1]", "branches: ['release/*']", ""),
        (
            "branches: ['release/v[12]']",
            "branches: ['release/**']",
            "",
        ),
        (
            "branches: ['release/**']",
            "branches: ['release/*']",
            "`release/**`",
        ),
        ("paths: ['skills/**/*.md']", "paths: ['**/*.md']", ""),
        ("paths: ['skills/**/*.md']", "paths: ['**.md']", ""),
        ("paths: ['**.md']", "paths: ['*.md']", "`**.md`"),
        (
            "paths: ['**', '!docs/**']",
            "paths: ['**', '!docs/a/**']",
            "",
        ),
        (
            "paths: ['**', '!docs/a/**']",
            "paths: ['**', '!docs/**']",
            "skips `docs/**`",
        ),
        (
            "paths-ignore: ['**.png']",
            "paths-ignore: ['docs/*.png']",
            "",
        ),
    ]
    .map(|(base, head, says)| (on(base), on(head), says));
    let cases: Vec<_> = cases
        .iter()
        .map(|(base, head, says)| [&**base, head, says])
        .collect();
    assert_cases(&Repo::new(), WORKFLOW, &cases);

    let renamed = with_action().replace("[main]", "[master]");
    edits(
        &renamed,
        &[
            ["[master]", "[main]", ""],
            ["[master]", "['**', '!ma*', '!trunk', '!develop']", "skips"],
        ],
    );
    let pushes_alone = renamed.replace("  pull_request:\n", "");
    edits(&pushes_alone, &[["[master]", "[main]", "`master`"]]);
}

#[test]
fn a_condition_that_skips_no_more_runs_says_nothing() {
    let step = |condition: &str| format!("uses: acme/skillwire@v1\nif: {condition}");
    let many = (0..20)
        .map(|n| format!("(a || b{n}) && "))
        .collect::<String>();
    steps(
        &step("a && (b || c == 'x || y')"),
        &[
            [&step("(c=='x || y' || d || b) && a"), ""],
            [&step("a || github.event_name == 'merge_group'"), ""],
            [&step("a && github.event_name != 'schedule'"), ""],
            [&step("a && b"), "only if `b`"],
            [
                &step("a && github.event_name == 'push'"),
                "only if `github.event_name == 'push'`",
            ],
            [&step(&format!("{many}false")), "only if"],
        ],
    );
}

#[test]
fn a_condition_is_held_against_the_event_that_now_starts_the_step() {
    let base = with_action().replace("  push:\n    branches: [main]\n", "");
    let only_on = |event: &str| {
        let head = base.replace("pull_request:", "pull_request_target:");
        format!("{head}        if: github.event_name == '{event}'\n")
    };
    let (skipped, run) = (only_on("pull_request"), only_on("pull_request_target"));
    let cases = [[&*base, &skipped, "only if"], [&*base, &run, ""]];
    assert_cases(&Repo::new(), WORKFLOW, &cases);
}

#[test]
fn a_step_that_still_fails_the_check_says_nothing() {
    let level =
        |value: &str| format!("uses: acme/skillwire@v1\nwith:\n  fail-on: ${{{{ {value} }}}}");
    steps(
        "uses: acme/skillwire@v1",
        &[
            [
                &level("github.event_name == 'schedule' && 'warning' || 'error'"),
                "",
            ],
            [
                &level("github.actor == 'a' && 'never' || 'error'"),
                "&& 'never' || 'error'`",
            ],
            ["run: mise exec -- skillwire ci", ""],
            [
                "run: mise exec skillwire@1 -- skillwire ci --fail-on never",
                "`never`",
            ],
        ],
    );
    let later = |step: &str| {
        format!("@v1\n        id: lint\n        continue-on-error: true\n      - {step}\n")
    };
    let failed = "if: always() && steps.lint.outcome == 'failure'\n        run:";
    edits(
        &with_action(),
        &[
            [
                "@v1\n",
                &later(&format!("{failed} echo failed; exit 1")),
                "",
            ],
            [
                "@v1\n",
                &later(&format!("{failed} exit 0; exit 1")),
                "`continue-on-error`",
            ],
            [
                "@v1\n",
                &later(&format!("{failed} echo failed")),
                "`continue-on-error`",
            ],
            [
                "@v1\n",
                &later("{if: steps.other.outcome == 'failure', run: exit 1}"),
                "`continue-on-error`",
            ],
        ],
    );
}
