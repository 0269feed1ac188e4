//! The limits on permission rules that count by their order, where each is held against every other.

use super::file_reader::FileReader;
use crate::model::grant::Ruling;
use crate::syntax::limits::{ORDERED_RULE_BYTES, ORDERED_RULES};

/// `rules`, or none and a problem if they are past a limit.
pub(in crate::hosts) fn within_limits(
    file: &mut FileReader<'_>,
    rules: Vec<Ruling>,
) -> Vec<Ruling> {
    file.rulings += rules.len();
    let cause = if file.rulings > ORDERED_RULES {
        format!("it has more than the limit of {ORDERED_RULES} permission rules")
    } else if !rules.iter().all(is_short) {
        format!("a permission rule is longer than the limit of {ORDERED_RULE_BYTES} bytes")
    } else {
        return rules;
    };
    file.refuse_past_limit(file.top(), cause);
    Vec::new()
}

pub(in crate::hosts) fn is_short(rule: &Ruling) -> bool {
    rule.tool.len() + rule.pattern.len() <= ORDERED_RULE_BYTES
}
