//! A report as JSON Lines.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::model::report::Report;
use crate::text::json::{PLAIN_DATA, line};

#[derive(Serialize)]
struct Typed<T> {
    r#type: &'static str,
    #[serde(flatten)]
    body: T,
}

pub(super) fn lines(report: &Report) -> String {
    let mut out: String = report
        .findings
        .iter()
        .map(|body| {
            line(&Typed {
                r#type: "finding",
                body,
            })
        })
        .collect();
    let mut rest: Map<String, Value> = serde_json::to_value(report)
        .and_then(serde_json::from_value)
        .expect(PLAIN_DATA);
    rest.shift_remove("findings");
    out.push_str(&line(&Typed {
        r#type: "summary",
        body: rest,
    }));
    out
}
