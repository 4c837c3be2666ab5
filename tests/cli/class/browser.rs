//! Headless Chromium or Firefox, driven with real key presses and clicks through WebDriver.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::has;

/// Waiting is bounded only so that a broken page fails the test and does not hang it.
const MOST_TRIES: usize = 1200;

/// Makes two tests of each function that takes a browser.
macro_rules! in_each_browser {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            #[test]
            fn chromium() {
                if let Some(browser) = super::Browser::chromium() {
                    super::$test(browser);
                }
            }

            #[test]
            fn firefox() {
                if let Some(browser) = super::Browser::firefox() {
                    super::$test(browser);
                }
            }
        }
    )*};
}
pub(super) use in_each_browser;

pub struct Browser {
    driver: Child,
    host: String,
    session: String,
}

/// The status and the body of a local server's answer.
pub fn http(host: &str, request: &str, headers: &str, body: &str) -> (u16, String) {
    let mut stream = TcpStream::connect(host).unwrap();
    let rest = format!("Connection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len());
    stream.write_all(format!("{request} HTTP/1.1\r\n{headers}\r\n{rest}").as_bytes()).unwrap();
    let mut answer = BufReader::new(stream);
    let lines = answer.by_ref().lines().map(Result::unwrap);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let length = head
        .iter()
        .find_map(|line| line.to_lowercase().strip_prefix("content-length:")?.trim().parse().ok());
    let body = std::io::read_to_string(answer.take(length.unwrap_or(u64::MAX))).unwrap();
    (head[0][9..12].parse().unwrap(), body)
}

impl Browser {
    pub fn chromium() -> Option<Self> {
        let mut args =
            vec!["--headless", "--disable-gpu", "--disable-quic", "--disable-component-update"];
        args.push("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        // Chromium will not start as root with its sandbox on.
        args.extend(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        (has("chromium") && has("chromedriver")).then(|| {
            Self::start(
                "chromedriver",
                r"successfully on port (\d+)",
                json!({"goog:chromeOptions": {"args": args}}),
            )
        })
    }

    pub fn firefox() -> Option<Self> {
        let options = json!({"args": ["-headless"], "prefs": {"network.dns.disabled": true}});
        (has("firefox") && has("geckodriver")).then(|| {
            Self::start(
                "geckodriver",
                r"Listening on 127.0.0.1:(\d+)",
                json!({"moz:firefoxOptions": options}),
            )
        })
    }

    /// `ready` finds the port in what the driver prints.
    fn start(program: &str, ready: &str, capabilities: Value) -> Self {
        let mut command = Command::new(program);
        command.arg("--port=0").stdout(Stdio::piped()).stderr(Stdio::null());
        if program == "geckodriver" {
            command.arg("--websocket-port=0");
        }
        let mut driver = command.spawn().unwrap();
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
        let ready = regex::Regex::new(ready).unwrap();
        let port = lines.find_map(|line| Some(ready.captures(&line)?[1].to_owned())).unwrap();
        std::thread::spawn(move || lines.count());
        let mut browser =
            Self { driver, host: format!("127.0.0.1:{port}"), session: String::new() };
        let session = browser.post("", json!({"capabilities": {"alwaysMatch": capabilities}}));
        browser.session = format!("/{}", session["sessionId"].as_str().unwrap());
        browser.resize(1280, 900);
        browser
    }

    fn send(&self, method: &str, path: &str, body: &str) -> Result<Value, String> {
        let headers = format!("Host: {}\r\nContent-Type: application/json", self.host);
        match http(&self.host, &format!("{method} /session{}{path}", self.session), &headers, body)
        {
            (200, answer) => Ok(serde_json::from_str::<Value>(&answer).unwrap()["value"].take()),
            (_, error) => Err(error),
        }
    }

    fn post(&self, path: &str, body: Value) -> Value {
        self.send("POST", path, &body.to_string()).unwrap()
    }

    /// Opens a new tab, drives that one from now on, and returns its name.
    pub fn open(&mut self, address: &str) -> Value {
        let tab = self.post("/window/new", json!({"type": "tab"}))["handle"].take();
        self.switch_to(&tab);
        self.post("/url", json!({"url": address}));
        tab
    }

    /// Brings a tab to the front, as a click on it would.
    pub fn switch_to(&mut self, tab: &Value) {
        self.post("/window", json!({"handle": tab}));
    }

    pub fn reload(&mut self) {
        self.post("/refresh", json!({}));
    }

    pub fn back(&mut self) {
        self.post("/back", json!({}));
    }

    pub fn resize(&mut self, width: usize, height: usize) {
        self.post("/window/rect", json!({"width": width, "height": height}));
    }

    /// A command of Chromium's own protocol.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.post("/goog/cdp/execute", json!({"cmd": method, "params": params}))
    }

    /// The value of an expression. It is null if that fails, as it may while a page is loading.
    pub fn eval(&mut self, expression: &str) -> Value {
        let script = json!({"script": format!("return {expression}"), "args": []});
        self.send("POST", "/execute/sync", &script.to_string()).unwrap_or_default()
    }

    /// The visible text of each element that matches and can be seen.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        serde_json::from_value(self.eval(&format!("{}.map((e) => e.innerText)", visible(selector))))
            .unwrap()
    }

    #[track_caller]
    pub fn wait(&mut self, condition: &str) {
        for _ in 0..MOST_TRIES {
            if self.eval(condition) == true {
                return;
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        panic!("never true: {condition}\n{}", self.eval("document.body.innerText"));
    }

    #[track_caller]
    pub fn wait_for(&mut self, selector: &str, text: &str) {
        self.wait(&format!("Boolean({})", first(selector, text)));
    }

    /// The middle of the first element that matches and holds the text.
    #[track_caller]
    fn middle(&mut self, selector: &str, text: &str) -> [i64; 2] {
        self.wait_for(selector, text);
        serde_json::from_value(self.eval(&format!(
            "((found) => {{
                found.scrollIntoView({{ block: 'center' }});
                const {{ x, y, width, height }} = found.getClientRects()[0];
                return [x + width / 2, y + height / 2].map(Math.floor);
            }})({})",
            first(selector, text)
        )))
        .unwrap()
    }

    #[track_caller]
    pub fn click(&mut self, selector: &str, text: &str) {
        self.drag(selector, text, [0, 0]);
    }

    #[track_caller]
    pub fn drag(&mut self, selector: &str, text: &str, [right, down]: [i64; 2]) {
        let [x, y] = self.middle(selector, text);
        let actions = json!([
            {"type": "pointerMove", "x": x, "y": y, "duration": 0},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerMove", "x": x + right, "y": y + down, "duration": 0},
            {"type": "pointerUp", "button": 0},
        ]);
        self.post(
            "/actions",
            json!({"actions": [{"type": "pointer", "id": "mouse", "actions": actions}]}),
        );
    }

    /// Presses keys, such as "n 1 ArrowDown Enter".
    pub fn press(&mut self, keys: &str) {
        let code = |key| match key {
            "Backspace" => "\u{e003}",
            "Tab" => "\u{e004}",
            "Enter" => "\u{e006}",
            "Escape" => "\u{e00c}",
            "End" => "\u{e010}",
            "ArrowLeft" => "\u{e012}",
            "ArrowUp" => "\u{e013}",
            "ArrowRight" => "\u{e014}",
            "ArrowDown" => "\u{e015}",
            _ => key,
        };
        self.type_text(&keys.split(' ').map(code).collect::<String>());
    }

    pub fn type_text(&mut self, text: &str) {
        let press =
            |key: char| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
        let actions: Vec<_> = text.chars().flat_map(press).collect();
        self.post(
            "/actions",
            json!({"actions": [{"type": "key", "id": "keyboard", "actions": actions}]}),
        );
    }

    /// Narrows Chromium's tab to a phone's screen, and says whether the page still fits across it.
    pub fn fits_a_phone(&mut self) -> bool {
        let phone = json!({"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", phone);
        self.eval("document.documentElement.scrollWidth <= 360") == true
    }
}

fn visible(selector: &str) -> String {
    format!(
        "[...document.querySelectorAll({})].filter((e) => e.checkVisibility())",
        json!(selector)
    )
}

fn first(selector: &str, text: &str) -> String {
    format!("{}.find((e) => e.innerText.includes({}))", visible(selector), json!(text))
}

impl Drop for Browser {
    /// Ending the session closes the browser.
    fn drop(&mut self) {
        self.send("DELETE", "", "").ok();
        self.driver.kill().ok();
        self.driver.wait().ok();
    }
}
