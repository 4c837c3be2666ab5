//! Times as people, spreadsheets and LMSs write them. One that could be read two ways is refused.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use jiff::ZonedDateTime;
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::TimeZone;
use regex::Regex;

use super::words;
use crate::base::fault::{Fault, Result};
use crate::base::patterns::pattern;

/// The orders in which people write a date, once all else is stripped from it.
const ORDERS: [&str; 7] =
    ["%Y/%m/%d", "%Y/%b/%d", "%Y/%d/%b", "%d/%b/%Y", "%b/%d/%Y", "%d/%m/%Y", "%m/%d/%Y"];
/// A year outside these is of another calendar, or is no year at all.
const YEARS: std::ops::Range<i16> = 1970..2200;

static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let clock = r"([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:[.,][0-9]+)?)?";
    // Some languages write 17.05 or 17h05.
    let other = r"\s([0-9]{1,2})[.h]([0-9]{2})(?:\s|$)";
    let half = r"(?:\s*([ap])\.?\s?m\b\.?|\s*Uhr)?";
    pattern(&format!(r"(?i)(?:(?:^|[^0-9]){clock}|{other}){half}"))
});

pub fn has_clock(text: &str) -> bool {
    CLOCK.is_match(text)
}

/// A time in a file's name, which cannot have colons: `2026-03-02-17-05-00`, `20260302_1705`.
pub fn in_file_name(text: &str, zone: &TimeZone) -> Result<ZonedDateTime> {
    let digits = format!("{:0<14}", text.replace(|c: char| !c.is_ascii_digit(), ""));
    let is_bare = !text.contains(|c: char| c == ':' || (c.is_alphabetic() && c != 'T'));
    match DateTime::strptime("%Y%m%d%H%M%S", digits)
        .ok()
        .filter(|it| is_bare && YEARS.contains(&it.year()))
    {
        Some(time) => place(text, time.date(), time.time(), "", Some(zone)),
        None => moment(text, Some(zone)),
    }
}

/// When something happened. `zone` serves if the text names none.
pub fn moment(text: &str, zone: Option<&TimeZone>) -> Result<ZonedDateTime> {
    match parts(text)? {
        (date, Some((time, _)), named) => place(text, date, time, named, zone),
        _ => Err(unreadable(text, "has no time of day")),
    }
}

/// The last second that is in time. A bare date lasts all day, and a time without seconds
/// lasts its whole minute.
pub fn deadline(text: &str, zone: Option<&TimeZone>) -> Result<ZonedDateTime> {
    let (date, clock, named) = parts(text)?;
    let time = match clock {
        Some((time, false)) => jiff::civil::time(time.hour(), time.minute(), 59, 0),
        Some((time, _)) => time,
        None => jiff::civil::time(23, 59, 59, 0),
    };
    place(text, date, time, named, zone)
}

pub fn show(time: &ZonedDateTime) -> String {
    time.strftime("%Y-%m-%d %H:%M:%S %:z").to_string()
}

/// A place where there is one, and otherwise the offset.
pub fn zone_name(time: &ZonedDateTime) -> String {
    time.time_zone().iana_name().map_or_else(|| time.strftime("%:z").to_string(), str::to_owned)
}

/// In full, as [`deadline`] and [`moment`] read it back.
pub fn typed(time: &ZonedDateTime) -> String {
    format!("{} {}", time.strftime("%Y-%m-%d %H:%M:%S"), zone_name(time))
}

/// "Mon 14 Sep 2026, 23:59"
pub fn spoken(time: &ZonedDateTime) -> String {
    time.strftime("%a %-d %b %Y, %H:%M").to_string()
}

/// The date, the time of day with whether it gave seconds, and the zone's text.
type TimeParts<'a> = (Date, Option<(Time, bool)>, &'a str);

