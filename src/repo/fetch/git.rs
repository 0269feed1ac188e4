//! Running the git program: no shell, no prompt, no hook, a time limit, and the token in no argument or file.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use super::{FetchError, FetchErrorKind, Remote, SILENCE, Store};
use crate::system::net;

const SETTINGS: &[&str] = &[
    "core.alternateRefsPrefixes=refs/none/",
    "core.askPass=",
    "core.hooksPath=/dev/null",
    "credential.helper=",
    "fetch.unpackLimit=1",
    "gc.auto=0",
    "http.lowSpeedLimit=1",
    "maintenance.auto=false",
    "protocol.version=2",
];

/// git's variables that say how to reach a server. The others could point it at another repository, or
/// make it log the token.
const KEPT_VARIABLES: &[&str] = &[
    "GIT_SSL_",
    "GIT_PROXY_SSL_",
    "GIT_EXEC_PATH",
    "GIT_CONFIG_NOSYSTEM",
];

/// git is not installed.
pub(super) struct NoProgram;

type Outcome<T> = Result<Result<T, FetchError>, NoProgram>;

pub(super) fn fetch(store: &Store, remote: &Remote, commits: &[&str]) -> Outcome<()> {
    let refspecs: Vec<_> = commits
        .iter()
        .map(|id| format!("+{id}:refs/fetched/{id}"))
        .collect();
    let mut args = vec![
        "fetch",
        "--quiet",
        "--no-tags",
        "--no-recurse-submodules",
        "--depth=1",
        "--",
        &remote.url,
    ];
    args.extend(refspecs.iter().map(String::as_str));
    Ok(run(store, remote, &args)?.map(drop))
}

/// A line of `ID NAME` for each ref that may be `name`.
pub(super) fn list(store: &Store, remote: &Remote, name: &str) -> Outcome<String> {
    run(
        store,
        remote,
        &[
            "ls-remote",
            "--",
            &remote.url,
            name,
            &format!("{name}^{{}}"),
        ],
    )
}

fn run(store: &Store, remote: &Remote, args: &[&str]) -> Outcome<String> {
    let mut git = command(store, remote);
    git.args(args);
    let first = output(&mut git, store, remote)?;
    // git takes these roots in place of the system's, so they are tried second.
    match (&first, net::extra_roots_file()) {
        (Err(error), Some(roots)) if error.is_about_certificate => output(
            git.env(
                "GIT_SSL_CAINFO",
                std::path::absolute(&roots).unwrap_or(roots),
            ),
            store,
            remote,
        ),
        _ => Ok(first),
    }
}

fn command(store: &Store, remote: &Remote) -> Command {
    let mut git = Command::new("git");
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        let kept = KEPT_VARIABLES.iter().any(|prefix| text.starts_with(prefix));
        if (text.starts_with("GIT_") && !kept) || text.ends_with("_TOKEN") || text == "SSH_ASKPASS"
        {
            git.env_remove(&name);
        }
    }
    git.current_dir(&store.dir).stdin(Stdio::null());
    git.envs([
        ("GIT_ALLOW_PROTOCOL", "http:https"),
        ("GIT_TERMINAL_PROMPT", "0"),
        ("LC_ALL", "C"),
    ]);
    if !remote.user_config {
        // This hides `.netrc` as well as git's own files.
        git.env("HOME", &store.dir)
            .env("XDG_CONFIG_HOME", &store.dir);
    }
    if remote.most_bytes.is_some() {
        git.env_remove("GIT_EXEC_PATH").envs([
            ("GIT_ALLOW_PROTOCOL", "https"),
            ("GIT_CONFIG_NOSYSTEM", "1"),
        ]);
        git.args(["-c", "http.followRedirects=false"]);
    }
    if let Some(authorization) = &remote.authorization {
        // After a redirect git would send the header to the new host. Unlike GIT_CONFIG_COUNT, this variable
        // works before git 2.31.
        let settings = format!(
            "'http.followRedirects=false' 'http.extraHeader=Authorization: {authorization}'"
        );
        git.env("GIT_CONFIG_PARAMETERS", settings);
    }
    git.args(["--git-dir=.", "--bare"])
        .args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
    git.args([
        "-c",
        &format!(
            "http.lowSpeedTime={}",
            net::capped(SILENCE).as_secs().max(1)
        ),
    ]);
    git
}

