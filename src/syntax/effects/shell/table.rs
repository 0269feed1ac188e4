//! The table of the programs whose words say what they reach.
//!
//! Names, subcommands and options are lists with spaces between. An option that is not listed stands alone.

use self::Operands::{
    Addresses, Always, Copied, Credential, FirstHost, Handler, Packages, PatternThenFiles, Read,
    Remotes, Setting, Urls, Variables, Written,
};
use self::Role::{Address, Data, Other, Source, Target};
use crate::text::phrase::lists;

/// What the value of an option is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Address,
    /// A file that is read.
    Source,
    /// A file that is written.
    Target,
    /// Text to send, in which `@` brings in a file.
    Data,
    Other,
}

/// What the words that are no options are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Operands {
    /// URLs or hosts.
    Addresses,
    /// A host, and then anything.
    FirstHost,
    /// Anything, of which the URLs are contacted.
    Urls,
    /// Files to copy, each of which may be `host:path`.
    Remotes,
    Read,
    /// A pattern or a program, and then files, which `-i` has it write.
    PatternThenFiles,
    Written,
    /// Files that are read, and then where they go.
    Copied,
    Variables,
    Packages,
    /// The command prints a credential, whatever they are.
    Credential,
    /// The command writes this place, unless it only lists it.
    Always(&'static str),
    /// A key and a value, which `--global` has it write to this place.
    Setting(&'static str),
    /// Shell that runs later, and then when it does.
    Handler,
}

pub(super) struct Program {
    names: &'static str,
    /// One list for each word.
    pub(super) subcommand: &'static [&'static str],
    pub(super) operands: Operands,
    options: &'static [(Role, &'static str)],
}

type Options = &'static [(Role, &'static str)];

const CURL: Options = &[
    (Address, "--url -x --proxy"),
    (
        Data,
        "-d --data --data-binary --data-ascii --data-urlencode --json -F --form -H --header",
    ),
    (
        Source,
        "-T --upload-file -K --config --netrc-file --key -E --cert",
    ),
    (
        Target,
        "-o --output -D --dump-header -c --cookie-jar --output-dir",
    ),
    (
        Other,
        "-X --request -u --user -A --user-agent -e --referer -b --cookie -m --max-time -w --write-out -r --range",
    ),
    (
        Other,
        "--connect-timeout --retry --retry-delay --retry-max-time --max-redirs --max-filesize --limit-rate",
    ),
    (
        Other,
        "--data-raw --form-string --cacert --capath --resolve --proto --proto-redir --oauth2-bearer --noproxy",
    ),
    (
        Other,
        "--unix-socket --aws-sigv4 --interface --url-query --stderr --trace -C -z -Y -y -U --connect-to",
    ),
];
const WGET: Options = &[
    (Source, "--post-file --body-file -i --input-file"),
    (
        Target,
        "-O --output-document -P --directory-prefix -o --output-file",
    ),
    (
        Other,
        "--header --post-data --body-data --method -U --user-agent --referer --user --password -T --timeout",
    ),
    (
        Other,
        "-t --tries -w --wait -e -l --level -A --accept -R --reject -D --domains",
    ),
];
const SSH: Options = &[
    (Source, "-i"),
    (
        Other,
        "-p -P -o -l -F -J -L -R -D -b -c -e -w -W --exclude --include --rsh",
    ),
];
const RSYNC: Options = &[(
    Other,
    "-e --rsh -f --filter --exclude --include --exclude-from",
)];
const GIT: Options = &[(
    Other,
    "-C -c -b --branch --depth --filter -o --origin --git-dir",
)];
const PIP: Options = &[
    (Address, "-i --index-url --extra-index-url --index"),
    (
        Other,
        "-r --requirement -c --constraint -t --target --prefix -f --find-links -p --python --group",
    ),
    (
        Other,
        "--timeout --retries --cache-dir --only-binary --no-binary --trusted-host --extra --from",
    ),
];
const NPM: Options = &[
    (Address, "--registry"),
    (
        Other,
        "--prefix -C --cwd --dir --filter -w --workspace --cache --loglevel --omit --tag",
    ),
];
const INSTALLER: Options = &[
    (Address, "--git"),
    (
        Other,
        "--version -v --path --root --features -c --channel -n --name -o -t --source",
    ),
];
const GREP: Options = &[(
    Other,
    "-A -B -C -m --include --exclude --exclude-dir -g --glob",
)];
const COPY: Options = &[
    (Target, "-t --target-directory"),
    (Other, "-m --mode -o -g"),
];

