//! Goes through the calls and the lookups of a file, and notes the effect of each.

use rustc_hash::{FxHashMap, FxHashSet};

use super::evaluate::Evaluator;
use super::expression::{Call, Expression, entries, kind};
use super::index::{Index, Step, is_variable_name};
use super::table::{Does, Match, Meaning, Table};
use super::value::{Object, Value};
use crate::syntax::Span;
use crate::syntax::effects::hosts::{self, Form};
use crate::syntax::effects::log::Log;
use crate::syntax::effects::shell::{self, Launch};
use crate::syntax::effects::texts::Texts;
use crate::syntax::effects::{Action, read_embedded};
use crate::syntax::script::{self, Language, Script, Syntax};

/// Levels of maps and lists in which the environment is looked for.
const MOST_NESTING: usize = 3;
/// The keys of a request's options that hold its URL, and those that hold its host.
const URL_KEYS: [&str; 6] = ["url", "uri", "baseURL", "baseUrl", "prefixUrl", "endpoint"];
const HOST_KEYS: [&str; 2] = ["hostname", "host"];
/// The module that reads `.env` when it is imported.
const LOADS_DOTENV: &str = "dotenv/config";
/// How the names of HTTP clients end.
const CLIENT_NAMES: [&str; 7] = [
    "session", "client", "http", "api", "requests", "driver", "browser",
];

pub(in crate::syntax::effects) fn read(log: &Log, script: &Script) {
    let index = Index::of(script);
    if script.is_unparsed() {
        log.miss();
    } else if script.has_errors() {
        log.miss_syntax();
    }
    let mut finder = Finder {
        values: Evaluator::new(&index, Table::of(script.language), log),
        log,
        assigned: FxHashMap::default(),
        passes_environment: passes_environment(script),
        sets_a_base_url: script.mentions(&["base_url=", "baseURL:"]),
    };
    finder.variables(&index);
    finder.printed_environment(&index, script);
    if script.mentions(&[LOADS_DOTENV]) {
        for name in script.find(|it| script::string(it) == Some(LOADS_DOTENV)) {
            log.note(Action::Read, ".env", script::span(&name));
        }
    }
    for call in &index.calls {
        finder.call(call);
    }
}

/// Whether the environment is used as more than a place to look a name up. This spares most files a search for it.
fn passes_environment(script: &Script) -> bool {
    let looks_up = |rest: &str| {
        let rest = rest.trim_start_matches('?');
        rest.starts_with(['['])
            || rest.starts_with(".get(")
            || rest
                .strip_prefix('.')
                .is_some_and(|it| it.starts_with(char::is_uppercase))
    };
    let mut uses = script.after_word("environ").chain(script.after_word("env"));
    uses.any(|rest| !looks_up(rest))
}

struct Finder<'a, 'i> {
    values: Evaluator<'a, 'i>,
    log: &'i Log,
    /// Where the file first sets each variable of the environment.
    assigned: FxHashMap<String, usize>,
    passes_environment: bool,
    sets_a_base_url: bool,
}