fn output(git: &mut Command, store: &Store, remote: &Remote) -> Outcome<String> {
    // Files, since a helper that outlives git would hold a pipe open.
    let files = tempfile::tempfile().and_then(|out| Ok((out, tempfile::tempfile()?)));
    let (stdout, stderr) = match files {
        Ok(files) => files,
        Err(error) => return Ok(Err(error.into())),
    };
    let held = store.size();
    let exceeded = || {
        remote
            .most_bytes
            .filter(|&most| store.size().saturating_sub(held) > most)
    };
    let mut attempt = || {
        let child = git
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?)
            .spawn()?;
        let status = wait(child, remote.time_limit, || exceeded().is_some())?;
        if let Some(most) = exceeded() {
            return Ok(Err(FetchError::too_large(most)));
        }
        io::Result::Ok(match status {
            Some(status) if status.success() => Ok(text(&stdout)?),
            Some(_) => Err(failure(&text(&stderr)?)),
            None => Err(FetchError::new(
                FetchErrorKind::Transient,
                "the server did not answer in time",
            )),
        })
    };
    match attempt() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err(NoProgram),
        Err(error) => Ok(Err(FetchError::new(
            FetchErrorKind::Lasting,
            format!("cannot run git: {error}"),
        ))),
        Ok(outcome) => Ok(outcome),
    }
}

/// `None` if the child had to be killed.
fn wait(
    mut child: Child,
    limit: Duration,
    is_too_large: impl Fn() -> bool,
) -> io::Result<Option<ExitStatus>> {
    let start = Instant::now();
    while start.elapsed() < net::capped(limit) && !is_too_large() {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        thread::sleep(
            (start.elapsed() / 20).clamp(Duration::from_millis(1), Duration::from_millis(50)),
        );
    }
    child.kill()?;
    child.wait().map(|_| None)
}

fn text(mut file: &File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(crate::syntax::limits::MIB)
        .read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn failure(stderr: &str) -> FetchError {
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| stderr.contains(phrase));
    let reason = stderr.lines().find_map(|line| {
        line.strip_prefix("fatal: ")
            .or(line.strip_prefix("error: "))
    });
    let reason = reason.unwrap_or(stderr.trim());
    if says(&[
        "not our ref",
        "unadvertised object",
        "couldn't find remote ref",
        "no such remote ref",
    ]) {
        FetchError::no_commit()
    } else if says(&[
        "could not read Username",
        "Authentication failed",
        "' not found",
        "error: 40",
    ]) {
        FetchError::denied()
    } else if says(&["error: 30", "is this a git repository"]) {
        FetchError::new(FetchErrorKind::Lasting, reason).about_address()
    } else if says(&["certificate", "not allowed", "No space left"]) {
        FetchError {
            is_about_certificate: reason.contains("certificate"),
            ..FetchError::new(FetchErrorKind::Lasting, reason)
        }
    } else {
        FetchError::new(FetchErrorKind::Transient, reason)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_fetch_that_outgrows_its_limit_is_stopped() {
        let store = Store::temporary().unwrap();
        let remote =
            Remote::new("https://git.example/a", None).untrusted(10, Duration::from_secs(60));
        let mut writer = Command::new("sh");
        writer.current_dir(&store.dir).args([
            "-c",
            "echo over ten bytes > objects/pack/tmp_pack; exec sleep 60",
        ]);
        let start = Instant::now();
        let Ok(Err(error)) = output(&mut writer, &store, &remote) else {
            panic!("it was let through")
        };
        assert!(error.message.contains("larger than the limit") && start.elapsed().as_secs() < 30);
    }
}
