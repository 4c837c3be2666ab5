//! Reads the request that language/compiled/request.rs describes, and gives each argument the type
//! that its parameter has.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt::Debug;
use std::hash::Hash;

pub struct Given {
    tag: char,
    /// A number's digits, or a string.
    pub text: String,
    pub items: Vec<Given>,
}

pub fn read_all(mut request: &[u8]) -> Vec<Given> {
    let mut values = Vec::new();
    while !request.is_empty() {
        values.push(read(&mut request));
    }
    values
}

fn read(request: &mut &[u8]) -> Given {
    let tag = word(request).remove(0);
    let mut text = word(request);
    let count = text.parse().unwrap_or(0);
    let items = match tag {
        'l' | 't' | 'e' => (0..count).map(|_| read(request)).collect(),
        'd' => (0..2 * count).map(|_| read(request)).collect(),
        _ => Vec::new(),
    };
    if tag == 's' {
        text = take(request, count);
    }
    Given { tag, text, items }
}

fn word(request: &mut &[u8]) -> String {
    take(request, request.iter().take_while(|byte| **byte != b' ').count())
}

/// It also passes over the space after the bytes.
fn take(request: &mut &[u8], length: usize) -> String {
    let text = String::from_utf8_lossy(&request[..length]).into_owned();
    *request = &request[length + 1..];
    text
}

impl Given {
    pub fn is_true(&self) -> bool {
        self.text == "1"
    }

    fn of(&self, tags: &str) -> Option<&Self> {
        tags.contains(self.tag).then_some(self)
    }

    fn each<T: Argument, All: FromIterator<T>>(&self) -> Option<All> {
        self.of("lte")?.items.iter().map(T::from_given).collect()
    }

    fn pairs<K: Argument, V: Argument, All: FromIterator<(K, V)>>(&self) -> Option<All> {
        let pairs = self.of("d")?.items.chunks(2);
        pairs.map(|pair| K::from_given(&pair[0]).zip(V::from_given(&pair[1]))).collect()
    }
}

pub trait Argument: Debug + Sized {
    /// `None` if this type cannot hold it.
    fn from_given(given: &Given) -> Option<Self>;
}

macro_rules! arguments {
    ($given:ident; $([$($generics:tt)*] $kind:ty => $value:expr;)*) => {$(
        impl<$($generics)*> Argument for $kind {
            fn from_given($given: &Given) -> Option<Self> {
                $value
            }
        }
    )*};
}

macro_rules! numbers {
    ($tags:literal: $($kind:ty)*) => {
        arguments! { given; $([] $kind => given.of($tags)?.text.parse().ok();)* }
    };
}

macro_rules! tuples {
    ($(($($item:ident)*))*) => {
        arguments! { given; $([$($item: Argument),*] ($($item,)*) => {
            let mut items = given.of("lt")?.items.iter();
            let tuple = ($($item::from_given(items.next()?)?,)*);
            items.next().is_none().then_some(tuple)
        };)* }
    };
}

numbers!("ic": i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
numbers!("if": f32 f64);
tuples!((A) (A B) (A B C) (A B C D));

// What a reference points to is never freed, because the process ends after the call.
arguments! { given;
    [] bool => Some(given.of("b")?.is_true());
    [] char => match given.of("c") {
        Some(code) => char::from_u32(code.text.parse().ok()?),
        None => given.of("s")?.text.parse().ok(),
    };
    [] String => Some(given.of("s")?.text.clone());
    [] &str => Some(Box::leak(String::from_given(given)?.into_boxed_str()));
    [T: Argument] &T => Some(Box::leak(Box::<T>::from_given(given)?));
    [T: Argument] &mut T => Some(Box::leak(Box::<T>::from_given(given)?));
    [T: Argument] &[T] => Some(Vec::<T>::from_given(given)?.leak());
    [T: Argument] &mut [T] => Some(Vec::<T>::from_given(given)?.leak());
    [T: Argument] Box<T> => T::from_given(given).map(Box::new);
    [T: Argument] Option<T> => match given.tag {
        'n' => Some(None),
        _ => T::from_given(given).map(Some),
    };
    [T: Argument] Vec<T> => given.each();
    [T: Argument] VecDeque<T> => given.each();
    [T: Argument, const N: usize] [T; N] => Vec::<T>::from_given(given)?.try_into().ok();
    [T: Argument + Eq + Hash] HashSet<T> => given.each();
    [T: Argument + Ord] BTreeSet<T> => given.each();
    [K: Argument + Eq + Hash, V: Argument] HashMap<K, V> => given.pairs();
    [K: Argument + Ord, V: Argument] BTreeMap<K, V> => given.pairs();
}
