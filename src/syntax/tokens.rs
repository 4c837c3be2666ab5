//! A node's text, as the words and signs that it is made of.

use super::node::Node;
use super::role::Role;

impl<'a> Node<'a> {
    /// Its words and signs, without comments. A literal is one token.
    pub fn tokens(self) -> impl Iterator<Item = Self> {
        let is_whole = |node: Self| node.is_any(&[Role::Comment, Role::Text, Role::Character]);
        let tokens = self.walk(is_whole).filter(move |node| node.is_leaf() || is_whole(*node));
        tokens.filter(|node| !node.is(Role::Comment) && !node.text().trim().is_empty())
    }

    pub fn is_keyword(self) -> bool {
        self.is_leaf() && !self.is_part() && self.text().starts_with(char::is_alphabetic)
    }

    /// Whether it is the words or a quote of a string literal.
    pub fn is_inside_text(self) -> bool {
        self.parent().is_some_and(|parent| parent.is(Role::Text))
    }

    /// Its tokens with nothing between them.
    pub fn compact(self) -> String {
        self.tokens().map(Self::text).collect()
    }

    /// The names in a token. A literal has none, and the body of a C macro may have many.
    pub fn words(self) -> impl Iterator<Item = &'a str> {
        let text = if self.is_any(&[Role::Text, Role::Character]) { "" } else { self.text() };
        text.split(|c: char| !c.is_alphanumeric() && !"_$".contains(c)).filter(|it| !it.is_empty())
    }

    /// What stands between the quotes of a string literal, if it has no escape and no code.
    pub fn plain_text(self) -> Option<&'a str> {
        let is_quote = |c| "\"'`".contains(c);
        let quoted = self.text().trim_start_matches(char::is_alphanumeric);
        let is_plain = self.is(Role::Text)
            && !quoted.contains('\\')
            && self.all(Role::Identifier).next().is_none();
        is_plain.then(|| quoted.trim_matches(is_quote))
    }
}
