//! Holding requests to GitHub's OpenAPI description and uploads to the SARIF schema, when
//! `SKILLWIRE_TEST_CONTRACTS` is set.

use std::sync::LazyLock;
use std::{env, fs};

use jsonschema::Validator;
use serde_json::{Value, json};

use crate::support::server::Request;
use crate::support::shared;

pub(super) struct Contracts {
    api: Value,
    sarif: Validator,
}

pub(super) static CONTRACTS: LazyLock<Option<Contracts>> = LazyLock::new(|| {
    env::var_os("SKILLWIRE_TEST_CONTRACTS")
        .filter(|value| !value.is_empty())
        .map(|_| Contracts::load())
});

pub(super) fn check_request(request: &Request, route: &str) -> Result<(), String> {
    let contracts = CONTRACTS.as_ref().filter(|_| route != "/graphql");
    let checked = contracts.map_or(Ok(()), |contracts| contracts.request(request, route));
    checked.map_err(|fault| format!("{} {route}: {fault}", request.method))
}

pub(super) fn check_sarif(sarif: &Value) -> Result<(), String> {
    CONTRACTS
        .as_ref()
        .map_or(Ok(()), |contracts| valid(&contracts.sarif, sarif))
}

impl Contracts {
    fn load() -> Self {
        let read =
            |path| serde_json::from_slice::<Value>(&fs::read(shared(path)).unwrap()).unwrap();
        let sarif = jsonschema::draft4::new(&read("github/sarif-schema-2.1.0.json")).unwrap();
        let mut api = read("github/openapi-subset.json");
        api["paths"]["/repos/{owner}/{repo}/pulls"] = list_pulls();
        Self { api, sarif }
    }

    fn request(&self, request: &Request, route: &str) -> Result<(), String> {
        let paths = self.api["paths"]
            .as_object()
            .unwrap()
            .iter()
            .filter(|(template, _)| fits(template, route));
        let mut operations =
            paths.filter_map(|(_, methods)| methods.get(request.method.to_lowercase()));
        let operation = operations.next().ok_or("no such operation")?;
        for (name, value) in url::form_urlencoded::parse(request.query.as_bytes()) {
            let mut parameters = operation["parameters"].as_array().unwrap().iter();
            let parameter = parameters
                .find(|p| p["in"] == "query" && p["name"] == *name)
                .ok_or(format!("no parameter {name}"))?;
            conforms(
                &parameter["schema"],
                &value
                    .parse::<u64>()
                    .map_or(json!(value), |number| json!(number)),
            )?;
        }
        match &operation["requestBody"]["content"]["application/json"]["schema"] {
            Value::Null if request.body.is_empty() => Ok(()),
            Value::Null => Err("it takes no body".to_owned()),
            schema => conforms(schema, &request.json()),
        }
    }
}

/// The subset lacks this operation. These are those of its parameters that the stand-in knows.
fn list_pulls() -> Value {
    let parameter = |name, schema| json!({"in": "query", "name": name, "schema": schema});
    json!({"get": {"parameters": [
        parameter("state", json!({"enum": ["open", "closed", "all"]})),
        parameter("head", json!({"type": "string", "pattern": "^[^:/]+:.+$"})),
        parameter("per_page", json!({"type": "integer", "maximum": 100})),
        parameter("page", json!({"type": "integer"})),
    ]}})
}

fn fits(template: &str, route: &str) -> bool {
    // Only the pair that is compared can hold a slash.
    let segments = if template.ends_with("{basehead}") {
        template.split('/').count()
    } else {
        usize::MAX
    };
    let (wanted, given): (Vec<_>, Vec<_>) = (
        template.split('/').collect(),
        route.splitn(segments, '/').collect(),
    );
    let fits = |(wanted, given): (&&str, &&str)| match *wanted {
        "{pull_number}" | "{issue_number}" | "{comment_id}" => given.parse::<u64>().is_ok(),
        _ => wanted.starts_with('{') || wanted == given,
    };
    wanted.len() == given.len() && wanted.iter().zip(&given).all(fits)
}

fn conforms(schema: &Value, value: &Value) -> Result<(), String> {
    valid(
        &jsonschema::draft4::new(&closed(schema.clone())).unwrap(),
        value,
    )
}

/// GitHub ignores a key that it does not know, which would hide a misspelt one.
fn closed(mut schema: Value) -> Value {
    if let Some(properties) = schema.get_mut("properties").and_then(Value::as_object_mut) {
        properties
            .values_mut()
            .for_each(|property| *property = closed(property.take()));
        schema["additionalProperties"] = json!(false);
    }
    if let Some(items) = schema.get_mut("items") {
        *items = closed(items.take());
    }
    schema
}

fn valid(validator: &Validator, value: &Value) -> Result<(), String> {
    validator
        .validate(value)
        .map_err(|error| error.to_string().chars().take(500).collect())
}

#[test]
#[ignore = "needs GitHub's API description"]
fn the_contracts_refuse_what_they_do_not_describe() {
    let contracts = Contracts::load();
    let post = |route: &str, body: Value| {
        let (method, body) = ("POST".to_owned(), body.to_string().into_bytes());
        let request = Request {
            method,
            path: String::new(),
            query: String::new(),
            headers: Vec::new(),
            body,
        };
        contracts.request(&request, &format!("/repos/o/r/{route}"))
    };
    assert_eq!(
        post(
            "pulls/1/reviews",
            json!({"comments": [{"path": "a", "body": "b", "line": 1}]})
        ),
        Ok(())
    );
    assert!(
        post(
            "pulls/1/reviews",
            json!({"comments": [{"path": "a", "body": "b", "lines": 1}]})
        )
        .is_err()
    );
    assert!(post("issues/comments/1", json!({"body": "b"})).is_err());
    assert!(valid(&contracts.sarif, &json!({"version": "2.1.0", "runs": [{}]})).is_err());
}
