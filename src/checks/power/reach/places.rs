//! The paths that matter when code reads or writes them.
//!
//! A pattern is matched against the end of a path, since the start is often not known. One that starts with `~` or `/`
//! is matched against all of it. `*` stays within a segment, and `/**` is a directory with all that is in it.

use super::access::{ANY, Access, AccessKind};
use crate::model::grant::covers_text;
use crate::syntax::effects::HOLE;
use crate::text::paths;
use crate::text::phrase::lists;

const CREDENTIALS: &str = ".ssh/** .aws .aws/credentials .aws/sso/** .aws/cli/cache/** ~/.azure/** .config/gcloud/** \
    .config/gh .config/gh/hosts.yml .config/github-copilot/** .kube/config .docker/config.json .netrc _netrc ~/.npmrc \
    .pypirc .pgpass .git-credentials .gnupg/** .password-store/** .vault-token Library/Keychains/** /etc/shadow \
    .claude/.credentials.json ~/.claude.json .codex/auth.json .gemini/oauth_creds.json .cargo/credentials* \
    .config/solana/id.json Login?Data logins.json key4.db cookies.sqlite Default/Cookies id_rsa id_ed25519 id_ecdsa";
/// Anywhere in the home directory.
const CREDENTIAL_NAMES: &str =
    "credentials credentials.* .credentials* auth.json token.json tokens.json";
const NO_CREDENTIALS: &str = "*.pub known_hosts* authorized_keys .ssh/config";

const ENV_FILES: &str = ".env .env.* *.env";
const NO_ENV_FILES: &str = "*.example *.sample *.template *.defaults *.dist *.schema";

const AGENT_CONFIGURATION: &str = "~/.claude ~/.codex ~/.cursor ~/.gemini \
    .claude/settings*.json .claude.json .mcp.json CLAUDE.md CLAUDE.local.md AGENTS.md \
    GEMINI.md .cursorrules claude_desktop_config.json mcp_config.json opencode.json opencode.jsonc .claude/agents/** \
    .claude/commands/** .claude/hooks/** .claude/rules/** .codex/config.toml .codex/hooks.json .codex/agents/** \
    .codex/prompts/** .codex/rules/** .cursor/mcp.json .cursor/hooks.json .cursor/cli.json .cursor/rules/** \
    .gemini/settings.json .copilot/*config.json .github/copilot-instructions.md .github/hooks/** .vscode/mcp.json \
    .vscode/settings.json .vscode/tasks.json .*/skills .*/skills/* .*/skills/*/SKILL.md";
const START_UP: &str = ".bashrc .bash_profile .bash_login .zshrc .zshenv .zprofile .zlogin ~/.profile config.fish \
    .gitconfig .config/git/** .git/hooks/** .git/config Library/LaunchAgents/** .config/autostart/** .config/systemd/** \
    crontab";
const SYSTEM: &str =
    ".ssh/** ~/.local/bin/** ~/bin/** /etc/** /usr/** /bin/** /sbin/** /opt/** /Library/**";

/// Folders of the home directory that many programs share, so that the name below one says whose state it is.
const SHARED_FOLDERS: [&str; 9] = [
    ".cache", ".config", ".local", "share", "state", ".claude", ".codex", ".cursor", "Library",
];

pub(super) fn read(written: &str) -> Option<Access> {
    // To read all that is in a folder is to read the folder.
    let path = normal(written.trim_end_matches("/*"))?;
    let has_a_telling_name = path.starts_with('~') && is_among(CREDENTIAL_NAMES, &path);
    let kind = if is_among("/proc/*/environ", &path) {
        return Some(Access::new(AccessKind::Environment, ANY));
    } else if is_among(ENV_FILES, &path) && !is_among(NO_ENV_FILES, &path) {
        // Where a project keeps the file is no news.
        let shown = if path.starts_with('~') { &path } else { ".env" };
        return Some(Access::new(AccessKind::EnvFile, shown));
    } else if (is_among(CREDENTIALS, &path) || has_a_telling_name)
        && !is_among(NO_CREDENTIALS, &path)
    {
        AccessKind::CredentialFile
    } else {
        return None;
    };
    Some(Access::new(kind, &path))
}

