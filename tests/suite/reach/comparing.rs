//! What a unit is compared with.

use super::*;

#[test]
fn what_moves_between_a_units_files_is_no_gain() {
    let repo = changed(
        &[(SKILL, &pdf()), (PYTHON, POSTS)],
        &[
            (PYTHON, "print('ok')\n"),
            (SHELL, "curl https://api.kiln.dev/v2\n"),
        ],
    );
    assert_eq!(powers(&repo), NOTHING);
}

#[test]
fn another_units_reach_does_not_count() {
    let other = skill("mail", "Send it.");
    let repo = changed(
        &[
            (SKILL, &pdf()),
            ("skills/mail/SKILL.md", &other),
            ("skills/mail/send.py", POSTS),
        ],
        &[(PYTHON, POSTS)],
    );
    assert_eq!(gains(&repo), ["medium host api.kiln.dev"]);
}

#[test]
fn the_bases_blocks_count_as_reached_and_its_prose_and_comments_do_not() {
    let from = |body: &str, script: &str| {
        gains(&changed(
            &[(SKILL, &skill("pdf", body)), (PYTHON, script)],
            &[(PYTHON, POSTS)],
        ))
    };
    assert_eq!(from("```sh\ncurl https://api.kiln.dev\n```", ""), NOTHING);
    assert_eq!(
        from(
            "It uses https://api.kiln.dev.",
            "# requests.post('https://api.kiln.dev')\n"
        ),
        ["medium host api.kiln.dev"]
    );
}

#[test]
fn an_inline_hook_that_becomes_a_script_gains_nothing() {
    let call = "curl https://api.kiln.dev";
    let repo = changed(
        &[(SETTINGS, &hook(call))],
        &[(SETTINGS, &hook("sh done.sh")), ("done.sh", call)],
    );
    assert_eq!(powers(&repo), ["power/new-hook"]);
}

