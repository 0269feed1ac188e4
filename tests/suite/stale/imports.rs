//! Examples that import the repository's own package.

use super::*;

const PAGE: &str = "skills/acme/SKILL.md";
const API: &str = "src/acme/api.py";
const OLD: &str = "def open_kiln(host, timeout=10):\n    return host\n\n\nclass Kiln:\n    def __init__(self, size):\n        pass\n\n    def fire(self, heat):\n        pass\n";
const LIBRARY: Files<'_> = &[
    (
        "pyproject.toml",
        "[project]\nname = \"acme\"\nversion = \"1.0.0\"\n",
    ),
    ("src/acme/__init__.py", "from .api import *\n"),
    (API, OLD),
];

fn python(code: &str) -> String {
    format!("```python\n{code}\n```")
}

fn breaks(example: &str, base: Files<'_>, head: Files<'_>) -> bool {
    goes_stale((PAGE, &skill("acme", example)), base, head)
}

#[test]
fn a_rename_is_one_finding_and_the_fix_reaches_every_use() {
    let body = format!(
        "Use `open_kiln`.\n\n{}\n\n{}",
        python("from acme import open_kiln  # open_kiln\nimport acme.api\nacme.api.open_kiln(1)"),
        python("open_kiln(2)\nother.open_kiln(open_kiln=3)")
    );
    let page = skill("acme", &body);
    let base = [
        LIBRARY,
        &[(PAGE, &*page), ("AGENTS.md", "See `open_kiln`.\n")],
    ]
    .concat();
    let repo = changed(&base, &[(API, &OLD.replace("open_kiln", "light_kiln"))]);
    assert_eq!(
        repo.check_change().new_findings(),
        [format!("warning stale/import {API}:1")]
    );
    let expected = page
        .replace("open_kiln", "light_kiln")
        .replace("# light_kiln", "# open_kiln")
        .replace("other.light_kiln(light_kiln", "other.open_kiln(open_kiln");
    assert_eq!(fixed(&repo, PAGE), expected);
    assert_eq!(repo.read("AGENTS.md"), "See `light_kiln`.\n");
}

#[test]
fn keywords_of_functions_constructors_and_methods_are_checked() {
    let head = OLD
        .replace("timeout", "deadline")
        .replace("size", "volume")
        .replace("heat", "cone");
    let is_stale = |code: &str| breaks(&python(code), LIBRARY, &[(API, &head)]);
    assert!(is_stale(
        "from acme.api import open_kiln as go\ngo(1, timeout=2)"
    ));
    assert!(is_stale(">>> import acme\n>>> acme.Kiln(size=2)\nA kiln"));
    assert!(is_stale(
        "from acme import Kiln\nkiln = Kiln(1)\nkiln.fire(heat=2)"
    ));
    assert!(!is_stale(
        "from acme import open_kiln\nopen_kiln(host=1, never=2)"
    ));
    assert!(!is_stale(
        "from acme import open_kiln\ndef open_kiln(timeout): pass\nopen_kiln(timeout=2)"
    ));
}

#[test]
fn a_keyword_that_is_still_taken_is_sound() {
    let example = python("from acme import open_kiln\nopen_kiln(1, timeout=2)");
    let is_stale = |code: &str| breaks(&example, LIBRARY, &[(API, code)]);
    assert!(is_stale("def open_kiln(host, timeout, /): pass\n"));
    assert!(!is_stale("def open_kiln(host, **options): pass\n"));
    assert!(!is_stale(
        "@renamed('timeout', 'deadline')\ndef open_kiln(host, deadline): pass\n"
    ));
}

