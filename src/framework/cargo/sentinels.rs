// This is added to the end of each crate of tests. It must compile in every edition of Rust.

#[allow(warnings)]
mod fairmark_records {
    use std::io::{BufRead, Write};
    use std::string::String;
    use std::sync::Mutex;

    static SECRET: Mutex<String> = Mutex::new(String::new());
    // The last one counts, since the test may have caught the others.
    static PANIC: Mutex<String> = Mutex::new(String::new());

    fn send(record: &str) {
        let line = format!("{}{}\n", SECRET.lock().unwrap().trim(), record);
        let _ = ::std::io::stdout().write_all(line.as_bytes());
    }

    fn json(text: &str) -> String {
        let escaped = text.chars().take(4000).map(|c| match c {
            '\0'..='\x1f' | '"' | '\\' => format!("\\u{:04x}", c as u32),
            _ => c.to_string(),
        });
        format!("\"{}\"", escaped.collect::<String>())
    }

    pub fn start() {
        let request = ::std::io::stdin().lock().lines().map(|line| line.unwrap_or_default());
        *SECRET.lock().unwrap() = request.collect::<Vec<_>>().swap_remove(0);
        ::std::panic::set_hook(Box::new(|panic| {
            let payload = panic.payload();
            let owned = payload.downcast_ref::<String>().map(|text| text.as_str());
            let text = owned.or(payload.downcast_ref::<&str>().cloned()).unwrap_or("");
            let (file, line) = panic.location().map_or(("", 0), |at| (at.file(), at.line()));
            *PANIC.lock().unwrap() = format!(
                r#"{{"failed":{{"kind":"asserted","name":"a panic","text":{},"frames":[{{"file":{},"line":{}}}]}}}}"#,
                json(text),
                json(file),
                line
            );
        }));
        send("\"start\"");
    }

    pub fn end() {
        let panic = PANIC.lock().unwrap().clone();
        if !panic.is_empty() {
            send(&panic);
        }
        send(r#"{"end":true}"#);
    }
}

#[test]
#[allow(warnings)]
fn A0_fairmark() {
    fairmark_records::start()
}

#[test]
#[allow(warnings)]
fn 힣_fairmark() {
    fairmark_records::end()
}
