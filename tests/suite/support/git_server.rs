//! Serving a repository over HTTP, as a forge does: any commit can be fetched by its id.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

use super::server::{Request, Response};

/// Answers git's `request` from the clone at `root`, whatever repository the URL names.
pub(crate) fn serve(root: &Path, request: &Request) -> Response {
    let endpoints = ["/info/refs", "/git-upload-pack"];
    let Some(endpoint) = endpoints
        .into_iter()
        .find(|endpoint| request.path.ends_with(endpoint))
    else {
        return Response::new(404, "");
    };
    let mut body = tempfile::tempfile().unwrap();
    body.write_all(&request.body)
        .and_then(|()| body.rewind())
        .unwrap();
    let header = |name| request.header(name).unwrap_or_default();
    let mut backend = Command::new("git");
    backend.args([
        "-c",
        "uploadpack.allowAnySHA1InWant=true",
        "-c",
        "uploadpack.allowFilter=true",
        "http-backend",
    ]);
    backend
        .env_clear()
        .envs(std::env::vars_os().filter(|(name, _)| name == "PATH"))
        .stdin(body);
    backend
        .env("GIT_PROJECT_ROOT", root)
        .env("PATH_INFO", format!("/.git{endpoint}"))
        .envs([
            ("GIT_CONFIG_NOSYSTEM", "1"),
            ("GIT_HTTP_EXPORT_ALL", "1"),
            ("REQUEST_METHOD", &request.method),
            ("QUERY_STRING", &request.query),
            ("CONTENT_TYPE", header("content-type")),
            ("HTTP_CONTENT_ENCODING", header("content-encoding")),
            ("GIT_PROTOCOL", header("git-protocol")),
        ]);
    let output = backend.output().unwrap().stdout;
    let split = output
        .windows(4)
        .position(|window| window == b"\r\n\r\n")
        .expect("git http-backend answers");
    let mut response = Response::new(200, &output[split + 4..]);
    for (name, value) in str::from_utf8(&output[..split])
        .unwrap()
        .lines()
        .filter_map(|line| line.split_once(": "))
    {
        match name {
            "Status" => response.status = value[..3].parse().unwrap(),
            _ => response = response.header(name, value),
        }
    }
    response
}
