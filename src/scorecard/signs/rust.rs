//! The signs in Rust code. Test code has none.

use super::{Sign, Signs, WRITE_VERBS, spells};
use crate::syntax::script::{self, Call, Script, Syntax, field_text, text};
use crate::text::paths;

const LOGIN_WORDS: &[&str] = &[
    "oauth",
    "authenticate",
    "accesstoken",
    "refreshtoken",
    "authtoken",
    "authflow",
    "authurl",
    "devicecode",
];
const TERMINAL_TESTS: &[&str] = &[
    "is_terminal",
    "IsTerminal",
    "atty",
    "isatty",
    "is_tty",
    "is_term",
];
/// Crates that test for a terminal and read `NO_COLOR` for their callers.
const COLOUR_CRATES: &[&str] = &["anstream", "colored", "supports_color"];
const COLOUR_WORDS: &[&str] = &[
    "color", "colors", "colour", "colours", "colorize", "ansi", "style", "styled",
];
const HTTP_CRATES: &[&str] = &["reqwest", "hyper", "curl", "ureq"];
const RENDER_PREFIXES: &[&str] = &["format_", "render_", "display_", "emit_"];

pub(super) fn note(script: &Script, signs: &mut Signs) {
    let path = &script.source.path;
    let mut walk = Walk {
        script,
        signs,
        attributes: Vec::new(),
        is_entry_point: paths::name(path) == "main.rs"
            || script.mentions(&["\nfn main(", "\nasync fn main("]),
        is_root_module: matches!(paths::name(path), "main.rs" | "lib.rs"),
        may_print: path.contains("output") || path.contains("display"),
        imports_exit: script.mentions(&["process::exit;", "process::{exit", " exit}", " exit,"]),
        subcommands_end: 0,
    };
    script.walk(|node| walk.visit(node));
}

struct Walk<'a, 's> {
    script: &'a Script,
    signs: &'s mut Signs,
    /// The attributes since the last item, which belong to the next.
    attributes: Vec<Syntax<'a>>,
    is_entry_point: bool,
    is_root_module: bool,
    may_print: bool,
    imports_exit: bool,
    /// Where the latest enum of subcommands ends.
    subcommands_end: usize,
}

