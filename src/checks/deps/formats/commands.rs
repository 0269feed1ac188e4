//! The commands that check or mend a project with its own tool. Names and versions come from the files
//! under review, so each is validated before it enters one.

use super::{Dependency, Format, Project};
use crate::text::paths;
use crate::text::phrase::shell_word;

/// `command`, run beside the file at `path`.
pub(crate) fn in_directory_of(path: &str, command: &str) -> String {
    match paths::parent(path) {
        "" => command.to_owned(),
        dir if dir.starts_with('-') => {
            format!("cd {} && {command}", shell_word(&format!("./{dir}")))
        }
        dir => format!("cd {} && {command}", shell_word(dir)),
    }
}

/// The file at `path`, as an argument of a command that runs beside it.
fn file_argument(path: &str) -> String {
    let name = paths::name(path);
    shell_word(&if name.starts_with('-') {
        format!("./{name}")
    } else {
        name.to_owned()
    })
}

/// Whether `text` is a name or a version that no shell and no option parser would misread.
fn is_plain(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '@')
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "@/._+:~-".contains(c))
}

/// The tool's own audit of the unit at `path`.
pub(crate) fn audit(tool: Format, path: &str) -> String {
    let command = match (tool, tool.manifest()) {
        (Format::YarnLock, _) => "yarn audit || yarn npm audit",
        (Format::PnpmLock, _) => "pnpm audit --json",
        (Format::BunLock | Format::BunBinaryLock, _) => "bun audit",
        (_, Format::PackageJson) => "npm audit --json",
        (_, Format::Requirements) => &format!("pip-audit -r {}", file_argument(path)),
        (_, Format::GoMod) => "govulncheck ./...",
        (_, Format::CargoToml) => "cargo audit",
        (_, Format::Pom) => "mvn org.owasp:dependency-check-maven:check",
        (_, Format::Gemfile) => "bundle audit",
        _ => "pip-audit",
    };
    in_directory_of(path, command)
}

/// Writes the lock file, or brings it in line with the manifest at `path`.
pub(crate) fn lock(tool: Format, path: &str) -> String {
    let command = match (tool, tool.manifest()) {
        (Format::YarnLock, _) => "yarn install",
        (Format::PnpmLock, _) => "pnpm install --lockfile-only",
        (Format::BunLock | Format::BunBinaryLock, _) => "bun install --lockfile-only",
        (Format::PoetryLock, _) => "poetry lock",
        (_, Format::PackageJson) => "npm install --package-lock-only",
        (_, Format::Requirements) => &format!("uv pip compile {}", file_argument(path)),
        (_, Format::Script) => &format!(
            "uv lock --script {}",
            file_argument(path.trim_end_matches(".lock"))
        ),
        (_, Format::Pipfile) => "pipenv lock",
        (_, Format::GoMod) => "go mod tidy",
        (_, Format::CargoToml) => "cargo update --workspace",
        (_, Format::Pom) => "mvn dependency:tree",
        (_, Format::Gemfile) => "bundle lock",
        _ => "uv lock",
    };
    in_directory_of(path, command)
}

/// Commands about one package of a project.
pub(crate) struct About<'a> {
    tool: Format,
    /// The file beside which they run.
    path: &'a str,
    name: &'a str,
    direct: bool,
}

impl<'a> About<'a> {
    pub(crate) fn dependency(project: &'a Project, dependency: &'a Dependency) -> Self {
        let path = project
            .place(dependency)
            .map_or("", |(source, _)| &source.path);
        Self {
            tool: project.tool(Some(dependency)),
            path,
            name: &dependency.name,
            direct: dependency.direct,
        }
    }

    /// A package that the manifest at `path` names, or should.
    pub(crate) fn direct(project: &Project, path: &'a str, name: &'a str) -> Self {
        Self {
            tool: project.tool(None),
            path,
            name,
            direct: true,
        }
    }

    /// Whether [`Self::upgrade`] also rewrites a declared range. The other tools refuse or ignore a version outside it.
    pub(crate) fn rewrites_range(&self) -> bool {
        matches!(
            self.tool.manifest(),
            Format::PackageJson | Format::Script | Format::GoMod | Format::Pom
        )
    }

