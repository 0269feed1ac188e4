//! What a project says about itself: its language, version, dependencies and programs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::project::{Ecosystem, read_source};
use crate::model::error::{Error, Result};
use crate::syntax::{Node, toml};
use crate::text::paths;

/// The manifests of languages that have no source checks.
const OTHER_MANIFESTS: &[&str] = &["package.json", "go.mod", "Gemfile", "pom.xml"];

#[derive(Default)]
pub(super) struct Manifest {
    pub(super) ecosystem: Option<Ecosystem>,
    pub(super) version: Option<String>,
    /// What the shipped code depends on, across a workspace. Development dependencies are not among them.
    dependencies: BTreeSet<String>,
    programs: Vec<String>,
}

impl Manifest {
    /// `files` are the project's source files and Cargo manifests.
    pub(super) fn read(root: &Path, files: &[String]) -> Result<Self> {
        let has = |name: &&str| root.join(name).is_file();
        let mut manifest = Self::default();
        if has(&"Cargo.toml") {
            manifest.ecosystem = Some(Ecosystem::Rust);
            manifest.add_crate(root, "Cargo.toml", &parse(root, "Cargo.toml")?);
            // A manifest further down may be a template, which need not be valid.
            for path in files.iter().filter(|path| path.ends_with("/Cargo.toml")) {
                if let Ok(member) = parse(root, path) {
                    manifest.add_crate(root, path, &member);
                }
            }
        } else if has(&"pyproject.toml") {
            manifest.add_pyproject(&parse(root, "pyproject.toml")?);
        } else if ["setup.py", "setup.cfg"].iter().any(has)
            || !OTHER_MANIFESTS.iter().any(has) && files.iter().any(|path| path.ends_with(".py"))
        {
            manifest.ecosystem = Some(Ecosystem::Python);
        }
        Ok(manifest)
    }

    pub(super) fn depends_on(&self, name: &str) -> bool {
        self.dependencies.contains(name)
    }

    /// The newest build of the first of the project's programs that has one. Nothing is ever built.
    pub(super) fn built_program(&self, root: &Path) -> Option<PathBuf> {
        let dirs = match self.ecosystem? {
            Ecosystem::Rust => ["target/release", "target/debug"],
            Ecosystem::Python => [".venv/bin", "venv/bin"],
        };
        self.programs
            .iter()
            .filter(|name| !name.contains(['/', '\\']))
            .find_map(|name| {
                let builds = dirs.map(|dir| {
                    root.join(dir)
                        .join(format!("{name}{}", std::env::consts::EXE_SUFFIX))
                });
                builds
                    .into_iter()
                    .filter(|path| path.is_file())
                    .max_by_key(|path| path.metadata().and_then(|it| it.modified()).ok())
            })
    }

    fn add_crate(&mut self, root: &Path, path: &str, manifest: &Node) {
        let targets = manifest
            .get("target")
            .into_iter()
            .flat_map(Node::fields)
            .map(|target| &target.value);
        for table in targets
            .chain([manifest])
            .filter_map(|owner| owner.get("dependencies"))
        {
            let names = table.fields().iter().map(|it| {
                it.value
                    .text("package")
                    .unwrap_or(&it.key)
                    .replace('-', "_")
            });
            self.dependencies.extend(names);
        }
        let declared = manifest
            .get("bin")
            .into_iter()
            .flat_map(Node::items)
            .filter_map(|bin| bin.text("name"));
        let has_main = root.join(paths::parent(path)).join("src/main.rs").is_file();
        let implied = manifest
            .get("package")
            .and_then(|it| it.text("name"))
            .filter(|_| has_main);
        self.programs
            .extend(declared.chain(implied).map(str::to_owned));
        if path == "Cargo.toml" {
            self.version = first_text(
                manifest,
                &[
                    &["package", "version"],
                    &["workspace", "package", "version"],
                ],
            );
        }
    }

    fn add_pyproject(&mut self, manifest: &Node) {
        self.ecosystem = Some(Ecosystem::Python);
        self.version = first_text(
            manifest,
            &[&["project", "version"], &["tool", "poetry", "version"]],
        );
        let scripts = manifest
            .at(&["project", "scripts"])
            .or(manifest.at(&["tool", "poetry", "scripts"]));
        self.programs.extend(
            scripts
                .into_iter()
                .flat_map(Node::fields)
                .map(|script| script.key.to_string()),
        );
    }
}

fn first_text(manifest: &Node, places: &[&[&str]]) -> Option<String> {
    places
        .iter()
        .find_map(|keys| manifest.at(keys)?.as_str())
        .map(str::to_owned)
}

fn parse(root: &Path, path: &str) -> Result<Node> {
    let source = read_source(root, path)
        .map_err(|why| Error::Analysis(format!("cannot read {path}: {why}")))?;
    toml::parse(&source).map_err(|error| {
        let line = source.line_of(error.span.start);
        Error::Analysis(format!(
            "{path}:{line} is not valid TOML: {}. Mend it, or score the program with `--binary`",
            error.message
        ))
    })
}
