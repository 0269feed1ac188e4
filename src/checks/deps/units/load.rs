//! Reading a unit's manifests and locks. A file that fails is a problem, and the others are still read.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{home, includes, purpose, registries_above, workspace};
use crate::checks::deps::formats::npm::{
    bun_lock, npmrc, package_json, package_lock, pnpm_lock, yarn_lock,
};
use crate::checks::deps::formats::python::{pep723, pipfile, poetry_lock, pyproject, uv_lock};
use crate::checks::deps::formats::{
    Format, Lock, Manifest, Origin, Project, Registries, Unread, cargo_lock, cargo_toml,
    check_size, commands, gemfile, gemfile_lock, go_mod, go_sum, pom,
};
use crate::model::files::Files;
use crate::model::gap::Gap;
use crate::model::unit::{Problem, Unit, UnitId};
use crate::syntax::{Source, Span, SyntaxError, limits, toml};
use crate::text::{paths, phrase};

pub(super) fn unit(files: &dyn Files, id: &UnitId) -> Unit {
    let mut unit = Unit::unread(id);
    let Some(own_format) = Format::of(&id.path) else {
        return unit;
    };
    let (format, root) = (
        own_format.manifest(),
        home::manifest_path(&id.path, own_format),
    );
    let mut reader = Reader {
        files,
        unit: &mut unit,
        sample: purpose::is_sample(files, &root),
        empty_locks: 0,
    };
    let manifests = if own_format.is_lock() {
        Vec::new()
    } else {
        reader.manifests(&root, format)
    };
    let lock_files = home::locks(files, &root, format);
    let locks = lock_files
        .iter()
        .filter_map(|(path, format)| reader.lock(path, *format, manifests.first()))
        .collect();
    let registries = if format == Format::PackageJson {
        registries_above(files, &root)
    } else {
        Registries::default()
    };
    let mut project = Project::new(format, paths::parent(&root), manifests, locks, registries);
    (project.locked, project.sample) = (lock_files.len() > reader.empty_locks, reader.sample);
    project.incidental = purpose::is_incidental(files, &root);
    project.in_skill = purpose::skill_above(files, &root).is_some();
    project.installer = match lock_files.first() {
        Some(&(_, lock)) => lock,
        None if format == Format::PackageJson
            && home::is_file(
                files,
                &paths::join(paths::parent(&root), workspace::PNPM_FILE),
            ) =>
        {
            Format::PnpmLock
        }
        None => format,
    };

    let own = project
        .manifests
        .iter()
        .filter(|manifest| !manifest.inherited);
    let unread = own.map(|file| (&file.source, &file.unread)).chain(
        project
            .locks
            .iter()
            .map(|file| (&file.source, &file.unread)),
    );
    let check = commands::audit(project.tool(None), &id.path);
    unit.gaps
        .extend(unread.filter_map(|(source, unread)| Some(gap(source, unread)?.command(&check))));
    unit.name = project
        .manifests
        .first()
        .and_then(|manifest| manifest.name.clone());
    // A lock that gains a manifest stays the same unit.
    unit.root = root;
    unit.set_document(project);
    unit
}

struct Reader<'a> {
    files: &'a dyn Files,
    unit: &'a mut Unit,
    sample: bool,
    empty_locks: usize,
}

