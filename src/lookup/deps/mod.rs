//! Advisories and licences.
