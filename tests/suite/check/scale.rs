//! Inputs that once took quadratic time.
//!
//! Each run has a budget of CPU time, which a busy machine does not use up. It is several times what a debug build
//! needs, and a fraction of what quadratic cost would be. `benches/limits.py` measures the growth itself.
#![cfg(unix)]

use serde_json::json;

use crate::support::{Repo, Run};

const CPU_SECONDS: u32 = 30;

fn check_in_time(repo: &Repo, args: &[&str]) -> Run {
    let script = format!(r#"ulimit -c 0 -t {CPU_SECONDS}; exec "$0" check --format json "$@""#);
    let mut command = repo.isolated("bash");
    let run = Run::of(
        command
            .args(["-c", &script])
            .arg(repo.skillwire().get_program())
            .args(args),
    );
    assert_eq!(run.code, 0, "{}", run.stderr);
    run
}

#[test]
fn many_requirements_files_share_one_reading_of_the_code() {
    let repo = Repo::without_git();
    for number in 0..1_500 {
        repo.write(
            &format!("requirements/r{number}.txt"),
            format!("p{number}==1.0\n"),
        )
        .write(&format!("m{number}.py"), format!("import p{number}\n"));
    }
    let run = check_in_time(repo.write("main.py", "import missing\n"), &[]);
    assert_eq!(
        run.new_findings(),
        ["note deps/undeclared-import main.py:1"]
    );
}

#[test]
fn many_handlers_share_one_long_matcher() {
    let settings = |names: usize| {
        let matcher: Vec<_> = (0..names).map(|number| format!("T{number}")).collect();
        let handler = |number| json!({"type": "command", "command": format!("true {number}")});
        let handlers: Vec<_> = (0..4_000).map(handler).collect();
        json!({"hooks": {"PreToolUse": [{"matcher": matcher.join("|"), "hooks": handlers}]}})
            .to_string()
    };
    let repo = Repo::new();
    repo.write(".claude/settings.json", settings(10_000))
        .commit();
    let run = check_in_time(
        repo.write(".claude/settings.json", settings(9_999)),
        &["--base", "HEAD"],
    );
    let message = run.only("power/new-hook")["message"].to_string();
    assert!(message.contains("`T9999`"), "{message}");
}

#[test]
fn many_submodules_share_one_reading_of_their_list() {
    let repo = Repo::new();
    let (mut listed, mut entries) = (String::new(), Vec::new());
    for number in 0..4_000 {
        listed += &format!(
            "[submodule \"s{number}\"]\npath = skills-{number}\nurl = https://git.example/o/s{number}\n"
        );
        entries.extend([
            "--cacheinfo".to_owned(),
            format!("160000,{},skills-{number}", "1".repeat(40)),
        ]);
    }
    repo.write(".gitmodules", listed);
    let entries = entries.iter().map(String::as_str);
    repo.git(
        &["update-index", "--add", ".gitmodules"]
            .into_iter()
            .chain(entries)
            .collect::<Vec<_>>(),
    );
    repo.git(&["commit", "-q", "-m", "Add"]);
    let run = check_in_time(&repo, &["--head", "HEAD"]);
    assert_eq!((run.units().len(), run.new_findings().len()), (4_000, 0));
}
