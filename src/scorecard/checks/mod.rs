//! The checks, by what they look at.

mod behaviour;
mod project;
mod python;
mod rust;

use super::check::Check;

pub(crate) fn all() -> impl Iterator<Item = &'static Check> {
    [
        behaviour::CHECKS,
        rust::CHECKS,
        python::CHECKS,
        project::CHECKS,
    ]
    .into_iter()
    .flatten()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scorecard::check::Layer;

    #[test]
    fn each_layer_has_the_models_number_of_checks() {
        let count = |layer| all().filter(|check| check.layer() == layer).count();
        assert_eq!(
            [Layer::Behavioral, Layer::Source, Layer::Project].map(count),
            [11, 19, 6]
        );
    }
}
