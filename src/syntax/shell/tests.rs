use super::*;

const PROJECT: Surroundings<'_> = Surroundings {
    directory: Some("app"),
    variables: &[("ROOT", "app")],
    script: Some("app/hooks/run.sh"),
};

/// Each file as `Role path`.
fn files(text: &str) -> String {
    let found = named_files(text, &PROJECT);
    let shown: Vec<_> = found
        .iter()
        .map(|file| format!("{:?} {}", file.role, file.path))
        .collect();
    shown.join(", ")
}

fn last_file(text: &str) -> NamedFile {
    named_files(text, &PROJECT).pop().expect(text)
}

#[track_caller]
fn assert_files(cases: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (text, expected) in cases {
        if files(text) != *expected {
            wrong.push(format!("{text}\n  gives {}", files(text)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[track_caller]
fn assert_all(expected: &str, texts: &[&str]) {
    let cases: Vec<_> = texts.iter().map(|text| (*text, expected)).collect();
    assert_files(&cases);
}

/// The words of each pipeline, with `,` between words and `|` between stages.
fn shape(text: &str) -> Vec<String> {
    let words = |command: &Command| {
        let words: Vec<_> = command.words.iter().map(|word| &*word.text).collect();
        words.join(",")
    };
    all_pipelines(&Reader::for_text(text).read(text))
        .iter()
        .map(|pipeline| pipeline.commands().map(words).collect::<Vec<_>>().join("|"))
        .collect()
}

#[test]
fn words_lose_their_quotes_and_keep_their_expansions() {
    assert_eq!(
        shape(r#"a 'b c' "d \" $E" f\ g 'h'\''i' " $J" C:\k ''"#),
        [r#"a,b c,d " $E,f g,h'i, $J,C:\k,"#]
    );
}

#[test]
fn commands_are_grouped_as_a_shell_groups_them() {
    assert_eq!(shape("a && b 2>&1 | c >out d"), ["a", "b|c,d"]);
    assert_eq!(shape("a | b | c\nd 2>e \\\n f"), ["a|b|c", "d,f"]);
    assert_eq!(shape("a <<E | b\ntext\nE\nc"), ["a|b", "c"]);
    assert_eq!(shape("a $(b | c) # d"), ["a,$(b | c)", "b|c"]);
}

#[test]
fn a_program_is_reached_through_variables_and_substitutions() {
    assert_all(
        "Program app/x.sh",
        &[
            "$ROOT/x.sh",
            "\"${ROOT}\"/x.sh",
            "\"${ROOT:-.}/x.sh\"",
            "${ROOT-/opt}/x.sh",
            "\"${ROOT:?is not set}/x.sh\"",
            "${ROOT%/}/x.sh",
            "${OTHER:-.}/x.sh",
            "\"${OTHER:-$ROOT}/x.sh\"",
            "\"${OTHER:-${MORE:-$(pwd)}}/x.sh\"",
            "$PWD/x.sh",
            "\"$(pwd)\"/x.sh",
            "\"$(git rev-parse --show-toplevel)/app/x.sh\"",
            "`git rev-parse --show-toplevel`/app/x.sh",
            "$(git -C \"$ROOT\" rev-parse --show-toplevel 2>/dev/null || pwd)/app/x.sh",
            "D=$ROOT; N=x; \"$D/$N.sh\"",
            "D=$ROOT; N=x; $D/$N.sh",
            "export D=\"$ROOT/a\" && \"$D/../x.sh\"",
            "D=$ROOT; (D=/opt); $D/x.sh",
            "\"$(dirname \"$0\")/../x.sh\"",
            "${0%/*}/../x.sh",
            "\"${BASH_SOURCE[0]%/*}/../x.sh\"",
            "D=\"$(cd -- \"$(dirname -- \"${BASH_SOURCE[0]:-$0}\")\" &>/dev/null && pwd -P)\"\n$D/../x.sh",
            "D=$(dirname \"$(dirname \"$(readlink -f \"$0\")\")\")\n$D/x.sh",
            "[ -n \"$ROOT\" ] || ROOT=/opt; $ROOT/x.sh",
        ],
    );
}

#[test]
fn what_is_unknown_or_outside_the_repository_is_not_named() {
    assert_all(
        "",
        &[
            "$OTHER/x.sh",
            "${ROOT}x/y.sh",
            "/opt$ROOT/x.sh",
            "/opt/x.sh ~/x.sh ../../x.sh https://a.example/x.sh a/*.sh",
            "ROOT=$(mktemp -d); $ROOT/x.sh",
            "D=$ROOT; for D in a b; do $D/x.sh; done",
            "x.sh y.sh",
            "echo a >out/log 2>>$ROOT/errors",
            "node .claude\\hooks\\x.js",
            "cd /opt && sh x.sh",
            "cd \"$OTHER\"; ./x.sh",
            "cd; ./x.sh",
            "python3 -c 'print(1/2)'",
            "case $1 in a/b) ;; esac # ./x.sh",
            "cat <<E\n./x.sh\nE",
        ],
    );
    let elsewhere = Surroundings::default();
    let text = "sh x.sh; $PWD/x.sh; $(git rev-parse --show-toplevel)/x.sh";
    assert_eq!(named_files(text, &elsewhere), []);
}

#[test]
fn the_working_directory_is_followed() {
    assert_files(&[
        ("cd a && ./x", "Program app/a/x"),
        ("cd /opt; cd \"$ROOT\" || exit 1; sh x", "Script app/x"),
        ("(cd a; ./x); ./y", "Program app/a/x, Program app/y"),
        ("{ cd a; }; ./x", "Program app/a/x"),
        ("cd a | cat; f() { cd b; }; ./x", "Program app/x"),
        ("pushd a; ./x; popd; ./y", "Program app/a/x, Program app/y"),
        ("sh -c 'cd a; ./x'; ./y", "Program app/a/x, Program app/y"),
        ("env -C a ./x; ./y", "Program app/a/x, Program app/y"),
        ("uv run --directory a x.py", "Script app/a/x.py"),
        ("uv --directory '${ROOT}' run x.py", "Script app/x.py"),
    ]);
    assert!(last_file("cd $ROOT && ./x").is_anchored);
    assert!(!last_file("cd a && $PWD/x").is_anchored);
}

#[test]
fn wrappers_are_looked_past() {
    assert_all(
        "Program app/x",
        &[
            "A=1 ./x",
            "/usr/bin/env -i -u B A=1 ./x",
            "exec ./x",
            "command ./x",
            "nohup nice -n 5 ./x &",
            "timeout -k 1 5s ./x",
            "sudo -E -u root -- ./x",
            "ls | xargs -I {} -n1 ./x",
            "time ./x",
            "! ./x",
            "bash -lc ./x",
            "bash -c -e 'true && ./x'",
            "sh -c \"sh -c './x'\"",
            "eval \"./x\" a",
            "echo \"a $(./x)\"",
            "A=`./x`",
            "bash <<'E'\n./x\nE",
        ],
    );
}

#[test]
fn an_interpreters_script_is_found_past_its_options() {
    assert_all(
        "Script app/x.py",
        &[
            "sh x.py",
            "bash -eu -o pipefail x.py a",
            "bash -euo pipefail +x -- x.py",
            "python3.12 -u -X utf8 -Wignore x.py",
            "\"${PYTHON:-python3}\" x.py",
            "source x.py",
            ". ./x.py",
            "sh < x.py",
            "cat x.py | sudo bash -s -- a",
            "bash <(cat x.py)",
            "eval \"$(cat x.py)\"",
            "uv run --with a -q x.py",
            "uv run --script x.py",
            "poetry run python x.py",
            "npx -y tsx@4 x.py",
            "bun run x.py",
            "deno run -A --config deno.json x.py",
            "pwsh -NoProfile -ExecutionPolicy Bypass -File x.py",
            "powershell.exe -Command \"& ./x.py\"",
            "cmd /c node x.py",
        ],
    );
    assert_files(&[
        (
            "node --require ./a.js --import=tsx b.js c/d",
            "Script app/a.js, Script app/b.js, Argument app/c/d",
        ),
        (
            "python -m pkg.mod",
            "Argument app/pkg/mod.py, Argument app/pkg/mod/__main__.py",
        ),
        ("tool --config=$ROOT/a.json", "Argument app/a.json"),
        (
            "cat a/b | python3 x.py",
            "Argument app/a/b, Script app/x.py",
        ),
        ("cat a/b | xargs sh", "Argument app/a/b"),
        ("npx @scope/tool", "Argument app/@scope/tool"),
        ("bun run build; deno task a; bash -n x.sh", ""),
    ]);
}

#[test]
fn written_is_what_follows_the_anchor() {
    assert_eq!(last_file("\"${ROOT}/a b/../x\"").written, "a b/../x");
    assert_eq!(last_file("sh './a/x'").written, "./a/x");
}

#[test]
fn a_file_is_optional_when_it_is_tested_for_or_run_under_a_condition() {
    for text in [
        "[ -x ./x ] && ./x",
        "[[ -f a && -f b ]] && cd a && ./x",
        "test -f a/x || true; sh a/x",
        "[ -d $ROOT/a ]; sh a/x",
        "command -v node >/dev/null || exit 0; node x.js",
        "if true; then ./x; fi",
        "case $1 in a) ./x ;; esac",
    ] {
        assert!(last_file(text).is_optional, "{text}");
    }
    for text in ["cd a && ./x", "./x --if a", "[ -f a/y ] && ./y; ./x"] {
        assert!(!last_file(text).is_optional, "{text}");
    }
}

#[test]
fn a_quoted_variable_is_named_and_still_followed() {
    for text in [
        "node '${ROOT}/x'",
        "node '${ROOT:-.}/x'",
        "node \\$ROOT/x",
        "node \"\\$ROOT\"/x",
        "'$ROOT'/x",
    ] {
        let file = last_file(text);
        assert_eq!(file.path, "app/x", "{text}");
        assert_eq!(file.quoted_variable.as_deref(), Some("ROOT"), "{text}");
    }
    for text in ["sh -c '$ROOT/x'", "sh -c \"node '$ROOT/x'\""] {
        assert_eq!(last_file(text).quoted_variable, None, "{text}");
    }
}

#[test]
fn a_syntax_error_leaves_the_rest_readable() {
    assert_all(
        "Script app/x",
        &[
            "sh x; echo \"open",
            "sh x )",
            "if true; then sh x",
            "sh x && ",
            "fi; sh x",
            "echo $(sh x",
        ],
    );
}

#[test]
fn long_and_deep_texts_are_read_in_bounds() {
    let chain = format!("{}./x", "true && ".repeat(20_000));
    assert_eq!(files(&chain), "Program app/x");
    assert_eq!(
        files(&format!("a=b;{}./x", "a=$a$a;".repeat(100))),
        "Program app/x"
    );
    assert_eq!(files(&format!("{}./x", "eval ".repeat(5_000))), "");

    let deep = format!("{}./x{}", "$(a ".repeat(1_000), ")".repeat(1_000));
    let reader = Reader::for_text(&deep);
    reader.read(&deep);
    assert!(!reader.is_complete());
}