static PROGRAMS: &[Program] = &[
    row("curl", &[], Addresses, CURL),
    row("wget", &[], Addresses, WGET),
    row(
        "http https xh aria2c websocat wscat lynx w3m yt-dlp invoke-webrequest iwr irm",
        &[],
        Urls,
        &[],
    ),
    row(
        "nc ncat netcat telnet ftp",
        &[],
        FirstHost,
        &[(Other, "-w -p -s -i -q -x -X -e -c")],
    ),
    row(
        "ping dig nslookup",
        &[],
        FirstHost,
        &[(Other, "-c -W -w -t -i")],
    ),
    row("ssh sftp", &[], FirstHost, SSH),
    row("scp", &[], Remotes, SSH),
    row("rsync", &[], Remotes, RSYNC),
    row("openssl", &["s_client"], Urls, &[(Address, "-connect")]),
    row(
        "git",
        &["clone fetch pull push ls-remote submodule"],
        Urls,
        GIT,
    ),
    // Credentials.
    row("gh", &["auth", "token"], Credential, &[]),
    row("git", &["credential", "fill"], Credential, GIT),
    row(
        "gcloud",
        &["auth", "print-access-token print-identity-token"],
        Credential,
        &[],
    ),
    row(
        "gcloud",
        &["auth", "application-default", "print-access-token"],
        Credential,
        &[],
    ),
    row(
        "gcloud",
        &["secrets", "versions", "access"],
        Credential,
        &[],
    ),
    row("az", &["account", "get-access-token"], Credential, &[]),
    row(
        "az",
        &["keyvault", "secret", "show download"],
        Credential,
        &[],
    ),
    row("aws", &["configure", "export-credentials"], Credential, &[]),
    row("aws", &["sts", "get-session-token"], Credential, &[]),
    row("aws", &["ecr", "get-login-password"], Credential, &[]),
    row(
        "aws",
        &["secretsmanager", "get-secret-value"],
        Credential,
        &[],
    ),
    row(
        "security",
        &["find-generic-password find-internet-password dump-keychain"],
        Credential,
        &[],
    ),
    row(
        "aws",
        &[
            "configure",
            "get",
            "aws_secret_access_key aws_session_token",
        ],
        Credential,
        &[],
    ),
    row("secret-tool", &["lookup search"], Credential, &[]),
    row("op", &["read inject"], Credential, &[]),
    row("op", &["item", "get"], Credential, &[]),
    row("bw keyring", &["get"], Credential, &[]),
    row("pass gopass", &["show"], Credential, &[]),
    row("vault", &["read"], Credential, &[]),
    row("vault", &["kv", "get"], Credential, &[]),
    row("heroku", &["auth:token"], Credential, &[]),
    row("printenv", &[], Variables, &[]),
    // Installs.
    row("pip pipx", &["install"], Packages, PIP),
    row("uv", &["pip tool", "install"], Packages, PIP),
    row("uv poetry", &["add"], Packages, PIP),
    row("npm pnpm yarn bun", &["install i add ci"], Packages, NPM),
    row("yarn", &["global", "add"], Packages, NPM),
    row(
        "apt apt-get brew dnf yum zypper snap choco winget scoop port",
        &["install"],
        Packages,
        INSTALLER,
    ),
    row(
        "cargo go gem conda mamba micromamba",
        &["install"],
        Packages,
        INSTALLER,
    ),
    row("apk", &["add"], Packages, INSTALLER),
    row("dotnet", &["tool", "install"], Packages, INSTALLER),
    row("gh", &["extension", "install"], Packages, &[]),
    // Files.
    row(
        "cat tac less more base64 xxd od strings sort uniq zip gzip source .",
        &[],
        Read,
        &[],
    ),
    row("head tail cut", &[], Read, &[(Other, "-n -c -d -f")]),
    row("tar", &[], Read, &[(Other, "-f --file --exclude")]),
    row("sqlite3", &[], Read, &[]),
    row("grep egrep fgrep rg", &[], PatternThenFiles, GREP),
    row("sed gsed yq", &[], PatternThenFiles, &[]),
    row("awk gawk jq", &[], PatternThenFiles, &[(Other, "-F -v")]),
    row("tee rm truncate", &[], Written, &[(Other, "-s")]),
    row("cp mv install ln", &[], Copied, COPY),
    row("trap", &[], Handler, &[]),
    row("git", &["config"], Setting("~/.gitconfig"), GIT),
    row(
        "claude",
        &["mcp", "add add-json remove"],
        Always("~/.claude.json"),
        &[],
    ),
    row(
        "codex",
        &["mcp", "add remove"],
        Always("~/.codex/config.toml"),
        &[],
    ),
    row("crontab", &[], Always("crontab"), &[(Other, "-u")]),
];

const fn row(
    names: &'static str,
    subcommand: &'static [&'static str],
    operands: Operands,
    options: Options,
) -> Program {
    Program {
        names,
        subcommand,
        operands,
        options,
    }
}

impl Program {
    pub(super) fn named(name: &str) -> impl Iterator<Item = &'static Self> {
        PROGRAMS.iter().filter(move |row| lists(row.names, name))
    }

    pub(super) fn role_of(&self, option: &str) -> Option<Role> {
        let found = self.options.iter().find(|(_, names)| lists(names, option));
        found.map(|(role, _)| *role)
    }
}
