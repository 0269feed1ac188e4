//! The table of the commands that destroy, publish, reveal credentials or run other commands.
//!
//! A row names programs, with spaces between, and forms of their arguments, with commas between. In a form:
//!
//! | Word | Stands for |
//! |---|---|
//! | `a\|b*` | The next operand is one of these |
//! | `?` | The next operand names a service or a group of commands |
//! | `*` | The rule leaves the next operand open |
//! | `-x\|--long` | The rule writes one of these options, anywhere |

use self::Harm::{Credentials, Destroys, Publishes, Runs};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Harm {
    Runs,
    Destroys,
    Publishes,
    Credentials,
    Sends,
    Administers,
}

impl Harm {
    /// Completes "which …".
    pub(super) fn words(self) -> &'static str {
        match self {
            Self::Runs => "runs other commands",
            Self::Destroys => "can destroy data",
            Self::Publishes => "changes something that others depend on",
            Self::Credentials => "reaches credentials",
            Self::Sends => "can send data anywhere",
            Self::Administers => "runs as another user",
        }
    }
}

pub(super) struct Row {
    pub(super) programs: &'static str,
    pub(super) harm: Harm,
    pub(super) forms: &'static str,
    /// Whether a wildcard in the place of a form's word counts. It does not where the wider rule is the usual way
    /// to approve something else, as `kubectl get *` is.
    pub(super) is_covered_by_wildcards: bool,
}

const fn row(programs: &'static str, harm: Harm, forms: &'static str) -> Row {
    Row {
        programs,
        harm,
        forms,
        is_covered_by_wildcards: true,
    }
}

const fn written(programs: &'static str, harm: Harm, forms: &'static str) -> Row {
    Row {
        is_covered_by_wildcards: false,
        ..row(programs, harm, forms)
    }
}

