//! The few words of other languages that an LMS puts in its files: months, weekdays, the halves
//! of the day and "no". They come from the GNU C library's locales.

use std::collections::HashMap;
use std::sync::LazyLock;

use jiff::civil::Weekday;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub struct Vocabulary {
    /// Full names in two grammatical forms, and short names. January comes first.
    months: [&'static [&'static str]; 3],
    /// Full and short names. Sunday comes first.
    weekdays: [&'static [&'static str]; 2],
    halves_of_day: &'static [&'static str],
    no: Option<&'static str>,
}

macro_rules! vocabularies {
    ($($locale:ident)*) => {
        &[$({
            use pure_rust_locales::$locale::{LC_MESSAGES, LC_TIME::*};
            Vocabulary {
                months: [MON, if let Some(other) = ALT_MON { other } else { MON }, ABMON],
                weekdays: [DAY, ABDAY],
                halves_of_day: AM_PM,
                no: LC_MESSAGES::NOSTR,
            }
        }),*]
    };
}

const LANGUAGES: &[Vocabulary] = vocabularies!(
    en_US af_ZA ar_EG ar_JO az_AZ be_BY bg_BG bn_BD bs_BA ca_ES cs_CZ cy_GB da_DK de_AT de_DE el_GR
    es_ES et_EE eu_ES fi_FI fr_FR ga_IE gl_ES he_IL hi_IN hr_HR hu_HU hy_AM id_ID is_IS it_IT ja_JP
    ka_GE kk_KZ ko_KR lt_LT lv_LV mk_MK ms_MY nb_NO nl_NL nn_NO pl_PL pt_BR pt_PT ro_RO ru_RU sk_SK
    sl_SI sq_AL sr_RS sr_RS_latin sv_SE sw_KE ta_IN th_TH tr_TR uk_UA uz_UZ vi_VN zh_CN zh_TW
);

/// A month that some language calls by a name.
#[derive(Clone, Copy)]
pub struct Month {
    /// January is 1.
    pub number: i8,
    pub language: &'static Vocabulary,
    is_short: bool,
}

static MONTHS: LazyLock<HashMap<Vec<String>, Vec<Month>>> = LazyLock::new(|| {
    let mut months: HashMap<_, Vec<_>> = HashMap::new();
    for language in LANGUAGES {
        for (form, names) in language.months.iter().enumerate() {
            let named = (1..).zip(*names).filter(|(_, name)| name.contains(char::is_alphabetic));
            for (number, name) in named {
                let month = Month { number, language, is_short: form == 2 };
                months.entry(split(name)).or_default().push(month);
            }
        }
    }
    months
});

/// The runs of letters and the runs of digits in a text, in lower case and without accents.
pub fn split(text: &str) -> Vec<String> {
    let bare = text.nfkd().filter(|c| !is_combining_mark(*c)).flat_map(char::to_lowercase);
    let bare: Vec<_> = bare.collect();
    let runs = bare.chunk_by(|a, b| {
        (a.is_alphabetic(), a.is_numeric()) == (b.is_alphabetic(), b.is_numeric())
    });
    runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter).collect()
}

/// Each month that the words could name, with the places of the words that name it. Full names
/// count before short ones, since the French for Tuesday starts like March.
pub fn months(words: &[String]) -> Vec<(Month, std::ops::Range<usize>)> {
    let spans = (1..=2).flat_map(|length| (length..=words.len()).map(move |end| end - length..end));
    let mut found = Vec::new();
    for span in spans {
        let months = MONTHS.get(&words[span.clone()]).into_iter().flatten();
        found.extend(months.map(|month| (*month, span.clone())));
    }
    if found.iter().any(|(month, _)| !month.is_short) {
        found.retain(|(month, _)| !month.is_short);
    }
    if found.is_empty() {
        // Finnish adds an ending to the name, Slovak changes the ending, and Hebrew adds a prefix.
        for (name, months) in MONTHS.iter().filter(|(name, _)| name.len() == 1) {
            let stem = name[0].strip_suffix("er").unwrap_or(&name[0]);
            let has_name = |word: &String| word.starts_with(stem) || word.ends_with(&name[0]);
            let Some(at) = words.iter().position(has_name) else { continue };
            found.extend(months.iter().filter(|m| !m.is_short).map(|m| (*m, at..at + 1)));
        }
    }
    found
}

impl Vocabulary {
    pub fn names_weekday(&self, weekday: Weekday, words: &[String]) -> bool {
        let names =
            self.weekdays.map(|names| split(names[weekday.to_sunday_zero_offset() as usize]));
        names.iter().any(|name| name.iter().all(|word| words.contains(word)))
    }
}

/// Whether a word means PM, if it means either AM or PM.
pub fn is_afternoon(word: &str) -> Option<bool> {
    static HALVES: LazyLock<HashMap<String, bool>> = LazyLock::new(|| {
        let halves =
            LANGUAGES.iter().flat_map(|language| language.halves_of_day.iter().zip([false, true]));
        halves
            .map(|(name, is_pm)| (split(name).concat(), is_pm))
            .filter(|(name, _)| !name.is_empty())
            .collect()
    });
    HALVES.get(&split(word).concat()).copied()
}

pub fn is_no(word: &str) -> bool {
    static WORDS: LazyLock<Vec<Vec<String>>> = LazyLock::new(|| {
        // These are the words on a form in Chinese and Korean, where the locales have others.
        let words = LANGUAGES.iter().filter_map(|language| language.no).chain(["否", "아니오"]);
        words.map(split).collect()
    });
    WORDS.contains(&split(word))
}
