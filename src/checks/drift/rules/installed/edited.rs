use super::comparison::{Contents, Digests, Unread, is_rewritten};
use super::{Partners, installs, installs_before, remedy, subject};
use crate::checks::drift::formats::installed::{Folder, Install, Installer};
use crate::checks::{Check, Context, Diagnostic, Reporter, Rule};
use crate::model::change::Changes;
use crate::model::finding::Level;
use crate::model::gap::Gap;
use crate::model::unit::{Location, Unit};
use crate::text::paths;
use crate::text::phrase::{code, short_list};

pub(crate) const RULE: Rule = Rule::new(
    "drift/edited-install",
    Level::Warning,
    include_str!("edited.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    let (installs, before) = (installs(unit), installs_before(context));
    let (earlier, digests) = (Partners::among(&before), Digests::of(&installs));
    // An edit to one installed skill hashes that skill alone.
    let is_in_scope = |install: &&Install| {
        context.run.change.is_none_or(|change| {
            install.installer == Installer::GhSkill
                || change.file(&unit.id.path).is_some()
                || install.paths().any(|path| change.reaches_below(path))
        })
    };
    for install in installs.iter().filter(is_in_scope) {
        let old = earlier.of(install);
        let checked = match install.installer {
            Installer::SkillsLock => install
                .copies
                .iter()
                .try_for_each(|copy| folder(install, copy, old, context, report)),
            Installer::Apm => deployed_files(install, &digests, context, report),
            Installer::GhSkill => {
                gh_skill(unit, install, old, context, report);
                Ok(())
            }
            Installer::Marketplace | Installer::Submodule => Ok(()),
        };
        if let Err((path, error)) = checked {
            let reason = format!(
                "{} was not compared with its lock: {error}",
                code(&install.name)
            );
            report.gap(Gap::lasting("unread-file", reason).at(path));
        }
    }
}

/// The hash is of the source, of which the installer leaves some files out. So a mismatch alone proves nothing,
/// but a change to one side of a pair does.
fn folder(
    install: &Install,
    copy: &Folder,
    old: Option<&Install>,
    context: &Context<'_>,
    report: &mut Reporter,
) -> Result<(), Unread> {
    let Some(hash) = install.sound_pin() else {
        return Ok(());
    };
    let contents = Contents::read(context.files, &copy.real)?;
    if contents.matches(hash) {
        return Ok(());
    }
    let (name, dir) = (code(&install.name), code(&copy.real));
    let base = context.before.zip(old).and_then(|(before, old)| {
        let was = old
            .copies
            .iter()
            .find(|was| was.at == copy.at)
            .or(old.copies.first())?;
        Some((
            before.change,
            old.sound_pin()?,
            Contents::read(before.change.base(), &was.real).ok()?,
        ))
    });
    let found = match base {
        Some((change, old_hash, was)) if old_hash == hash && !was.is_like(&contents) => {
            let changed = change.below(&copy.real).iter().map(|file| file.path.as_str());
            edit(install, first_edit(change, changed), report)
        }
        Some((_, old_hash, was)) if was.is_like(&contents) && was.matches(old_hash) => report
            .location(install.location.clone(), format!("This change edits the locked hash of {name}, but leaves its copy in {dir} as it was."))
            .always_new(true),
        _ => report
            .location(
                install.location.clone(),
                format!("{dir} does not match the locked hash of {name}. Either it was edited, or the installer left out a file of its source."),
            )
            .level(Level::Note),
    };
    let home = paths::name(paths::parent(paths::parent(&copy.at)));
    found
        .subject(format!("{} {home}", install.name))
        .data("name", install.name.as_str())
        .data("paths", vec![copy.real.as_str()]);
    found
        .help
        .get_or_insert_with(|| remedy(install.installer).to_owned());
    Ok(())
}

fn deployed_files(
    install: &Install,
    digests: &Digests<'_>,
    context: &Context<'_>,
    report: &mut Reporter,
) -> Result<(), Unread> {
    let name = code(&install.name);
    if install.files.is_empty() {
        if let Some(path) = install.paths().find(|path| context.files.exists(path)) {
            let gap = Gap::lasting(
                "unhashed-install",
                format!("the lock has no digests of the files of {name}"),
            );
            report.gap(gap.at(path).command("apm install"));
        }
        return Ok(());
    }
    let (mut differing, mut outcome) = (Vec::new(), Ok(()));
    for (path, _) in &install.files {
        match digests.differs(context.files, path) {
            Ok(differs) => differing.extend(differs.then(|| path.clone())),
            Err(unread) => outcome = Err(unread),
        }
    }
    let change = context.before.map(|before| before.change);
    differing.extend(
        change
            .into_iter()
            .flat_map(|change| digests.strays(change, install)),
    );
    differing.sort();
    differing.dedup();
    if !differing.is_empty() {
        let is_changed = |path: &&str| change.is_some_and(|change| change.file(path).is_some());
        let changed: Vec<_> = differing
            .iter()
            .map(String::as_str)
            .filter(is_changed)
            .collect();
        let location = change.and_then(|change| first_edit(change, changed.iter().copied()));
        let listed = short_list(differing.iter().map(|path| code(path)), 3);
        report
            .location(
                location.unwrap_or_else(|| install.location.clone()),
                format!(
                    "{name} differs from its lock in {listed}, so the agent does not get the locked version."
                ),
            )
            .always_new(!changed.is_empty())
            .subject(subject(install))
            .help(upstream(install))
            .data("name", install.name.as_str())
            .data("paths", differing);
    }
    outcome
}

/// The tree id cannot be checked, since installing rewrites the frontmatter. An edit that leaves it alone can be seen.
fn gh_skill(
    unit: &Unit,
    install: &Install,
    old: Option<&Install>,
    context: &Context<'_>,
    report: &mut Reporter,
) {
    let Some((before, old)) = context.before.zip(old) else {
        return;
    };
    let sides = before.unit.and_then(Unit::skill).zip(unit.skill());
    if install.pin.is_some()
        && old.pin == install.pin
        && sides.is_some_and(|(old, new)| is_rewritten(old, new))
    {
        let changed = before
            .change
            .below(&unit.root)
            .iter()
            .map(|file| file.path.as_str());
        edit(install, first_edit(before.change, changed), report)
            .data("name", install.name.as_str());
    }
}

fn edit<'a>(
    install: &Install,
    location: Option<Location>,
    report: &'a mut Reporter,
) -> &'a mut Diagnostic {
    let (name, key) = (code(&install.name), install.installer.key());
    let origin = code(install.origin.as_deref().unwrap_or_default());
    let message = format!(
        "This change edits {name}, which is installed from {origin}, and leaves its `{key}` as it was. The next update discards the edit."
    );
    report
        .location(
            location.unwrap_or_else(|| install.location.clone()),
            message,
        )
        .always_new(true)
        .help(upstream(install))
}

fn upstream(install: &Install) -> String {
    format!("Make any edit in the source. {}", remedy(install.installer))
}

/// The first line that `change` alters in the first of `paths` that is text in the head.
fn first_edit<'a>(
    change: &dyn Changes,
    paths: impl IntoIterator<Item = &'a str>,
) -> Option<Location> {
    paths.into_iter().find_map(|path| {
        let new = change
            .head()
            .text(path)
            .ok()
            .filter(|new| !new.text.contains('\0'))?;
        let old = change.base().text(path).ok();
        let lines = change.lines(old.as_ref().map_or("", |old| &old.text), &new.text);
        let line = lines
            .hunks
            .first()?
            .new
            .start
            .min(new.line_of(new.text.trim_end().len()));
        let span = new.line(line);
        Some(Location::Text(new, span))
    })
}
