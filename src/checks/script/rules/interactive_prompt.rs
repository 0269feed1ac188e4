use rustc_hash::FxHashSet;

use super::{debugging, fallback, shell, terminal};
use crate::checks::{Check, Reporter, Rule};
use crate::model::finding::Level;
use crate::syntax::Span;
use crate::syntax::script::{self, Call, Language, Script, text};
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "script/interactive-prompt",
    Level::Warning,
    include_str!("interactive_prompt.md"),
    CHECK,
)
.covers(&["p1-must-no-interactive"]);
const CHECK: Check = Check::Skill(|skill, _, report| super::each_with_level(skill, report, check));

const PYTHON_PROMPTS: &[&str] = &[
    "input",
    "builtins.input",
    "raw_input",
    "getpass",
    "getpass.getpass",
    "click.prompt",
    "click.confirm",
    "typer.prompt",
    "typer.confirm",
    "prompt_toolkit.prompt",
];
/// What these are given is data from a pipe, and no person's answer.
const PYTHON_PARSERS: &[&str] = &["json.loads", "yaml.safe_load", "ast.literal_eval"];
const JAVASCRIPT_PROMPTS: &[&str] = &[
    "prompts",
    "prompts.prompt",
    "prompt-sync",
    "enquirer.prompt",
];
/// Packages whose functions of these names each ask one question.
const QUESTION_PACKAGES: &[&str] = &["@inquirer/", "@clack/prompts."];
const QUESTIONS: &[&str] = &[
    "input",
    "text",
    "password",
    "number",
    "confirm",
    "select",
    "multiselect",
    "checkbox",
    "search",
    "editor",
];
const OPT_IN: &str = "--interactive";
const BROWSER_NAMES: &[&str] = &["document", "window", "navigator", "localStorage", "alert"];

fn check(script: &Script, level: &dyn Fn() -> Level, report: &mut Reporter) {
    let prompts = match script.language {
        Language::Python => python(script),
        Language::Bash => bash(script),
        Language::Rust => rust(script),
        Language::JavaScript | Language::TypeScript | Language::Tsx => javascript(script),
    };
    if prompts.is_empty() || terminal::is_tested(script, &["0"]) || is_opt_in(script) {
        return;
    }
    let advice = "Take the value from a flag or an environment variable, or ask only when stdin is a terminal.";
    let help = super::help(advice, prompts.len(), "prompt");
    let fallbacks = fallback::places(script);
    for (callee, whole) in prompts {
        let level = if [whole, callee]
            .iter()
            .any(|span| fallbacks.contains(&span.start))
        {
            Level::Note
        } else {
            level()
        };
        let prompt = code(script.source.slice(callee));
        report
            .at(&script.source, callee, format!("{prompt} waits for a person to answer. An agent has no terminal, so the script hangs or fails here."))
            .level(level)
            .subject(super::subject(script, whole))
            .help(&help);
    }
}

/// Where a prompt is named, and its whole call.
type Prompt = (Span, Span);

fn prompts(script: &Script, is_prompt: impl Fn(&Call) -> bool) -> Vec<Prompt> {
    script.calls().filter(is_prompt).map(place).collect()
}

fn place(call: Call) -> Prompt {
    (call.callee, script::span(&call.node))
}

/// Whether the script has an `--interactive` flag, behind which its prompts are taken to be.
fn is_opt_in(script: &Script) -> bool {
    if !script.mentions(&[OPT_IN]) {
        return false;
    }
    let mut has_flag = false;
    script.walk(|node| {
        let kind = node.kind();
        has_flag |= script::string(node) == Some(OPT_IN)
            || matches!(&*kind, "case_item" | "binary_expression")
                && node.children().any(|it| text(&it) == OPT_IN);
        // In `["docker", "run", "--interactive"]` the flag is another program's.
        let first = matches!(&*kind, "list" | "array")
            .then(|| script::string(&node.named_children().next()?));
        first.flatten().is_none_or(|word| word.starts_with('-'))
    });
    has_flag
}

