//! Tripwires in each of their sources, their globs, `skillwire.toml`, and the workflows that run skillwire.

use std::sync::Arc;

use super::{assert_location, assert_spans, decode};
use crate::checks;
use crate::checks::gate::fuzz::weakenings;
use crate::checks::settings::Config;
use crate::checks::tripwire::fuzz::{
    Glob, Governance, Origin, Statements, Wire, address, spanning, sparql, turtle,
};
use crate::syntax::Span;

pub fn policies(data: &[u8]) {
    let source = decode("policy", data);
    let mut statements = Statements::default();
    assert_spans(
        &source,
        turtle::read(&source, &mut statements)
            .iter()
            .map(|error| error.span),
    );
    let mut wires = statements.tripwires();
    let origin = Origin::File(Arc::clone(&source), Span::point(0));
    wires.extend(sparql::decode(&source.text, &origin).into_iter().flatten());

    let config = Config::parse(&source, &checks::ids());
    match Governance::read(&source) {
        Ok(governance) => wires.extend(governance.wires),
        Err(problem) => {
            assert_location(&problem.location);
            assert!(
                config.is_err(),
                "the configuration is accepted without its wires"
            );
        }
    }

    assert!(
        weakenings(&source, &source).is_empty(),
        "a file is weaker than itself"
    );
    let half = decode("policy", &data[..data.len() / 2]);
    for (old, new) in [(&source, &half), (&half, &source)] {
        weakenings(old, new).iter().for_each(assert_location);
    }

    // The last lines serve as paths, and as the globs of one more wire.
    let paths: Vec<_> = source.text.lines().rev().take(4).collect();
    let globs = paths
        .iter()
        .map(|&text| Glob::new(text.to_owned(), None))
        .collect();
    wires.extend(wires.first().cloned().map(|wire| Wire { globs, ..wire }));
    for (wire, spanned) in wires.iter().zip(spanning(&Vec::from_iter(&wires), &paths)) {
        let matched =
            (0..paths.len()).filter(|&at| wire.globs.iter().any(|glob| glob.matches(paths[at])));
        assert_eq!(spanned, Vec::from_iter(matched));
        wire.origin.location().iter().for_each(assert_location);
        wire.globs
            .iter()
            .flat_map(|glob| &glob.location)
            .for_each(assert_location);
        assert!(
            wire.short_claim()
                .is_none_or(|claim| !claim.contains(['`', '\n']))
        );
    }
    for shown in paths
        .iter()
        .filter_map(|line| url::Url::parse(&address::shown(line)).ok())
    {
        assert!(shown.password().is_none() && shown.query().is_none());
    }
}
