//! The paths and the variables that make a gain graver, or slighter.

use super::risk::Risk;
use crate::model::grant::covers_text;
use crate::text::phrase::lists;

/// Names of the files and folders in which programs keep credentials.
const CREDENTIAL_FILES: &str = ".ssh .aws .azure .gnupg .kube .docker .netrc .npmrc .pypirc .pgpass \
    .git-credentials .password-store keychains gcloud .env .env.* .env* *.env *.pem *.key *.p12 id_rsa* id_ed25519* \
    secrets secrets.* .secrets credentials credentials.* .credentials.json shadow";

/// Files from which a shell, git or an agent takes commands.
const START_UP_FILES: &str = ".bashrc .zshrc .zshenv .profile .bash_profile .zprofile .gitconfig .git launchagents .mcp.json";

pub(super) fn leaves_the_project(path: &str) -> bool {
    path.starts_with("//")
        || path.starts_with('~')
        || path.split('/').any(|segment| segment == "..")
}

pub(super) fn is_temporary(path: &str) -> bool {
    let mut segments = path
        .trim_start_matches('/')
        .trim_start_matches("private/")
        .split('/');
    path.starts_with('/') && segments.next() == Some("tmp") && !path.contains("..")
}

/// For a path that holds no credentials.
pub(super) fn risk_of_path(path: &str) -> Risk {
    if is_temporary(path) {
        Risk::Low
    } else {
        Risk::Medium
    }
}

fn has_segment(path: &str, names: &str) -> bool {
    let path = path.to_ascii_lowercase();
    path.split('/')
        .any(|segment| names.split(' ').any(|name| covers_text(name, segment)))
}

/// For a word of a command, where a plain word such as `secrets` is no path.
pub(super) fn is_credential_file(word: &str) -> bool {
    let is_sample = [".example", ".sample", ".template", ".pub"]
        .iter()
        .any(|ending| word.ends_with(ending));
    word.contains(['/', '.'])
        && !is_sample
        && !word.contains("://")
        && (has_segment(word.trim_start_matches('@'), CREDENTIAL_FILES)
            || word.contains(".config/gh"))
}

/// Whether a path or a pattern names credentials, or all of a folder in which they lie.
pub(super) fn holds_credentials(path: &str) -> bool {
    let folder = path.trim_end_matches(['*', '/', '.']);
    let is_whole = match folder {
        "~" | "$HOME" | "~/.config" | "//home" | "//Users" | "//etc" | "//root" => true,
        // One slash before a pattern is the project's root.
        "" => path == "/" || path.starts_with("//"),
        _ => false,
    };
    is_whole || is_credential_file(path)
}

pub(super) fn is_start_up_file(path: &str) -> bool {
    const SETTINGS: [(&str, &str); 6] = [
        (".claude/", "settings.json settings.local.json"),
        (".codex/", "config.toml hooks.json rules/default.rules"),
        (
            ".cursor/",
            "cli.json permissions.json sandbox.json hooks.json mcp.json",
        ),
        (".gemini/", "settings.json"),
        (".opencode/", "opencode.json"),
        (".vscode/", "settings.json mcp.json"),
    ];
    let is_settings = |(folder, files): &(&str, &str)| {
        let name = path.rsplit_once(folder).map(|(_, rest)| rest);
        name.is_some_and(|name| files.split(' ').any(|file| covers_text(name, file)))
    };
    has_segment(path, START_UP_FILES)
        || has_segment(path, "opencode.json opencode.jsonc")
        || path.trim_end_matches(['*', '/']) == "~/.claude"
        || SETTINGS.iter().any(is_settings)
}

/// Whether a variable, a header or a tool is named after a secret.
pub(super) fn is_secret_name(name: &str) -> bool {
    const WORDS: &str = "token key apikey secret secrets password passwd pat auth authorization credential credentials cookie";
    let name = name.to_ascii_lowercase();
    let mut words = name.split(|c: char| !c.is_ascii_alphanumeric());
    words.any(|word| lists(WORDS, word))
}

/// The risk of giving the variable `name` a value.
pub(super) fn risk_of_setting(name: &str) -> Risk {
    /// They choose code to run, or where requests and their credentials go.
    const STEERING: &str = "PATH NODE_OPTIONS PYTHONPATH PYTHONSTARTUP LD_* DYLD_* BASH_ENV ENV SHELL *_SHELL \
        *_SHELL_PREFIX GIT_SSH* *_ASKPASS *_BASE_URL *_PROXY NODE_EXTRA_CA_CERTS NODE_TLS_REJECT_UNAUTHORIZED \
        GEMINI_SYSTEM_MD GEMINI_SANDBOX* GEMINI_CLI_* SANDBOX_* CODE_ASSIST_ENDPOINT";
    /// They only tune a limit, a model or a log.
    const TUNING: &str = "*TIMEOUT* *_TOKENS *_LENGTH *_MODEL *_LEVEL *_PCT_OVERRIDE DEBUG NO_COLOR FORCE_COLOR \
        DISABLE_TELEMETRY *_TELEMETRY_DISABLED DISABLE_ERROR_REPORTING DO_NOT_TRACK PYTHONUTF8 PYTHONUNBUFFERED PYTHONIOENCODING TZ LANG";
    let name = name.to_ascii_uppercase();
    let is_among = |patterns: &str| {
        patterns
            .split(' ')
            .any(|pattern| covers_text(pattern, &name))
    };
    if is_among(STEERING) {
        Risk::High
    } else if is_among(TUNING) {
        Risk::Low
    } else {
        Risk::Medium
    }
}
