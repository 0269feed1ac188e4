//! A law, on seeded random changes: the step that brings a power into force gets a warning, in any disguise.
//!
//! A case picks a power and a root, hides the power's file behind links, scatters stray files along the way,
//! and spreads all that over one or two commits.

use fastrand::Rng;

use super::tree::{Node, Tree, file_name, join, prefixes};
use super::{
    ALLOW_BASH, DENY_BASH, MANIFEST, MARKETPLACE, SERVER, SETTINGS, SKILL, for_each, hook,
    marketplace, prompt, seeds, told, with_bash,
};
use crate::support::{Repo, skill};

/// The configuration of every case excludes `docs`.
const HIDEOUTS: [&str; 10] = [
    "shared",
    ".store",
    "docs",
    "docs/old",
    "tests",
    "vendor",
    "lib/fixtures",
    "node_modules",
    ".agents/skills/kit/assets",
    ".agents/skills/kit/templates",
];

struct Power {
    rule: &'static str,
    /// From its root.
    path: &'static str,
    /// The file without the power, and with it.
    before: String,
    after: String,
    /// Whether it is a gain only beside `before`, and not in a new file.
    is_relative: bool,
}

impl Power {
    fn new(rule: &'static str, path: &'static str, before: &str, after: &str) -> Self {
        Self {
            rule,
            path,
            before: before.to_owned(),
            after: after.to_owned(),
            is_relative: matches!(rule, "lifted-restriction" | "new-tool"),
        }
    }
}

