//! A string with expressions in braces, as in Python's f-strings: `"{n} {word[0:n - 1]}\n"`.

use crate::model::grammar::{Function, Rule};

/// Bounds the depth of an expression, and so the stack.
const LONGEST_EXPRESSION: usize = 200;

type Parsed = Result<Rule, String>;

pub fn parse(template: &str) -> Parsed {
    let (mut parts, mut rest) = (Vec::new(), template);
    while let Some(brace) = rest.find(['{', '}']) {
        let (text, marked) = rest.split_at(brace);
        parts.push(Rule::literal(text));
        if marked.starts_with("{{") || marked.starts_with("}}") {
            parts.push(Rule::literal(&marked[..1]));
            rest = &marked[2..];
            continue;
        }
        let inside = marked.strip_prefix('{').and_then(|inside| inside.split_once('}'));
        let (source, after) = inside.ok_or("a brace has no partner; write it twice to mean it")?;
        parts.push(expression(source).map_err(|problem| format!("in {{{source}}}: {problem}"))?);
        rest = after;
    }
    parts.push(Rule::literal(rest));
    parts.retain(|part| *part != Rule::literal(""));
    Ok(<[Rule; 1]>::try_from(parts).map_or_else(Rule::Sequence, |[only]| only))
}

fn expression(source: &str) -> Parsed {
    if source.len() > LONGEST_EXPRESSION {
        return Err(format!("it is over the limit of {LONGEST_EXPRESSION} characters"));
    }
    let mut parser = Parser { rest: source };
    let rule = parser.sum()?;
    match parser.rest.trim() {
        "" => Ok(rule),
        extra => Err(format!("`{extra}` is not understood")),
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn sum(&mut self) -> Parsed {
        self.chain(&[("+", Function::Add), ("-", Function::Subtract)], Self::product)
    }

    fn product(&mut self) -> Parsed {
        let operators =
            [("*", Function::Multiply), ("//", Function::Divide), ("%", Function::Remainder)];
        self.chain(&operators, Self::subscripted)
    }

    fn chain(
        &mut self,
        operators: &[(&str, Function)],
        operand: fn(&mut Self) -> Parsed,
    ) -> Parsed {
        let mut rule = operand(self)?;
        while let Some((_, function)) = operators.iter().find(|(sign, _)| self.eat(sign)) {
            rule = Rule::Apply(*function, vec![rule, operand(self)?]);
        }
        Ok(rule)
    }

    fn subscripted(&mut self) -> Parsed {
        let mut rule = self.atom()?;
        while self.eat("[") {
            let start = self.bound(":", 0)?;
            rule = match self.eat(":") {
                true => Rule::Apply(Function::Slice, vec![rule, start, self.bound("]", i64::MAX)?]),
                false => Rule::Apply(Function::Index, vec![rule, start]),
            };
            self.expect("]")?;
        }
        Ok(rule)
    }

    /// One end of a slice, which is left out if `closer` comes next.
    fn bound(&mut self, closer: &str, default: i64) -> Parsed {
        match self.rest.trim_start().starts_with(closer) {
            true => Ok(Rule::literal(default)),
            false => self.sum(),
        }
    }

    fn atom(&mut self) -> Parsed {
        if self.eat("(") {
            return self.bracketed();
        }
        if self.eat("-") {
            return Ok(Rule::Apply(
                Function::Subtract,
                vec![Rule::literal(0), self.subscripted()?],
            ));
        }
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && c != '_');
        let word;
        (word, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        if word.is_empty() {
            Err("a rule's name or a number is missing".into())
        } else if word.bytes().all(|byte| byte.is_ascii_digit()) {
            Ok(Rule::literal(word))
        } else if self.eat("(") {
            Ok(Rule::Apply(function(word)?, vec![self.bracketed()?]))
        } else {
            Ok(Rule::Name(word.to_owned()))
        }
    }

    fn bracketed(&mut self) -> Parsed {
        let rule = self.sum()?;
        self.expect(")").map(|()| rule)
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.eat(token) { Ok(()) } else { Err(format!("`{token}` is missing")) }
    }
}

const NAMED: [(&str, Function); 6] = [
    ("len", Function::Len),
    ("lower", Function::Lower),
    ("upper", Function::Upper),
    ("mix_case", Function::MixCase),
    ("reverse", Function::Reverse),
    ("shuffle", Function::Shuffle),
];

fn function(name: &str) -> Result<Function, String> {
    let found = NAMED.iter().find(|(known, _)| *known == name).map(|(_, function)| *function);
    let known = NAMED.map(|(known, _)| known).join(", ");
    found.ok_or_else(|| format!("there is no function `{name}`; there are {known}"))
}