fn parts(text: &str) -> Result<TimeParts<'_>> {
    let Some(clock) = CLOCK.captures(text) else {
        let is_zone = |word: &str| word.starts_with(char::is_alphabetic) && zone(word).is_some();
        let split = text.trim().rsplit_once(' ').filter(|(_, last)| is_zone(last));
        let (day, zone) = split.unwrap_or((text, ""));
        return Ok((date(day).map_err(|why| unreadable(text, why))?, None, zone));
    };
    let mut numbers = clock.iter().take(6).skip(1).flatten();
    let before = &text[..numbers.clone().next().map_or(0, |hour| hour.start())];
    let [hour, minute, second] = [(); 3].map(|()| numbers.next()?.as_str().parse::<i8>().ok());
    // Other languages have their own word for PM, after the time or before it.
    let after = text[clock.get_match().end()..].trim();
    let (half_after, last_word) = (words::is_afternoon(after), before.split_whitespace().last());
    let half = clock.get(6).map(|half| half.as_str().eq_ignore_ascii_case("p"));
    let hour = match (hour, half.or(half_after).or_else(|| words::is_afternoon(last_word?))) {
        (Some(hour @ 1..=12), Some(is_afternoon)) => hour % 12 + 12 * i8::from(is_afternoon),
        (hour, _) => hour.unwrap_or_default(),
    };
    let time = Time::new(hour, minute.unwrap_or_default(), second.unwrap_or_default(), 0)
        .map_err(|_| unreadable(text, "is not a time of day"))?;
    let date = date(before).map_err(|why| unreadable(text, why))?;
    Ok((date, Some((time, second.is_some())), if half_after.is_some() { "" } else { after }))
}

fn date(text: &str) -> Result<Date, &'static str> {
    let words = words::split(text);
    let numbers = |words: &[String]| {
        words.iter().filter(|word| word.starts_with(char::is_numeric)).cloned().collect::<Vec<_>>()
    };
    let months = words::months(&words);
    // Each date that the text could mean, with whether the text also names its day of the week.
    let mut dates = BTreeSet::new();
    for (month, at) in &months {
        let name = jiff::civil::date(2000, month.number, 1).strftime("%b").to_string();
        let bare = [numbers(&words[..at.start]), vec![name], numbers(&words[at.end..])].concat();
        let others = [&words[..at.start], &words[at.end..]].concat();
        let fits = |date: Date| (month.language.names_weekday(date.weekday(), &others), date);
        dates.extend(in_any_order(&bare).map(fits));
    }
    if dates.is_empty() {
        // Where a date is written with dots, the day comes first.
        let most = if text.contains('.') { 1 } else { ORDERS.len() };
        dates.extend(in_any_order(&numbers(&words)).take(most).map(|date| (false, date)));
    }
    let (best, date) = dates.pop_last().ok_or("is not a day of the calendar that can be read")?;
    match dates.last() {
        Some((fits, _)) if *fits == best && months.is_empty() => {
            Err("could have the day or the month first")
        }
        Some((fits, _)) if *fits == best => Err("names another month in each of two languages"),
        _ => Ok(date),
    }
}

fn in_any_order(pieces: &[String]) -> impl Iterator<Item = Date> + use<> {
    // A space in a format also matches no space, and would let `3 2026` be read as `3 20 26`.
    let text = pieces.join("/");
    ORDERS.into_iter().filter_map(move |order| {
        let read =
            |order: &str| Date::strptime(order, &text).ok().filter(|it| YEARS.contains(&it.year()));
        read(order).or_else(|| read(&order.replace("/%Y", "/%y")))
    })
}

/// An offset or a place. `EST` is neither: people write it in summer too.
pub fn zone(text: &str) -> Option<TimeZone> {
    let text = text.trim_start_matches("UTC").trim_start_matches("GMT").trim();
    if matches!(text, "" | "Z" | "z") {
        return Some(TimeZone::UTC);
    }
    let is_clear = text.starts_with(['+', '-']) || text.contains('/');
    is_clear.then(|| DateTimeParser::new().parse_time_zone(text).ok()).flatten()
}

