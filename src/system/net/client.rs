//! The runtime and the connection pool that all requests share.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs};

use reqwest::{Certificate, Client, ClientBuilder, redirect};
use tokio::runtime::{Builder, Runtime};

use super::{Error, ErrorKind, time};
use crate::system::log;

/// Runs `future` on this thread. It must not be called from inside another future.
pub(crate) fn block_on<T>(future: impl Future<Output = T>) -> Result<T, Error> {
    static RUNTIME: LazyLock<std::io::Result<Runtime>> =
        LazyLock::new(|| Builder::new_current_thread().enable_all().build());
    match &*RUNTIME {
        Ok(runtime) => Ok(runtime.block_on(future)),
        Err(error) => Err(Error::new(
            ErrorKind::Invalid,
            format!("cannot start networking: {error}"),
        )),
    }
}

pub(super) fn client() -> Result<&'static Client, Error> {
    static CLIENT: LazyLock<reqwest::Result<Client>> = LazyLock::new(|| {
        #[expect(
            deprecated,
            reason = "ring has no post-quantum key exchange; it is the provider that this build links"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let roots = extra_roots();
        // A machine with no roots of its own can still use plain HTTP.
        builder()
            .tls_certs_merge(roots)
            .build()
            .or_else(|_| builder().tls_certs_only([]).build())
    });
    CLIENT
        .as_ref()
        .map_err(|error| Error::new(ErrorKind::Invalid, format!("cannot set up TLS: {error}")))
}

/// Reads `HTTPS_PROXY`, `HTTP_PROXY`, `ALL_PROXY` and `NO_PROXY`, in either case.
fn builder() -> ClientBuilder {
    Client::builder()
        .user_agent(concat!(
            env!("CARGO_PKG_NAME"),
            "/",
            env!("CARGO_PKG_VERSION")
        ))
        .redirect(redirect::Policy::none())
        .connect_timeout(time::capped(time::CONNECT))
        // Nothing watches an idle connection between calls, so one that the server may have closed is not reused.
        .pool_idle_timeout(Duration::from_secs(4))
}

/// A PEM file of roots to trust beside the system's. Self-hosted runners name theirs as Node does.
pub(crate) fn extra_roots_file() -> Option<PathBuf> {
    let named = |variable| env::var_os(variable).filter(|file| !file.is_empty());
    named("NODE_EXTRA_CA_CERTS")
        .or_else(|| named("SSL_CERT_FILE"))
        .map(PathBuf::from)
}

fn extra_roots() -> Vec<Certificate> {
    let Some(file) = extra_roots_file() else {
        return Vec::new();
    };
    let read = fs::read(&file).map_err(|error| error.to_string());
    read.and_then(|pem| Certificate::from_pem_bundle(&pem).map_err(|_| "it is not PEM".to_owned()))
        .unwrap_or_else(|cause| {
            log::warn(format!(
                "cannot read the CA roots in {}: {cause}",
                file.display()
            ));
            Vec::new()
        })
}
