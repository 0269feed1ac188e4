//! Every manifest and lock file, and the inventory that they make.

use std::sync::Arc;

use super::{accepted, assert_spans, decode};
use crate::checks::deps::fuzz::{
    Format, Lock, Manifest, Pom, Project, Registries, bun_lock, cargo_lock, cargo_toml, gemfile,
    gemfile_lock, go_mod, go_sum, npmrc, package_json, package_lock, pep723, pipfile, pnpm_lock,
    poetry_lock, pom, pyproject, requirements, uv_lock, yarn_lock,
};

/// A form feed parts a manifest from its lock. Without one, the input is both.
pub fn dependencies(data: &[u8]) {
    let (first, second) =
        memchr::memchr(b'\x0c', data).map_or((data, data), |at| (&data[..at], &data[at + 1..]));
    let (file, lock) = (decode("manifest", first), decode("lock", second));
    let manifest = |parsed| accepted(&file, parsed);
    let locked = |parsed| accepted(&lock, parsed);

    let npm = [
        package_lock::parse,
        yarn_lock::parse,
        pnpm_lock::parse,
        bun_lock::parse,
    ];
    project(
        manifest(package_json::parse(&file)),
        npm.map(|parse| locked(parse(&lock))),
    );
    let python = [
        uv_lock::parse(&lock, Format::UvLock),
        poetry_lock::parse(&lock),
    ];
    project(manifest(pyproject::parse(&file)), python.map(locked));
    project(
        manifest(pipfile::parse(&file)),
        [locked(pipfile::parse_lock(&lock))],
    );
    project(manifest(pep723::parse(&file)), []);
    project(
        manifest(cargo_toml::parse(&file, None)),
        [locked(cargo_lock::parse(&lock))],
    );
    project(
        Some(gemfile::parse(&file)),
        [Some(gemfile_lock::parse(&lock))],
    );

    let module = go_mod::parse(&file);
    let sums = go_sum::parse(&lock, Some(&module));
    project(Some(module), [Some(sums)]);

    let (listed, includes) = requirements::parse(&file);
    assert_spans(&file, includes.iter().map(|include| include.span));
    project(Some(listed), []);

    let lineage: Vec<_> = [&file, &lock]
        .into_iter()
        .filter_map(|one| accepted(one, Pom::parse(one).map(Arc::new)))
        .collect();
    pom::effective(&lineage)
        .into_iter()
        .for_each(|manifest| project(Some(manifest), []));

    for path in [".npmrc", ".yarnrc.yml"] {
        assert!(
            npmrc::registries(&decode(path, first))
                .hosts
                .iter()
                .all(|host| !host.contains('@'))
        );
    }
    assert!(npmrc::pnpm_members(&file).is_empty() || file.text.contains(['-', '[']));
}

fn project<const N: usize>(manifest: Option<Manifest>, locks: [Option<Lock>; N]) {
    let locks: Vec<_> = locks.into_iter().flatten().collect();
    if let Some(manifest) = &manifest {
        assert_spans(
            &manifest.source,
            manifest.requirements.iter().map(|found| found.span),
        );
        assert_spans(
            &manifest.source,
            manifest.unread.iter().map(|unread| unread.span),
        );
    }
    for lock in &locks {
        assert_spans(&lock.source, lock.unread.iter().map(|unread| unread.span));
        assert!(
            lock.roots
                .iter()
                .all(|root| root.package < lock.packages.len())
        );
        for package in &lock.packages {
            let integrity = package.integrity.as_ref().map(|(_, span)| *span);
            assert_spans(
                &lock.source,
                [Some(package.span), package.address, integrity]
                    .into_iter()
                    .flatten(),
            );
            assert!(package.edges.iter().all(|&edge| edge < lock.packages.len()));
        }
    }

    let formats = manifest
        .iter()
        .map(|file| file.format)
        .chain(locks.iter().map(|file| file.format));
    let Some(format) = formats.map(Format::manifest).next() else {
        return;
    };
    let project = Project::new(
        format,
        "",
        Vec::from_iter(manifest),
        locks,
        Registries::default(),
    );
    for dependency in &project.dependencies {
        assert!(project.place(dependency).is_some());
        assert!(project.chain(dependency).len() <= 5);
    }
}
