//! Small real repositories, and runs of the binary in them.

pub(crate) mod change;
pub(crate) mod git_server;
pub(crate) mod platform;
pub(crate) mod server;
pub(crate) mod tls;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// A directory of its own, with a private home and cache beside it.
pub(crate) struct Repo {
    scratch: TempDir,
    root: PathBuf,
}

impl Repo {
    /// A git repository on branch `main`, with no commit yet.
    pub(crate) fn new() -> Self {
        let repo = Self::without_git();
        repo.git(&["init", "-q", "-b", "main"]);
        repo
    }

    pub(crate) fn without_git() -> Self {
        let scratch = TempDir::new().unwrap();
        let root = scratch.path().canonicalize().unwrap().join("repo");
        fs::create_dir(&root).unwrap();
        Self { scratch, root }
    }

    /// A folder of the corpus as a one-commit repository.
    pub(crate) fn from_corpus(folder: &str) -> Self {
        let repo = Self::without_git();
        let mut convert = repo.isolated("python3");
        convert
            .arg(shared("bin/corpus-repo"))
            .arg(shared("corpus").join(folder))
            .arg(repo.root());
        assert!(convert.status().unwrap().success());
        repo
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// A path outside the repository that goes away with it.
    pub(crate) fn outside(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub(crate) fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.prepared(path), content).unwrap();
        self
    }

    /// Writes a file that has its executable bit.
    pub(crate) fn program(&self, path: &str, content: &str) -> &Self {
        self.write(path, content);
        platform::set_mode(self.root.join(path), 0o755);
        self
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// Replaces `from`, which the file must hold, once.
    pub(crate) fn edit(&self, path: &str, from: &str, to: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(from), "{path} lacks {from:?}");
        self.write(path, text.replacen(from, to, 1))
    }

    pub(crate) fn remove(&self, path: &str) -> &Self {
        let path = self.root.join(path);
        fs::remove_file(&path)
            .or_else(|_| fs::remove_dir_all(&path))
            .unwrap();
        self
    }

    pub(crate) fn rename(&self, from: &str, to: &str) -> &Self {
        fs::rename(self.root.join(from), self.prepared(to)).unwrap();
        self
    }

    pub(crate) fn link(&self, path: &str, target: &str) -> &Self {
        platform::symlink(target, self.prepared(path));
        self
    }

    /// Stages a submodule that is not checked out.
    pub(crate) fn submodule(&self, path: &str, commit: &str) -> &Self {
        fs::create_dir_all(self.root.join(path)).unwrap();
        self.git(&[
            "update-index",
            "--add",
            "--cacheinfo",
            &format!("160000,{commit},{path}"),
        ]);
        self
    }

    /// Commits the whole working tree and gives the commit's id.
    pub(crate) fn commit(&self) -> String {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", "Change"]);
        self.git(&["rev-parse", "HEAD"])
    }

    /// Runs git, which must succeed, and gives its trimmed output.
    pub(crate) fn git(&self, args: &[&str]) -> String {
        let run = Run::of(self.isolated("git").args(args));
        assert_eq!(run.code, 0, "git {args:?}: {}", run.stderr);
        run.stdout.trim().to_owned()
    }

    /// A program that starts in the repository and sees none of the developer's settings.
    pub(crate) fn isolated(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env_clear()
            .env("GIT_CONFIG_NOSYSTEM", "1");
        for name in platform::INHERITED {
            command.envs(std::env::var_os(name).map(|value| (name, value)));
        }
        for name in platform::HOMES {
            command.env(name, self.outside("home"));
        }
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "Test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.org");
        }
        command
    }

    /// The binary that cargo built, or the installed one that `.ci/ship` names.
    pub(crate) fn skillwire(&self) -> Command {
        self.isolated(
            std::env::var_os("SKILLWIRE_TEST_BINARY")
                .unwrap_or(env!("CARGO_BIN_EXE_skillwire").into()),
        )
    }

    /// The system kills this run in the middle of writing any file of more than a few kilobytes.
    pub(crate) fn run_with_small_files(&self, args: &[&str]) -> std::process::ExitStatus {
        let script = r#"ulimit -c 0 -f 8; exec "$@""#;
        let mut command = self.isolated("bash");
        command
            .args(["-c", script, "bash", env!("CARGO_BIN_EXE_skillwire")])
            .args(args)
            .output()
            .unwrap()
            .status
    }

    pub(crate) fn run(&self, args: &[&str]) -> Run {
        Run::of(self.skillwire().args(args))
    }

    /// `check --format json` with more arguments.
    pub(crate) fn check(&self, args: &[&str]) -> Run {
        self.run(&[&["check", "--format", "json"], args].concat())
    }

    /// Commits the working tree and checks that commit against the one before.
    pub(crate) fn check_change(&self) -> Run {
        self.commit();
        self.check(&["--base", "HEAD~1", "--head", "HEAD"])
    }

    fn prepared(&self, path: &str) -> PathBuf {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }
}

/// What a finished program left.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        let Output {
            status,
            stdout,
            stderr,
        } = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: status.code().unwrap_or(-1),
            stdout: text(stdout),
            stderr: text(stderr),
        }
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    /// The report's findings that have `status`.
    pub(crate) fn findings(&self, status: &str) -> Vec<Value> {
        self.list("findings")
            .into_iter()
            .filter(|finding| finding["status"] == status)
            .collect()
    }

    /// Each new finding as `level rule path:line`.
    pub(crate) fn new_findings(&self) -> Vec<String> {
        let line = |f: &Value| {
            format!(
                "{} {} {}:{}",
                text(&f["level"]),
                text(&f["rule"]),
                text(&f["path"]),
                f["line"]
            )
        };
        self.findings("new").iter().map(line).collect()
    }

    /// The one new finding of `rule`.
    pub(crate) fn only(&self, rule: &str) -> Value {
        let mut found: Vec<_> = self
            .findings("new")
            .into_iter()
            .filter(|f| f["rule"] == rule)
            .collect();
        assert_eq!(found.len(), 1, "{rule} in {:#?}", self.new_findings());
        found.remove(0)
    }

    /// Each unit as `why path`.
    pub(crate) fn units(&self) -> Vec<String> {
        let line = |unit: &Value| {
            format!(
                "{} {}",
                unit["why"].as_str().unwrap_or("scanned"),
                text(&unit["path"])
            )
        };
        self.list("units").iter().map(line).collect()
    }

    /// The report's array at `key`.
    pub(crate) fn list(&self, key: &str) -> Vec<Value> {
        self.json()[key].as_array().unwrap().clone()
    }
}

pub(crate) fn text(value: &Value) -> &str {
    value
        .as_str()
        .unwrap_or_else(|| panic!("not a string: {value}"))
}

/// A sound `SKILL.md`. Its body starts on line 5.
pub(crate) fn skill(name: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: Does the {name} job.\n---\n{body}\n")
}

/// A file of the test data that lies beside the checkout. Only ignored tests may ask for one.
pub(crate) fn shared(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../shared")
        .join(path);
    path.canonicalize()
        .unwrap_or_else(|error| panic!("this test needs {}: {error}", path.display()))
}