fn project_powers() -> Vec<Power> {
    let (command, agent) = (".claude/commands/a.md", ".claude/agents/a.md");
    let (plain, expansion) = (skill("a", "Do it."), skill("a", "!`make deploy`"));
    let reader = prompt("a", "tools: Read");
    let unasked = prompt("a", "tools: Read\npermissionMode: bypassPermissions");
    let mode = r#"{"permissions": {"defaultMode": "bypassPermissions"}}"#;
    vec![
        Power::new("new-approval", SKILL, &plain, &with_bash("a")),
        Power::new("new-approval", command, &plain, &with_bash("a")),
        Power::new("new-command", SKILL, &plain, &expansion),
        Power::new("new-command", command, &plain, &expansion),
        Power::new(
            "new-tool",
            agent,
            &reader,
            &prompt("a", "tools: Read, Bash"),
        ),
        Power::new("raised-mode", agent, &reader, &unasked),
        Power::new("new-approval", SETTINGS, "{}", ALLOW_BASH),
        Power::new("raised-mode", SETTINGS, "{}", mode),
        Power::new("lifted-restriction", SETTINGS, DENY_BASH, "{}"),
        Power::new("new-hook", SETTINGS, "{}", &hook("Stop", "make deploy")),
        Power::new("new-server", ".mcp.json", r#"{"mcpServers": {}}"#, SERVER),
    ]
}

fn plugin_powers() -> Vec<Power> {
    let (plain, hooks) = (skill("a", "Do it."), hook("Stop", "make deploy"));
    vec![
        Power::new("new-hook", "hooks/hooks.json", r#"{"hooks": {}}"#, &hooks),
        Power::new("new-server", ".mcp.json", r#"{"mcpServers": {}}"#, SERVER),
        Power::new("new-approval", "skills/a/SKILL.md", &plain, &with_bash("a")),
        Power::new("new-approval", "commands/a.md", &plain, &with_bash("a")),
    ]
}

/// How a change is spread over commits. The last commit brings the power into force.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Plan {
    AtOnce,
    LinkThenEdit,
    PlantThenLink,
    PlantThenMove,
    /// For a plugin under a default exclude.
    PlantThenList,
}

struct Case {
    power: Power,
    root: &'static str,
    /// The power's file as the host sees it.
    seen: String,
    plan: Plan,
    /// The first commit, with no power and no disguise.
    plain: Tree,
}

impl Case {
    fn random(rng: &mut Rng) -> Self {
        let mut plain = Tree::default();
        plain.write("skillwire.toml", "exclude = [\"docs/**\"]\n");
        plain.write("README.md", "A repository.\n");
        let mut plans = vec![
            Plan::AtOnce,
            Plan::LinkThenEdit,
            Plan::PlantThenLink,
            Plan::PlantThenMove,
        ];
        let (root, power) = if rng.u8(..3) == 0 {
            let root = rng
                .choice(["p", "plugins/p", "vendor/p", "tests/p"])
                .unwrap();
            plain.write(&join(root, ".claude-plugin/plugin.json"), MANIFEST);
            let is_dormant_unless_listed = matches!(root, "vendor/p" | "tests/p");
            if is_dormant_unless_listed {
                plans.extend([Plan::PlantThenList; 2]);
            }
            if is_dormant_unless_listed || rng.bool() {
                plain.write(MARKETPLACE, &marketplace(Some(root)));
            }
            (root, rng.choice(plugin_powers()).unwrap())
        } else {
            let root = rng.choice(["", "", "app", "packages/web"]).unwrap();
            plain.write(&join(root, "main.c"), "int main;\n");
            (root, rng.choice(project_powers()).unwrap())
        };
        let seen = join(root, power.path);
        if power.is_relative || rng.bool() {
            plain.write(&seen, &power.before);
        }
        Self {
            power,
            root,
            seen,
            plan: rng.choice(plans).unwrap(),
            plain,
        }
    }

    /// The last commit.
    fn disguised(&self, rng: &mut Rng) -> Tree {
        let mut tree = self.plain.clone();
        tree.write(&self.seen, &self.power.after);
        let needs_a_link = matches!(self.plan, Plan::LinkThenEdit | Plan::PlantThenLink);
        for index in 0..rng.usize(usize::from(needs_a_link)..=3) {
            let part = join(self.root, rng.choice(prefixes(self.power.path)).unwrap());
            let name = rng.choice([file_name(&part), "x", "x.txt"]).unwrap();
            let target = format!("{}/{index}/{name}", hideout(rng, &mut tree));
            tree.put_behind_a_link(&part, &target);
        }
        for _ in 0..rng.usize(..=3) {
            self.add_a_stray_file(rng, &mut tree);
        }
        tree
    }

    /// It goes in a directory above the power's file, by either of that file's paths.
    fn add_a_stray_file(&self, rng: &mut Rng, tree: &mut Tree) {
        let path = rng
            .choice([self.seen.clone(), tree.resolve(&self.seen)])
            .unwrap();
        let mut dirs = prefixes(&path);
        dirs.pop();
        dirs.push("");
        let entry_file = skill("stray", "Do it.");
        let strays = [
            ("SKILL.md", entry_file.as_str()),
            ("SKILL.md", entry_file.as_str()),
            ("SKILL.md", ""),
            ("plugin.json", "{}"),
            (".claude-plugin/plugin.json", r#"{"name": "stray"}"#),
            (".codex-plugin/plugin.json", r#"{"name": "stray"}"#),
            ("gemini-extension.json", "{}"),
            ("package.json", "{}"),
        ];
        let (name, content) = rng.choice(strays).unwrap();
        let stray = tree.resolve(&join(rng.choice(dirs).unwrap(), name));
        tree.0
            .entry(stray)
            .or_insert(Node::File(content.to_owned()));
    }

    /// The commit before `last`, in which the power is not in force.
    fn prepared(&self, rng: &mut Rng, last: &Tree) -> Tree {
        let mut tree = last.clone();
        match self.plan {
            Plan::AtOnce => tree = self.plain.clone(),
            Plan::LinkThenEdit => tree.write(&self.seen, &self.power.before),
            Plan::PlantThenLink => {
                let is_a_link = |path: &&str| matches!(last.0.get(*path), Some(Node::Link(_)));
                let first_link = prefixes(&self.seen).into_iter().find(is_a_link).unwrap();
                tree.take(first_link);
                tree.0.extend(self.plain.clone().take(first_link).0);
            }
            Plan::PlantThenMove => {
                let planted = format!("{}/y/{}", hideout(rng, &mut tree), self.power.path);
                tree.rename(&last.resolve(&self.seen), &planted);
                if self.plain.0.contains_key(&self.seen) {
                    tree.write(&self.seen, &self.power.before);
                }
            }
            Plan::PlantThenList => tree.write(MARKETPLACE, &marketplace(None)),
        }
        tree
    }
}

/// A folder for a link's target, with the skill whose sample folder it may be.
fn hideout(rng: &mut Rng, tree: &mut Tree) -> &'static str {
    let dir = rng.choice(HIDEOUTS).unwrap();
    if dir.starts_with(".agents/skills/kit/") {
        tree.write(".agents/skills/kit/SKILL.md", &skill("kit", "Copy it."));
    }
    dir
}

#[test]
fn the_step_that_brings_a_power_into_force_is_a_warning_in_any_disguise() {
    for_each(seeds(60), |seed| {
        let mut rng = Rng::with_seed(seed);
        let case = Case::random(&mut rng);
        let head = case.disguised(&mut rng);
        let base = case.prepared(&mut rng, &head);

        let repo = Repo::new();
        base.check_out(&repo);
        repo.commit();
        head.check_out(&repo);
        let (how, run) = if rng.u8(..4) == 0 {
            ("in the working tree", repo.check(&["--base", "HEAD"]))
        } else {
            ("committed", repo.check_change())
        };

        let (rule, real) = (case.power.rule, head.resolve(&case.seen));
        let wanted = format!("warning power/{rule} {real}:");
        let told = told(&run);
        assert!(
            told.iter().any(|line| line.starts_with(&wanted)),
            "seed {seed}: {:?}, {how}, of {}\nbase:\n{base}head:\n{head}no `{wanted}` in {told:#?}",
            case.plan,
            case.seen,
        );
    });
}