impl<'a> Finder<'a, '_> {
    fn variables(&mut self, index: &Index<'a>) {
        let stores: FxHashSet<_> = index.stores.iter().map(Syntax::node_id).collect();
        for lookup in &index.lookups {
            let names = self.variables_of(lookup);
            if !stores.contains(&lookup.node_id()) {
                self.read_variables(&names, script::span(lookup));
                continue;
            }
            let end = lookup.parent().map_or(0, |statement| statement.range().end);
            for name in names.iter() {
                self.assigned.entry(name.to_owned()).or_insert(end);
            }
        }
        // As in `const { API_KEY } = process.env`.
        for (id, binding) in index.bindings.iter().enumerate() {
            if let [Step::Member(name), ..] = binding.steps[..]
                && is_variable_name(name)
                && !binding.name.starts_with('_')
                && self.values.origin(id, None).is_environment()
            {
                self.read_variables(&Texts::one(name), binding.span);
            }
        }
    }

    /// A loop over all variables that prints, and picks none out.
    fn printed_environment(&self, index: &Index<'a>, script: &Script) {
        for (id, binding) in index
            .bindings
            .iter()
            .enumerate()
            .filter(|_| self.passes_environment)
        {
            if let [Step::Each, Step::Position(1)] = binding.steps[..]
                && self.values.origin(id, None).is_environment()
            {
                let body = script.source.slice(index.scopes[binding.written_in].span);
                let has = |words: [&str; 2]| words.iter().any(|it| body.contains(it));
                if self.log.spend(body.len() / 64)
                    && has(["print(", "console.log("])
                    && !has(["if ", "if("])
                {
                    self.log.note(Action::ReadEnvironment, "", binding.span);
                }
            }
        }
    }

    /// The names that `lookup` stands for, if it is one in the environment.
    fn variables_of(&self, lookup: &Syntax<'a>) -> Texts {
        let is_environment = |object| self.values.value(object, None).is_environment();
        match &Expression::of(lookup) {
            Expression::Member(object, name)
                if !self.values.index.is_python && is_environment(object) =>
            {
                Texts::one(*name)
            }
            Expression::Index(object, key) if is_environment(object) => self.values.text(key, None),
            _ => Texts::default(),
        }
    }

    fn read_variables(&self, names: &Texts, span: Span) {
        for name in names.iter() {
            if self
                .assigned
                .get(name)
                .is_none_or(|&from| span.start < from)
            {
                self.log.note(Action::ReadVariable, name, span);
            }
        }
    }

    fn call(&self, call: &Call<'a>) {
        let (receiver, name) = call.receiver_and_name();
        if receiver.is_some() && !self.values.table.may_act(name) {
            return;
        }
        let target = self.values.target(call, None);
        let does = |meaning| match meaning {
            Meaning::Does(does) => Some(does),
            Meaning::Gives(_) => None,
        };
        if let Some(found) = self.values.table.find(call, &target, does) {
            self.effect(&found, call, &target.receiver);
        }
    }

    fn effect(&self, found: &Match<'a, Does>, call: &Call<'a>, receiver: &Value<'a>) {
        let (log, span) = (self.log, script::span(&call.node));
        let value = |node: &Option<Syntax<'a>>| node.as_ref().map(|it| self.values.value(it, None));
        let first = || value(&found.first).unwrap_or_else(|| receiver.clone());
        let second = || value(&found.second).unwrap_or_default();
        match found.meaning {
            Does::Request => {
                // A client that is made with a base URL is given paths.
                let has_base = self.sets_a_base_url
                    && receiver
                        .names()
                        .any(|it| it.ends_with("Client()") || it.ends_with("create()"));
                self.contact(
                    &first(),
                    if has_base { Form::WholeUrl } else { Form::Url },
                    span,
                );
                let keywords = call.keywords().map(|(_, value)| value);
                for argument in call.positional().into_iter().chain(keywords) {
                    self.serialise(&argument, span);
                }
            }
            Does::MakeClient => self.contact(&first(), Form::Url, span),
            Does::MayGet if !is_on_a_client(call) => {}
            Does::MayRequest | Does::MayGet => self.contact(&first(), Form::WholeUrl, span),
            Does::Connect => self.contact(&first(), Form::UrlOrHost, span),
            Does::Read => log.note_each(Action::Read, &self.paths(&first()), span),
            Does::Write => log.note_each(Action::Write, &first().texts, span),
            Does::Open => {
                let writes = |mode: &str| mode.contains(['w', 'a', 'x', '+']);
                let has_flag = |node: &Syntax| {
                    script::text(node).contains("O_WRONLY") || script::text(node).contains("O_RDWR")
                };
                let writes = second().texts.iter().any(writes)
                    || found.second.as_ref().is_some_and(has_flag);
                log.note_each(
                    if writes { Action::Write } else { Action::Read },
                    &first().texts,
                    span,
                );
            }
            Does::Copy => {
                log.note_each(Action::Read, &first().texts, span);
                log.note_each(Action::Write, &second().texts, span);
            }
            Does::Run => self.run(&first(), &second(), span),
            Does::RunWords => self.launch(&self.values.items(&call.positional(), None), span),
            Does::Serialise => found.first.iter().for_each(|it| self.serialise(it, span)),
            Does::ReadVariable
                if call.receiver_and_name().1 == "pop" && is_a_statement(&call.node) => {}
            Does::ReadVariable => self.read_variables(&first().texts, span),
            Does::ReadFile(path) => log.note(Action::Read, path, span),
            Does::AskForCredential(from) => log.note(Action::AskForCredential, from, span),
        }
    }

    /// One path, or a list of them.
    fn paths(&self, value: &Value<'a>) -> Texts {
        self.values
            .spread_out(value)
            .into_iter()
            .collect::<Value>()
            .texts
    }

    fn contact(&self, address: &Value<'a>, form: Form, span: Span) {
        let contact = |addresses: &Texts, form| hosts::contact(self.log, addresses, form, span);
        contact(&address.texts, form);
        for object in &address.objects {
            match object {
                Object::Named(_) => contact(&Texts::unknown(), form),
                // A socket's host and port.
                Object::List(items) if form == Form::UrlOrHost => {
                    items.first().inspect(|host| contact(&host.text(), form));
                }
                Object::Map(options, frame) => {
                    let entry = |key: &&str| self.values.entry(options, *frame, Some(key));
                    let addresses =
                        |keys: &[&str]| keys.iter().filter_map(entry).collect::<Value>().text();
                    let (urls, names) = (addresses(&URL_KEYS), addresses(&HOST_KEYS));
                    if urls.is_known() || !names.is_known() {
                        contact(&urls, form);
                    }
                    if form != Form::WholeUrl && !urls.is_known() {
                        contact(&names, Form::UrlOrHost);
                    }
                }
                _ => {}
            }
        }
    }

    fn run(&self, command: &Value<'a>, arguments: &Value<'a>, span: Span) {
        for words in command.lists() {
            self.launch(words, span);
        }
        for words in arguments.lists() {
            self.launch(&[std::slice::from_ref(command), words].concat(), span);
        }
        if arguments.lists().next().is_none() {
            for line in command.texts.iter() {
                read_embedded(self.log, line, Language::Bash, span);
            }
        }
    }

    fn launch(&self, words: &[Value<'a>], span: Span) {
        let words: Vec<_> = words.iter().map(|word| word.text().or_unknown()).collect();
        let launch = Launch {
            words: &words,
            input: None,
            span,
        };
        shell::run(self.log, &launch);
    }

    fn serialise(&self, node: &Syntax<'a>, span: Span) {
        if self.passes_environment && self.holds_environment(node, MOST_NESTING) {
            self.log.note(Action::ReadEnvironment, "", span);
        }
    }

    /// Only names and what is written around them are followed. Results of calls are much work, and seldom it.
    fn holds_environment(&self, node: &Syntax<'a>, nesting: usize) -> bool {
        let written = script::text(node);
        let is_name = matches!(Expression::of(node), Expression::Name(_));
        if !self.log.spend(1 + written.len() / 64) || !(is_name || written.contains("env")) {
            return false;
        }
        let value = self.values.value(node, None);
        let has_it = |object: &Object<'a>| match object {
            Object::List(items) => items.iter().any(Value::is_environment),
            Object::Map(map, _) if nesting > 0 => entries(map)
                .iter()
                .any(|it| self.holds_environment(&it.value, nesting - 1)),
            _ => false,
        };
        value.is_environment() || value.objects.iter().any(has_it)
    }
}

/// Whether nothing is done with the value of `node`.
fn is_a_statement(node: &Syntax<'_>) -> bool {
    node.parent()
        .is_some_and(|it| matches!(kind(&it), "expression_statement" | "block" | "module"))
}

fn is_on_a_client(call: &Call<'_>) -> bool {
    let receiver = call.receiver_and_name().0;
    let written = receiver.as_ref().map_or("", script::text);
    let name = written
        .rsplit('.')
        .next()
        .unwrap_or(written)
        .to_ascii_lowercase();
    CLIENT_NAMES.iter().any(|ending| name.ends_with(ending))
}
