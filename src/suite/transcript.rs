//! A dialogue written as a handout shows one, split into what is typed and what is printed.

use crate::base::fault::{Fault, Result};

/// Typed in a transcript, this ends the input, as Ctrl-D does on a terminal.
const END_OF_INPUT: &str = "^D";

/// The expected stdout, and whether the program is to read to the end of its input.
type Shown = (Vec<u8>, bool);

/// The typed lines, and what is expected. The newline after typed text is the user's Enter, so it
/// is not output.
pub fn split(transcript: &str, prompt: Option<&str>) -> Result<(Vec<String>, Shown)> {
    let (mut typed, mut printed) = (Vec::new(), String::new());
    for line in transcript.split_inclusive('\n') {
        let text = line.strip_suffix('\n').unwrap_or(line);
        let marked = text.strip_suffix(">>").and_then(|rest| rest.split_once("<<"));
        let prompted = || prompt.and_then(|end| Some(text.split_at(text.find(end)? + end.len())));
        match marked.or_else(prompted) {
            Some((shown, answer)) => {
                printed.push_str(shown);
                typed.push(answer.to_owned());
            }
            None => printed.push_str(line),
        }
    }
    let ends_input = typed.pop_if(|last| last == END_OF_INPUT).is_some();
    if typed.iter().any(|line| line == END_OF_INPUT) {
        return Err(Fault::new("nothing can be typed after <<^D>>, which ends the input"));
    }
    Ok((typed, (printed.into_bytes(), ends_input)))
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn marked_text_is_typed_and_its_newline_is_not_printed() {
        let (typed, (printed, _)) = split("Name? <<Al>>\n<<>>\nHello: Al\n", None).unwrap();
        assert_eq!(typed, ["Al", ""]);
        assert_eq!(printed, b"Name? Hello: Al\n");
    }

    #[test]
    fn what_follows_the_first_prompt_on_a_line_is_typed() {
        let (typed, (printed, _)) = split("Time: 10: 30\nDone.\n", Some(": ")).unwrap();
        assert_eq!(typed, ["10: 30"]);
        assert_eq!(printed, b"Time: Done.\n");
    }
}