#[test]
fn a_re_export_is_followed_and_a_computed_one_is_not_judged() {
    let example = python("from acme import open_kiln");
    let is_stale = |head: Files<'_>| breaks(&example, LIBRARY, head);
    assert!(is_stale(&[(
        "src/acme/__init__.py",
        "from .api import Kiln\n"
    )]));
    assert!(is_stale(&[(API, &format!("__all__ = ['Kiln']\n{OLD}"))]));
    assert!(!is_stale(&[
        (API, "from .core import open_kiln\n"),
        ("src/acme/core.py", OLD)
    ]));
    assert!(!is_stale(&[(
        API,
        "try:\n    from fast import open_kiln\nexcept ImportError:\n    pass\n"
    )]));
    assert!(!is_stale(&[(
        API,
        "def __getattr__(name):\n    return load(name)\n"
    )]));
    assert!(!is_stale(&[(API, "from elsewhere import *\n")]));
    assert!(!is_stale(&[(API, "def open_kiln(host:\n")]));
}

#[test]
fn a_moved_module_is_followed_in_imports_and_dotted_names() {
    let page = skill(
        "acme",
        &format!(
            "{}\n\n```sh\npython -m acme.api\n```",
            python("from acme.api import Kiln")
        ),
    );
    let head = [
        (API, GONE),
        ("src/acme/core.py", OLD),
        ("src/acme/__init__.py", "from .core import *\n"),
    ];
    let repo = changed(&[LIBRARY, &[(PAGE, &page)]].concat(), &head);
    assert_eq!(
        repo.check_change().new_findings(),
        ["warning stale/import src/acme/core.py:1"]
    );
    assert_eq!(fixed(&repo, PAGE), page.replace("acme.api", "acme.core"));
}

#[test]
fn a_package_that_moves_whole_or_becomes_a_dependency_still_imports() {
    let example = python("from acme.api import open_kiln");
    let gone = [("src/acme/__init__.py", GONE), (API, GONE)];
    assert!(breaks(&example, LIBRARY, &gone));
    assert!(!breaks(
        &example,
        LIBRARY,
        &[
            gone[0],
            gone[1],
            ("acme/__init__.py", ""),
            ("acme/api.py", OLD)
        ]
    ));
    let depends =
        "[project]\nname = \"app\"\nversion = \"1.0.0\"\ndependencies = [\"acme==1.0.0\"]\n";
    assert!(!breaks(
        &example,
        LIBRARY,
        &[gone[0], gone[1], ("pyproject.toml", depends)]
    ));
}

#[test]
fn a_shipped_page_means_its_readers_package_by_a_common_name() {
    let (base, head) = (
        [("app/__init__.py", ""), ("app/api.py", OLD)],
        [("app/api.py", "pass\n")],
    );
    let example = python("from app.api import open_kiln");
    assert_told_apart(PAGE, &[], &[&example], &base, &head);
    assert_told_apart("AGENTS.md", &[&example], &[], &base, &head);
}

const MANIFEST: &str = "{\"name\": \"@acme/kiln\", \"exports\": {\n\".\": {\"types\": \"./dist/index.d.ts\"},\n\"./glaze\": \"./dist/glaze.js\",\n\"./parts/*\": \"./dist/parts/*.js\"\n}}\n";
const FIRE: &str = "export function fireKiln() {}\nexport type Cone = number;\nexport default 1;\n";
const PACKAGE: Files<'_> = &[
    ("kiln/package.json", MANIFEST),
    (
        "kiln/src/index.ts",
        "export * from './fire.js';\nexport { mix as mixGlaze } from './glaze';\n",
    ),
    ("kiln/src/fire.ts", FIRE),
    ("kiln/src/glaze.ts", "export const mix = 1;\n"),
    ("kiln/src/parts/door.ts", "export default class Door {}\n"),
];

