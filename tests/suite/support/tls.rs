//! A private authority, for servers on loopback that speak https. It needs openssl.

use std::path::PathBuf;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

use super::{Repo, Run};

pub(crate) struct Authority(Repo);

impl Authority {
    pub(crate) fn new() -> Self {
        let keys = Repo::without_git();
        let signed = "-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
        for (name, more) in [("ca", ""), ("server", signed)] {
            let options = format!(
                "req -x509 -newkey rsa:2048 -nodes -subj /CN={name} -keyout {name}.key -out {name}.pem {more}"
            );
            assert_eq!(
                Run::of(keys.isolated("openssl").args(options.split_whitespace())).code,
                0
            );
        }
        Self(keys)
    }

    /// What a client must trust.
    pub(crate) fn root_file(&self) -> PathBuf {
        self.0.root().join("ca.pem")
    }

    pub(crate) fn server_config(&self) -> rustls::ServerConfig {
        let certificate =
            CertificateDer::from_pem_slice(self.0.read("server.pem").as_bytes()).unwrap();
        let key = PrivateKeyDer::from_pem_slice(self.0.read("server.key").as_bytes()).unwrap();
        #[expect(deprecated, reason = "ring is the provider that this build links")]
        let builder = rustls::ServerConfig::builder_with_provider(
            rustls::crypto::ring::default_provider().into(),
        );
        let builder = builder
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth();
        builder.with_single_cert(vec![certificate], key).unwrap()
    }
}