    /// Moves it to exactly `version`.
    pub(crate) fn upgrade(&self, version: &str) -> String {
        let name = self.name;
        let forced = |key: &str, install: &str| {
            format!("npm pkg set '{key}[{name}]={version}' && {install}")
        };
        self.finish(
            is_plain(version),
            &match (self.tool, self.tool.manifest()) {
                (Format::YarnLock, _) if !self.direct => forced("resolutions", "yarn install"),
                (Format::PnpmLock, _) if !self.direct => forced("pnpm.overrides", "pnpm install"),
                (Format::BunLock, _) if !self.direct => forced("overrides", "bun install"),
                (_, Format::PackageJson) if !self.direct => forced("overrides", "npm install"),
                (_, Format::PackageJson) => {
                    format!("{} {name}@{version}", self.node_tool("npm install", "add"))
                }
                (Format::UvLock, _) => format!("uv lock --upgrade-package {name}=={version}"),
                (Format::PoetryLock, _) => format!("poetry update {name}"),
                (_, Format::Script) => {
                    format!("uv add --script {} '{name}=={version}'", self.script())
                }
                (_, Format::Pipfile) => format!("pipenv update {name}"),
                (_, Format::GoMod) => format!("go get {name}@v{version}"),
                (_, Format::CargoToml) => format!("cargo update -p {name} --precise {version}"),
                (_, Format::Pom) => {
                    format!("mvn versions:use-dep-version -Dincludes={name} -DdepVersion={version}")
                }
                (_, Format::Gemfile) => format!("bundle update {name} --conservative"),
                _ => format!("pip install '{name}=={version}'"),
            },
        )
    }

    /// Declares it at one version, or shows the versions to choose from.
    pub(crate) fn pin(&self, version: Option<&str>) -> String {
        let name = self.name;
        self.finish(
            version.is_none_or(is_plain),
            &match (self.tool, self.tool.manifest(), version) {
                (_, Format::PackageJson, _) => {
                    let at = version
                        .map(|version| format!("@{version}"))
                        .unwrap_or_default();
                    format!("{} -E {name}{at}", self.node_tool("npm install", "add"))
                }
                (Format::PoetryLock, _, Some(version)) => format!("poetry add {name}=={version}"),
                (Format::UvLock, _, Some(version)) => format!("uv add {name}=={version}"),
                (_, Format::Pipfile, Some(version)) => format!("pipenv install {name}=={version}"),
                (_, Format::CargoToml, Some(version)) => format!("cargo add {name}@={version}"),
                (_, Format::CargoToml, None) => format!("cargo info {name}"),
                (_, Format::Gemfile, _) => format!("bundle info {name} --version"),
                (_, Format::Pom, _) => format!("mvn versions:resolve-ranges -Dincludes={name}"),
                (_, _, Some(version)) => return self.upgrade(version),
                _ => format!("pip index versions {name}"),
            },
        )
    }

    /// Takes a direct dependency out. Of any other, shows what pulls it in.
    pub(crate) fn remove(&self) -> String {
        let name = self.name;
        self.finish(
            true,
            &match (self.tool, self.tool.manifest()) {
                _ if !self.direct => return self.explain(),
                (_, Format::PackageJson) => {
                    format!("{} {name}", self.node_tool("npm uninstall", "remove"))
                }
                (Format::UvLock, _) => format!("uv remove {name}"),
                (Format::PoetryLock, _) => format!("poetry remove {name}"),
                (_, Format::Script) => format!("uv remove --script {} {name}", self.script()),
                (_, Format::Pipfile) => format!("pipenv uninstall {name}"),
                (_, Format::GoMod) => format!("go get {name}@none"),
                (_, Format::CargoToml) => format!("cargo remove {name}"),
                (_, Format::Gemfile) => format!("bundle remove {name}"),
                (_, Format::Pom) => return self.explain(),
                _ => format!("pip uninstall {name}"),
            },
        )
    }

    /// Shows what pulls it in.
    pub(crate) fn explain(&self) -> String {
        let name = self.name;
        self.finish(
            true,
            &match (self.tool, self.tool.manifest()) {
                (_, Format::PackageJson) => {
                    format!("{} {name}", self.node_tool("npm explain", "why"))
                }
                (Format::UvLock, _) => format!("uv tree --invert --package {name}"),
                (Format::PoetryLock, _) => format!("poetry show {name}"),
                (_, Format::Pipfile) => "pipenv graph --reverse".to_owned(),
                (_, Format::GoMod) => format!("go mod why -m {name}"),
                (_, Format::CargoToml) => format!("cargo tree --invert {name}"),
                (_, Format::Pom) => format!("mvn dependency:tree -Dincludes={name}"),
                (_, Format::Gemfile) => format!("bundle info {name}"),
                _ => format!("pip show {name}"),
            },
        )
    }

    /// npm's own command, or `verb` of the tool that stands in for npm.
    fn node_tool(&self, npm: &str, verb: &str) -> String {
        match self.tool {
            Format::YarnLock => format!("yarn {verb}"),
            Format::PnpmLock => format!("pnpm {verb}"),
            Format::BunLock | Format::BunBinaryLock => format!("bun {verb}"),
            _ => npm.to_owned(),
        }
    }

    fn script(&self) -> String {
        file_argument(self.path.trim_end_matches(".lock"))
    }

    /// Where a name or a version is not plain, the tool's audit stands in for `command`.
    fn finish(&self, is_version_plain: bool, command: &str) -> String {
        if is_version_plain && is_plain(self.name) {
            in_directory_of(self.path, command)
        } else {
            audit(self.tool, self.path)
        }
    }
}
