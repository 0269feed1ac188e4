//! `skillwire inventory`.

mod arguments;
mod grants;
mod outcomes;
mod reports;

use serde_json::Value;

use crate::support::{Repo, text};

fn inventory(repo: &Repo, args: &[&str]) -> Value {
    let run = repo.run(&[&["inventory", "--format", "json"], args].concat());
    assert_eq!(run.code, 0, "{}", run.stderr);
    run.json()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn host<'a>(inventory: &'a Value, name: &str) -> &'a Value {
    let found = items(&inventory["hosts"])
        .iter()
        .find(|host| host["host"] == name);
    found.unwrap_or_else(|| panic!("no {name} in {inventory:#}"))
}

fn units<'a>(inventory: &'a Value, name: &str) -> Vec<&'a Value> {
    let roots = items(&host(inventory, name)["roots"]);
    roots
        .iter()
        .flat_map(|root| items(&root["units"]))
        .collect()
}

/// Each unit of a host as `outcome path`.
fn outcomes(inventory: &Value, name: &str) -> Vec<String> {
    let line = |unit: &Value| format!("{} {}", text(&unit["outcome"]), text(&unit["path"]));
    units(inventory, name).into_iter().map(line).collect()
}

/// Each grant in a host as `line kind effect: words`.
fn grants(inventory: &Value, name: &str) -> Vec<String> {
    let line = |grant: &Value| {
        let [kind, effect, words] = ["kind", "effect", "words"].map(|key| text(&grant[key]));
        format!("{} {kind} {effect}: {words}", grant["line"])
    };
    let units = units(inventory, name);
    units
        .into_iter()
        .flat_map(|unit| items(&unit["grants"]))
        .map(line)
        .collect()
}

/// A skill or an agent with more fields, which start on line 4.
fn with_fields(name: &str, fields: &str) -> String {
    format!("---\nname: {name}\ndescription: Does the {name} job.\n{fields}\n---\nWork.\n")
}