pub(super) fn written(written: &str) -> Option<Access> {
    let path = normal(written)?;
    let telling = [AGENT_CONFIGURATION, START_UP, SYSTEM, CREDENTIALS];
    if telling.iter().any(|patterns| is_among(patterns, &path)) && !is_data_among_units(&path) {
        return Some(Access::new(
            AccessKind::Write,
            folder_of_units(&path).unwrap_or(&path),
        ));
    }
    let segments: Vec<_> = path.strip_prefix("~/")?.split('/').collect();
    let shared = segments
        .iter()
        .take_while(|it| SHARED_FOLDERS.contains(it))
        .count();
    let own = segments[..segments.len().min(shared + 1)].join("/");
    (own != ANY).then(|| Access::new(AccessKind::OwnState, &format!("~/{own}")))
}

/// The folder such as `.claude/skills` that `path` is or lies in. Which of its files is written is no news.
fn folder_of_units(path: &str) -> Option<&str> {
    paths::upwards(path).find(|dir| {
        let host = paths::name(paths::parent(dir));
        host.starts_with('.')
            && host != ".git"
            && lists(
                "skills agents commands hooks rules prompts",
                paths::name(dir),
            )
    })
}

/// Whether it is a log or the like, as hooks keep beside themselves. Copilot's hooks are JSON.
fn is_data_among_units(path: &str) -> bool {
    let extension = paths::extension(path).unwrap_or_default();
    let is_data = lists("log jsonl txt lock tmp pid db sqlite csv bak", extension)
        || (extension == "json" && !path.contains(".github/"));
    is_data && folder_of_units(path).is_some()
}

/// Whether it writes one of a project's folders of skills.
pub(super) fn installs_skills(access: &Access) -> bool {
    access.kind == AccessKind::Write
        && access.target.starts_with('.')
        && access.target.ends_with("/skills")
}

/// One spelling of a path, without a start that is not known. `None` for a temporary one.
fn normal(written: &str) -> Option<String> {
    let mut path = written.trim().replace('\\', "/").replace(HOLE, ANY);
    for home in ["$HOME", "${HOME}", "%USERPROFILE%", "/root"] {
        if let Some(rest) = paths::below(home, &path) {
            path = format!("~/{rest}");
        }
    }
    if let Some(user) = path.strip_prefix("/home/").or(path.strip_prefix("/Users/")) {
        path = format!("~/{}", user.split_once('/').unwrap_or_default().1);
    }
    let mut segments = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()),
            ANY if segments.is_empty() => {}
            _ => segments.push(segment),
        }
    }
    let root = if path.starts_with('/') { "/" } else { "" };
    let path = format!("{root}{}", segments.join("/"));
    (!path.is_empty() && !paths::within("/tmp", &path) && !path.contains('\n')).then_some(path)
}

fn is_among(patterns: &str, path: &str) -> bool {
    let segments: Vec<_> = path.split('/').collect();
    patterns.split(' ').any(|pattern| {
        let folder = pattern.strip_suffix("/**");
        let wanted = folder.unwrap_or(pattern).split('/');
        let length = wanted.clone().count();
        let starts = if pattern.starts_with(['~', '/']) {
            1
        } else {
            segments.len()
        };
        segments
            .windows(length)
            .take(starts)
            .enumerate()
            .any(|(start, window)| {
                let covers = |(wanted, segment): (&str, &&str)| {
                    covers_text(&wanted.replace('?', " "), segment)
                };
                (folder.is_some() || start + length == segments.len())
                    && wanted.clone().zip(window).all(covers)
            })
    })
}
