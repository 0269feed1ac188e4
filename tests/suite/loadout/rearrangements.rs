//! A law, on seeded random roots: a change that leaves every loadout as it was reports nothing new.

use fastrand::Rng;

use super::tree::{Node, Tree, file_name, join};
use super::{
    DOWNLOAD, MANIFEST, MARKETPLACE, SERVER, SETTINGS, for_each, hook, marketplace, prompt, seeds,
    told, with_bash,
};
use crate::support::{Repo, skill};

/// A plugin or a subproject with some powers, restrictions and old faults.
fn random_root(rng: &mut Rng, root: &str, is_plugin: bool) -> Tree {
    let (prompts, hooks, variable) = if is_plugin {
        ("", "hooks/hooks.json", "${CLAUDE_PLUGIN_ROOT}")
    } else {
        (".claude", SETTINGS, "$CLAUDE_PROJECT_DIR")
    };
    let mut tree = Tree::default();
    let mut maybe = |path: &str, contents: &[&str]| {
        if rng.u8(..3) > 0 {
            tree.write(&join(root, path), rng.choice(contents).unwrap());
        }
    };
    for name in ["a", "b"] {
        let (approval, expansion) = (with_bash(name), skill(name, "!`make deploy`"));
        let (broken, misnamed) = (skill(name, "See [it](gone.md)."), with_bash("other"));
        maybe(
            &join(prompts, &format!("skills/{name}/SKILL.md")),
            &[&approval, &expansion, &broken, &misnamed],
        );
        maybe(
            &join(prompts, &format!("commands/do-{name}.md")),
            &[
                "---\nallowed-tools: Bash\n---\nDo it.\n",
                "!`make deploy`\n",
            ],
        );
    }
    maybe(
        &join(prompts, "agents/r.md"),
        &[
            &prompt("r", "tools: Read, Bash"),
            &prompt("r", "disallowedTools: Write"),
            &prompt("r", "permissionMode: bypassPermissions"),
        ],
    );
    maybe(".mcp.json", &[SERVER]);
    let guard = hook("PreToolUse", &format!("\"{variable}/bin/g.sh\""));
    maybe(hooks, &[&guard, &hook("Stop", "make deploy")]);
    if is_plugin {
        tree.write(&join(root, ".claude-plugin/plugin.json"), MANIFEST);
    } else {
        maybe(
            ".claude/settings.local.json",
            &[r#"{"permissions": {"allow": ["Bash"], "deny": ["Read(.env)"]}}"#],
        );
    }
    let script = format!("#!/bin/sh\n{}", rng.choice(["exit 2\n", DOWNLOAD]).unwrap());
    tree.0
        .insert(join(root, "bin/g.sh"), Node::Executable(script));
    tree
}

fn assert_no_news(seed: u64, change: &str, base: &Tree, head: &Tree) {
    let repo = Repo::new();
    base.check_out(&repo);
    repo.commit();
    head.check_out(&repo);
    let told = told(&repo.check_change());
    assert!(
        told.is_empty(),
        "seed {seed}: {change}\nbase:\n{base}head:\n{head}{told:#?}"
    );
}

#[test]
fn moving_a_whole_root_reports_nothing_new() {
    for_each(seeds(30), |seed| {
        let mut rng = Rng::with_seed(seed);
        let mut places = [
            "p",
            "packages/p",
            "packages/renamed",
            "a/b/c/p",
            "examples/p",
        ];
        rng.shuffle(&mut places);
        let [from, to, neighbour, ..] = places;
        let is_plugin = rng.bool();
        let mut base = random_root(&mut rng, from, is_plugin);
        if rng.bool() {
            base.0.extend(random_root(&mut rng, neighbour, false).0);
        }
        let mut head = base.clone();
        head.rename(from, to);
        if is_plugin && rng.bool() {
            base.write(MARKETPLACE, &marketplace(Some(from)));
            head.write(MARKETPLACE, &marketplace(Some(to)));
        }
        assert_no_news(seed, &format!("{from} moves to {to}"), &base, &head);
    });
}

#[test]
fn swapping_a_file_for_a_link_to_the_same_bytes_reports_nothing_new() {
    for_each(seeds(35), |seed| {
        let mut rng = Rng::with_seed(seed);
        let (root, is_plugin) = rng
            .choice([("", false), ("app", false), ("plugins/p", true)])
            .unwrap();
        let plain = random_root(&mut rng, root, is_plugin);
        let path = rng.choice(plain.0.keys()).unwrap();
        // The target stays in the root, since an installed plugin loses what lies outside it.
        let store = rng.choice(["shared", "vendor", "tests", ".store"]).unwrap();
        // A directory that holds a `.mcp.json` is a project of its own, which would be news.
        let own_name = file_name(path).trim_start_matches('.');
        let name = rng.choice([own_name, "x", "x.txt"]).unwrap();
        let target = join(root, &join(store, name));
        let mut linked = plain.clone();
        linked.put_behind_a_link(path, &target);
        if rng.u8(..4) == 0 {
            assert_no_news(seed, &format!("{path} replaces its link"), &linked, &plain);
        } else {
            assert_no_news(seed, &format!("{path} becomes a link"), &plain, &linked);
        }
    });
}