impl Reader<'_> {
    fn manifests(&mut self, root: &str, format: Format) -> Vec<Manifest> {
        let mut manifests = Vec::new();
        let members = workspace::members(self.files, root, format);
        let needs_root = format == Format::CargoToml && !members.is_empty();
        let shared = needs_root
            .then(|| toml::parse(&*self.files.text(root).ok()?).ok())
            .flatten();
        let shared = shared.as_ref().map(cargo_toml::Workspace::of);
        for path in std::iter::once(root).chain(members.iter().map(String::as_str)) {
            let Some(source) = self.unit.keep(path, self.files.text(path)) else {
                continue;
            };
            let parsed = match format {
                // A script is mostly code, so its reader measures the block.
                _ if format != Format::Script
                    && let Err(error) = check_size(&source.text, Span::default()) =>
                {
                    Err(error)
                }
                Format::Requirements => Ok(includes::with_includes(
                    self.files,
                    &source,
                    &mut Vec::new(),
                )),
                Format::Pom => includes::lineage(self.files, &source, &mut Vec::new())
                    .map(|poms| pom::effective(&poms)),
                Format::CargoToml => {
                    cargo_toml::parse(&source, shared.as_ref()).map(|one| vec![one])
                }
                _ => single(&source, format).map(|one| vec![one]),
            };
            let mut found = self.accept(&source, parsed).unwrap_or_default();
            let incidental = purpose::is_incidental(self.files, path);
            for manifest in &mut found {
                manifest.incidental = incidental;
            }
            let included = found.iter().skip(1).filter(|manifest| !manifest.inherited);
            self.unit
                .sources
                .extend(included.map(|manifest| Arc::clone(&manifest.source)));
            manifests.extend(found);
        }
        if format == Format::PackageJson && !members.is_empty() {
            link_siblings(&mut manifests);
        }
        if format == Format::PackageJson
            && let Some(first) = manifests.first_mut()
            && let Ok(settings) = self
                .files
                .text(&paths::join(paths::parent(root), workspace::PNPM_FILE))
        {
            npmrc::add_pnpm_overrides(first, &settings);
        }
        manifests
    }

    fn lock(&mut self, path: &str, format: Format, manifest: Option<&Manifest>) -> Option<Lock> {
        if format == Format::BunBinaryLock {
            let gap = Gap::lasting(
                "unread-lock",
                "`bun.lockb` is binary, so the versions that it locks are not audited.",
            );
            let convert = "bun install --save-text-lockfile --frozen-lockfile --lockfile-only";
            self.unit.gaps.push(
                gap.at(path)
                    .command(commands::in_directory_of(path, convert)),
            );
            return None;
        }
        let source = self
            .unit
            .keep(path, self.files.text_up_to(path, limits::LOCK_FILE_BYTES))?;
        // Several formats would parse as a lock that lacks every dependency.
        if is_empty(&source) {
            self.empty_locks += 1;
            let gap = Gap::lasting(
                "empty-file",
                "It is empty, so it locks no version to audit.",
            );
            self.unit
                .gaps
                .push(gap.at(path).command(commands::lock(format, path)));
            return None;
        }
        let parsed = match format {
            Format::PackageLock => package_lock::parse(&source),
            Format::YarnLock => yarn_lock::parse(&source),
            Format::PnpmLock => pnpm_lock::parse(&source),
            Format::BunLock => bun_lock::parse(&source),
            Format::PipfileLock => pipfile::parse_lock(&source),
            Format::PoetryLock => poetry_lock::parse(&source),
            Format::CargoLock => cargo_lock::parse(&source),
            Format::GoSum => Ok(go_sum::parse(&source, manifest)),
            Format::GemfileLock => Ok(gemfile_lock::parse(&source)),
            _ => uv_lock::parse(&source, format),
        };
        self.accept(&source, parsed)
    }

    /// Nothing can be installed from an empty file, or from a template as it is, so neither is a way round the gate.
    fn accept<T>(&mut self, source: &Arc<Source>, parsed: Result<T, SyntaxError>) -> Option<T> {
        match &parsed {
            Ok(_) => {}
            Err(_) if is_empty(source) => {
                self.unit.gaps.push(
                    Gap::lasting(
                        "empty-file",
                        "It is empty, so it names no dependency to audit.",
                    )
                    .at(&source.path),
                );
            }
            Err(error) if !error.past_limit && self.is_template(source, error) => {
                let reason = "It is a template that does not parse until it is filled in, so it is not audited.";
                self.unit
                    .gaps
                    .push(Gap::lasting("unread-template", reason).at(&source.path));
            }
            Err(error) => {
                let conflict = source
                    .lines()
                    .find(|(_, line)| line.starts_with("<<<<<<< "));
                let conflict = conflict.map(|(span, _)| {
                    SyntaxError::new(span, "it holds an unresolved merge conflict")
                });
                self.unit.problems.push(Problem::unparsed(
                    source,
                    conflict.as_ref().unwrap_or(error),
                ));
            }
        }
        parsed.ok()
    }

    /// A sample may have its placeholder anywhere. In any other file, the placeholder must be what fails to parse.
    fn is_template(&self, source: &Source, error: &SyntaxError) -> bool {
        let (text, at) = (source.text.as_bytes(), error.span.start);
        let near = text
            .get(at.saturating_sub(1)..text.len().min(at + 2))
            .unwrap_or_default();
        let searched = if self.sample { text } else { near };
        searched
            .windows(2)
            .any(|mark| matches!(mark, b"{{" | b"{%" | b"<%"))
    }
}

fn is_empty(source: &Source) -> bool {
    source.slice(source.content()).trim().is_empty()
}

fn single(source: &Arc<Source>, format: Format) -> Result<Manifest, SyntaxError> {
    match format {
        Format::Pyproject => pyproject::parse(source),
        Format::Pipfile => pipfile::parse(source),
        Format::Script => pep723::parse(source),
        Format::GoMod => Ok(go_mod::parse(source)),
        Format::Gemfile => Ok(gemfile::parse(source)),
        _ => package_json::parse(source),
    }
}

/// npm and Yarn 1 link a member that another names with an ordinary range.
fn link_siblings(manifests: &mut [Manifest]) {
    let names: FxHashSet<String> = manifests
        .iter()
        .skip(1)
        .filter_map(|manifest| manifest.name.clone())
        .collect();
    for requirement in manifests
        .iter_mut()
        .flat_map(|manifest| &mut manifest.requirements)
    {
        if requirement.origin.is_registry() && names.contains(&requirement.name) {
            *requirement = requirement.clone().with_origin(Origin::Local);
        }
    }
}

/// One gap for all that a file leaves unread.
fn gap(source: &Source, unread: &[Unread]) -> Option<Gap> {
    let first = unread.iter().min_by_key(|unread| unread.span)?;
    let (line, reason) = (source.line_of(first.span.start), &first.reason);
    let name = phrase::code(paths::name(&source.path));
    let text = match unread.len() {
        1 => format!("Line {line} of {name} is not audited: {reason}."),
        count => format!("{count} entries of {name} are not audited. On line {line}, {reason}."),
    };
    Some(Gap::lasting("unread-entry", text).at(&source.path))
}
