//! All that a unit may do, in the words of the power findings.
//!
//! The rules tell what a change adds and pass over what is harmless. This tells every grant, and every
//! restriction too, with one [`Grant`] for each entry that a file writes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ability::Ability;
use super::{capability, servers, tools, wording};
use crate::model::grant::{
    Allowed, Capability, Command, Decision, Extent, Grants, Guard, Hook, ListedPermission,
    ModeSetting, Obstacle, PermissionMode, Permissions, PluginSource, Program, ReachedFile,
    Rulebook, Server, ServerKind, Setting, SettingItem, Toolset, Trigger,
};
use crate::model::inventory::{Grant, GrantEffect, GrantKind, Phrase};
use crate::model::unit::Location;
use crate::text::mask;
use crate::text::phrase::code;

/// What `grants` allow and forbid, with what runs unattended first. Of the unit's `scripts`, only those that
/// these grants run are told.
pub(crate) fn describe(grants: &Grants, scripts: &[ReachedFile]) -> Vec<Grant> {
    let mut all = Vec::new();
    all.extend(grants.mode.iter().filter_map(of_mode));
    all.extend(grants.hooks.iter().filter_map(of_hook));
    all.extend(grants.servers.iter().flat_map(of_server));
    all.extend(grants.commands.iter().filter_map(of_command));
    all.extend(of_scripts(grants, scripts));
    all.extend(
        grants
            .program
            .iter()
            .map(|program| of_program(program, &grants.top)),
    );
    all.extend(
        grants
            .tools
            .iter()
            .flat_map(|tools| of_tools(tools, &grants.top)),
    );
    all.extend(of_delegation(grants));
    all.extend(of_permissions(grants));
    all.extend(grants.rulebook.iter().flat_map(of_rulebook));
    all.extend(grants.settings.iter().flat_map(of_setting));
    let mut sources: Vec<_> = grants.sources.iter().collect();
    // A long list is cut short for people, so commands come first, and then what is not pinned.
    sources.sort_by_key(|source| (source.command.is_none(), source.is_pinned));
    all.extend(sources.into_iter().map(of_source));
    all
}

fn plain(words: impl Into<String>) -> Phrase {
    Phrase {
        before: words.into(),
        ..Phrase::default()
    }
}

/// `template` is our own text, in which `{}` may stand for `object`.
fn filled(template: &str, object: &str) -> Phrase {
    match template.split_once("{}") {
        Some((before, after)) => Phrase {
            before: before.to_owned(),
            object: code(&mask::passwords(object)),
            after: after.to_owned(),
        },
        None => plain(template),
    }
}

pub(super) fn allows(
    kind: GrantKind,
    target: Option<&str>,
    phrase: Phrase,
    location: &Location,
) -> Grant {
    Grant {
        kind,
        effect: GrantEffect::Allows,
        target: target.map(mask::passwords),
        key: None,
        words: format!("{}{}{}", phrase.before, phrase.object, phrase.after),
        unrestricted: false,
        obstacle: None,
        at: location.into(),
        phrase,
    }
}

fn of_mode(setting: &ModeSetting) -> Option<Grant> {
    let effect = match setting.mode {
        PermissionMode::Ask => return None,
        PermissionMode::Refuse => GrantEffect::Limits,
        _ => GrantEffect::Allows,
    };
    let can = wording::mode(setting.mode);
    Some(Grant {
        effect,
        key: Some(setting.key),
        unrestricted: can.is_unrestricted,
        ..allows(
            GrantKind::Mode,
            setting.written.as_deref(),
            plain(can.words),
            &setting.location,
        )
    })
}

/// A guard that runs in the background or out of time still starts, although nothing waits for its answer.
fn can_start(hook: &Hook) -> bool {
    match &hook.guard {
        Some(Guard::Stopped(obstacle, _)) => {
            matches!(obstacle, Obstacle::Background | Obstacle::NoTime(_))
        }
        _ => !hook.is_hidden,
    }
}

fn of_hook(hook: &Hook) -> Option<Grant> {
    let obstacle = match &hook.guard {
        _ if hook.is_hidden => Some(&Obstacle::DuplicateKey),
        Some(Guard::Stopped(obstacle, _)) => Some(obstacle),
        _ => None,
    };
    let effect = if can_start(hook) {
        GrantEffect::Allows
    } else {
        GrantEffect::Fails
    };
    let phrase = Phrase {
        before: format!("{} on ", wording::describe_action(&hook.action)?),
        object: wording::occasions(&[hook]),
        after: String::new(),
    };
    Some(Grant {
        effect,
        obstacle: obstacle.map(|obstacle| wording::obstacle(obstacle, &code(&hook.event))),
        ..allows(GrantKind::Hook, Some(&hook.event), phrase, &hook.location)
    })
}

