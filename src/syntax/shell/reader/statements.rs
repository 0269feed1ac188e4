//! Groups the nodes of a list of statements, taken in the text's order, into commands and pipelines.
//!
//! A word joins the command that is open, and an operator or a line's end closes it. Only blocks are read by
//! recursion, since a chain of `&&` is as deep as it is long.

use tree_sitter::Node;

use super::{Level, children, words};
use crate::syntax::Span;
use crate::syntax::shell::command::{
    Assignment, Block, BlockKind, Command, Input, Pipeline, Stage,
};
use crate::syntax::shell::word::Word;

pub(super) fn read(level: Level<'_>, nodes: Vec<Node<'_>>) -> Vec<Pipeline> {
    let mut grouping = Grouping {
        level,
        ahead: Vec::new(),
        pipelines: Vec::new(),
        open: None,
        joint: Joint::None,
    };
    grouping.take_next(nodes);
    while let Some(node) = grouping.ahead.pop() {
        grouping.take(node);
    }
    grouping.close();
    grouping.pipelines
}

/// What ties the next stage to the last.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Joint {
    None,
    Pipe,
    Chain,
}

struct Grouping<'a, 'tree> {
    level: Level<'a>,
    /// The nodes still to take, the next one last.
    ahead: Vec<Node<'tree>>,
    pipelines: Vec<Pipeline>,
    open: Option<Command>,
    joint: Joint,
}

