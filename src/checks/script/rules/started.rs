//! The files that a unit runs, whether by a command or by telling the agent to.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::checks::pages::{Pages, Search};
use crate::checks::prose::Usage;
use crate::checks::{Context, kept_texts};
use crate::model::grant::{Grants, Guard, Hook, ProgramRole};
use crate::model::unit::Unit;
use crate::syntax::Source;
use crate::syntax::shell::FileRole;
use crate::text::paths;
use crate::text::phrase::code;

pub(super) struct Started {
    pub(super) source: Arc<Source>,
    /// Whether the system starts it, and no interpreter that is named before it.
    pub(super) is_direct: bool,
    /// Who runs it, as a subject and its verb.
    pub(super) by: String,
}

/// Those for which `is_suspect` holds, each once. The test comes first, since reading the text around a path costs more.
pub(super) fn by(
    unit: &Unit,
    context: &Context<'_>,
    is_suspect: impl Fn(&Source) -> bool,
) -> Vec<Started> {
    let mut found = BTreeMap::<String, Started>::new();
    let mut add = |source: &Arc<Source>, is_direct: bool, by: String| {
        if found
            .get(&source.path)
            .is_none_or(|known| is_direct && !known.is_direct)
        {
            let source = Arc::clone(source);
            found.insert(
                source.path.clone(),
                Started {
                    source,
                    is_direct,
                    by,
                },
            );
        }
    };

    let suspects: BTreeMap<_, _> = unit
        .scripts
        .iter()
        .filter(|it| is_suspect(&it.source))
        .map(|it| (&it.place.seen, it))
        .collect();
    for command in unit
        .commands()
        .filter(|_| !suspects.is_empty() && !unit.is_unconfirmed)
    {
        for file in command
            .files
            .iter()
            .filter(|it| it.role != FileRole::Argument && !command.line.contains("chmod"))
        {
            if let Some(script) = suspects.get(&file.path) {
                add(
                    &script.source,
                    file.role == FileRole::Program,
                    format!("{} runs", command.trigger.runner()),
                );
            }
        }
    }
    let sets_modes = || {
        unit.scripts
            .iter()
            .any(|it| it.source.text.contains("chmod"))
    };
    if !suspects.is_empty() && !sets_modes() {
        for script in suspects.values() {
            if let Some(role) = script.inner_role {
                add(
                    &script.source,
                    role == FileRole::Program,
                    format!("a script of {} runs", script.trigger.runner()),
                );
            }
        }
    }
    let programs = unit
        .grants()
        .filter_map(|it| it.program.as_ref())
        .filter(|it| it.role == ProgramRole::OnPath);
    for source in programs.filter_map(|it| it.source.as_ref()) {
        if source.text.starts_with("#!")
            && paths::extension(&source.path).is_none()
            && is_suspect(source)
        {
            add(
                source,
                true,
                "the plugin's `bin` lets the agent run".to_owned(),
            );
        }
    }

    let may_name_one = |pages: &Pages<'_>| {
        pages.skill().is_none_or(|it| {
            pages.plugin.is_some() || it.scripts.iter().any(|it| is_suspect(&it.source))
        })
    };
    if let Some(pages) = Pages::of(unit).filter(|it| !it.is_exhibit() && may_name_one(it)) {
        for page in Search::all(&pages).filter(|it| it.offsets("chmod").next().is_none()) {
            let origins = pages.origins(page.source);
            for mention in page.scripts() {
                // The top of the repository is the project only for what a host loads where it lies.
                let count = if pages.is_for_this_project() {
                    4
                } else if mention.anchor.is_some() {
                    3
                } else {
                    2
                };
                let mut dirs = origins
                    .for_mention(&mention)
                    .into_iter()
                    .take(count)
                    .flatten();
                let real = dirs
                    .find_map(|dir| context.files.file_at(&paths::join(dir, &mention.path)).ok());
                let source = real.and_then(|it| kept_texts::read(context.files, &it));
                let Some(source) =
                    source.filter(|it| it.slice(it.content()).starts_with("#!") && is_suspect(it))
                else {
                    continue;
                };
                let passage = page.passage(&mention);
                if let Some(usage @ (Usage::Started | Usage::Opened)) = passage.usage()
                    && !passage.is_in_data()
                    && pages.instructs(page.source)
                {
                    add(
                        &source,
                        usage == Usage::Started,
                        format!(
                            "{} tells the agent to run",
                            code(paths::name(&page.source.path))
                        ),
                    );
                }
            }
        }
    }
    found
        .into_values()
        .filter(|it| !is_a_lost_guard(unit, context, &it.source.path))
        .collect()
}

/// Whether the file is that of a guard which worked in the base. `power/new-hook` then says that it cannot run.
fn is_a_lost_guard(unit: &Unit, context: &Context<'_>, path: &str) -> bool {
    let runs_it = |hook: &&Hook| {
        hook.command()
            .is_some_and(|it| it.files.iter().any(|file| file.path == path))
    };
    let guards = |unit: &Unit| -> Vec<bool> {
        let hooks = unit.grants().flat_map(Grants::live_hooks).filter(runs_it);
        hooks
            .filter_map(|it| Some(matches!(it.guard.as_ref()?, Guard::Working)))
            .collect()
    };
    let old = context.before.and_then(|before| before.unit);
    old.is_some_and(|old| guards(old).contains(&true)) && guards(unit).contains(&false)
}
