//! The names of skills, agents and commands.

use super::*;

const MANIFEST: (&str, &str) = (
    "plugins/docs/.claude-plugin/plugin.json",
    "{\n  \"name\": \"docs\"\n}\n",
);
const COMMAND: &str = "plugins/docs/commands/run.md";
const AGENT: &str = "plugins/docs/agents/fact-checker.md";

fn agent(name: &str) -> String {
    format!(
        "---\nname: {name}\ndescription: Checks facts.\ntools: Read\n---\nCheck each claim.\nThen list them.\n"
    )
}

#[test]
fn each_way_of_calling_counts_and_a_bare_word_does_not() {
    let (path, text) = (
        "plugins/docs/skills/fill-forms/SKILL.md",
        skill("fill-forms", "Fill them."),
    );
    let stale = [
        "Run /fill-forms.",
        "Run `/docs:fill-forms now`.",
        "Use docs:fill-forms first.",
        "Call Skill(fill-forms).",
        "Call `Skill(skill=\"docs:fill-forms\")`.",
        "Use the **fill-forms** skill.",
    ];
    let sound = [
        "Name it like `fill-forms`.",
        "The fill-forms skill's idea is good.",
        "Adapted from the fill-forms skill (MIT licence).",
        "Run `/plugin install docs:fill-forms`.",
        "Open https://docs.example/fill-forms or `GET /fill-forms`.",
        "Run /other:fill-forms.",
        "The /fill-forms command was removed.",
    ];
    assert_told_apart(
        COMMAND,
        &stale,
        &sound,
        &[MANIFEST, (path, &text)],
        &[(path, GONE)],
    );
}

#[test]
fn a_rename_is_told_on_the_new_name_and_fixed_with_and_without_the_prefix() {
    let page = "Use subagent_type: \"docs:fact-checker\", which is the fact-checker agent.\n";
    let repo = changed(
        &[MANIFEST, (AGENT, &agent("fact-checker")), (COMMAND, page)],
        &[
            (AGENT, GONE),
            (
                "plugins/docs/agents/fact-auditor.md",
                &agent("fact-auditor"),
            ),
        ],
    );
    assert_eq!(
        repo.check_change().new_findings(),
        ["warning stale/name plugins/docs/agents/fact-auditor.md:2"]
    );
    assert_eq!(fixed(&repo, COMMAND), page.replace("checker", "auditor"));
}

#[test]
fn a_name_that_a_file_a_directory_or_a_frontmatter_keeps_is_sound() {
    let base = [MANIFEST, (AGENT, &agent("fact-checker"))];
    let page = (COMMAND, "Ask the fact-checker agent.\n");
    assert!(goes_stale(page, &base, &[(AGENT, GONE)]));
    assert!(!goes_stale(
        page,
        &base,
        &[
            (AGENT, GONE),
            ("plugins/docs/agents/facts.md", &agent("fact-checker"))
        ]
    ));
    assert!(!goes_stale(page, &base, &[(AGENT, &agent("facts"))]));
    let elsewhere = skill("fact-checker", "Check.");
    let hidden = [
        ("skillwire.toml", "exclude = [\"extra\"]\n"),
        ("extra/fact-checker/SKILL.md", &elsewhere),
    ];
    assert!(!goes_stale(
        page,
        &[&base[..], &hidden].concat(),
        &[(AGENT, GONE)]
    ));
}

#[test]
fn a_move_to_another_plugin_takes_the_name_with_the_prefix() {
    let base = [
        MANIFEST,
        (
            "plugins/web/.claude-plugin/plugin.json",
            r#"{"name": "web"}"#,
        ),
        (AGENT, &agent("fact-checker")),
    ];
    let head = [
        (AGENT, GONE),
        ("plugins/web/agents/fact-checker.md", &agent("fact-checker")),
    ];
    assert_told_apart(
        COMMAND,
        &["Ask docs:fact-checker."],
        &["Ask the fact-checker agent."],
        &base,
        &head,
    );
}

#[test]
fn a_renamed_plugin_is_one_finding_on_its_manifest() {
    let page = "Ask docs:fact-checker, then run /docs:run.\n";
    let repo = changed(
        &[MANIFEST, (AGENT, &agent("fact-checker")), (COMMAND, page)],
        &[(MANIFEST.0, &MANIFEST.1.replace("docs", "manuals"))],
    );
    assert_eq!(
        repo.check_change().new_findings(),
        [format!("warning stale/name {}:2", MANIFEST.0)]
    );
    assert_eq!(fixed(&repo, COMMAND), page.replace("docs:", "manuals:"));
}

