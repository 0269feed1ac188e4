//! The traps of Go, Cargo, Maven and Bundler.

use super::{audit, gaps, inventory, packages, serious, tree};

#[test]
fn go_mod_has_blocks_replacements_and_directives_that_require_nothing() {
    let module = "module m\ngo 1.22\nrequire a.example/one/v2 v2.0.0\nrequire (\n\ta.example/net v1.2.3 // indirect\n\ta.example/net v0.5.6\n)\n\
        require (\n\ta.example/near v1.0.0\n)\nreplace a.example/net v1.2.3 => a.example/fork v1.4.5\nreplace (\n\ta.example/near => ./near\n)\n\
        exclude a.example/bad v1.0.0\nretract v1.0.0\ntool a.example/tool\ngodebug x=1\nignore ./x\n";
    let run = audit(&tree(&[("go.mod", module)]), &[]);
    assert_eq!(
        packages(&run),
        [
            "a.example/fork 1.4.5 registry production",
            "a.example/near - local production",
            "a.example/net 0.5.6 registry production",
            "a.example/one/v2 2.0.0 registry production"
        ]
    );
    assert_eq!(gaps(&run, "unread-entry"), [""; 0]);
}

#[test]
fn go_sum_checks_hashes_and_fills_in_only_below_go_1_17() {
    let sums = "a.example/a v1.0.0 h1:a=\na.example/a v0.9.0 h1:b=\na.example/built v1.2.0 h1:c=\na.example/built v1.10.0 h1:c=\n\
        a.example/never v1.0.0/go.mod h1:d=\n";
    for (go, filled) in [("1.16", true), ("1.17", false)] {
        let module = format!(
            "go {go}\nrequire a.example/a v1.0.0\nrequire a.example/unhashed v0.0.0-20211224170007-df43bca6b6ff\n"
        );
        let run = audit(&tree(&[("go.mod", &module), ("go.sum", sums)]), &[]);
        assert_eq!(packages(&run).len(), 2 + usize::from(filled));
        assert_eq!(
            packages(&run).contains(&"a.example/built 1.10.0 registry production".to_owned()),
            filled
        );
        assert_eq!(serious(&run), ["warning deps/lock-mismatch go.mod:3"]);
        assert!(
            !run.stdout.contains("deps/unstable-version")
                && !run.stdout.contains("go.sum\",\n        \"ecosystem")
        );
    }
}

#[test]
fn a_cargo_member_takes_versions_from_its_workspace() {
    let root = "[workspace]\nmembers = ['crates/*']\n[workspace.dependencies]\nshared = '=1.0.0'\n\
        [patch.crates-io]\npatched = {git = 'https://forge.example/o/r'}\n";
    let member = "[dependencies]\nshared.workspace = true\ncaret = '1.2.3'\nshort = {package = 'real', version = '=2.0.0'}\npatched = '1'\n\
        inner = {version = '1', registry = 'ours'}\n[target.'cfg(unix)'.dev-dependencies]\ntest = '=3.0.0'\n[build-dependencies]\nbuild = '=4.0.0'\n";
    assert_eq!(
        inventory(&[("Cargo.toml", root), ("crates/a/Cargo.toml", member)]),
        [
            "build 4.0.0 registry production",
            "caret - registry production",
            "inner - private production",
            "patched - git production",
            "real 2.0.0 registry production",
            "shared 1.0.0 registry production",
            "test 3.0.0 registry development"
        ]
    );
}

#[test]
fn cargo_lock_edges_have_three_forms_and_scope_comes_from_the_manifest() {
    let index = "registry+https://crates.registry.example/index";
    let entry = |name: &str, version: &str, source: &str, edges: &str| {
        format!(
            "[[package]]\nname = '{name}'\nversion = '{version}'\nsource = '{source}'\ndependencies = [{edges}]\n"
        )
    };
    let lock = [
        "[[package]]\nname = 'app'\nversion = '0.1.0'\ndependencies = ['a', 'test']\n".to_owned(),
        entry("a", "1.2.0+build", index, "'twice 1.0.0', 'git'"),
        entry(
            "test",
            "1.0.0",
            "sparse+https://crates.registry.example/",
            &format!("'twice 2.0.0 ({index})'"),
        ),
        entry("twice", "1.0.0", index, ""),
        entry("twice", "2.0.0", index, ""),
        entry("git", "1.0.0", "git+https://forge.example/o/r#abc", ""),
        format!("[metadata]\n'checksum a 1.2.0+build ({index})' = 'aa'\n"),
    ];
    let run = audit(
        &tree(&[
            ("Cargo.lock", &lock.concat()),
            (
                "Cargo.toml",
                "[dependencies]\na = '1.1'\n[dev-dependencies]\ntest = '1'",
            ),
        ]),
        &[],
    );
    assert_eq!(
        packages(&run),
        [
            "a 1.2.0+build registry production",
            "app 0.1.0 local unknown",
            "git 1.0.0 git production",
            "test 1.0.0 registry development",
            "twice 1.0.0 registry production",
            "twice 2.0.0 registry development"
        ]
    );
    assert_eq!(
        serious(&run),
        ["warning deps/non-registry-source Cargo.lock:27"]
    );
}