#[rustfmt::skip]
pub(super) static ROWS: &[Row] = &[
    row("git", Publishes, "push, send-email"),
    row("git", Destroys, "clean, reset *, reset --hard, restore ., filter-branch|filter-repo, branch -D, checkout -f|--force"),
    written("git", Destroys, "stash clear|drop, reflog expire, checkout ., update-ref -d"),
    row("git", Credentials, "credential*"),
    written("git", Runs, "submodule foreach, bisect run, rebase -x|--exec"),
    row("gt", Publishes, "submit|merge"),
    row("jj", Publishes, "git push"),
    row("hg svn", Publishes, "push|dcommit"),
    row("gh glab", Publishes, "pr|mr merge, release create|upload|edit, workflow run, gist create, repo edit"),
    row("gh glab", Publishes, "api *, api graphql *, variable set, pr review -a|--approve"),
    written("gh glab", Publishes, "api POST|PUT|PATCH|DELETE, api ? POST|PUT|PATCH|DELETE"),
    row("gh glab", Destroys, "repo|release|issue delete, repo archive"),
    row("gh glab", Credentials, "auth token, auth status -t|--show-token, secret set|delete, ssh-key add"),
    row("npm pnpm yarn bun", Publishes, "publish|unpublish|deprecate, npm publish, dist-tag add"),
    row("npm", Credentials, "token"),
    row("cargo", Publishes, "publish|yank"),
    row("poetry uv pdm hatch flit deno vsce ovsx lerna changeset", Publishes, "publish"),
    row("twine", Publishes, "upload"),
    row("gem nuget", Publishes, "push|yank"),
    row("dotnet", Publishes, "nuget push"),
    row("mvn mvnw", Publishes, "deploy"),
    row("goreleaser", Publishes, "release"),
    row("semantic-release release-it", Publishes, ""),
    row("docker podman", Publishes, "push, image|compose|manifest push, --push"),
    row("docker podman", Destroys, "rm|rmi, system|volume|image|container prune, volume rm"),
    row("docker podman", Runs, "run|exec *, compose run|exec *, run --privileged, run --entrypoint"),
    row("docker-compose", Runs, "run|exec *"),
    written("docker podman docker-compose", Destroys, "compose down -v|--volumes, down -v|--volumes"),
    row("kubectl oc", Destroys, "delete|drain"),
    row("kubectl oc", Publishes, "apply|create|replace|patch|edit|scale|set, rollout restart|undo"),
    row("kubectl oc", Runs, "run|debug, exec *"),
    written("kubectl oc", Credentials, "get secret*, config view --raw"),
    row("helm", Destroys, "uninstall|delete"),
    row("helm", Publishes, "install|upgrade|rollback|push"),
    row("helmfile", Publishes, "apply|sync"),
    row("argocd", Publishes, "app sync|delete"),
    row("terraform tofu terragrunt", Publishes, "apply, run-all apply"),
    row("terraform tofu terragrunt", Destroys, "destroy, run-all destroy, state rm|push, workspace delete"),
    row("pulumi", Publishes, "up|update"),
    row("pulumi cdk cdktf", Destroys, "destroy"),
    row("ansible ansible-playbook", Publishes, ""),
    row("cdk cdktf sam serverless sls sst vercel netlify wrangler firebase fly flyctl kamal", Publishes, "deploy"),
    row("vercel", Publishes, "--prod, promote"),
    row("railway azd", Publishes, "up"),
    row("heroku", Destroys, "apps:destroy|pg:reset"),
    row("aws", Destroys, "s3 rm|rb|mv, ? delete-*|terminate-*"),
    row("aws", Publishes, "s3 cp|sync, ? deploy|put-*|update-*|create-*"),
    row("aws", Credentials, "secretsmanager get-secret-value, configure get|export-credentials, --with-decryption"),
    row("aws", Credentials, "sts assume-role|get-session-token, ecr get-login-password"),
    row("gcloud", Credentials, "auth print-*, auth ? print-*, secrets versions access"),
    row("az", Credentials, "account get-access-token, keyvault secret show"),
    row("gcloud az doctl", Destroys, "? delete, ? ? delete, ? ? ? delete, storage rm"),
    row("gcloud az", Publishes, "? deploy, ? ? deploy"),
    row("gsutil", Destroys, "rm|rb"),
    row("rclone", Destroys, "delete|purge|sync"),
    row("prisma", Destroys, "migrate reset|deploy, db push"),
    row("supabase", Destroys, "db reset|push"),
    row("psql mysql mariadb mongo mongosh redis-cli", Destroys, "*, -c|-e|--command|--execute|--eval *"),
    written("redis-cli", Destroys, "FLUSH*|flush*"),
    row("dropdb dd mkfs* wipefs fdisk parted shutdown reboot format-volume", Destroys, ""),
    written("find", Destroys, "-delete"),
    written("find fd", Runs, "-exec|-execdir|--exec"),
    row("printenv", Credentials, "*"),
    row("security", Credentials, "find-generic-password|find-internet-password|dump-keychain"),
    row("op bw", Credentials, "read|get|inject|run, item get"),
    row("vault", Credentials, "read, kv get, token create"),
    row("pass gopass", Credentials, "show"),
    row("secret-tool", Credentials, "lookup"),
    row("doppler infisical", Credentials, "secrets|run"),
    row("sops", Credentials, "decrypt, -d|--decrypt"),
    row("gpg", Credentials, "*, --export-secret-keys"),
    row("ssh", Runs, "? *"),
    row("watch parallel osascript chroot nsenter flock strace screen nix-shell rscript lua wsl", Runs, "*"),
    row("go nix conda devbox pixi hatch pipenv poetry pdm", Runs, "run *"),
    row("mise direnv asdf bundle", Runs, "exec *"),
    row("tmux", Runs, "send-keys|new-session|new|run-shell"),
    row("crontab", Runs, "*"),
    row("claude codex gemini", Runs, "*, exec *"),
];

/// Programs that destroy what their operands name.
pub(super) const REMOVERS: &str = "rm shred truncate remove-item del rd rimraf";

/// Programs that send data to the address that they are given.
pub(super) const SENDERS: &str = "curl wget scp sftp rsync nc ncat netcat socat http xh invoke-webrequest invoke-restmethod iwr irm";

pub(super) const ADMINISTRATORS: &str = "sudo doas su pkexec";

/// The operands that say as much of any program, or of a script that it is told to `run`.
pub(super) const VERBS: [(&str, Harm); 4] = [
    ("deploy", Publishes),
    ("publish", Publishes),
    ("destroy", Destroys),
    ("purge", Destroys),
];

/// Options that stand before a subcommand and take a value.
pub(super) const VALUE_OPTIONS: &str = "-C -c --git-dir --work-tree -R --repo -n --namespace --context \
    --kube-context --kubeconfig --profile --region --project --subscription -f --file -H --host --prefix \
    --workspace --filter --cwd --dir --manifest-path -h -U -u";

/// How the operands begin that end a cloud tool's command, and so name no group of commands.
pub(super) const ENDING_VERBS: &str =
    "list ls describe show get read view tail set create update print login version help info";