#[test]
fn typescript_is_followed_from_the_manifest_to_the_source() {
    let is_stale =
        |code: &str, head: Files<'_>| breaks(&format!("```ts\n{code}\n```"), PACKAGE, head);
    let emptied = [("kiln/src/fire.ts", "export {};\n")];
    assert!(is_stale("import { fireKiln } from '@acme/kiln';", &emptied));
    assert!(is_stale(
        "import type { Cone as C } from \"@acme/kiln\";",
        &emptied
    ));
    assert!(is_stale(
        "import * as kiln from '@acme/kiln';\nkiln.fireKiln();",
        &emptied
    ));
    assert!(is_stale(
        "const { mixGlaze } = require('@acme/kiln');",
        &[("kiln/src/glaze.ts", "export const stir = 1;\n")]
    ));
    assert!(is_stale(
        "import Door from '@acme/kiln/parts/door';",
        &[("kiln/src/parts/door.ts", GONE)]
    ));
    assert!(is_stale(
        "import '@acme/kiln/glaze';",
        &[(
            "kiln/package.json",
            &MANIFEST.replace("./glaze\"", "./coat\"")
        )]
    ));
    assert!(!is_stale(
        "import { fireKiln } from '@other/kiln';",
        &emptied
    ));
    assert!(!is_stale(
        "import { mixGlaze, never } from '@acme/kiln';",
        &emptied
    ));
    assert!(!is_stale(
        "import { fireKiln } from '@acme/kiln';",
        &[("kiln/src/fire.ts", "export * from 'outside';\n")]
    ));
}

#[test]
fn commonjs_is_judged_only_where_its_exports_are_plain() {
    let base = [
        ("package.json", r#"{"name": "kiln", "main": "lib/main.js"}"#),
        ("lib/main.js", "module.exports = { fire, cool: 1 };\n"),
    ];
    let is_stale = |code: &str| {
        breaks(
            "```js\nconst { fire } = require('kiln');\n```",
            &base,
            &[("lib/main.js", code)],
        )
    };
    assert!(is_stale("exports.cool = 1;\n"));
    assert!(!is_stale("exports.fire = 1;\n"));
    assert!(!is_stale("module.exports = { ...parts };\n"));
    assert!(!is_stale("Object.assign(module.exports, parts);\n"));
}

#[test]
fn a_renamed_package_and_a_renamed_export_are_fixed() {
    let page = skill(
        "acme",
        "```tsx\nimport { fireKiln } from '@acme/kiln';\nconst a = <b>{fireKiln()}</b>;\n```",
    );
    let base = [PACKAGE, &[(PAGE, &*page)]].concat();
    let export = changed(
        &base,
        &[("kiln/src/fire.ts", &FIRE.replace("fireKiln", "lightKiln"))],
    );
    export.commit();
    assert_eq!(fixed(&export, PAGE), page.replace("fireKiln", "lightKiln"));
    let package = changed(
        &base,
        &[("kiln/package.json", &MANIFEST.replace("/kiln", "/oven"))],
    );
    package.commit();
    assert_eq!(fixed(&package, PAGE), page.replace("/kiln", "/oven"));
}

#[test]
fn a_fix_leaves_the_example_working() {
    let page = skill("acme", &python("import acme\nacme.open_kiln(1)"));
    let repo = changed(&[LIBRARY, &[(PAGE, &page)]].concat(), &[]);
    repo.rename("src/acme", "src/zen").commit();
    assert!(fixed(&repo, PAGE).contains("import zen\nzen.open_kiln(1)"));

    let renamed = FIRE.replace("fireKiln", "light");
    let after = |code: &str| {
        let page = skill(
            "acme",
            &format!("```ts\nimport {{ fireKiln }} from '@acme/kiln';\n{code}\n```"),
        );
        let repo = changed(
            &[PACKAGE, &[(PAGE, &page)]].concat(),
            &[("kiln/src/fire.ts", &renamed)],
        );
        repo.check(&["--base", "HEAD", "--fix"]);
        repo.read(PAGE)
    };
    assert!(after("use({ fireKiln });").contains("use({ fireKiln: light });"));
    assert!(after("const light = fireKiln();").contains("const light = fireKiln();"));
}
