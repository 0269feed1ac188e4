use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::comparison::{self, GrantComparison};
use super::coverage::Coverage;
use super::gain::{Gain, across_hosts, new_essence};
use super::lost_guards;
use crate::checks::power::commands::{InlineCode, only_looks};
use crate::checks::power::risk::{AbilityKind, Risk};
use crate::checks::power::wording::{self, Can};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::grant::{Action, Grants, Hook};
use crate::model::unit::Unit;
use crate::text::digest::sha256;
use crate::text::phrase::lists;

pub(super) const RULE: Rule = Rule::new(
    "power/new-hook",
    Level::Warning,
    include_str!("new_hook.md"),
    Check::Change(check),
);

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    for comparison in comparison::of(unit, context) {
        let added = added(&comparison);
        tell_added(&comparison, &added, report);
        lost_guards::tell(&comparison, &added, report);
        lost_guards::tell_failing_open(&comparison, report);
    }
}

fn added<'a>(comparison: &GrantComparison<'a>) -> Vec<&'a Hook> {
    let Some(new) = comparison.new.filter(|new| !new.hooks.is_empty()) else {
        return Vec::new();
    };
    let before = comparison.in_force_before();
    let known = Coverage::of(before.iter().flat_map(Grants::live_hooks));
    let is_new: Vec<_> = new.live_hooks().map(|hook| !known.covers(hook)).collect();
    new.live_hooks()
        .zip(is_new)
        .filter_map(|(hook, is_new)| is_new.then_some(hook))
        .collect()
}

/// One program that is hooked to several events is one thing to review. So is one edit to the inline
/// code that several hooks share.
fn tell_added(comparison: &GrantComparison<'_>, added: &[&Hook], report: &mut Reporter) {
    if added.is_empty() {
        return;
    }
    let earlier = EarlierHooks::of(comparison);
    let mut groups: Vec<Vec<&Hook>> = Vec::new();
    let mut by_identity = FxHashMap::default();
    for &hook in added {
        let key = earlier.edited_code(hook).ok_or(&hook.identity);
        let index = *by_identity.entry(key).or_insert(groups.len());
        match groups.get_mut(index) {
            Some(group) => group.push(hook),
            None => groups.push(vec![hook]),
        }
    }
    for hooks in groups {
        let first = hooks[0];
        let Some(does) = wording::describe_action(&first.action) else {
            continue;
        };
        let words = format!("{does} on {}", wording::occasions(&hooks));
        let risk = hooks.iter().map(|hook| earlier.risk_of(hook)).max();
        let target = match &first.action {
            Action::Run(command) => &command.shown,
            Action::Post(target) | Action::CallTool(target) => target,
            _ => &first.event,
        };
        let commands: FxHashSet<_> = hooks.iter().map(|hook| &hook.identity).collect();
        let because = match commands.len() {
            1 => "the hook is new or changed, and runs without asking".to_owned(),
            number => format!(
                "the inline code of {number} hooks changed in the same way, and they run without asking"
            ),
        };
        let gain = Gain {
            location: first.location.clone(),
            can: Can::new(
                words,
                AbilityKind::Hook,
                risk.unwrap_or(Risk::High),
                [target],
            ),
            because: comparison.why_new(because, || "the hook runs without asking".to_owned()),
            subject: format!("{} {}", first.event, sha256([&first.identity])),
        };
        let moments: BTreeSet<_> = hooks.iter().map(|hook| moment(hook)).collect();
        let action = first.command().map_or(does, across_hosts);
        comparison
            .tell(report, gain)
            .alike(format!("{action} {moments:?}"))
            .data("event", first.event.as_str());
    }
}

/// When a hook fires, by one name for all that hosts call that moment.
fn moment(hook: &Hook) -> String {
    const MOMENTS: [&str; 4] = [
        "posttooluse aftertool afterfileedit aftershellexecution aftermcpexecution post_write_code post_run_command",
        "userpromptsubmit userpromptsubmitted beforesubmitprompt beforeagent pre_user_prompt",
        "stop agentstop afteragent post_cascade_response",
        "precompact precompress",
    ];
    let event = hook.event.to_lowercase();
    match MOMENTS.iter().find(|names| lists(names, &event)) {
        _ if hook.guard.is_some() && event != "permissionrequest" => "guard".to_owned(),
        Some(names) => (*names).to_owned(),
        None => event,
    }
}

