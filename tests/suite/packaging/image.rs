//! The `Dockerfile`, built by buildah from local base images.
//!
//! Compiling in the image would take minutes. The build image's `cargo` instead demands every tracked file
//! of the project, and then gives the binary under test.

use std::fs;
use std::path::Path;

use super::project;
use crate::support::{Repo, Run, platform, skill};

const BINARY: &str = env!("CARGO_BIN_EXE_skillwire");
const CA_ROOTS: &str = "/etc/ssl/certs/ca-certificates.crt";

const CARGO: &str = r#"#!/bin/sh -e
[ "$*" = "build --release --locked" ]
[ ! -e target ]
[ ! -e .git ]
while read -r file; do ls "$file" >/dev/null; done </sources
mkdir -p target/release
cp /prebuilt target/release/skillwire
"#;

fn buildah(repo: &Repo, args: &[&str]) -> Run {
    let mut buildah = repo.isolated("buildah");
    buildah
        .arg("--root")
        .arg(repo.outside("storage"))
        .arg("--runroot")
        .arg(repo.outside("run"));
    Run::of(buildah.args(["--storage-driver", "vfs"]).args(args))
}

fn succeed(run: Run) -> String {
    assert_eq!(run.code, 0, "{run:#?}");
    run.stdout.trim().to_owned()
}

fn copy_into(root: &Path, from: &str, to: &str) {
    let to = root.join(to.trim_start_matches('/'));
    fs::create_dir_all(to.parent().unwrap()).unwrap();
    fs::copy(from, to).unwrap();
}

/// Makes the image `localhost/NAME` from busybox and whatever `fill` adds.
fn base_image(repo: &Repo, name: &str, fill: impl Fn(&Path)) {
    let root = repo.outside(name);
    copy_into(&root, "/bin/busybox", "/bin/busybox");
    for program in ["sh", "cp", "ls", "mkdir"] {
        platform::symlink("busybox", root.join("bin").join(program));
    }
    fill(&root);
    let container = succeed(buildah(repo, &["from", "scratch"]));
    succeed(buildah(
        repo,
        &["copy", &container, root.to_str().unwrap(), "/"],
    ));
    succeed(buildah(
        repo,
        &[
            "commit",
            "--quiet",
            "--rm",
            &container,
            &format!("localhost/{name}"),
        ],
    ));
}

/// The project's tracked files, one a line.
fn sources(repo: &Repo) -> String {
    let tracked = repo.git(&[
        "-c",
        "safe.directory=*",
        "-C",
        env!("CARGO_MANIFEST_DIR"),
        "ls-files",
    ]);
    tracked
        .lines()
        .filter(|path| project(path).exists())
        .flat_map(|path| [path, "\n"])
        .collect()
}

#[test]
#[ignore = "needs root, buildah and busybox-static"]
fn the_image_checks_a_mounted_repository_that_another_user_owns() {
    let repo = Repo::new();
    repo.write(
        "skills/pdf/SKILL.md",
        skill("pdf", "Run [the filler](scripts/fill.py)."),
    );
    repo.write("skills/pdf/scripts/fill.py", "").commit();
    repo.remove("skills/pdf/scripts/fill.py").commit();
    succeed(Run::of(repo.isolated("chown").args([
        "-R",
        "4321:4321",
        ".",
    ])));

    base_image(&repo, "build", |root| {
        copy_into(root, BINARY, "/prebuilt");
        copy_into(root, CA_ROOTS, CA_ROOTS);
        fs::write(root.join("sources"), sources(&repo)).unwrap();
        fs::write(root.join("bin/cargo"), CARGO).unwrap();
        platform::set_mode(root.join("bin/cargo"), 0o755);
    });
    base_image(&repo, "runtime", |root| {
        let libraries = succeed(Run::of(repo.isolated("ldd").arg(BINARY)));
        for library in libraries
            .split_whitespace()
            .filter(|word| word.starts_with('/'))
        {
            copy_into(root, library, library);
        }
    });
    let context = project("");
    let bases = [
        "--build-arg=BUILD_IMAGE=localhost/build",
        "--build-arg=RUNTIME_IMAGE=localhost/runtime",
    ];
    let build = [
        "bud",
        "--isolation=chroot",
        "--pull-never",
        "--tag=localhost/skillwire",
    ];
    succeed(buildah(
        &repo,
        &[&build[..], &bases, &[context.to_str().unwrap()]].concat(),
    ));

    let container = succeed(buildah(
        &repo,
        &["from", "--pull-never", "localhost/skillwire"],
    ));
    let volume = format!("--volume={}:/repo:ro", repo.root().display());
    let run = |command: &[&str]| {
        buildah(
            &repo,
            &[
                &["run", "--isolation=chroot", &volume, &container, "--"],
                command,
            ]
            .concat(),
        )
    };
    let format = "--format={{index .OCIv1.Config.Entrypoint 0}}";
    let entrypoint = succeed(buildah(&repo, &["inspect", format, &container]));
    let check = run(&[&entrypoint, "check", "--base", "HEAD~1", "--format", "json"]);
    assert_eq!(check.code, 1, "{check:#?}");
    assert_eq!(
        check.new_findings(),
        ["error skill/broken-reference skills/pdf/SKILL.md:5"]
    );
    succeed(run(&["/bin/ls", CA_ROOTS]));
    assert_ne!(
        run(&["/bin/ls", "/src"]).code,
        0,
        "the sources stay in the build stage"
    );
}