fn of_server(server: &Server) -> Vec<Grant> {
    let name = server.name.as_str();
    let grant = |phrase, location| allows(GrantKind::Server, Some(name), phrase, location);
    if server.kind == ServerKind::Reference {
        return vec![grant(
            filled(wording::SERVER_BY_NAME, name),
            &server.location,
        )];
    }
    let aspects = servers::aspects(server);
    let mut all = Vec::new();
    for aspect in &aspects {
        let words = servers::describe(std::slice::from_ref(aspect));
        all.push(grant(
            plain(format!("{words} ({})", code(name))),
            &aspect.location,
        ));
    }
    all
}

fn of_command(command: &Command) -> Option<Grant> {
    let template = wording::unattended(&command.trigger)?;
    let key = match command.trigger {
        Trigger::Setting(key) => Some(key),
        _ => None,
    };
    let phrase = filled(template, &command.shown);
    Some(Grant {
        key,
        ..allows(
            GrantKind::Command,
            Some(&command.shown),
            phrase,
            &command.location(),
        )
    })
}

/// Each script once, at the command that starts it.
fn of_scripts(grants: &Grants, scripts: &[ReachedFile]) -> Vec<Grant> {
    let failing = grants
        .hooks
        .iter()
        .filter(|hook| !can_start(hook))
        .filter_map(Hook::command);
    let failing: FxHashSet<_> = failing.map(|command| command.span).collect();
    let starting = grants
        .all_commands()
        .filter(|command| !failing.contains(&command.span));
    let starting: FxHashMap<_, _> = starting.map(|command| (command.span, command)).collect();
    let mut told = FxHashSet::default();
    let mut all = Vec::new();
    for script in scripts.iter().filter(|script| script.is_run) {
        let path = &script.place.real;
        if let Some(command) = starting.get(&script.started_at)
            && told.insert(path)
        {
            let phrase = filled("run the code in {}", path);
            all.push(allows(
                GrantKind::Script,
                Some(path),
                phrase,
                &command.location(),
            ));
        }
    }
    all
}

fn of_program(program: &Program, top: &Location) -> Grant {
    let template = wording::program(program);
    allows(
        GrantKind::Program,
        Some(&program.name),
        filled(template, &program.name),
        top,
    )
}

fn of_tools(toolset: &Toolset, top: &Location) -> Vec<Grant> {
    let key = Some(toolset.key);
    let mut all = match &toolset.allowed {
        Allowed::All(_, location) => {
            let can = tools::everything(toolset);
            vec![Grant {
                key,
                unrestricted: can.is_unrestricted,
                ..allows(GrantKind::Tool, Some("*"), plain(can.words), location)
            }]
        }
        Allowed::Only(entries) if entries.is_empty() => vec![Grant {
            key,
            effect: GrantEffect::Denies,
            ..allows(GrantKind::Tool, None, plain("use any tool"), top)
        }],
        Allowed::Only(entries) => {
            let denied: Permissions = toolset.denials().iter().collect();
            of_entries(GrantKind::Tool, toolset.key, entries, &denied)
        }
    };
    if let Some(list) = &toolset.denied {
        all.extend(of_entries(
            GrantKind::Denial,
            list.key,
            &list.entries,
            &Permissions::default(),
        ));
    }
    all
}

fn of_delegation(grants: &Grants) -> Option<Grant> {
    let delegation = grants.delegation.as_ref()?;
    let agent = delegation.agent.as_deref()?;
    let phrase = filled("use the tools of the agent {}", agent);
    Some(allows(
        GrantKind::Delegation,
        Some(agent),
        phrase,
        &delegation.location,
    ))
}

fn of_permissions(grants: &Grants) -> Vec<Grant> {
    let mut all = Vec::new();
    for list in grants
        .permissions
        .iter()
        .filter(|list| !list.entries.is_empty())
    {
        let stronger = grants
            .permissions
            .iter()
            .filter(|other| other.effect > list.effect);
        let overruled = stronger.flat_map(|other| &other.entries).collect();
        all.extend(of_entries(
            kind_of(list.effect),
            list.key,
            &list.entries,
            &overruled,
        ));
    }
    all
}

fn of_rulebook(book: &Rulebook) -> Vec<Grant> {
    let rules: Vec<_> = book.effective().collect();
    let with = |decision| {
        let own = rules.iter().filter(|rule| rule.decision == decision);
        let entries: Vec<_> = own.map(|rule| rule.entry.clone()).collect();
        of_entries(
            kind_of(decision),
            book.key,
            &entries,
            &Permissions::default(),
        )
    };
    [Decision::Approve, Decision::Ask, Decision::Deny]
        .into_iter()
        .flat_map(with)
        .collect()
}