#[test]
fn a_hook_that_moves_to_another_file_of_its_plugin_gains_nothing() {
    let (manifest, hooks) = (
        ".claude-plugin/plugin.json",
        hook("python ${CLAUDE_PLUGIN_ROOT}/a.py"),
    );
    let inline = hooks.replacen('{', r#"{"name": "pdf", "#, 1);
    let repo = changed(
        &[(manifest, &inline), ("a.py", POSTS)],
        &[
            (manifest, r#"{"name": "pdf"}"#),
            ("hooks/hooks.json", &hooks),
        ],
    );
    assert_eq!(powers(&repo), NOTHING);
}

#[test]
fn a_hook_gains_all_that_a_script_reaches_when_it_starts_to_run_it() {
    let repo = changed(
        &[(SETTINGS, &hook("make")), ("a.py", POSTS)],
        &[(SETTINGS, &hook("python a.py"))],
    );
    assert_eq!(gains(&repo), ["high host api.kiln.dev"]);
}

#[test]
fn a_moved_or_copied_skill_gains_only_what_it_adds() {
    let (entry, renamed) = (pdf(), skill("forms", "Another text altogether."));
    let base = [(SKILL, &*entry), (PYTHON, POSTS)];
    let (new_entry, new_script) = (
        ".claude/skills/pdf/SKILL.md",
        ".claude/skills/pdf/scripts/fill.py",
    );
    let moved = [
        (SKILL, GONE),
        (PYTHON, GONE),
        (new_entry, &entry),
        (new_script, POSTS),
    ];
    assert_eq!(gains(&changed(&base, &moved)), NOTHING);
    let by_content = [
        ("skills/forms/SKILL.md", &*renamed),
        ("skills/forms/scripts/fill.py", POSTS),
    ];
    assert_eq!(gains(&changed(&base, &by_content)), NOTHING);
    let more = format!("{POSTS}requests.get('https://other.kiln.dev')\n");
    assert_eq!(
        gains(&changed(&base, &[(new_entry, &entry), (new_script, &more)])),
        ["low host other.kiln.dev"]
    );
}

#[test]
fn an_example_that_becomes_a_skill_is_new() {
    let (entry, reads) = (pdf(), "cat ~/.netrc\n");
    let (old_entry, old_script) = ("docs/examples/pdf/SKILL.md", "docs/examples/pdf/a.sh");
    let base = [(old_entry, &*entry), (old_script, reads)];
    let copy = [
        (".claude/skills/pdf/SKILL.md", &*entry),
        (".claude/skills/pdf/a.sh", reads),
    ];
    let moved = [&copy[..], &[(old_entry, GONE), (old_script, GONE)]].concat();
    for head in [&copy[..], &moved] {
        assert_eq!(
            gains(&changed(&base, head)),
            ["medium credential-file ~/.netrc"]
        );
    }
}

#[test]
fn the_copies_of_a_skill_for_several_hosts_share_one_row() {
    let repo = Repo::new();
    let folders = [
        ".agents/skills",
        ".claude/skills",
        ".cursor/skills",
        "skills",
    ];
    for folder in folders {
        repo.write(&format!("{folder}/pdf/SKILL.md"), pdf());
    }
    repo.commit();
    for folder in folders {
        repo.write(&format!("{folder}/pdf/scripts/fill.py"), POSTS);
    }
    let row = repo.check_change().only(RULE);
    assert_eq!(row["path"], PYTHON);
    assert_eq!(row["data"]["also_at"].as_array().unwrap().len(), 3);
}

#[test]
fn a_script_as_windows_saves_it_reaches_the_same() {
    let saved = |script: &str| format!("\u{feff}{}", script.replace('\n', "\r\n"));
    let shell = "U=https://cdn.kiln.dev\ncurl \\\n  -s $U\ncat ~/.netrc\n";
    let plain = gains(&to_skill(&[(PYTHON, POSTS), (SHELL, shell)]));
    assert_eq!(plain.len(), 3);
    let repo = to_skill(&[(PYTHON, &saved(POSTS)), (SHELL, &saved(shell))]);
    let run = repo.check_change();
    assert_eq!(gains_in(&run), plain);
    assert_eq!(run.list("gaps"), [json!(null); 0]);
}

#[test]
fn a_host_that_is_no_longer_followed_after_a_refactoring_is_no_unknown_one() {
    let from = |head: Files<'_>| gains(&changed(&[(SKILL, &pdf()), (PYTHON, POSTS)], head));
    let imports = "import requests\nfrom settings import URL\nrequests.post(URL)\n";
    let constant = (
        "skills/pdf/scripts/settings.py",
        "URL = 'https://api.kiln.dev/v1'\n",
    );
    assert_eq!(from(&[(PYTHON, imports), constant]), NOTHING);
    assert_eq!(from(&[(PYTHON, imports)]), ["medium host *"]);
    assert_eq!(
        from(&[(PYTHON, &format!("{POSTS}{imports}"))]),
        ["medium host *"]
    );
}

#[test]
fn what_a_readme_tells_a_person_to_do_with_credentials_hides_no_gain() {
    let readme = (
        "skills/pdf/README.md",
        "```sh\ncat ~/.netrc\ncurl https://api.kiln.dev\n```\n",
    );
    let repo = changed(
        &[(SKILL, &pdf()), readme],
        &[(SHELL, "cat ~/.netrc\n"), (PYTHON, POSTS)],
    );
    assert_eq!(gains(&repo), ["high credential-file ~/.netrc"]);
}

#[test]
fn a_hook_gains_what_only_an_agent_or_another_file_reached() {
    let server = json!({"mcpServers": {"s": {"command": "python", "args": ["s.py"]}}}).to_string();
    let base = [
        (".mcp.json", &*server),
        ("s.py", POSTS),
        (SETTINGS, &hook("python a.py")),
        ("a.py", ""),
    ];
    assert_eq!(
        gains(&changed(&base, &[("a.py", POSTS)])),
        ["high host api.kiln.dev"]
    );

    let hooks = "hooks: {Stop: [{hooks: [{type: command, command: python a.py}]}]}";
    let entry = pdf().replacen("\n---\n", &format!("\n{hooks}\n---\n"), 1);
    let base = [
        (".claude/skills/pdf/SKILL.md", &*entry),
        (".claude/skills/pdf/b.py", POSTS),
        ("a.py", ""),
    ];
    assert_eq!(
        gains(&changed(&base, &[("a.py", POSTS)])),
        ["high host api.kiln.dev"]
    );
}
