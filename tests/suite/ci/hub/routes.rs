//! From a request to its handler: authentication, injected faults and paging.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::{NUMBER, REPOSITORY, State, contract, refusal};
use crate::support::git_server;
use crate::support::server::{Request, Response};

impl State {
    pub(super) fn receive(&mut self, request: &Request) -> Response {
        let call = match self.route(request) {
            None => "GIT".to_owned(),
            Some(route) => {
                self.violations
                    .extend(contract::check_request(request, &route).err());
                let route = route
                    .strip_prefix(&format!("/repos/{REPOSITORY}/"))
                    .unwrap_or(&route);
                self.calls.push(format!("{} {route}", request.method));
                format!("{} {route}", request.method)
            }
        };
        let Some(at) = self
            .faults
            .iter()
            .position(|fault| fault.times > 0 && call.starts_with(&fault.call))
        else {
            return self.answer(request);
        };
        let mut fault = self.faults.remove(at);
        let response = (fault.answer)(self, request);
        fault.times -= 1;
        self.faults.insert(at, fault);
        response
    }

    /// The path from the API's root; `None` for a request of git's.
    fn route(&self, request: &Request) -> Option<String> {
        let path = own_path(request);
        if path.starts_with(&format!("/{REPOSITORY}/")) {
            return None;
        }
        Some(match path {
            _ if !self.enterprise => path.to_owned(),
            "/api/graphql" => "/graphql".to_owned(),
            _ => path
                .strip_prefix("/api/v3")
                .filter(|&route| route != "/graphql")
                .unwrap_or("/nowhere")
                .to_owned(),
        })
    }

    /// What a healthy GitHub does. The repository is private, so everything needs the token.
    pub(crate) fn answer(&mut self, request: &Request) -> Response {
        let credentials = request.header("authorization").unwrap_or_default();
        let Some(route) = self.route(request) else {
            return if credentials
                == format!(
                    "Basic {}",
                    BASE64_STANDARD.encode(format!("x-access-token:{}", self.token))
                ) {
                git_server::serve(&self.origin.root, request)
            } else {
                Response::new(401, "").header("www-authenticate", "Basic realm=\"GitHub\"")
            };
        };
        if credentials != format!("Bearer {}", self.token) {
            return refusal(401, "Bad credentials");
        } else if request.header("user-agent").is_none() {
            return Response::new(403, "Request forbidden by administrative rules.");
        } else if route == "/graphql" {
            return Response::json(200, &json!({"data": {"viewer": {"login": self.viewer}}}));
        } else if self.read_only && request.method != "GET" {
            return refusal(403, "Resource not accessible by integration");
        }
        let route = route
            .strip_prefix(&format!("/repos/{REPOSITORY}/"))
            .unwrap_or_default();
        if let Some(response) = self.answer_for_other(route, request) {
            return response;
        }
        let ours = |number: &str| number == NUMBER.to_string();
        match (
            request.method.as_str(),
            &route.split('/').collect::<Vec<_>>()[..],
        ) {
            (_, ["code-scanning", ..]) if !self.code_scanning => refusal(
                403,
                "Code Security must be enabled for this repository to use code scanning.",
            ),
            ("POST", ["code-scanning", "sarifs"]) => self.upload(&request.json()),
            ("GET", ["code-scanning", "sarifs", id]) => self.upload_status(id),
            ("GET", ["code-scanning", "analyses"]) => {
                page(request, self.analyses(request.param("ref")))
            }
            ("GET", ["compare", ..]) => self
                .compare(&route["compare/".len()..])
                .unwrap_or(refusal(404, "Not Found")),
            ("GET", ["pulls"]) => page(request, self.listed_pulls(request)),
            ("GET", ["pulls", n]) if ours(n) => Response::json(200, &self.pull()),
            ("GET", ["pulls", n, "files"]) if ours(n) => {
                page(request, self.origin.files(&self.head))
            }
            ("GET", ["pulls", n, "reviews"]) if ours(n) => page(request, self.listed_reviews()),
            ("POST", ["pulls", n, "reviews"]) if ours(n) => self.review(request.json()),
            ("POST", ["pulls", n, "comments"]) if ours(n) => self.comment_on_file(&request.json()),
            ("GET", ["pulls", n, "comments"]) if ours(n) => {
                page(request, self.inline.iter().map(Into::into).collect())
            }
            ("GET", ["issues", n, "comments"]) if ours(n) => {
                page(request, self.conversation.iter().map(Into::into).collect())
            }
            ("POST", ["issues", n, "comments"]) if ours(n) => self.converse(&request.json()),
            ("PATCH" | "DELETE", [kind @ ("pulls" | "issues"), "comments", id]) => {
                self.alter(kind, id, request)
            }
            _ => refusal(404, "Not Found"),
        }
    }

    fn compare(&self, pair: &str) -> Option<Response> {
        let pair = percent_decode_str(pair).decode_utf8().ok()?;
        let (base, head) = pair.split_once("...")?;
        let (base, head) = (self.origin.commit(base)?, self.origin.commit(head)?);
        let merge_base = self.origin.git(&["merge-base", &base, &head])?;
        Some(Response::json(
            200,
            &json!({"base_commit": {"sha": base}, "merge_base_commit": {"sha": merge_base}}),
        ))
    }
}

/// The path, also of a request that treats the stand-in as a proxy.
fn own_path(request: &Request) -> &str {
    request
        .path
        .strip_prefix("http://")
        .map_or(&request.path, |rest| &rest[rest.find('/').unwrap()..])
}

/// The page of `items` that `request` asks for.
pub(crate) fn page(request: &Request, items: Vec<Value>) -> Response {
    let number = |name, default| {
        request
            .param(name)
            .map_or(default, |text| text.parse().unwrap())
    };
    let (size, page): (usize, usize) = (number("per_page", 30).min(100), number("page", 1));
    let more = items.len() > page * size;
    let response = Response::json(
        200,
        &items
            .into_iter()
            .skip((page - 1) * size)
            .take(size)
            .collect(),
    );
    let (host, path, next) = (request.header("host").unwrap(), own_path(request), page + 1);
    let filters = request.query.split('&');
    let filters: String = filters
        .filter(|pair| {
            !pair.is_empty() && !pair.starts_with("page=") && !pair.starts_with("per_page=")
        })
        .flat_map(|pair| [pair, "&"])
        .collect();
    if more {
        response.header(
            "link",
            format!("<http://{host}{path}?{filters}per_page={size}&page={next}>; rel=\"next\""),
        )
    } else {
        response
    }
}