impl<'a> Walk<'a, '_> {
    fn visit(&mut self, node: &Syntax<'a>) -> bool {
        if script::is_comment(node) {
            return false;
        }
        if node.kind() == "attribute_item" {
            self.attributes.push(node.clone());
            return false;
        }
        let attributes = std::mem::take(&mut self.attributes);
        if attributes.iter().any(marks_test) {
            return false;
        }
        for part in attributes.iter().flat_map(|attribute| attribute.dfs()) {
            self.leaf(&part);
        }
        self.clap(node, &attributes);
        self.leaf(node);
        self.item(node);
        if let Some(call) = Call::of(self.script, node) {
            self.call(&call);
        }
        true
    }

    fn leaf(&mut self, node: &Syntax) {
        let signs = &mut *self.signs;
        signs.note_common(node);
        let (name, string) = (script::name(node), script::string(node));
        let Some(word) = name.or(string) else { return };
        signs.add_if(
            spells(word, &["nobrowser", "headless"]),
            Sign::HeadlessOption,
            node,
        );
        signs.add_if(spells(word, &["nopager"]), Sign::NoPagerOption, node);
        if string.is_some() {
            signs.add_if(
                matches!(word, "timeout" | "--timeout"),
                Sign::TimeoutOption,
                node,
            );
            signs.add_if(
                matches!(word, "limit" | "--limit") || word.starts_with("--max"),
                Sign::Clamp,
                node,
            );
            return signs.add_if(script::sets_colour(word), Sign::Colour, node);
        }
        let has_part = |parts: &[&str]| {
            word.split('_')
                .any(|it| parts.iter().any(|part| it.eq_ignore_ascii_case(part)))
        };
        signs.add_if(TERMINAL_TESTS.contains(&word), Sign::TerminalTest, node);
        signs.add_if(has_part(COLOUR_WORDS), Sign::Colour, node);
        signs.add_if(
            has_part(&["limit"]) || spells(word, &["maxresults", "pagesize"]),
            Sign::Clamp,
            node,
        );
    }

    fn item(&mut self, node: &Syntax) {
        let signs = &mut *self.signs;
        let name = || field_text(node, "name");
        let is_module = !self.is_root_module;
        match &*node.kind() {
            "function_item" => {
                signs.add_if(spells(name(), LOGIN_WORDS), Sign::Login, node);
                let renders = RENDER_PREFIXES
                    .iter()
                    .any(|prefix| name().starts_with(prefix));
                signs.add_if(renders && is_module, Sign::Renderer, node);
            }
            "impl_item" => signs.add_if(
                field_text(node, "trait").ends_with("Display") && is_module,
                Sign::Renderer,
                node,
            ),
            "enum_item" => {
                signs.add_if(
                    matches!(name(), "OutputFormat" | "Format"),
                    Sign::FormatEnum,
                    node,
                );
                signs.add_if(name().contains("Error"), Sign::ErrorEnum, node);
            }
            "scoped_identifier" | "scoped_type_identifier" | "scoped_use_list" => {
                let first = field_text(node, "path");
                signs.add_if(HTTP_CRATES.contains(&first), Sign::HttpClient, node);
                signs.add_if(first == "pager", Sign::Pager, node);
                signs.add_if(COLOUR_CRATES.contains(&first), Sign::NoColor, node);
                signs.add_if(COLOUR_CRATES.contains(&first), Sign::TerminalTest, node);
                let writes = first.ends_with("fmt")
                    && (name() == "Write" || field_text(node, "list").contains("Write"));
                signs.add_if(writes && is_module, Sign::Renderer, node);
            }
            "use_wildcard" if COLOUR_CRATES.contains(&text(node).trim_end_matches("::*")) => {
                signs.add(Sign::NoColor, node);
                signs.add(Sign::TerminalTest, node);
            }
            "for_expression" => signs.add(Sign::List, node),
            "let_declaration" => {
                let collects = field_text(node, "value").ends_with(".collect()");
                signs.add_if(
                    collects && field_text(node, "type").starts_with("Vec<"),
                    Sign::List,
                    node,
                );
            }
            "macro_invocation" => {
                let prints = matches!(
                    field_text(node, "macro").trim_start_matches("std::"),
                    "print" | "println"
                );
                signs.add_if(prints && !self.may_print, Sign::StrayPrint, node);
            }
            // The arguments of a macro are tokens, not expressions.
            "token_tree" => {
                let tokens: Vec<_> = node.children().collect();
                for call in tokens
                    .windows(3)
                    .filter(|it| it.iter().map(text).eq([".", "unwrap", "()"]))
                {
                    signs.add(Sign::Unwrap, &call[1]);
                }
            }
            _ => {}
        }
    }

    fn call(&mut self, call: &Call<'a>) {
        let (signs, node) = (&mut *self.signs, &call.node);
        let function = node.field("function");
        match call.method {
            Some("unwrap") if call.arguments.is_empty() => {
                let method = function
                    .as_ref()
                    .and_then(|it| it.field("field"))
                    .unwrap_or(node.clone());
                signs.add(Sign::Unwrap, &method);
                let receiver = function.and_then(|it| Call::of(self.script, &it.field("value")?));
                signs.add_if(
                    receiver.is_some_and(|it| it.method == Some("parse")),
                    Sign::ParseUnwrap,
                    &method,
                );
            }
            Some("take" | "clamp" | "truncate") if !call.arguments.is_empty() => {
                signs.add(Sign::Clamp, node)
            }
            Some("collect") => {
                let into_vec = function
                    .is_some_and(|it| field_text(&it, "type_arguments").starts_with("<Vec<"));
                signs.add_if(into_vec, Sign::List, node);
            }
            _ if call.name.ends_with("process::exit")
                || call.name == "exit" && self.imports_exit =>
            {
                signs.add_if(!self.is_entry_point, Sign::ExitOutsideMain, node);
                signs.add_if(
                    call.arguments
                        .iter()
                        .any(|it| it.kind() == "integer_literal"),
                    Sign::LiteralExitCode,
                    node,
                );
            }
            _ if call.name.ends_with("Command::new") => {
                let program = call.arguments.first().and_then(script::string);
                signs.add_if(matches!(program, Some("less" | "more")), Sign::Pager, node);
            }
            _ => {}
        }
    }

    /// What clap's derive attributes make of an item.
    fn clap(&mut self, node: &Syntax, attributes: &[Syntax]) {
        let signs = &mut *self.signs;
        if has_word(attributes, &["derive"], "Subcommand")
            || has_word(attributes, &["command", "clap"], "subcommand")
        {
            signs.add(Sign::Subcommands, node);
            self.subcommands_end = node.range().end;
        }
        if node.kind() == "enum_variant" && node.range().end <= self.subcommands_end {
            signs.add_if(
                WRITE_VERBS.contains(&&*field_text(node, "name").to_lowercase()),
                Sign::WriteVerb,
                node,
            );
        }
        let has = |word| has_word(attributes, &["arg", "clap"], word);
        if node.kind() != "field_declaration" || !(has("long") || has("short")) {
            return;
        }
        let flag = long_name(attributes)
            .unwrap_or(field_text(node, "name"))
            .replace('_', "-");
        signs.add_if(WRITE_VERBS.contains(&&*flag), Sign::WriteVerb, node);
        signs.add_if(
            flag.split('-').any(|part| part == "timeout"),
            Sign::TimeoutOption,
            node,
        );
        let is_global =
            ["output", "output-format", "quiet", "verbose", "no-color"].contains(&&*flag);
        let names_a_file = field_text(node, "type").contains("Path");
        if !names_a_file && (is_global || matches!(&*flag, "format" | "timeout")) {
            signs.add(Sign::CommonFlag, node);
            signs.add_if(!has("env"), Sign::FlagWithoutEnv, node);
            let is_shared = settings(attributes).any(|it| it == ["global", "=", "true"]);
            signs.add_if(is_global && !is_shared, Sign::LocalFlag, node);
        }
    }
}