/// What the base's hooks ran.
struct EarlierHooks {
    /// By the essence of each command, the events that ran it.
    events: FxHashMap<Vec<String>, FxHashSet<String>>,
    /// The same with each matcher and condition.
    occasions: FxHashSet<(Vec<String>, Occasion)>,
    /// The words round each one's inline code.
    frames: FxHashSet<(Vec<String>, Occasion)>,
    matchers: RefCell<Matchers>,
}

#[derive(PartialEq, Eq, Hash)]
struct Occasion {
    event: String,
    /// Its number among [`Matchers`].
    matcher: Option<usize>,
    condition: Option<String>,
    /// A guard answers by its exit status, which an `||` after it hides.
    has_fallback: bool,
}

/// Gives equal matchers one number. A long one is read once, however many handlers share it.
#[derive(Default)]
struct Matchers {
    /// Each keeps its matcher alive, so that no other gets the address.
    by_address: FxHashMap<*const u8, (Arc<str>, usize)>,
    by_text: FxHashMap<Arc<str>, usize>,
}

impl Matchers {
    fn number(&mut self, matcher: &Arc<str>) -> usize {
        let next = self.by_text.len();
        let numbered = || {
            (
                Arc::clone(matcher),
                *self.by_text.entry(Arc::clone(matcher)).or_insert(next),
            )
        };
        self.by_address
            .entry(matcher.as_ptr())
            .or_insert_with(numbered)
            .1
    }
}

impl Occasion {
    fn of(hook: &Hook, matchers: &RefCell<Matchers>) -> Self {
        Self {
            event: hook.event.clone(),
            matcher: hook
                .matcher
                .as_ref()
                .map(|it| matchers.borrow_mut().number(it)),
            condition: hook.condition.clone(),
            has_fallback: hook
                .command()
                .is_some_and(|command| command.line.contains("||")),
        }
    }
}

impl EarlierHooks {
    fn of(comparison: &GrantComparison<'_>) -> Self {
        let mut events: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
        let mut occasions = FxHashSet::default();
        let mut frames = FxHashSet::default();
        let matchers = RefCell::default();
        let before = comparison.in_force_before();
        for hook in before.iter().flat_map(Grants::live_hooks) {
            let inline = hook.command().and_then(InlineCode::of);
            frames.extend(inline.map(|inline| (inline.around, Occasion::of(hook, &matchers))));
            if let Some(essence) = hook
                .command()
                .and_then(|command| comparison.old_essence(command))
            {
                events
                    .entry(essence.clone())
                    .or_default()
                    .insert(hook.event.clone());
                occasions.insert((essence, Occasion::of(hook, &matchers)));
            }
        }
        Self {
            events,
            occasions,
            frames,
            matchers,
        }
    }

    /// The inline code of `hook`, if that is all in which it differs from one of these.
    fn edited_code(&self, hook: &Hook) -> Option<String> {
        let InlineCode { code, around } = InlineCode::of(hook.command()?)?;
        self.frames
            .contains(&(around, Occasion::of(hook, &self.matchers)))
            .then_some(code)
    }

    fn risk_of(&self, hook: &Hook) -> Risk {
        let command = match &hook.action {
            Action::Run(command) => command,
            Action::Post(_) => return Risk::High,
            _ => return Risk::Medium,
        };
        if !hook.can_approve && only_looks(&command.line) {
            return Risk::Low;
        }
        let Some((essence, events)) =
            new_essence(command).and_then(|it| self.events.get_key_value(&it))
        else {
            return Risk::High;
        };
        // It matters on which tools a hook fires only where it decides about them.
        let is_as_before = if hook.can_approve {
            self.occasions
                .contains(&(essence.clone(), Occasion::of(hook, &self.matchers)))
        } else {
            events.contains(&hook.event)
        };
        if is_as_before {
            Risk::Low
        } else {
            Risk::Medium
        }
    }
}
