use super::{shell, terminal};
use crate::finding::Level;
use crate::formats::Span;
use crate::formats::script::{self, Call, Language, Script, text};
use crate::phrase::code;
use crate::rules::{Check, Reporter, Rule};

pub(super) const RULE: Rule =
    Rule::new("script/interactive-prompt", Level::Warning, include_str!("interactive_prompt.md"), CHECK)
        .covers(&["p1-must-no-interactive"]);
const CHECK: Check = Check::Skill(|skill, _, report| super::each(skill, report, check));

const PYTHON_PROMPTS: &[&str] = &[
    "input",
    "builtins.input",
    "getpass",
    "getpass.getpass",
    "click.prompt",
    "click.confirm",
    "typer.prompt",
    "typer.confirm",
    "prompt_toolkit.prompt",
];
const JAVASCRIPT_PROMPTS: &[&str] = &["prompts", "prompts.prompt", "prompt-sync", "enquirer.prompt"];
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
const BROWSER_NAMES: &[&str] = &["document", "window", "navigator", "localStorage", "alert"];

fn check(script: &Script, report: &mut Reporter) {
    let prompts = match script.language {
        Language::Python => python(script),
        Language::Bash => bash(script),
        Language::Rust => rust(script),
        Language::JavaScript | Language::TypeScript | Language::Tsx => javascript(script),
    };
    if prompts.is_empty() || terminal::is_tested(script, &["0"]) || is_opt_in(script) {
        return;
    }
    for (callee, whole) in prompts {
        let prompt = code(script.source.slice(callee));
        report
            .at(&script.source, callee, format!("{prompt} waits for a person to answer. An agent has no terminal, so the script hangs or fails here."))
            .subject(super::subject(script, whole))
            .help("Take the value from a flag or an environment variable, or ask only when stdin is a terminal.");
    }
}

/// Where a prompt is named, and its whole call.
type Prompt = (Span, Span);

fn prompts(script: &Script, is_prompt: impl Fn(&Call) -> bool) -> Vec<Prompt> {
    script.calls().filter(is_prompt).map(|call| (call.callee, script::span(&call.node))).collect()
}

/// Whether the script has an `--interactive` flag, behind which its prompts are taken to be.
fn is_opt_in(script: &Script) -> bool {
    let handles_flag = |node: &script::Syntax| {
        matches!(&*node.kind(), "case_item" | "binary_expression")
            && node.children().any(|it| text(&it) == "--interactive")
    };
    script.quotes(&["--interactive"])
        || script.language == Language::Bash && !script.find(handles_flag).is_empty()
}

fn python(script: &Script) -> Vec<Prompt> {
    let libraries = ["getpass", "click", "typer", "questionary", "inquirer", "prompt_toolkit"];
    let names_library = libraries.iter().any(|library| script.after_word(library).next().is_some());
    if !(script.may_call("input") || script.may_call("ask") || names_library) {
        return Vec::new();
    }
    prompts(script, |call| {
        let (module, function) = call.name.rsplit_once('.').unwrap_or_default();
        let class = module.strip_prefix("rich.prompt.").unwrap_or(module);
        // Names in capitals build a question or a style; they ask nothing.
        let asks = function.starts_with(char::is_lowercase) && function != "print";
        PYTHON_PROMPTS.contains(&&*call.name)
            || function == "ask" && matches!(class, "Prompt" | "Confirm" | "IntPrompt" | "FloatPrompt")
            || asks && matches!(module, "questionary" | "inquirer" | "InquirerPy.inquirer")
    })
}

fn bash(script: &Script) -> Vec<Prompt> {
    let reads_with_option = script.after_word("read").any(|rest| rest.trim_start().starts_with('-'));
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
    if script.after_word("select").any(|rest| rest.starts_with(' ')) {
        for menu in script.find(|node| node.kind() == "for_statement") {
            let keyword = menu.child(0).filter(|keyword| keyword.kind() == "select" && !shell::is_fed(&menu));
            found.extend(
                keyword.map(|keyword| (script::span(&keyword), script.source.line_at(keyword.range().start))),
            );
        }
    }
    found
}

fn javascript(script: &Script) -> Vec<Prompt> {
    let libraries = ["readline", "nquirer", "prompts'", "prompts\"", "prompt-sync"];
    if !(["prompt", "confirm", "prompts"].iter().any(|name| script.may_call(name))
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
            || QUESTION_PACKAGES.iter().any(|package| call.name.starts_with(package))
                && QUESTIONS.contains(&last)
            || reads_lines && call.method == Some("question")
            || !in_browser && matches!(&*call.name, "prompt" | "confirm")
    })
}

fn has_markup(script: &Script) -> bool {
    !script.find(|node| node.kind() == "jsx_element").is_empty()
}

fn rust(script: &Script) -> Vec<Prompt> {
    let (has_widgets, has_passwords) = (script.uses(&["dialoguer", "inquire"]), script.uses(&["rpassword"]));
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
