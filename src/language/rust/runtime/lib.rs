//! Runs one `call` or `repl` case of a Rust submission. It is a crate of its own, which the
//! submission's `rustc` builds, so it keeps to what old versions have.

mod arguments;
mod debug;

use std::cell::Cell;
use std::fmt::{self, Debug, Display};
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, fs, io, process};

use arguments::{Argument, Given};
use debug::quote;

const LONGEST_KEPT: usize = 2000;
const LONGEST_ITERATOR: usize = 1000;

struct State {
    /// The members of the JSON object that is sent next.
    members: Vec<String>,
    /// Those that describe the last panic.
    panic: String,
    /// The start of what a call printed. A `repl` prints as usual.
    printed: Option<String>,
    arguments: Vec<Given>,
    /// The JSON of each argument, as the case gave it or as the call left it.
    afterwards: Vec<String>,
    answer: Option<fs::File>,
    case: Option<fn()>,
}

static STATE: Mutex<State> = Mutex::new(State {
    members: Vec::new(),
    panic: String::new(),
    printed: None,
    arguments: Vec::new(),
    afterwards: Vec::new(),
    answer: None,
    case: None,
});

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn add(member: String) {
    state().members.push(member);
}

/// `main` is the student's own.
pub fn start(cases: &[fn()], main: fn()) {
    let variable = |name| env::var(name).expect("the harness sets it");
    let case = cases[variable("FAIRMARK_CASE").parse::<usize>().expect("it is a number")];
    let request = fs::read(variable("FAIRMARK_CALL")).expect("the harness writes it");
    let mut request = arguments::read_all(&request).into_iter();
    let [is_repl, after_main] = [(); 2].map(|()| request.next().is_some_and(|it| it.is_true()));
    panic::set_hook(Box::new(|info| state().panic = describe(info.payload(), info.location())));
    if is_repl {
        send();
        if panic::catch_unwind(case).is_err() {
            report_panic();
            send();
        }
        add("\"is_end\":true".into());
        send();
        process::exit(0);
    }
    {
        let mut state = state();
        state.answer = fs::File::create(variable("FAIRMARK_ANSWER")).ok();
        state.arguments = request.nth(2).map_or(Vec::new(), |list| list.items);
        state.afterwards = request.map(|json| json.text).collect();
        (state.printed, state.case) = (Some(String::new()), Some(case));
    }
    if after_main {
        extern "C" {
            fn atexit(function: extern "C" fn()) -> i32;
        }
        // SAFETY: C's `atexit` has this signature, and the function never unwinds.
        unsafe { atexit(answer_call) };
        let _ = panic::catch_unwind(main);
    }
    answer_call();
    process::exit(0);
}

/// It does nothing the second time.
extern "C" fn answer_call() {
    let Some(case) = state().case.take() else { return };
    state().printed = Some(String::new());
    if let Err(payload) = panic::catch_unwind(case) {
        match payload.downcast::<Misfit>() {
            Ok(misfit) => add(format!("\"missing\":{}", quote(&misfit.0))),
            Err(_) => report_panic(),
        }
    }
    let mut state = state();
    let (members, afterwards) = (state.members.join(","), state.afterwards.join(","));
    let printed = quote(state.printed.as_deref().unwrap_or_default());
    if let Some(file) = &mut state.answer {
        let _ = write!(file, "{{{members},\"arguments\":[{afterwards}],\"printed\":{printed}}}");
    }
}

fn describe(payload: &(dyn std::any::Any + Send), place: Option<&panic::Location>) -> String {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or_default();
    let message = quote(&text.chars().take(300).collect::<String>());
    let is_students = |file: &str| !file.contains("fairmark_case") && !file.starts_with('/');
    let place = place.filter(|place| is_students(place.file())).map(|place| {
        format!(
            ",\"file\":{},\"line\":{}",
            quote(place.file().trim_start_matches("./")),
            place.line()
        )
    });
    format!("\"raised\":\"panic\",\"message\":{message}{}", place.unwrap_or_default())
}

fn report_panic() {
    let mut state = state();
    state.members = vec![state.panic.clone()];
}

/// Runs a line or a call. A panic in it is its result.
pub fn guard(work: impl FnOnce()) {
    if panic::catch_unwind(AssertUnwindSafe(work)).is_err() {
        report_panic();
    }
}

pub fn send() {
    let members = std::mem::take(&mut state().members).join(",");
    let _ = writeln!(io::stdout(), "\x1efairmark\x1e{{{members}}}");
}

