//! The HTTP side of the marking page. No request names a file, so none can reach outside the folder.
//!
//! It listens on loopback, which other users of this machine and any open web page can still reach.
//! The token keeps out the first. The checks of `Host` and `Origin` keep out the second, even when
//! a site points its own name at 127.0.0.1.

use std::io::Read;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use oxhttp::model::{Body, Request, Response, StatusCode, header};
use oxhttp::{ListeningServer, Server};
use serde_json::{Value, json};

use super::api::MarkingApi;
use super::updater::Updater;
use crate::base::digest::Digest;
use crate::base::fault::{Context, Fault, Result};
use crate::class::output::pages;

const LARGEST_REQUEST: u64 = 1 << 20;
/// A save waits this long for the other outputs. After that the page says that they are to follow.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct MarkingServer {
    /// The page's address, with the token.
    pub address: String,
    listening: ListeningServer,
}

struct Site {
    api: MarkingApi,
    updater: Arc<Updater>,
    hosts: [String; 2],
    token: String,
    /// Only the script that bears it may run on the page.
    nonce: String,
}

impl MarkingServer {
    pub fn start(api: MarkingApi) -> Result<Self> {
        let listening = || "cannot listen on 127.0.0.1";
        // The server crate cannot say which port it was given, so a free one is found first.
        let probe = TcpListener::bind((Ipv4Addr::LOCALHOST, 0));
        let socket = probe.and_then(|probe| probe.local_addr()).context(listening)?;
        let [token, nonce] = [(); 2].map(|()| format!("{:032x}", rand::random::<u128>()));
        let address = format!("http://{socket}/?token={token}");
        let hosts = [socket.to_string(), format!("localhost:{}", socket.port())];
        let updater = Updater::start(api.folder.clone());
        let site = Site { api, updater: Arc::clone(&updater), hosts, token, nonce };
        let server = Server::new(move |request| site.answer(request)).bind(socket);
        let listening = server.with_max_concurrent_connections(128).spawn().context(listening)?;
        // The file may have been edited since the last run.
        updater.update(PATIENCE);
        Ok(Self { address, listening })
    }

    /// Serves until the process is stopped.
    pub fn serve(self) -> Result<()> {
        self.listening.join().context(|| "the server stopped")
    }
}

impl Site {
    fn answer(&self, request: &mut Request<Body>) -> Response<Body> {
        const TEXT: &str = "text/plain; charset=utf-8";
        let as_json = |value: Value| ("application/json", value.to_string());
        let (method, path) = (request.method().to_string(), request.uri().path().to_owned());
        let content = match (method.as_str(), path.as_str()) {
            _ if !self.is_trusted(request) => {
                let advice = "Use the whole address that `fairmark mark` printed.";
                return self.response(StatusCode::FORBIDDEN, TEXT, advice.into());
            }
            ("GET", "/") => {
                pages::marking(&self.nonce).map(|page| ("text/html; charset=utf-8", page))
            }
            ("GET", "/class") => self.roster().map(as_json),
            ("GET", "/student") => self.api.student(parameter(request, "alias")).map(as_json),
            ("POST", "/changes") => self.save(request.body_mut()).map(as_json),
            _ => {
                return self.response(StatusCode::NOT_FOUND, TEXT, "There is no such page.".into());
            }
        };
        match content {
            Ok((kind, text)) => self.response(StatusCode::OK, kind, text),
            Err(fault) => self.response(StatusCode::UNPROCESSABLE_ENTITY, TEXT, sentence(&fault)),
        }
    }

    fn is_trusted(&self, request: &Request<Body>) -> bool {
        let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or("?"));
        let Some(host) = self.hosts.iter().find(|host| header(header::HOST) == Some(host)) else {
            return false;
        };
        // A browser always says where a POST comes from, and says so of a GET from another site.
        let is_own_page = match header(header::ORIGIN) {
            Some(origin) => origin.strip_prefix("http://") == Some(host),
            None => request.method().is_safe(),
        };
        // Comparing digests takes a time that says nothing about the token.
        let digest = |token: &str| Digest::default().part(token).finish();
        is_own_page && digest(parameter(request, "token")) == digest(&self.token)
    }

    fn roster(&self) -> Result<Value> {
        let (mut roster, (is_publishing, fault)) = (self.api.roster()?, self.updater.state());
        let stale = |fault| {
            format!("The feedback and the gradebook cannot be updated. {}", sentence(&fault))
        };
        (roster["is_publishing"], roster["problem"]) =
            (json!(is_publishing), json!(fault.map(stale)));
        Ok(roster)
    }

    fn save(&self, body: &mut Body) -> Result<Value> {
        let revisions =
            serde_json::from_reader(std::io::BufReader::new(body.take(LARGEST_REQUEST)));
        let refusals =
            self.api.revise(revisions.context(|| "the change is malformed, or over 1 MB")?)?;
        self.updater.update(PATIENCE);
        Ok(refusals.iter().map(|refusal| json!(refusal.as_ref().map(sentence))).collect())
    }

    fn response(&self, status: StatusCode, kind: &str, text: String) -> Response<Body> {
        let policy = format!(
            "default-src 'none'; script-src 'nonce-{}'; style-src 'unsafe-inline'; img-src data:; \
             connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
            self.nonce
        );
        let response = Response::builder()
            .status(status)
            .header(header::CONTENT_TYPE, kind)
            .header(header::CONTENT_SECURITY_POLICY, policy)
            .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
            .header(header::REFERRER_POLICY, "same-origin")
            .header(header::CACHE_CONTROL, "no-store");
        response.body(text.into()).expect("the headers are valid")
    }
}

/// Both parameters are hexadecimal, so there is nothing to decode.
fn parameter<'a>(request: &'a Request<Body>, name: &str) -> &'a str {
    let pairs = request.uri().query().unwrap_or_default().split('&');
    pairs
        .filter_map(|pair| pair.split_once('='))
        .find(|(key, _)| *key == name)
        .map_or("", |pair| pair.1)
}

fn sentence(fault: &Fault) -> String {
    format!("Error: {fault}.")
}