impl<'tree> Grouping<'_, 'tree> {
    fn take_next(&mut self, nodes: Vec<Node<'tree>>) {
        self.ahead.extend(nodes.into_iter().rev());
    }

    fn take(&mut self, node: Node<'tree>) {
        match node.kind() {
            "comment" => {}
            "|" | "|&" => self.join(Joint::Pipe),
            "&&" | "||" => self.join(Joint::Chain),
            ";" | ";;" | "&" | "\n" => self.join(Joint::None),
            "subshell" => self.block(BlockKind::Subshell, "", children(node)),
            "compound_statement" | "for_statement" | "c_style_for_statement" => {
                self.block(BlockKind::Plain, "", children(node));
            }
            "if_statement" | "while_statement" | "case_statement" => {
                self.block(BlockKind::Conditional, "", children(node));
            }
            "function_definition" => {
                let body = node.child_by_field_name("body");
                let name = node.child_by_field_name("name");
                let name = name.map_or("", |name| self.level.written(name));
                self.block(BlockKind::Function, name, body.into_iter().collect());
            }
            "case_item" => {
                let mut body = children(node);
                let patterns = body.iter().position(|child| child.kind() == ")");
                self.take_next(body.split_off(patterns.unwrap_or(0)));
            }
            "test_command" => self.test(node),
            "variable_assignment" => self.assignment(node),
            "file_redirect" | "herestring_redirect" => self.redirection(node),
            "heredoc_redirect" => self.here_document(node),
            "command" | "declaration_command" | "unset_command" => {
                self.close();
                self.take_next(children(node));
            }
            "for" | "select" | "case" | "declare" | "typeset" | "export" | "readonly" | "local"
            | "unset" => self.word(node),
            _ if words::is_word(node) => self.word(node),
            _ if node.is_named() => self.take_next(children(node)),
            // A keyword or a bracket.
            _ => self.close(),
        }
    }

    fn join(&mut self, joint: Joint) {
        self.close();
        self.joint = joint;
    }

    fn close(&mut self) {
        if let Some(command) = self.open.take() {
            self.push(Stage::Command(command));
        }
    }

    fn push(&mut self, stage: Stage) {
        let joint = std::mem::replace(&mut self.joint, Joint::None);
        match self.pipelines.last_mut() {
            Some(pipeline) if joint == Joint::Pipe => pipeline.stages.push(stage),
            _ => self.pipelines.push(Pipeline {
                stages: vec![stage],
                is_chained: joint == Joint::Chain,
            }),
        }
    }

    /// The command that `node` belongs to, which then ends where `node` does.
    fn command_at(&mut self, node: Node<'_>) -> &mut Command {
        let span = self.level.span(node);
        if let Some(open) = &self.open
            && ends_a_line(self.level.between(open.span.end, span.start))
        {
            self.close();
        }
        let command = self.open.get_or_insert_with(|| Command {
            span,
            ..Command::default()
        });
        command.span = Span::new(command.span.start, span.end.max(command.span.end));
        command
    }

    fn word(&mut self, node: Node<'_>) {
        let level = self.level;
        let command = self.command_at(node);
        match command.words.last_mut() {
            // The grammar cuts some words in two.
            Some(last) if last.span.end == node.start_byte() => words::append(level, node, last),
            _ => command.words.push(words::read(level, node)),
        }
    }

    fn block(&mut self, kind: BlockKind, name: &str, nodes: Vec<Node<'_>>) {
        self.close();
        if let Some(level) = self.level.deeper() {
            let body = read(level, nodes);
            let name = name.to_owned();
            self.push(Stage::Block(Block { kind, name, body }));
        }
    }

    /// The operators of a test join no commands, so only its bracket and its words are kept.
    fn test(&mut self, node: Node<'_>) {
        self.close();
        let level = self.level;
        let command = self.command_at(node);
        let mut ahead = vec![node];
        while let Some(next) = ahead.pop() {
            if words::is_word(next) || matches!(next.kind(), "[" | "[[") {
                command.words.push(words::read(level, next));
            } else {
                ahead.extend(children(next).into_iter().rev());
            }
        }
    }

    fn assignment(&mut self, node: Node<'_>) {
        let level = self.level;
        let Some(name) = node.child_by_field_name("name") else {
            return;
        };
        let value = node.child_by_field_name("value");
        let array = value.filter(|it| it.kind() == "array");
        let items = array.and_then(|array| {
            let level = level.deeper()?;
            let items = children(array).into_iter().filter(|it| words::is_word(*it));
            Some(items.map(|it| words::read(level, it)).collect::<Vec<_>>())
        });
        let assignment = Assignment {
            name: level.written(name).to_owned(),
            value: match value {
                Some(array) if items.is_some() => {
                    Word::unknown(level.span(array), level.written(array))
                }
                Some(value) => words::read(level, value),
                None => Word::default(),
            },
            items,
            appends: level
                .between(name.end_byte(), node.end_byte())
                .starts_with('+'),
        };
        self.command_at(node).assignments.push(assignment);
    }

    fn redirection(&mut self, node: Node<'tree>) {
        let level = self.level;
        let mut nodes = children(node);
        let Some(at) = nodes.iter().position(|child| words::is_word(*child)) else {
            self.command_at(node);
            return;
        };
        let operator = level.between(node.start_byte(), nodes[at].start_byte());
        let target = words::read(level, nodes[at]);
        self.command_at(nodes[0]);
        let command = self.command_at(nodes[at]);
        match operator.trim().trim_start_matches('0') {
            "<" => command.input = Some(Input::File(target)),
            "<<<" => command.input = Some(Input::Text(target)),
            _ => command.outputs.push(target),
        }
        // The grammar takes the arguments that follow for more targets.
        self.take_next(nodes.split_off(at + 1));
    }

    /// The node of a here-document also holds the rest of the line that opens it.
    fn here_document(&mut self, node: Node<'tree>) {
        let level = self.level;
        let mut rest_of_line = Vec::new();
        for child in children(node) {
            match child.kind() {
                "file_descriptor" | "<<" | "<<-" | "heredoc_start" => {
                    self.command_at(child);
                }
                "heredoc_body" => {
                    if let Some(command) = &mut self.open {
                        command.input = Some(Input::Text(words::read(level, child)));
                    }
                }
                _ => rest_of_line.push(child),
            }
        }
        self.take_next(rest_of_line);
    }
}

fn ends_a_line(gap: &str) -> bool {
    gap.match_indices('\n')
        .any(|(at, _)| !gap[..at].trim_end_matches('\r').ends_with('\\'))
}