/// The sentence on why an argument cannot have its parameter's type.
struct Misfit(String);

pub fn argument<T: Argument>(index: usize) -> T {
    let value = T::from_given(&state().arguments[index]);
    value.unwrap_or_else(|| {
        let kind = debug::short_type_name::<T>();
        let why =
            format!("Parameter {} has the type {kind}, which cannot hold its argument.", index + 1);
        panic::resume_unwind(Box::new(Misfit(why)))
    })
}

pub fn text_of<T: Argument>(argument: &T) -> String {
    format!("{argument:?}")
}

/// Reports an argument behind a `&mut`, if the call has changed it.
pub fn left<T: Argument>(index: usize, before: String, argument: &T) {
    let after = text_of(argument);
    if after != before {
        state().afterwards[index] = debug::to_json(&after, &debug::short_type_name::<T>(), true);
    }
}

/// A result. `(&&&&Shown::new(value)).fairmark_show()` takes the first of the traits below that fits it.
pub struct Shown<T>(Cell<Option<T>>);

impl<T> Shown<T> {
    pub fn new(value: T) -> Self {
        Self(Cell::new(Some(value)))
    }

    fn value(&self) -> T {
        self.0.take().expect("it is shown once")
    }
}

fn is_call() -> bool {
    state().printed.is_some()
}

pub trait AsIterator {
    fn fairmark_show(self);
}

impl<T: Iterator> AsIterator for &&&&Shown<T>
where
    T::Item: Debug,
{
    fn fairmark_show(self) {
        let mut iterator = self.value();
        let items: Vec<_> = iterator.by_ref().take(LONGEST_ITERATOR).collect();
        let goes_on = items.len() == LONGEST_ITERATOR && iterator.next().is_some();
        let fields = if goes_on { "\"goes_on\":true" } else { "" };
        let items = debug::to_json(&format!("{items:?}"), "", is_call());
        add(format!("\"returned\":{}", debug::instance("iter", &items, fields)));
    }
}

pub trait AsDebug {
    fn fairmark_show(self);
}

impl<T: Debug> AsDebug for &&&Shown<T> {
    fn fairmark_show(self) {
        let text = format!("{:?}", self.value());
        if text != "()" {
            let json = debug::to_json(&text, &debug::short_type_name::<T>(), is_call());
            add(format!("\"returned\":{json},\"text\":{}", quote(&text)));
        } else if is_call() {
            add("\"returned\":null".into());
        }
    }
}

pub trait AsDisplay {
    fn fairmark_show(self);
}

impl<T: Display> AsDisplay for &&Shown<T> {
    fn fairmark_show(self) {
        let text = quote(&self.value().to_string());
        let json = debug::instance(&debug::short_type_name::<T>(), &text, "");
        add(format!("\"returned\":{json},\"text\":{text}"));
    }
}

pub trait AsOpaque {
    fn fairmark_show(self);
}

impl<T> AsOpaque for &Shown<T> {
    fn fairmark_show(self) {
        add(format!("\"returned\":{{\"object\":{}}}", quote(&debug::short_type_name::<T>())));
    }
}

/// A call keeps only the start of what it prints, so that no flood can fail it.
pub fn write(is_stdout: bool, text: fmt::Arguments, end: &str) {
    let text = format!("{text}{end}");
    let is_debugging = std::env::var_os("FAIRMARK_DEBUGGING").is_some();
    match state().printed.as_mut().filter(|_| !is_debugging) {
        Some(kept) => kept.extend(text.chars().take(LONGEST_KEPT.saturating_sub(kept.len()))),
        None if is_stdout => drop(io::stdout().write_all(text.as_bytes())),
        None => drop(io::stderr().write_all(text.as_bytes())),
    }
}

/// These four take the place of the standard library's.
#[macro_export]
macro_rules! print {
    ($($text:tt)*) => { $crate::write(true, ::std::format_args!($($text)*), "") };
}

#[macro_export]
macro_rules! println {
    () => { $crate::print!("\n") };
    ($($text:tt)*) => { $crate::write(true, ::std::format_args!($($text)*), "\n") };
}

#[macro_export]
macro_rules! eprint {
    ($($text:tt)*) => { $crate::write(false, ::std::format_args!($($text)*), "") };
}

#[macro_export]
macro_rules! eprintln {
    () => { $crate::eprint!("\n") };
    ($($text:tt)*) => { $crate::write(false, ::std::format_args!($($text)*), "\n") };
}
