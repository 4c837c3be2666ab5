//! Keeps the standard library from answering for a function that a student was asked to write.
//!
//! With `<stdlib.h>` included, `atoi("12")` compiles and is right whether or not the student wrote
//! an `atoi`. Under `using namespace std`, so is `max(1, 2)`. The program that the linker made says
//! who supplied each function. Only what left no symbol there, such as a macro, a type or a
//! function that was inlined, is looked for in the student's source.

use object::{Object, ObjectSymbol};

use crate::language::Host;
use crate::language::compiled::line::{Line, LineKind};
use crate::language::compiled::names;
use crate::language::compiled::unit::{Asked, Unit};
use crate::model::{Call, Misfit, Program};
use crate::syntax::{Definition, Node, Role};

/// The functions that lines call with nothing before their names. `is_given` picks those that any
/// lines may take from the library.
pub fn asked_by(lines: &[Line], is_given: impl Fn(&str) -> bool) -> Vec<Asked> {
    let asks_for_library = |line: &Line| match line.kind() {
        Some(LineKind::Import) => line.text().contains('<'),
        _ => line.words().next() == Some("using"),
    };
    if lines.iter().any(asks_for_library) {
        return Vec::new();
    }
    let declared: Vec<_> = lines.iter().flat_map(Line::declared_names).map(Node::text).collect();
    let mut asked = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let bare = line.calls().filter(|call| call.qualifier.is_none()).map(|call| call.name);
        let wanted = bare.filter(|name| !is_given(name) && !declared.contains(name));
        asked.extend(wanted.map(|name| Asked { index, name: name.to_owned() }));
    }
    asked
}

/// A `call` always means the student's own function.
pub fn asked_by_call(call: &Call) -> Vec<Asked> {
    let is_function = call.arguments.is_some() || call.defines;
    is_function.then(|| Asked { index: 0, name: call.name.clone() }).into_iter().collect()
}

/// For each unit, the first function that it asks of the student and that only the library has.
pub fn stand_ins(host: &Host, linked: &Program, units: &[Unit]) -> Vec<Option<Misfit>> {
    let symbols = Symbols::of(linked);
    units.iter().map(|unit| stand_in(host, &symbols, &unit.asked)).collect()
}

fn stand_in(host: &Host, linked: &Symbols, asked: &[Asked]) -> Option<Misfit> {
    let is_students = |name: &str| match linked.supplier(name) {
        Some(supplier) => supplier == Supplier::Program,
        None => names::defines_such(&host.program.files, name, is_callable_alone),
    };
    let Asked { index, name } = asked.iter().find(|asked| !is_students(&asked.name))?.clone();
    let reason =
        format!("it defines no {name}; to use the library's, add the `#include` line to the case");
    Some(Misfit { index, absent: Some(name), reason, ..Misfit::default() })
}

/// A method needs its object, and a prototype alone is met by the library.
pub fn is_callable_alone(definition: &Definition) -> bool {
    !definition.node.is(Role::Prototype) && definition.owner().is_none()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Supplier {
    Program,
    Library,
}

/// The symbols of an executable. There are none if it is not in the ELF format.
struct Symbols<'a>(Vec<(&'a [u8], Supplier)>);

impl<'a> Symbols<'a> {
    fn of(program: &'a Program) -> Self {
        let started = program.command[0].to_string_lossy();
        let file = program.files.iter().rfind(|file| started == format!("./{}", file.path));
        let Some(Ok(executable)) = file.map(|file| object::File::parse(&*file.bytes)) else {
            return Self(Vec::new());
        };
        let symbols = executable.symbols().chain(executable.dynamic_symbols());
        let named = symbols.filter_map(|symbol| {
            let supplier =
                if symbol.is_undefined() { Supplier::Library } else { Supplier::Program };
            Some((symbol.name_bytes().ok()?, supplier))
        });
        Self(named.collect())
    }

    /// C++ puts the length before the name of a free function, and an `L` if it is `static`.
    fn supplier(&self, name: &str) -> Option<Supplier> {
        let mangled = ["_Z", "_ZL"].map(|start| format!("{start}{}{name}", name.len()));
        let is_named = |symbol: &[u8]| {
            symbol == name.as_bytes()
                || mangled.iter().any(|start| symbol.starts_with(start.as_bytes()))
        };
        let named = self.0.iter().filter(|(symbol, _)| is_named(symbol));
        let supplier =
            named.map(|(_, supplier)| *supplier).min_by_key(|it| *it != Supplier::Program);
        tracing::debug!("{name} is taken from a library: {}", supplier == Some(Supplier::Library));
        supplier
    }
}
