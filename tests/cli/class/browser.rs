//! Headless Chromium, driven with real key presses and clicks through its debugging pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

/// Waiting is bounded only so that a broken page fails the test and does not hang it.
const MOST_TRIES: usize = 1200;

pub struct Browser {
    process: Child,
    answers: BufReader<ChildStdout>,
    calls: u64,
    /// The tab that is being driven.
    pub tab: Value,
    _profile: TempDir,
}

impl Browser {
    pub fn start() -> Self {
        let profile = TempDir::new().unwrap();
        // Chromium reads commands from descriptor 3, and answers on 4.
        let mut chromium = Command::new("sh");
        chromium.args(["-c", "exec chromium \"$@\" 3<&0 4>&1 </dev/null >/dev/null 2>&1", "sh"]);
        chromium.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]);
        chromium.args(["--disable-background-networking", "--disable-component-update"]);
        chromium.args(["--disable-sync", "--remote-debugging-pipe", "--window-size=1280,800"]);
        chromium.arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        chromium.arg(format!("--user-data-dir={}", profile.path().display()));
        // Chromium will not start as root with its sandbox on.
        chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        let mut process = chromium.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        Self { process, answers, calls: 0, tab: Value::Null, _profile: profile }
    }

    /// Opens a new tab, and drives that one from now on.
    pub fn open(&mut self, address: &str) {
        self.tab = Value::Null;
        let target =
            self.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let attached =
            self.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}));
        self.tab = attached["sessionId"].clone();
        self.call("Page.navigate", json!({"url": address}));
        self.wait("location.protocol !== 'about:' && document.readyState === 'complete'");
    }

    pub fn reload(&mut self) {
        self.eval("window.isOld = true");
        self.call("Page.reload", json!({}));
        self.wait("!window.isOld && document.readyState === 'complete'");
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut call = json!({"id": self.calls, "method": method, "params": params});
        if !self.tab.is_null() {
            call["sessionId"] = self.tab.clone();
        }
        write!(self.process.stdin.as_mut().unwrap(), "{call}\0").unwrap();
        loop {
            let mut message = Vec::new();
            self.answers.read_until(0, &mut message).unwrap();
            assert_eq!(message.pop(), Some(0), "Chromium ended during {method}");
            let mut message: Value = serde_json::from_slice(&message).unwrap();
            if message["id"] == self.calls {
                return message["result"].take();
            }
        }
    }

    pub fn eval(&mut self, script: &str) -> Value {
        let mut result =
            self.call("Runtime.evaluate", json!({"expression": script, "returnByValue": true}));
        result["result"]["value"].take()
    }

    /// The visible text of each element that matches and can be seen.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        serde_json::from_value(self.eval(&format!("{}.map((e) => e.innerText)", visible(selector))))
            .unwrap()
    }

    pub fn wait(&mut self, condition: &str) {
        for _ in 0..MOST_TRIES {
            if self.eval(condition) == true {
                return;
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        panic!("never true: {condition}\n{}", self.eval("document.body.innerText"));
    }

    pub fn wait_for(&mut self, selector: &str, text: &str) {
        self.wait(&format!(
            "{}.some((e) => e.innerText.includes({}))",
            visible(selector),
            json!(text)
        ));
    }

    /// Clicks the middle of the first element that matches and holds the text.
    pub fn click(&mut self, selector: &str, text: &str) {
        self.wait_for(selector, text);
        let place = self.eval(&format!(
            "{{ const found = {}.find((e) => e.innerText.includes({}));
                found.scrollIntoView({{ block: 'center' }});
                const {{ x, y, width, height }} = found.getClientRects()[0];
                [x + width / 2, y + height / 2] }}",
            visible(selector),
            json!(text)
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": place[0], "y": place[1], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Presses keys, such as "n 1 ArrowDown Enter".
    pub fn press(&mut self, keys: &str) {
        for key in keys.split(' ') {
            let (code, text) = match key {
                "Enter" => (13, "\r"),
                "Tab" => (9, ""),
                "Escape" => (27, ""),
                _ => (0, if key.len() == 1 { key } else { "" }),
            };
            for kind in ["keyDown", "keyUp"] {
                let event =
                    json!({"type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code});
                self.call("Input.dispatchKeyEvent", event);
            }
        }
    }

    pub fn type_text(&mut self, text: &str) {
        self.call("Input.insertText", json!({"text": text}));
    }

    /// Narrows the tab to a phone's screen, and says whether the page still fits across it.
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

impl Drop for Browser {
    /// Chromium ends when its pipe closes, and takes its other processes with it.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        self.process.wait().ok();
    }
}
