//! Enterprise addresses, proxies and private certificate authorities, for the API and for git alike.

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

use super::*;
use crate::support::Run;
use crate::support::server::{Response, Server};

#[test]
fn enterprise_server_has_its_api_below_a_prefix() {
    let hub = open(unquotes);
    hub.state().enterprise = true;
    hub.state().viewer = "acme-review[bot]".into();
    hub.pull_request().run(&[]).exits(1);
    hub.pull_request().env("GITHUB_GRAPHQL_URL", "").env("GITHUB_SERVER_URL", "").run(&[]).exits(1);
    let state = hub.state();
    assert_eq!((state.uploads.len(), state.reviews.len(), state.conversation.len()), (2, 1, 1));
}

#[test]
fn every_request_goes_through_the_proxy() {
    let (hub, walled) = (open(unquotes), Server::start(|_| Response::new(403, "")));
    let job = hub.pull_request().env("GITHUB_SERVER_URL", walled.url()).env("GITHUB_API_URL", walled.url());
    let job = job.env("GITHUB_GRAPHQL_URL", "").env("http_proxy", hub.url());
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
    let keys = Repo::without_git();
    let issue = |name: &str, more: &str| {
        let options = format!(
            "req -x509 -newkey rsa:2048 -nodes -subj /CN={name} -keyout {name}.key -out {name}.pem {more}"
        );
        assert_eq!(Run::of(keys.isolated("openssl").args(options.split_whitespace())).code, 0);
    };
    issue("ca", "");
    issue(
        "hub",
        "-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
    );
    let certificate = CertificateDer::from_pem_slice(keys.read("hub.pem").as_bytes()).unwrap();
    let key = PrivateKeyDer::from_pem_slice(keys.read("hub.key").as_bytes()).unwrap();
    #[expect(deprecated, reason = "ring is the provider that this build links")]
    let builder =
        rustls::ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
    let config = builder
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![certificate], key);
    let hub = open_on(seeded(Hub::over_tls(config.unwrap())), breaks);

    hub.pull_request().run(&[]).exits(3).logs("certificate");
    for variable in ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"] {
        hub.pull_request().env(variable, keys.root().join("ca.pem").to_str().unwrap()).run(&[]).exits(1);
    }
    assert_eq!(hub.state().uploads.len(), 2);
}