#[test]
fn a_name_of_one_word_needs_a_local_page_or_the_same_plugin_and_no_host_may_have_it() {
    let is_stale = |page: &str, name: &str| {
        let (path, text) = (
            format!("plugins/docs/commands/{name}.md"),
            format!("Run /{name} now.\n"),
        );
        let other = (
            "plugins/web/.claude-plugin/plugin.json",
            r#"{"name": "web"}"#,
        );
        goes_stale(
            (page, &text),
            &[MANIFEST, other, (&path, "Do it.\n")],
            &[(&path, GONE)],
        )
    };
    assert!(is_stale(COMMAND, "ship") && is_stale("AGENTS.md", "ship"));
    assert!(!is_stale("plugins/web/commands/run.md", "ship"));
    assert!(!is_stale(COMMAND, "compact"));
}

fn scanned(page: &str) -> Vec<String> {
    let repo = changed(
        &[MANIFEST, (AGENT, &agent("fact-checker")), (COMMAND, page)],
        &[],
    );
    messages(&repo.check(&[]))
}

#[test]
fn a_name_under_the_own_prefix_must_exist() {
    assert_eq!(
        scanned("Run /docs:publish."),
        ["The plugin has no skill or command `docs:publish`, so the agent cannot call it."]
    );
    let sound = "Run /docs:run, /docs:<name>, /docs:command-name, /web:publish and `npm run docs:build`.\n\
                 Use subagent_type=\"general-purpose\", then subagent_type=\"docs:fact-checker\".";
    assert_eq!(scanned(sound), NOTHING);
}

#[test]
fn the_own_agent_needs_its_prefix() {
    let repo = changed(
        &[MANIFEST, (AGENT, &agent("fact-checker"))],
        &[(COMMAND, "Use subagent_type: fact-checker.\n")],
    );
    assert_eq!(
        repo.check_change().new_findings(),
        [format!("warning stale/unprefixed-agent {COMMAND}:1")]
    );
    assert_eq!(
        fixed(&repo, COMMAND),
        "Use subagent_type: docs:fact-checker.\n"
    );
    assert_eq!(
        scanned("Ask the fact-checker agent, or subagent_type: explorer."),
        NOTHING
    );
}

#[test]
fn an_agent_is_dispatched_by_its_name_and_not_by_its_file() {
    let (base, head) = ([MANIFEST, (AGENT, &agent("fact-checker"))], agent("facts"));
    let page = "Use subagent_type: docs:fact-checker.";
    assert_told_apart(
        COMMAND,
        &[page],
        &["Ask the fact-checker agent."],
        &base,
        &[(AGENT, &head)],
    );
}

#[test]
fn a_route_or_a_path_is_no_command() {
    let sound = [
        "```js\napp.post(\"/deploy\", handler);\n```",
        "Open the `/deploy` page.",
        "It is mounted at `/deploy`.",
        "Run `ls /deploy`.",
        "| Route | Use |\n|---|---|\n| `/deploy` | Ships |",
        "See `build`/deploy.",
    ];
    let path = ".claude/commands/deploy.md";
    assert_told_apart(
        "AGENTS.md",
        &["Run `/deploy` last.", "```\n/deploy staging\n```"],
        &sound,
        &[(path, "Ship.\n")],
        &[(path, GONE)],
    );
}

#[test]
fn an_agent_is_called_in_many_ways_and_no_command_stands_in_for_it() {
    let stale = [
        "Ask @agent-fact-checker.",
        "Use Task(fact-checker).",
        "Launch agent `fact-checker`.",
        "With `subagent_type` set to `docs:fact-checker`.",
    ];
    let base = [MANIFEST, (AGENT, &agent("fact-checker"))];
    assert_told_apart(COMMAND, &stale, &[], &base, &[(AGENT, GONE)]);
    assert_told_apart(
        COMMAND,
        &stale[3..],
        &stale[..3],
        &base,
        &[
            (AGENT, GONE),
            ("plugins/docs/commands/fact-checker.md", "Check.\n"),
        ],
    );
    assert_eq!(
        scanned("**REQUIRED SUB-SKILL:** Use docs:planning.").len(),
        1
    );
}