fn place(
    text: &str,
    date: Date,
    time: Time,
    named: &str,
    usual: Option<&TimeZone>,
) -> Result<ZonedDateTime> {
    // In `-05:00[America/Toronto]` the place says more.
    let named = named.split_once('[').map_or(named, |(_, place)| place.trim_end_matches(']'));
    let zone = match named {
        "" => usual.cloned().ok_or_else(|| unreadable(text, "has no time zone"))?,
        _ => zone(named).ok_or_else(|| unreadable(text, "has a time zone that is not known"))?,
    };
    date.to_datetime(time).to_zoned_datetime(zone).map_err(|_| unreadable(text, "is out of range"))
}

fn unreadable(text: &str, why: &str) -> Fault {
    Fault::new(format!("`{}` {why}", text.escape_debug()))
        .help("write it like 2026-03-02 17:00 America/Toronto, or 2026-03-02T17:00-05:00")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_spellings_name_one_moment() {
        let toronto = zone("America/Toronto");
        for text in [
            "2026-03-14T17:05:00-04:00",
            "2026-03-14 21:05:00.123456000 Z",
            "2026-03-14 14:05 -0700",
            "2026-03-14T17:05-04:00[America/Toronto]",
            "2026/3/14 21:05 UTC",
            "Saturday, 14 March 2026, 5:05 PM",
            "Mar 14, 2026 at 5:05pm",
            "3/14/26 17:05",
            "14.03.2026 22:05 Europe/Berlin",
            "Samstag, 14. März 2026, 17:05",
            "samedi 14 mars 2026, 17h05",
            "sábado, 14 de marzo de 2026, 5:05 p. m.",
            "sábado, 14 mar. 2026, 17:05",
            "Sobota, 14. března 2026, 17.05",
            "lauantai 14. maaliskuuta 2026, 17.05",
            "суббота, 14 марта 2026, 17:05",
            "Σάββατο, 14 Μαρτίου 2026, 5:05 μμ",
            "2026. március 14., szombat, 17:05",
            "2026年 03月 14日(土曜日) 17:05",
            "2026年3月14日 星期六 下午5:05",
            "Thứ Bảy, 14 tháng 3 2026, 5:05 PM",
        ] {
            let read = moment(text, toronto.as_ref()).unwrap().timestamp();
            assert_eq!(read.to_string(), "2026-03-14T21:05:00Z", "{text}");
        }
    }

    #[test]
    fn the_weekday_says_which_language_a_month_is_in() {
        let day = |text| date(text).map(|date| date.to_string());
        assert_eq!(day("poniedziałek, 2 listopada 2026").unwrap(), "2026-11-02");
        assert_eq!(day("petak, 2. listopada 2026.").unwrap(), "2026-10-02");
        assert_eq!(day("mar. 3 févr. 2026").unwrap(), "2026-02-03");
        assert_eq!(day("Sept 3, 2026").unwrap(), "2026-09-03");
        assert_eq!(day("štvrtok 3. septembra 2026").unwrap(), "2026-09-03");
        assert_eq!(day("2026. gada 3. janvāris").unwrap(), "2026-01-03");
        assert!(day("2 listopada 2026").is_err() && day("3 Unknown 2026").is_err());
    }

    #[test]
    fn what_is_unclear_is_refused() {
        for (text, why) in [
            ("03/04/2026 17:00 UTC", "day or the month"),
            ("2026-07-01 17:00 EST", "not known"),
            ("2026-07-01 17:00", "no time zone"),
            ("2026-02-30 17:00 UTC", "calendar"),
            ("2026-07-01 UTC", "no time of day"),
        ] {
            assert!(moment(text, None).unwrap_err().cause.contains(why), "{text}");
        }
    }

    #[test]
    fn a_deadline_lasts_as_long_as_people_expect() {
        let last = |text| deadline(text, None).unwrap().time().to_string();
        assert_eq!(last("2026-03-02 Asia/Tokyo"), "23:59:59");
        assert_eq!(last("2026-03-02 11:59 PM UTC"), "23:59:59");
        assert_eq!(last("2026-03-02 23:59:00 UTC"), "23:59:00");
        assert_eq!(last("2026-03-02 12:00 AM UTC"), "00:00:59");
    }
}