/// The attribute's path, and the tokens directly inside its brackets.
fn parts<'a>(item: &Syntax<'a>) -> (&'a str, Vec<&'a str>) {
    let Some(attribute) = item.named_children().next() else {
        return ("", Vec::new());
    };
    let tokens = attribute
        .field("arguments")
        .map(|it| it.children().map(|token| text(&token)).collect());
    (
        attribute.child(0).map_or("", |path| text(&path)),
        tokens.unwrap_or_default(),
    )
}

fn has_word(attributes: &[Syntax], paths: &[&str], word: &str) -> bool {
    attributes
        .iter()
        .map(parts)
        .any(|(path, tokens)| paths.contains(&path) && tokens.contains(&word))
}

/// Each run of three tokens, among which are the `key = value` settings.
fn settings<'a>(attributes: &[Syntax<'a>]) -> impl Iterator<Item = [&'a str; 3]> {
    attributes
        .iter()
        .flat_map(|item| parts(item).1.array_windows().copied().collect::<Vec<_>>())
}

fn long_name<'a>(attributes: &[Syntax<'a>]) -> Option<&'a str> {
    settings(attributes)
        .find(|it| it[..2] == ["long", "="])
        .map(|it| it[2].trim_matches('"'))
}

fn marks_test(item: &Syntax) -> bool {
    let (path, tokens) = parts(item);
    let is_test_only =
        tokens.contains(&"test") || tokens.get(1) == Some(&"all") && text(item).contains("(test,");
    path.rsplit("::").next() == Some("test") || path == "cfg" && is_test_only
}