fn python(script: &Script) -> Vec<Prompt> {
    let libraries = [
        "getpass",
        "click",
        "typer",
        "questionary",
        "inquirer",
        "prompt_toolkit",
    ];
    let names_library = libraries
        .iter()
        .any(|library| script.after_word(library).next().is_some());
    if !(["input", "raw_input", "ask"]
        .iter()
        .any(|name| script.may_call(name))
        || names_library)
    {
        return Vec::new();
    }
    let calls = debugging::calls_outside_debuggers(script);
    let parsed = calls
        .iter()
        .filter(|call| PYTHON_PARSERS.contains(&&*call.name));
    let parsed: FxHashSet<_> = parsed
        .filter_map(|call| Some(call.arguments.first()?.node_id()))
        .collect();
    let (is_rebound, has_rich) = (
        script.mentions(&["\ninput = sys.stdin."]),
        script.imports("rich"),
    );
    let reads_data = |call: &Call| {
        call.name == "input"
            && call.arguments.is_empty()
            && (is_rebound || parsed.contains(&call.node.node_id()))
    };
    let is_prompt = |call: &Call| {
        let (module, function) = call.name.rsplit_once('.').unwrap_or_default();
        let class = module.strip_prefix("rich.prompt.").unwrap_or(module);
        // Names in capitals build a question or a style; they ask nothing.
        let asks = function.starts_with(char::is_lowercase) && function != "print";
        PYTHON_PROMPTS.contains(&&*call.name) && !reads_data(call)
            || function == "ask"
                && matches!(class, "Prompt" | "Confirm" | "IntPrompt" | "FloatPrompt")
            || function == "input" && has_rich && module.ends_with("console")
            || asks && matches!(module, "questionary" | "inquirer" | "InquirerPy.inquirer")
    };
    calls.into_iter().filter(is_prompt).map(place).collect()
}

fn bash(script: &Script) -> Vec<Prompt> {
    let reads_with_option = script
        .after_word("read")
        .any(|rest| rest.trim_start().starts_with('-'));
    let mut found = Vec::new();
    if reads_with_option {
        found = prompts(script, |call| {
            let options = || shell::short_options(call, "adinNptu");
            call.name == "read"
                && options().contains(['p', 's'])
                && !options().contains(['t', 'u'])
                && !shell::is_fed(&call.node)
        });
    }
    if script
        .after_word("select")
        .any(|rest| rest.starts_with(' '))
    {
        for menu in script.find(|node| node.kind() == "for_statement") {
            let keyword = menu
                .child(0)
                .filter(|keyword| keyword.kind() == "select" && !shell::is_fed(&menu));
            found.extend(keyword.map(|keyword| {
                (
                    script::span(&keyword),
                    script.source.line_at(keyword.range().start),
                )
            }));
        }
    }
    found
}

fn javascript(script: &Script) -> Vec<Prompt> {
    let libraries = [
        "readline",
        "nquirer",
        "prompts'",
        "prompts\"",
        "prompt-sync",
    ];
    if !(["prompt", "confirm", "prompts"]
        .iter()
        .any(|name| script.may_call(name))
        || script.mentions(&libraries))
    {
        return Vec::new();
    }
    let reads_lines = script.quotes(&[
        "readline",
        "node:readline",
        "readline/promises",
        "node:readline/promises",
        "readline-sync",
    ]);
    let in_browser = script.uses(BROWSER_NAMES)
        || script.imports("react")
        || script.mentions(&["</"]) && has_markup(script);
    prompts(script, |call| {
        let last = call.name.rsplit(['.', '/']).next().unwrap_or_default();
        JAVASCRIPT_PROMPTS.contains(&&*call.name)
            || call.name.ends_with("inquirer.prompt")
            || QUESTION_PACKAGES
                .iter()
                .any(|package| call.name.starts_with(package))
                && QUESTIONS.contains(&last)
            || reads_lines && call.method == Some("question")
            || call.name.starts_with("readline-sync.")
                && ["question", "keyIn", "prompt"]
                    .iter()
                    .any(|start| last.starts_with(start))
            || !in_browser && matches!(&*call.name, "prompt" | "confirm")
    })
}

fn has_markup(script: &Script) -> bool {
    !script.find(|node| node.kind() == "jsx_element").is_empty()
}

fn rust(script: &Script) -> Vec<Prompt> {
    let (has_widgets, has_passwords) = (
        script.uses(&["dialoguer", "inquire"]),
        script.uses(&["rpassword"]),
    );
    if !has_widgets && !has_passwords {
        return Vec::new();
    }
    prompts(script, |call| match call.method {
        Some("interact" | "interact_text" | "interact_opt" | "prompt" | "prompt_skippable") => {
            has_widgets && call.arguments.is_empty()
        }
        _ => has_passwords && call.name.trim_start_matches("rpassword::") == "prompt_password",
    })
}
