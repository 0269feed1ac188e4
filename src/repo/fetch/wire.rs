//! Version 2 of git's HTTP protocol, as far as a machine without git needs it: list a ref, fetch a commit.

use std::io::{self, BufReader, Read, Seek, Write};

use http::Method;

use super::{FetchError, FetchErrorKind, Remote, SILENCE, Store};
use crate::syntax::limits::MIB;
use crate::system::net::Request;

const PACK_BYTES: u64 = 4096 * MIB;

pub(super) fn fetch(store: &Store, remote: &Remote, commits: &[&str]) -> Result<(), FetchError> {
    let mut arguments = ["deepen 1", "thin-pack", "ofs-delta", "no-progress"]
        .map(String::from)
        .to_vec();
    arguments.extend(commits.iter().map(|id| format!("want {id}")));
    arguments.extend(
        store
            .borrowed
            .iter()
            .flat_map(|id| [format!("shallow {id}"), format!("have {id}")]),
    );
    arguments.push("done".to_owned());
    let broken = |error: git2::Error| unreadable(error.message());
    // A thin pack refers to objects that are here already.
    let known = git2::Odb::new().map_err(broken)?;
    known
        .add_disk_alternate(&store.objects().to_string_lossy())
        .map_err(broken)?;
    let mut pack = git2::Indexer::new(Some(&known), &store.objects().join("pack"), 0, false)
        .map_err(broken)?;
    let mut in_pack = false;
    ask(remote, "fetch", &arguments, |packet| {
        match packet {
            [1, data @ ..] if in_pack => pack.write_all(data)?,
            [3, reason @ ..] if in_pack => {
                return Err(unreadable(&String::from_utf8_lossy(reason)));
            }
            _ => in_pack |= packet == b"packfile\n",
        }
        Ok(())
    })?;
    pack.commit().map(drop).map_err(broken)
}

/// A line of `ID NAME` for each ref that starts with `name`, and of `ID NAME^{}` for what a tag points at.
pub(super) fn list(remote: &Remote, name: &str) -> Result<String, FetchError> {
    let mut listing = String::new();
    ask(
        remote,
        "ls-refs",
        &["peel".to_owned(), format!("ref-prefix {name}")],
        |packet| {
            match String::from_utf8_lossy(packet)
                .split_whitespace()
                .collect::<Vec<_>>()[..]
            {
                [id, name] => listing += &format!("{id} {name}\n"),
                [_, name, peeled] => {
                    listing += &format!("{} {name}^{{}}\n", peeled.trim_start_matches("peeled:"))
                }
                _ => {}
            }
            Ok(())
        },
    )?;
    Ok(listing)
}

/// Sends one command, and gives each packet of the answer to `hear`.
fn ask(
    remote: &Remote,
    command: &str,
    arguments: &[String],
    mut hear: impl FnMut(&[u8]) -> Result<(), FetchError>,
) -> Result<(), FetchError> {
    let packet = |line: &String| format!("{:04x}{line}\n", line.len() + 5);
    let arguments: String = arguments.iter().map(packet).collect();
    let body = format!(
        "{}0001{arguments}0000",
        packet(&format!("command={command}"))
    );
    let mut answer = BufReader::new(download(remote, body)?);
    while let Some(packet) =
        next_packet(&mut answer).map_err(|_| unreadable("it is not git's protocol"))?
    {
        if packet.starts_with(b"ERR ") {
            return Err(FetchError::no_commit());
        }
        hear(&packet)?;
    }
    Ok(())
}

fn download(remote: &Remote, body: String) -> Result<std::fs::File, FetchError> {
    let mut request = Request::new(
        Method::POST,
        format!("{}/git-upload-pack", remote.url),
        body,
    )
    .header("content-type", "application/x-git-upload-pack-request")
    .header("accept", "application/x-git-upload-pack-result")
    .header("git-protocol", "version=2")
    .max_bytes(remote.most_bytes.unwrap_or(PACK_BYTES))
    .time_limit(remote.time_limit)
    .silence_limit(SILENCE);
    if let Some(authorization) = &remote.authorization {
        request = request.header("authorization", authorization);
    }
    let mut file = tempfile::tempfile()?;
    let (transient, message) = match request.download(&mut file, |_, _| {}) {
        Ok(reply) if reply.is_success() => return Ok(file.rewind().map(|()| file)?),
        Ok(reply) if matches!(reply.status, 401 | 403 | 404) => return Err(FetchError::denied()),
        Ok(reply) if (300..400).contains(&reply.status) => {
            let message = format!("the server answered {}", reply.status);
            return Err(FetchError::new(FetchErrorKind::Lasting, message).about_address());
        }
        Ok(reply) => (
            reply.is_transient(),
            format!("the server answered {}", reply.status),
        ),
        Err(error) => (error.is_transient(), error.to_string()),
    };
    Err(FetchError::new(
        if transient {
            FetchErrorKind::Transient
        } else {
            FetchErrorKind::Lasting
        },
        message,
    ))
}

/// `None` at the flush packet that ends an answer. A delimiter is an empty packet.
pub(super) fn next_packet(answer: &mut impl Read) -> io::Result<Option<Vec<u8>>> {
    let mut header = [0; 4];
    answer.read_exact(&mut header)?;
    let length = str::from_utf8(&header)
        .ok()
        .and_then(|hex| usize::from_str_radix(hex, 16).ok());
    match length.ok_or(io::ErrorKind::InvalidData)? {
        0 => Ok(None),
        length => {
            let mut packet = vec![0; length.saturating_sub(4)];
            answer.read_exact(&mut packet).map(|()| Some(packet))
        }
    }
}

fn unreadable(cause: &str) -> FetchError {
    FetchError::new(
        FetchErrorKind::Transient,
        format!("cannot read the server's answer: {}", cause.trim()),
    )
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn a_listing_names_what_a_branch_and_an_annotated_tag_point_at() {
        let dir = tempfile::tempdir().unwrap();
        let repository = git2::Repository::init_bare(dir.path()).unwrap();
        let author = git2::Signature::now("Test", "test@example.org").unwrap();
        let tree = repository
            .find_tree(repository.treebuilder(None).unwrap().write().unwrap())
            .unwrap();
        let commit = repository
            .commit(Some("HEAD"), &author, &author, "One", &tree, &[])
            .unwrap();
        repository
            .tag(
                "v1",
                &repository.find_object(commit, None).unwrap(),
                &author,
                "One",
                false,
            )
            .unwrap();

        let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
        let remote = Remote::new(&format!("http://{}/o/r", server.server_addr()), None);
        let mut git = Command::new("git");
        git.args(["upload-pack", "--stateless-rpc"])
            .arg(dir.path())
            .env("GIT_PROTOCOL", "version=2");
        std::thread::spawn(move || {
            for mut request in server.incoming_requests().take(2) {
                let mut body = tempfile::tempfile().unwrap();
                io::copy(request.as_reader(), &mut body)
                    .and_then(|_| body.rewind())
                    .unwrap();
                request
                    .respond(tiny_http::Response::from_data(
                        git.stdin(body).output().unwrap().stdout,
                    ))
                    .unwrap();
            }
        });
        assert_eq!(list(&remote, "HEAD").unwrap(), format!("{commit} HEAD\n"));
        assert_eq!(
            list(&remote, "refs/tags/v1").unwrap(),
            format!("{commit} refs/tags/v1^{{}}\n")
        );
    }
}
