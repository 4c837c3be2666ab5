//! Keeps the standard library from answering for a function that a student was asked to write.
//!
//! With `<stdlib.h>` included, `atoi("12")` compiles and is right whether or not the student wrote
//! an `atoi`. Under `using namespace std`, so is `max(1, 2)`.

use crate::language::Host;
use crate::language::compiled::code;
use crate::model::{Action, Misfit};

/// The library's functions whose names courses give to exercises.
const OFTEN_SET: &str = "abs accumulate atof atoi atol binary_search bsearch cbrt ceil clamp copy \
    count count_if distance equal exp fabs fill find find_if floor fmax fmin gcd hypot index \
    inner_product iota is_permutation is_sorted isalnum isalpha isdigit islower ispunct isspace \
    isupper lcm log log10 log2 lower_bound max max_element memchr memcmp memmove memset merge \
    midpoint min min_element minmax next_permutation partition pow qsort remove replace reverse \
    rotate round search sort sqrt stod stoi strcasecmp strcat strchr strcspn strdup strncat \
    strncmp strncpy strpbrk strrchr strspn strstr strtok strtol swap tolower toupper transform \
    trunc unique upper_bound";
/// Any lines may use these, but a `call` always means the student's own.
const FOR_LINES: [&str; 4] = ["memcpy", "strcmp", "strcpy", "strlen"];

/// The first function that the action asks of the student, and that only the library has.
pub fn stand_in(host: &Host, action: &Action) -> Option<Misfit> {
    let is_often_set = |name: &str| OFTEN_SET.split(' ').any(|other| other == name);
    let is_students = |name: &str| code::defined_names(&host.program.files).contains(name);
    let absent =
        |index, name: &str| Misfit { index, absent: Some(name.into()), ..Misfit::default() };
    match action {
        Action::Call(call) => {
            let name = call.name.as_str();
            let is_function = call.arguments.is_some() || call.defines;
            let is_library = is_function && (is_often_set(name) || FOR_LINES.contains(&name));
            (is_library && !is_students(name)).then(|| absent(0, name))
        }
        Action::Repl(repl) => {
            let lines: Vec<_> = repl.lines.iter().map(|line| code::blanked(line)).collect();
            let asks_for_library =
                |line: &String| line.contains("#include <") || line.starts_with("using ");
            if lines.iter().any(asks_for_library) {
                return None;
            }
            let is_declared = |name: &str| {
                lines.iter().any(|line| code::declaration(line).is_some_and(|own| own.1 == name))
            };
            lines.iter().enumerate().find_map(|(index, line)| {
                let name = code::called_bare(line)
                    .find(|name| is_often_set(name) && !is_declared(name) && !is_students(name))?;
                let reason = format!(
                    "it defines no {name}; to use the library's, add the `#include` line to the case"
                );
                Some(Misfit { reason, ..absent(index, name) })
            })
        }
        _ => None,
    }
}
