//! The text of GitHub's `${{ }}` expressions. Nothing here evaluates one.

use crate::text::phrase::one_line;

/// An expression without the `${{ }}` that may stand round it, and with single spaces.
pub(super) fn bare(text: &str) -> String {
    let text = text.trim();
    let inner = text
        .strip_prefix("${{")
        .and_then(|rest| rest.strip_suffix("}}"));
    one_line(inner.filter(|inner| !inner.contains("}}")).unwrap_or(text))
}

/// The text of a quoted string, if that is the whole expression.
pub(super) fn literal(expression: &str) -> Option<&str> {
    let inner = expression.strip_prefix('\'')?.strip_suffix('\'')?;
    (!inner.contains('\'')).then_some(inner)
}

/// The operands of `operator`, outside strings and brackets. One pair of brackets round an operand is dropped.
pub(super) fn split<'a>(expression: &'a str, operator: &str) -> Vec<&'a str> {
    let mut operands = Vec::new();
    let mut start = 0;
    for at in outside_brackets(expression) {
        if at >= start && expression[at..].starts_with(operator) {
            operands.push(unbracketed(&expression[start..at]));
            start = at + operator.len();
        }
    }
    operands.push(unbracketed(&expression[start..]));
    operands
}

/// The strings that `a && 'x' || 'y'` may come to. `None` if it may come to anything else.
pub(super) fn results(expression: &str) -> Option<Vec<&str>> {
    let alternatives = split(expression, "||");
    // A last alternative with a test before it may come to `false`.
    literal(alternatives.last()?)?;
    let result = |alternative| literal(split(alternative, "&&").pop()?);
    alternatives.into_iter().map(result).collect()
}

fn unbracketed(operand: &str) -> &str {
    let operand = operand.trim();
    let inner = operand
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    inner
        .filter(|_| outside_brackets(operand).next().is_none())
        .map_or(operand, str::trim)
}

/// The offsets of the characters that are in no string and no pair of brackets, and open or close none.
fn outside_brackets(expression: &str) -> impl Iterator<Item = usize> {
    let (mut depth, mut is_quoted) = (0_usize, false);
    expression
        .char_indices()
        .filter_map(move |(at, character)| {
            match character {
                '\'' => is_quoted = !is_quoted,
                _ if is_quoted => {}
                '(' => depth += 1,
                ')' => depth = depth.saturating_sub(1),
                _ if depth == 0 => return Some(at),
                _ => {}
            }
            None
        })
}
