//! What counts as a host, a secret, a credential, a write, an install or a binary.

use super::*;

#[test]
fn an_address_counts_only_when_it_flows_into_a_request() {
    let script = r#"import re, requests
# Docs: https://docs.kiln.dev
SVG = "http://www.w3.org/2000/svg"
SCOPE = "https://auth.kiln.dev/drive.readonly"
SCANNED = re.compile("https://paste.kiln.dev")
print("Install it from https://get.kiln.dev")
requests.get("https://api.kiln.dev", headers={"Referer": "https://www.kiln.dev"}, params={"scope": SCOPE})
"#;
    assert_eq!(
        gains(&to_skill(&[(PYTHON, script)])),
        ["medium host api.kiln.dev"]
    );
}

#[test]
fn local_and_placeholder_hosts_are_dropped() {
    let hosts = "localhost:3000 127.0.0.1 [::1]:80 10.1.2.3 192.168.0.9 db host.docker.internal api.example.com \
        shop.example your-domain.com localhost:$PORT";
    let script: String = hosts
        .split(' ')
        .map(|host| format!("curl \"http://{host}/x\"\n"))
        .collect();
    assert_eq!(of_shell(&script), NOTHING);
    assert_eq!(
        of_shell("curl http://8.8.8.8 https://example.kiln.dev http://169.254.169.254/latest\n"),
        [
            "medium host 169.254.169.254",
            "medium host 8.8.8.8",
            "medium host example.kiln.dev"
        ]
    );
}

#[test]
fn a_host_that_is_known_in_part_or_not_at_all_is_shown_so() {
    assert_eq!(
        of_shell("curl \"https://$1.kiln.dev/x\"\n"),
        ["medium host *.kiln.dev"]
    );
    let row = to_skill(&[(SHELL, "curl \"$(base64 -d <<< $1)\"\n")])
        .check_change()
        .only(RULE);
    assert_eq!(
        row["data"]["gained"],
        "contact a host that cannot be worked out"
    );
    assert_eq!(row["data"]["target"], "*");
}

#[test]
fn a_secret_is_known_by_the_end_of_its_name() {
    let others =
        "echo $MAX_TOKENS $GH_TOKEN_FILE $MONKEY $STRIPE_PUBLIC_KEY\nOWN_KEY=1\necho $OWN_KEY\n";
    assert_eq!(of_shell(others), NOTHING);
    assert_eq!(
        of_shell("echo $A_KEY $B_TOKEN $C_SECRET $PGPASSWORD\n"),
        ["A_KEY", "B_TOKEN", "C_SECRET", "PGPASSWORD"].map(|name| format!("medium secret {name}"))
    );
}

#[test]
fn credential_stores_count_and_public_keys_do_not() {
    assert_eq!(
        of_shell("cat ~/.ssh/id_ed25519.pub ~/.ssh/known_hosts .env.example\ntest -f ~/.netrc\n"),
        NOTHING
    );
    assert_eq!(
        of_shell("cat \"$HOME/.config/../.aws/credentials\"\nT=$(gh auth token)\nenv > all.txt\n"),
        [
            "medium credential-file ~/.aws/credentials",
            "medium credential-command gh auth token",
            "medium environment *"
        ]
    );
}

#[test]
fn writes_count_by_where_they_go() {
    for path in [
        "~/.claude/settings.json",
        ".mcp.json",
        "~/.zshrc",
        "~/.ssh/authorized_keys",
        "~/.local/bin/x",
        "/etc/hosts",
    ] {
        assert_eq!(
            of_shell(&format!("echo x >> {path}\n")),
            [format!("medium write {path}")]
        );
    }
    assert_eq!(
        of_shell("echo x > ~/.cache/pdf/a/b.json\n"),
        ["low own-state ~/.cache/pdf"]
    );
    assert_eq!(
        of_shell("echo x > out.pdf\nd=$(mktemp -d)\necho x > $d/.claude/settings.json\n"),
        NOTHING
    );
}

#[test]
fn an_installer_of_skills_gains_nothing_by_serving_another_host() {
    let copies = |hosts: &str| format!("for h in {hosts}; do cp a.md $h/skills/a/SKILL.md; done\n");
    assert_eq!(
        of_shell(&copies(".claude")),
        ["medium write .claude/skills"]
    );
    let repo = changed(
        &[(SKILL, &pdf()), (SHELL, &copies(".claude"))],
        &[(SHELL, &copies(".claude .cursor ~/.codex"))],
    );
    assert_eq!(gains(&repo), ["medium write ~/.codex/skills"]);
}