fn dependency(artifact: &str, more: &str) -> String {
    format!(
        "<dependency><groupId>g</groupId><artifactId>{artifact}</artifactId>{more}</dependency>"
    )
}

#[test]
fn a_pom_inherits_properties_and_managed_versions() {
    let parent = format!(
        "<project><artifactId>parent</artifactId><properties><one>${{two}}</one><two>0</two></properties>\
         <dependencyManagement><dependencies>{}{}</dependencies></dependencyManagement></project>",
        dependency("managed", "<version>3</version><scope>test</scope>"),
        dependency("only-managed", "<version>1</version>")
    );
    let listed = [
        dependency(
            "nested",
            &format!(
                "<version>${{one}}</version><exclusions>{}</exclusions>",
                dependency("excluded", "")
            ),
        ),
        dependency("managed", ""),
        dependency("remote", ""),
        dependency("ranged", "<version>[1,2)</version>"),
        dependency("cyclic", "<version>${loop}</version>"),
        dependency("sibling", "<version>${project.version}</version>"),
    ];
    let unused = format!(
        "<dependencies>{}</dependencies>",
        dependency("unused", "<version>1</version>")
    );
    let child = format!(
        "<?xml version='1.0' encoding='ISO-8859-1'?><project xmlns='http://maven.example/POM'><!-- \u{e9} -->\
         <parent><groupId>g</groupId><artifactId>parent</artifactId><version>7</version></parent>\
         <properties><two>2</two><loop>${{loop}}</loop></properties><dependencies>{}</dependencies>\
         <build><plugins><plugin>{unused}</plugin></plugins></build><profiles><profile>{unused}</profile></profiles></project>",
        listed.concat()
    );
    let repo = tree(&[("pom.xml", &parent)]);
    repo.write(
        "child/pom.xml",
        child.chars().map(|c| c as u8).collect::<Vec<_>>(),
    );
    let run = audit(&repo, &[]);
    assert_eq!(
        packages(&run),
        [
            "g:cyclic - registry production",
            "g:managed 3 registry development",
            "g:nested 2 registry production",
            "g:ranged - registry production",
            "g:remote - registry production",
            "g:sibling 7 local production"
        ]
    );
    assert_eq!(
        (
            gaps(&run, "unresolved-version").len(),
            gaps(&run, "transitive-unknown").len()
        ),
        (1, 1)
    );
}

#[test]
fn what_a_gemfile_computes_is_a_gap() {
    let gemfile = "source 'https://gems.registry.example'\ngemspec\neval_gemfile 'more'\ngem name\ngem 'plain', '1.0' # gem 'no'\n\
        group :development, :test do\n  if ENV['X']\n    gem 'branch', '2'\n  end\n  gem 'tool',\n    '3'\nend\ngem('inline', '4', group: [:test])\n\
        source 'https://ours.example' do\n  gem 'inner', '5'\nend\ngem 'hub', :github => 'o/r'\n";
    let run = audit(&tree(&[("Gemfile", gemfile)]), &[]);
    assert_eq!(
        packages(&run),
        [
            "branch 2 registry development",
            "hub - git production",
            "inline 4 registry development",
            "inner 5 private production",
            "plain 1.0 registry production",
            "tool 3 registry development"
        ]
    );
    assert!(
        gaps(&run, "unread-entry")[0].contains("3 entries"),
        "{run:#?}"
    );
}

#[test]
fn gemfile_lock_tells_packages_from_requirements_and_versions_from_platforms() {
    let lock = "GIT\n  remote: https://forge.example/o/r.git\n  revision: abc\n  specs:\n    hub (1.0)\n\nPATH\n  remote: .\n  specs:\n    own (1.0)\n\n\
        GEM\n  remote: https://gems.registry.example/\n  specs:\n    native (1.2.0-x86_64-linux)\n      early (>= 1)\n    native (1.2.0-arm64-darwin)\n\n\
        GEM\n  remote: https://gems.registry.example/\n  specs:\n    early (2.0.0.rc1)\n\nDEPENDENCIES\n  hub!\n  native (~> 1.2)\n\n\
        CHECKSUMS\n  native (1.2.0) sha256=aa\n\nBUNDLED WITH\n   2.5.0\n";
    let run = audit(
        &tree(&[
            ("Gemfile.lock", lock),
            ("Gemfile", "gem 'native', '~> 1.2'\n"),
        ]),
        &[],
    );
    assert_eq!(
        packages(&run),
        [
            "early 2.0.0.rc1 registry production",
            "hub 1.0 git unknown",
            "native 1.2.0 registry production",
            "own 1.0 local unknown"
        ]
    );
    assert_eq!(
        run.only("deps/unstable-version")["data"]["package"],
        "early"
    );
    assert!(!run.stdout.contains("deps/duplicate-versions"));
}
