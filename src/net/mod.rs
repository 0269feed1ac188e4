//! The one HTTP client: time limits, retries, proxy and CA roots.
