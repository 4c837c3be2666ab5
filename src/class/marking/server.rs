//! The HTTP side of the marking page. No request names a file on disk, so none can reach outside the folder.
//!
//! It listens on loopback, which other users of this machine and any open web page can still reach.
//! The token keeps out the first. The checks of `Host` and `Origin` keep out the second, even when
//! a site points its own name at 127.0.0.1.

use std::io::{BufReader, Read};
use std::sync::Arc;

use oxhttp::model::{Body, Request, Response, StatusCode, header};
use oxhttp::{ListeningServer, Server};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::address::{Address, random_token};
use super::alike;
use super::api::MarkingApi;
use super::changes::{self, Made};
use super::responses::{ClassView, Viewer};
use super::session::Session;
use super::updater::{Progress, Updater};
use crate::base::digest::Digest;
use crate::base::fault::{Context, Fault, Result};
use crate::base::text::capitalised;
use crate::class::output::pages;

const LARGEST_REQUEST: u64 = 16 << 20;
const TEXT: &str = "text/plain; charset=utf-8";

/// A response's type and its text.
type Content = (&'static str, String);

pub struct MarkingServer {
    /// The page's address, with the token.
    pub address: String,
    listening: ListeningServer,
}

struct Site {
    api: MarkingApi,
    updater: Arc<Updater>,
    hosts: [String; 2],
    address: Address,
    /// Only the script that bears it may run on the page.
    nonce: String,
}

impl MarkingServer {
    pub fn start(api: MarkingApi) -> Result<Self> {
        let listening = || "cannot listen on 127.0.0.1";
        let (folder, marker) = {
            let settings = &api.session().settings;
            (settings.folder.clone(), settings.marker.clone())
        };
        let found = Address::find(&folder, &marker).context(listening)?;
        let (socket, address) =
            (found.socket, format!("http://{}/?token={}", found.socket, found.token));
        let hosts = [socket.to_string(), format!("localhost:{}", socket.port())];
        let updater = Updater::start(folder, marker);
        // The last server may have stopped before it wrote the other outputs.
        updater.ask();
        let site = Site { api, updater, hosts, address: found, nonce: random_token() };
        let server = Server::new(move |request| site.answer(request)).bind(socket);
        let listening = server.with_max_concurrent_connections(128).spawn().context(listening)?;
        Ok(Self { address, listening })
    }

    /// Serves until the process is stopped.
    pub fn serve(self) -> Result<()> {
        self.listening.join().context(|| "the server stopped")
    }
}

impl Site {
    fn answer(&self, request: &mut Request<Body>) -> Response<Body> {
        let (method, path) = (request.method().to_string(), request.uri().path().to_owned());
        // One script cannot pass the token on to those that it imports, and they hold no secret.
        if let Some(script) = path.strip_prefix("/scripts/").and_then(pages::script) {
            return self.response(StatusCode::OK, "text/javascript; charset=utf-8", script.into());
        }
        let [names, alias, exercise] =
            ["names", "alias", "exercise"].map(|it| parameter(request, it).to_owned());
        let hides_names = (!names.is_empty()).then(|| names != "shown");
        let content = match (method.as_str(), path.as_str()) {
            _ if !self.is_trusted(request) => {
                let advice = "Use the whole address that `fairmark mark` printed.";
                return self.response(StatusCode::FORBIDDEN, TEXT, advice.into());
            }
            ("GET", "/") => {
                pages::marking(&self.nonce).map(|page| ("text/html; charset=utf-8", page))
            }
            ("GET", "/class") => self.api.view(hides_names, |viewer| json(&self.class(viewer))),
            ("GET", "/marks") => self.api.view(hides_names, |viewer| json(&viewer.marks())),
            ("GET", "/student") => self
                .api
                .view(hides_names, |viewer| json(&viewer.student(viewer.session.id(&alias)?)?)),
            ("GET", "/alike") => self.api.view(hides_names, |viewer| {
                let session = viewer.session;
                let exercises = session.settings.part.exercises(&session.run.class);
                let exercise = exercise.parse().ok().and_then(|nth: usize| exercises.get(nth));
                json(&alike::find(
                    viewer,
                    session.id(&alias)?,
                    exercise.map_or("", String::as_str),
                )?)
            }),
            ("POST", "/changes") => self.save(request.body_mut(), changes::revise),
            ("POST", "/undo") => self.save(request.body_mut(), changes::undo),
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
        is_own_page && digest(parameter(request, "token")) == digest(&self.address.token)
    }

    fn class(&self, viewer: &Viewer) -> ClassView {
        let (mut class, Progress { is_publishing, fault, notes }) =
            (viewer.class(), self.updater.progress());
        let stale = |fault| {
            let cause = sentence(&viewer.fault(&fault));
            format!(
                "Your marks are saved, but the feedback and the gradebook cannot be updated. {cause}"
            )
        };
        (class.is_publishing, class.problem, class.notes) =
            (is_publishing, fault.map(stale), notes);
        class
    }

    fn save<T: DeserializeOwned>(
        &self,
        body: &mut Body,
        make: fn(&mut Session, T) -> Result<Vec<Made>>,
    ) -> Result<Content> {
        let changes = serde_json::from_reader(BufReader::new(body.take(LARGEST_REQUEST)));
        let changes = changes.context(|| "the change is malformed, or over 16 MB")?;
        let made = self.api.change(|session| make(session, changes))?;
        self.updater.ask();
        json(&made)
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

fn json(value: &impl Serialize) -> Result<Content> {
    Ok(("application/json", serde_json::to_string(value).context(|| "cannot answer")?))
}

/// Each parameter is a number or a plain word, so there is nothing to decode.
fn parameter<'a>(request: &'a Request<Body>, name: &str) -> &'a str {
    let pairs = request.uri().query().unwrap_or_default().split('&');
    pairs
        .filter_map(|pair| pair.split_once('='))
        .find(|(key, _)| *key == name)
        .map_or("", |pair| pair.1)
}

fn sentence(fault: &Fault) -> String {
    format!("{}.", capitalised(&fault.to_string()))
}
