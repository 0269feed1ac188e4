use super::shell;
use crate::checks::{Check, Reporter, Rule};
use crate::model::finding::Level;
use crate::syntax::script::{self, Call, Language, Script, text};
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "script/request-without-timeout",
    Level::Note,
    include_str!("request_without_timeout.md"),
    CHECK,
)
.covers(&["p6-must-timeout-network"]);
const CHECK: Check = Check::Skill(|skill, _, report| super::each(skill, report, check));

const VERBS: &[&str] = &[
    "get", "post", "put", "patch", "delete", "head", "options", "request",
];
/// curl's short options that take a value, after which the rest of a cluster is that value.
const CURL_VALUES: &str = "AbcCdDeEFHKmoPQrtTuUwxXyYz";
/// Options that bound the transfer, may do so in a file, or make no request.
const CURL_BOUNDS: &[&str] = &[
    "--max-time",
    "--speed-time",
    "--config",
    "--version",
    "--help",
];

fn check(script: &Script, report: &mut Reporter) {
    let (calls, help) = match script.language {
        Language::Python => (
            python(script),
            "Pass `timeout=30`, or the number of seconds that suits the request.",
        ),
        Language::Bash => (
            curl(script),
            "Add `--max-time 30`, or the number of seconds that suits the request.",
        ),
        _ => return,
    };
    let help = super::help(help, calls.len(), "such request");
    for call in calls {
        let request = code(script.source.slice(call.callee));
        report
            .at(
                &script.source,
                call.callee,
                format!(
                    "{request} has no time limit, so a server that stops answering hangs the agent."
                ),
            )
            .subject(super::subject(script, script::span(&call.node)))
            .help(&help);
    }
}

fn python(script: &Script) -> Vec<Call<'_>> {
    if !script.mentions(&["urlopen", "import requests", "from requests ", ", requests"]) {
        return Vec::new();
    }
    // A variable may be called `requests` too.
    let has_requests = script.imports("requests");
    let is_request = |call: &Call| match call.name.rsplit_once('.').unwrap_or(("", &call.name)) {
        ("requests", verb) => has_requests && VERBS.contains(&verb),
        (module, "urlopen") => {
            let positional = call
                .arguments
                .iter()
                .filter(|it| it.kind() != "keyword_argument")
                .count();
            let is_unlimited = call.arguments.get(2).is_some_and(|it| it.kind() == "none");
            (positional < 3 || is_unlimited)
                && (matches!(module, "" | "urllib2") || module.ends_with("urllib.request"))
        }
        _ => false,
    };
    let may_be_bounded = |call: &Call| {
        call.keyword("timeout")
            .is_some_and(|limit| limit.kind() != "none")
            || call
                .arguments
                .iter()
                .any(|it| it.kind().ends_with("_splat"))
    };
    let calls: Vec<_> = script
        .calls()
        .filter(|call| is_request(call) && !may_be_bounded(call))
        .collect();
    if script.uses(&["setdefaulttimeout"]) {
        Vec::new()
    } else {
        calls
    }
}

fn curl(script: &Script) -> Vec<Call<'_>> {
    if script.after_word("curl").next().is_none() || script.may_call("curl") {
        return Vec::new();
    }
    // An array or an unquoted variable can hold any options, the limit among them.
    let holds_limit = |value: &str| {
        !value.contains("curl") && ["--max-time", "-m "].iter().any(|it| value.contains(it))
    };
    let sets_limit_apart = !script
        .find(|node| script::string(node).is_some_and(holds_limit))
        .is_empty();
    let may_be_bounded = |word: &script::Syntax| {
        let (written, is_bare) = (
            text(word),
            matches!(&*word.kind(), "simple_expansion" | "expansion"),
        );
        let is_named_for_options = || {
            ["OPT", "ARG", "FLAG"]
                .iter()
                .any(|part| written.to_uppercase().contains(part))
        };
        CURL_BOUNDS
            .iter()
            .any(|option| written.trim_start_matches(['"', '\'']).starts_with(option))
            || ["[@]", "[*]", "$@", "${@", "$*"]
                .iter()
                .any(|all| written.contains(all))
            || is_bare && (sets_limit_apart || is_named_for_options())
    };
    let is_unbounded = |call: &Call| {
        !call.arguments.is_empty()
            && !call.arguments.iter().any(may_be_bounded)
            && !shell::is_under_timeout(call)
            && !shell::short_options(call, CURL_VALUES).contains(['m', 'y', 'K', 'V', 'h'])
    };
    script
        .calls()
        .filter(|call| call.name == "curl" && is_unbounded(call))
        .collect()
}
