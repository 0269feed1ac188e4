//! The signs in Python code.

use super::{Sign, Signs};
use crate::syntax::script::{self, Call, Script};
use crate::text::paths;

pub(super) fn note(script: &Script, signs: &mut Signs) {
    let is_entry_point = paths::name(&script.source.path) == "__main__.py";
    let mut guard_end = 0;
    script.walk(|node| {
        signs.note_common(node);
        signs.add_if(script::is_bare_except(node), Sign::BareExcept, node);
        if node.kind() == "if_statement" && is_main_guard(script::field_text(node, "condition")) {
            guard_end = node
                .field("consequence")
                .map_or(0, |body| body.range().end)
                .max(guard_end);
        }
        let exits = Call::of(script, node).is_some_and(|call| call.name == "sys.exit");
        signs.add_if(
            exits && !is_entry_point && node.range().start >= guard_end,
            Sign::ExitOutsideMain,
            node,
        );
        true
    });
}

fn is_main_guard(condition: &str) -> bool {
    condition.contains("__name__") && condition.contains("__main__") && !condition.contains("!=")
}
