use super::{COLON, PDF};
use crate::support::{Repo, skill, text};

fn faulty(name: &str) -> String {
    let body: String = (0..12)
        .map(|step| format!("Step {step} of {name}.\n"))
        .collect();
    format!(
        "---\nname: {name}\ndescription: Use when: {name} is due.\n---\nSee [this](gone.md).\n{body}Run:\n\n```sh\npython scripts/fill.py\n```\n"
    )
}

/// Three skills with two faults each.
fn full_of_old_faults() -> Repo {
    let repo = Repo::new();
    for name in ["docx", "pdf", "xlsx"] {
        repo.write(&format!("skills/{name}/SKILL.md"), faulty(name));
        repo.write(
            &format!("skills/{name}/scripts/fill.py"),
            format!("print('{name}')\n"),
        );
    }
    repo.commit();
    repo
}

#[test]
fn a_harmless_edit_gives_no_new_finding_and_reads_one_unit() {
    let repo = full_of_old_faults();
    repo.edit(PDF, "Step 3", "Stage 3").commit();
    // With the other skills' objects gone, any read of them would end the run.
    for object in ["docx/SKILL.md", "docx", "xlsx/SKILL.md", "xlsx"] {
        let id = repo.git(&["rev-parse", &format!("HEAD:skills/{object}")]);
        repo.remove(&format!(".git/objects/{}/{}", &id[..2], &id[2..]));
    }
    let run = repo.check(&["--base", "HEAD~1", "--head", "HEAD"]);
    assert_eq!(
        (run.code, run.units()),
        (0, vec!["changed skills/pdf/SKILL.md".to_owned()])
    );
    assert_eq!(
        run.json()["summary"],
        serde_json::json!({"new": 0, "existing": 2, "fixed": 0, "suppressed": 0})
    );
}

#[test]
fn lines_shifted_down_keep_their_status_and_their_fingerprints() {
    let repo = full_of_old_faults();
    let fingerprints = |findings: Vec<serde_json::Value>| {
        findings
            .iter()
            .map(|f| f["fingerprint"].clone())
            .collect::<Vec<_>>()
    };
    let before = fingerprints(repo.check(&[PDF]).findings("new"));
    let run = repo
        .edit(PDF, "name: pdf\n", "name: pdf\nlicense: MIT\n")
        .check_change();
    assert_eq!(
        (run.code, fingerprints(run.findings("existing"))),
        (0, before)
    );
}

#[test]
fn a_renamed_skill_keeps_its_old_faults() {
    let repo = full_of_old_faults();
    let run = repo
        .rename("skills/pdf", "skills/forms")
        .edit("skills/forms/SKILL.md", "name: pdf", "name: forms")
        .check_change();
    assert_eq!(
        (
            run.new_findings().len(),
            run.findings("existing").len(),
            run.findings("fixed").len()
        ),
        (0, 2, 0)
    );
    assert_eq!(run.list("units")[0]["renamed_from"], PDF);
}

#[test]
fn a_skill_that_moves_and_is_rewritten_is_known_by_its_name() {
    let repo = full_of_old_faults();
    let run = repo
        .remove("skills/pdf")
        .write("skills/office/pdf/SKILL.md", COLON)
        .check_change();
    assert_eq!(
        (
            run.new_findings().len(),
            run.findings("existing").len(),
            run.findings("fixed").len()
        ),
        (0, 1, 1)
    );
}

#[test]
fn deleting_a_script_that_an_untouched_skill_runs_is_an_error_on_that_skill() {
    let run = full_of_old_faults()
        .remove("skills/pdf/scripts/fill.py")
        .check_change();
    assert_eq!(
        (run.code, run.new_findings()),
        (
            1,
            vec!["error skill/broken-reference skills/pdf/SKILL.md:21".to_owned()]
        )
    );
    assert!(
        text(&run.only("skill/broken-reference")["message"])
            .starts_with("This change deletes `scripts/fill.py`")
    );
}

#[test]
fn of_two_findings_with_one_subject_the_added_one_is_new() {
    let run = full_of_old_faults()
        .edit(PDF, "See [this]", "First read [that](gone.md).\nSee [this]")
        .check_change();
    assert_eq!(
        run.new_findings(),
        ["error skill/broken-reference skills/pdf/SKILL.md:5"]
    );
}

#[test]
fn a_mended_fault_and_those_of_a_deleted_skill_are_fixed() {
    let run = full_of_old_faults()
        .write("skills/pdf/gone.md", "Back.\n")
        .remove("skills/docx")
        .check_change();
    assert_eq!(
        (
            run.code,
            run.findings("fixed").len(),
            run.findings("existing").len()
        ),
        (0, 3, 1)
    );
    assert_eq!(run.list("units")[0]["deleted"], true);
}

#[test]
fn a_finding_whose_level_rises_is_new() {
    let repo = Repo::new();
    repo.write("drafts/ideas/pdf/SKILL.md", COLON).commit();
    assert_eq!(
        repo.check(&[]).new_findings(),
        ["warning skill/unquoted-colon drafts/ideas/pdf/SKILL.md:3"]
    );
    let run = repo
        .link("skills/pdf", "../drafts/ideas/pdf")
        .check_change();
    assert_eq!(run.units(), ["affected drafts/ideas/pdf/SKILL.md"]);
    assert_eq!(
        run.new_findings(),
        ["error skill/unquoted-colon drafts/ideas/pdf/SKILL.md:3"]
    );
}

#[test]
fn a_duplicate_name_lands_on_the_newcomer_and_brings_in_the_other_holder() {
    let repo = Repo::new();
    repo.write("skills/office/pdf/SKILL.md", skill("pdf", "Old."))
        .write("skills/other/SKILL.md", skill("other", ""))
        .commit();
    let run = repo
        .write("skills/forms/pdf/SKILL.md", skill("pdf", "New."))
        .check_change();
    assert_eq!(
        run.units(),
        [
            "changed skills/forms/pdf/SKILL.md",
            "affected skills/office/pdf/SKILL.md"
        ]
    );
    assert_eq!(
        run.new_findings(),
        ["error skill/duplicate-name skills/forms/pdf/SKILL.md:2"]
    );
    assert_eq!(
        repo.rename("skills/forms", "skills/z")
            .check_change()
            .new_findings(),
        [""; 0]
    );
    assert_eq!(
        repo.remove("skills/z")
            .check_change()
            .findings("fixed")
            .len(),
        1
    );
}

#[test]
fn editing_the_target_of_a_linked_entry_file_affects_the_skill() {
    let repo = Repo::new();
    repo.write("docs/pdf.md", skill("pdf", "Body."))
        .link(PDF, "../../docs/pdf.md")
        .commit();
    let run = repo.write("docs/pdf.md", COLON).check_change();
    assert_eq!(run.units(), ["affected skills/pdf/SKILL.md"]);
    assert_eq!(
        run.new_findings(),
        ["error skill/unquoted-colon docs/pdf.md:3"]
    );
}

#[test]
fn a_change_to_no_unit_has_an_empty_scope() {
    let run = full_of_old_faults()
        .write("README.md", "Hello.\n")
        .check_change();
    assert_eq!((run.code, run.units().len()), (0, 0));
}