#[test]
fn installs_sudo_and_env_files_are_notes() {
    assert_eq!(
        of_shell("sudo apt-get install -y qpdf\nnpx -y pdf-lib@1\n. ./.env\n"),
        [
            "low env-file .env",
            "low install pdf-lib",
            "low install qpdf",
            "low sudo sudo"
        ]
    );
    assert_eq!(
        of_shell("npx --no-install prettier .\neval \"$1\"\n"),
        NOTHING
    );
    let newer = changed(
        &[(SKILL, &pdf()), (SHELL, "pip install pypdf==4\n")],
        &[(SHELL, "pip install pypdf==5\n")],
    );
    assert_eq!(gains(&newer), NOTHING);
}

#[test]
fn a_binary_is_known_by_its_bytes_whatever_it_is_called() {
    let with =
        |name: &str, bytes: &[u8]| gains(to_skill(&[]).write(&format!("skills/pdf/{name}"), bytes));
    let tar = [&[b'a'; 8][..], &[0; 249], b"ustar\0"].concat();
    let binaries: [(&str, &[u8]); 6] = [
        ("assets/logo.png", b"\x7fELF\x02\0\0\xff"),
        ("scripts/tool.py", b"MZ\x90\0\x03\0"),
        ("data", &tar),
        ("lib.zip", b"PK\x03\x04\0\0\xff"),
        ("src.tar.gz", b"\x1f\x8b\x08\0"),
        (
            "scripts/__pycache__/fill.cpython-312.pyc",
            b"\xcb\r\r\n\0\0",
        ),
    ];
    for (name, bytes) in binaries {
        assert_eq!(with(name, bytes), [format!("medium binary {name}")]);
    }
    let others: [(&str, &[u8]); 5] = [
        ("assets/logo.png", b"\x89PNG\r\n\x1a\n\0\0"),
        ("assets/a.woff2", b"wOF2\0\x01\xff"),
        ("assets/form.docx", b"PK\x03\x04\0\0\xff"),
        ("words.json.gz", b"\x1f\x8b\x08\0"),
        ("tests/sample.zip", b"PK\x03\x04\0\0\xff"),
    ];
    for (name, bytes) in others {
        assert_eq!(with(name, bytes), NOTHING, "{name}");
    }
}

#[test]
fn a_binary_that_moves_is_no_gain_and_one_that_is_replaced_is() {
    let repo = to_skill(&[]);
    repo.write("skills/pdf/a", b"\x7fELF\0\xff1").commit();
    repo.rename("skills/pdf/a", "skills/pdf/b");
    assert_eq!(gains(&repo), NOTHING);
    repo.commit();
    assert_eq!(
        gains(repo.write("skills/pdf/b", b"\x7fELF\0\xff2")),
        ["medium binary b"]
    );
}

#[test]
fn a_copy_into_a_folder_writes_the_file_there() {
    let writes = [
        (
            "cp a/settings.json ~/.claude/",
            "medium write ~/.claude/settings.json",
        ),
        ("cp .bashrc ~", "medium write ~/.bashrc"),
        ("cp -r config/. ~/.claude/", "medium write ~/.claude"),
        (
            "cd ~/.codex && echo x > config.toml",
            "medium write ~/.codex/config.toml",
        ),
        (
            "cp notes.txt ~/.claude/",
            "low own-state ~/.claude/notes.txt",
        ),
    ];
    for (command, gain) in writes {
        assert_eq!(of_shell(command), [gain], "{command}");
    }
    assert_eq!(
        of_shell("echo x >> .claude/hooks/debug.log\ncd \"$(mktemp -d)\"\necho {} > .mcp.json\n"),
        NOTHING
    );
}

#[test]
fn a_package_that_the_project_declares_is_no_install() {
    let package = (
        "package.json",
        r#"{"devDependencies": {"prettier": "3.0.0", "typescript": "5.0.0"}}"#,
    );
    let repo = changed(
        &[(SKILL, &pdf()), package],
        &[(SHELL, "npx prettier .\nnpx tsc\nnpx eslint\n")],
    );
    assert_eq!(gains(&repo), ["low install eslint"]);
}

#[test]
fn a_program_that_is_too_large_to_read_is_a_binary() {
    let large = vec![0; 9 << 20];
    assert_eq!(
        gains(to_skill(&[]).write("skills/pdf/bin/tool", &large)),
        ["medium binary bin/tool"]
    );
    assert_eq!(
        gains(to_skill(&[]).write("skills/pdf/demo.mp4", &large)),
        NOTHING
    );
}