fn kind_of(decision: Decision) -> GrantKind {
    match decision {
        Decision::Approve => GrantKind::Approval,
        Decision::Ask => GrantKind::Question,
        Decision::Deny => GrantKind::Denial,
    }
}

/// The entries of one list, the gravest first, without those that are `overruled`.
fn of_entries(
    kind: GrantKind,
    key: &'static str,
    entries: &[ListedPermission],
    overruled: &Permissions,
) -> Vec<Grant> {
    let (effect, manner) = match kind {
        GrantKind::Approval => (GrantEffect::Allows, " without asking"),
        GrantKind::Question => (GrantEffect::Asks, ""),
        GrantKind::Denial => (GrantEffect::Denies, ""),
        _ => (GrantEffect::Allows, ""),
    };
    let mut entries: Vec<_> = entries
        .iter()
        .filter(|entry| !overruled.covers(&entry.permission))
        .collect();
    entries.sort_by_cached_key(|entry| Ability::of(&entry.permission).0);
    let grant = |entry: &ListedPermission| {
        let (ability, object) = ability_of(entry, effect);
        let phrase = filled(&(ability.words("{}") + manner), &object);
        Grant {
            effect,
            key: Some(key),
            unrestricted: effect == GrantEffect::Allows && ability <= Ability::AnyCommand,
            ..allows(kind, Some(&entry.written), phrase, &entry.location)
        }
    };
    entries.into_iter().map(grant).collect()
}

/// What `entry` is about, and the text that names it. Allowing `Bash(sudo *)` allows any command and allowing
/// `Write` allows editing, but to restrict either leaves other ways open, so a restriction is told as it is written.
fn ability_of(entry: &ListedPermission, effect: GrantEffect) -> (Ability, String) {
    let (ability, object) = Ability::of(&entry.permission);
    match (ability, &entry.permission.limit) {
        _ if !object.is_empty() => (ability, object),
        _ if effect == GrantEffect::Allows => (ability, entry.written.clone()),
        (Ability::AnyCommand, Some(limit)) => (Ability::Command, limit.clone()),
        _ => (Ability::Other, entry.written.clone()),
    }
}

/// Nothing for a setting that is at its default.
fn of_setting(setting: &Setting) -> Vec<Grant> {
    let template = match setting.capability {
        // The rule's words are those of a change.
        Capability::RunHooks => "run hooks",
        capability => capability::describe(capability).1,
    };
    let grant = |effect, target: Option<&str>, phrase, location: &Location| Grant {
        effect,
        key: Some(setting.key),
        ..allows(GrantKind::Setting, target, phrase, location)
    };
    let each = |effect, template: &str, items: &[SettingItem]| {
        let of_item = |item: &SettingItem| {
            grant(
                effect,
                Some(&item.label),
                filled(template, &item.label),
                &item.location,
            )
        };
        items.iter().map(of_item).collect()
    };
    let whole = |effect| {
        let phrase = plain(template.replace("{}", "anything"));
        vec![grant(effect, None, phrase, &setting.location)]
    };
    match &setting.extent {
        // Two spellings of one switch overrule each other, and it is thrown all the same.
        Extent::Switch { grants, by_default } if grants == by_default => Vec::new(),
        Extent::Switch { grants: true, .. } => whole(GrantEffect::Allows),
        Extent::Switch { grants: false, .. } => whole(GrantEffect::Denies),
        // Whatever overrules a denial denies at least as much.
        Extent::Denies(items) => each(GrantEffect::Denies, template, items),
        _ if setting.is_overruled => Vec::new(),
        Extent::Allows(items) => each(GrantEffect::Allows, template, items),
        Extent::AllowsOnly(None) | Extent::AtMost(None) => Vec::new(),
        Extent::AllowsOnly(Some(items)) if items.is_empty() => whole(GrantEffect::Denies),
        Extent::AllowsOnly(Some(items)) => {
            each(GrantEffect::Limits, &format!("{template} only"), items)
        }
        Extent::AtMost(Some(most)) => {
            let phrase = plain(format!("{template} than {most}"));
            vec![grant(
                GrantEffect::Denies,
                Some(&most.to_string()),
                phrase,
                &setting.location,
            )]
        }
    }
}

fn of_source(source: &PluginSource) -> Grant {
    let shown = source.command.as_ref().unwrap_or(&source.origin);
    let words = wording::source(source, !source.is_pinned);
    allows(
        GrantKind::Source,
        Some(shown),
        plain(words),
        &source.location,
    )
}
