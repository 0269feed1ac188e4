//! Enterprise addresses, proxies and private certificate authorities, for the API and for git alike.

use super::*;
use crate::support::server::{Response, Server};
use crate::support::tls::Authority;

#[test]
fn enterprise_server_has_its_api_below_a_prefix() {
    let hub = open(unquotes);
    hub.state().enterprise = true;
    hub.state().viewer = "acme-review[bot]".into();
    hub.pull_request().run(&[]).exits(1);
    hub.pull_request()
        .env("GITHUB_GRAPHQL_URL", "")
        .env("GITHUB_SERVER_URL", "")
        .run(&[])
        .exits(1);
    let state = hub.state();
    assert_eq!(
        (
            state.uploads.len(),
            state.reviews.len(),
            state.conversation.len()
        ),
        (2, 1, 1)
    );
}

#[test]
fn every_request_goes_through_the_proxy() {
    let (hub, walled) = (open(unquotes), Server::start(|_| Response::new(403, "")));
    let job = hub
        .pull_request()
        .env("GITHUB_SERVER_URL", walled.url())
        .env("GITHUB_API_URL", walled.url());
    let job = job
        .env("GITHUB_GRAPHQL_URL", "")
        .env("http_proxy", hub.url());
    job.run(&[]).exits(1);
    assert_eq!((hub.state().reviews.len(), walled.requests().len()), (1, 0));
    job.env("no_proxy", "127.0.0.1").run(&[]).exits(3);
}

#[test]
fn plain_http_needs_no_certificates() {
    let hub = open(breaks);
    hub.pull_request()
        .env("SSL_CERT_FILE", "/dev/null")
        .env("SSL_CERT_DIR", "/nonexistent")
        .run(&[])
        .exits(1);
    hub.state().only_upload();
}

#[test]
#[ignore = "needs openssl"]
fn a_private_authority_is_trusted_once_it_is_named() {
    let authority = Authority::new();
    let hub = open_on(seeded(Hub::over_tls(authority.server_config())), breaks);

    hub.pull_request().run(&[]).exits(3).logs("certificate");
    for variable in ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"] {
        hub.pull_request()
            .env(variable, authority.root_file().to_str().unwrap())
            .run(&[])
            .exits(1);
    }
    assert_eq!(hub.state().uploads.len(), 2);
}
