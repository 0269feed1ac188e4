//! The literal lines of a `Gemfile`. It is Ruby, so whatever it computes stays unread.

use std::sync::Arc;

use super::{Dialect, Format, Manifest, Origin, Pin, Requirement, Role, Scope, shape};
use crate::syntax::{Source, Span};
use crate::text::address::normal_host;

/// What a block or a line's options say of the gems that they cover.
#[derive(Clone)]
struct Context {
    origin: Origin,
    scope: Scope,
    role: Role,
}

pub(crate) fn parse(source: &Arc<Source>) -> Manifest {
    let mut manifest = Manifest::new(source, Format::Gemfile);
    let outermost = Context {
        origin: Origin::REGISTRY,
        scope: Scope::Production,
        role: Role::Needed,
    };
    let mut blocks: Vec<Context> = Vec::new();
    for (span, statement) in statements(source) {
        let mut context = blocks.last().unwrap_or(&outermost).clone();
        let (verb, rest) = statement.split_at(
            statement
                .find(|c: char| !c.is_alphanumeric() && c != '_')
                .unwrap_or(statement.len()),
        );
        let opens = rest.ends_with(" do") || (rest.ends_with('|') && rest.contains(" do |"));
        let rest = rest.strip_suffix(" do").unwrap_or(rest);
        let first = literal(arguments(rest).first().copied().unwrap_or_default());
        match (verb, first) {
            ("end", _) => drop(blocks.pop()),
            ("gem", _) => gem(&mut manifest, rest, context.clone(), span),
            ("gemspec" | "eval_gemfile" | "eval" | "instance_eval", _) => {
                manifest.skip(
                    span,
                    format!("`{verb}` brings in dependencies that only Ruby can list"),
                );
            }
            ("source", Some(address)) if !opens => manifest.registries.declare(address),
            ("group", _) => context.scope = scope_of(&arguments(rest)),
            ("source" | "git" | "github" | "path", Some(value)) => {
                context.apply(verb, value, &mut manifest)
            }
            _ => context.role = Role::Conditional,
        }
        let is_branch = matches!(verb, "if" | "unless" | "case" | "begin" | "def" | "while")
            && !rest.ends_with(" end");
        if opens || is_branch {
            blocks.push(context);
        }
    }
    manifest
}

impl Context {
    fn apply(&mut self, option: &str, value: &str, manifest: &mut Manifest) {
        match option {
            "git" | "github" | "gitlab" | "bitbucket" => self.origin = Origin::git(value),
            "path" => self.origin = Origin::Local,
            // A block may name the default source again.
            "source" => {
                if let Some(host) =
                    normal_host(value).filter(|host| !manifest.registries.hosts.contains(host))
                {
                    self.origin = Origin::Registry {
                        host: Some(host.clone()),
                        private: Some(host),
                    };
                }
            }
            "group" | "groups" => {
                self.scope = scope_of(&value.split([',', ' ']).collect::<Vec<_>>())
            }
            "platform" | "platforms" | "install_if" => self.role = Role::Conditional,
            _ => {}
        }
    }
}

fn gem(manifest: &mut Manifest, rest: &str, mut context: Context, span: Span) {
    let unconditional = [" if ", " unless "]
        .iter()
        .fold(rest, |rest, word| rest.split(word).next().unwrap_or(rest));
    if unconditional.len() < rest.len() {
        context.role = Role::Conditional;
    }
    let arguments = arguments(unconditional);
    let Some(name) = arguments.first().copied().and_then(literal) else {
        return manifest.skip(span, "the name of a gem is computed");
    };
    let (mut clauses, mut computed) = (Vec::new(), false);
    for argument in &arguments[1..] {
        let option = argument.split_once("=>").or_else(|| {
            argument
                .split_once(':')
                .filter(|_| literal(argument).is_none())
        });
        match (option, literal(argument)) {
            (Some((key, value)), _) => {
                context.apply(
                    key.trim().trim_matches([':', '"', '\'']),
                    literal(value.trim()).unwrap_or(value),
                    manifest,
                );
            }
            (None, Some(clause)) => clauses.push(clause),
            (None, None) => computed = true,
        }
    }
    let mut found =
        Requirement::new(name, &clauses.join(", "), Dialect::Gem, span).with_origin(context.origin);
    if computed {
        found.pin = Pin::Unknown;
        manifest.skip(span, "the version of a gem is computed");
    }
    manifest.requirements.push(Requirement {
        scope: context.scope,
        role: context.role,
        ..found
    });
}

/// Development, if every group is.
fn scope_of(groups: &[&str]) -> Scope {
    let named = groups.iter().map(|group| {
        group
            .trim()
            .trim_start_matches("%i")
            .trim_start_matches("%w")
    });
    let named = named
        .filter(|group| group.contains(char::is_alphabetic) && !group.starts_with("optional:"));
    named
        .map(Scope::of_group)
        .min()
        .unwrap_or(Scope::Production)
}

/// The text of a string in which nothing is interpolated.
fn literal(argument: &str) -> Option<&str> {
    let text = ['"', '\'']
        .iter()
        .find_map(|&quote| argument.strip_prefix(quote)?.strip_suffix(quote))?;
    (!text.contains("#{") && !text.contains(['"', '\''])).then_some(text)
}

/// The offsets of `wanted` outside strings and brackets.
fn outside(text: &str, wanted: char) -> impl Iterator<Item = usize> {
    let (mut quote, mut depth) = (None, 0_isize);
    text.char_indices().filter_map(move |(at, c)| {
        match (quote, c) {
            (Some(open), _) if c == open => quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'') => quote = Some(c),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth -= 1,
            (None, _) if c == wanted && (depth <= 0 || c == '#') => return Some(at),
            (None, _) => {}
        }
        None
    })
}

fn arguments(text: &str) -> Vec<&str> {
    let text = text.trim();
    let text = text
        .strip_prefix('(')
        .and_then(|text| text.strip_suffix(')'))
        .unwrap_or(text);
    let mut start = 0;
    let cut = |end: usize| text[std::mem::replace(&mut start, end + 1)..end].trim();
    outside(text, ',')
        .chain([text.len()])
        .map(cut)
        .filter(|argument| !argument.is_empty())
        .collect()
}

/// Lines without comments. One that ends in a comma goes on in the next.
fn statements(source: &Source) -> Vec<(Span, String)> {
    let mut statements: Vec<(Span, String)> = Vec::new();
    for (_, line) in shape::lines(source) {
        let text = line[..outside(line, '#').next().unwrap_or(line.len())].trim();
        match statements.last_mut() {
            Some((_, last)) if last.ends_with([',', '(']) => last.push_str(text),
            _ if text.is_empty() => {}
            _ => statements.push((Span::of(text, &source.text), text.to_owned())),
        }
    }
    statements
}
