//! Times as people, spreadsheets and LMSs write them. One that could be read two ways is refused.

use std::sync::LazyLock;

use jiff::ZonedDateTime;
use jiff::civil::{Date, Time};
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::TimeZone;
use regex::Regex;

use crate::base::fault::{Fault, Result};

/// The orders in which people write a date, once all else is stripped from it.
const ORDERS: [&str; 6] = ["%Y %m %d", "%Y %b %d", "%d %b %Y", "%b %d %Y", "%d %m %Y", "%m %d %Y"];

static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let clock = r"([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:[.,][0-9]+)?)?(?:\s*([ap])\.?m\b\.?)?";
    Regex::new(&format!(r"(?i)(?:T|\b){clock}")).expect("the pattern is valid")
});

/// When something happened. `zone` serves if the text names none.
pub fn moment(text: &str, zone: Option<&TimeZone>) -> Result<ZonedDateTime> {
    match parts(text)? {
        (date, Some((time, _)), named) => place(text, date, time, named, zone),
        _ => Err(unreadable(text, "has no time of day")),
    }
}

/// The last second that is in time. A bare date lasts all day, and 23:59 a whole minute.
pub fn deadline(text: &str, zone: Option<&TimeZone>) -> Result<ZonedDateTime> {
    let (date, clock, named) = parts(text)?;
    let time = match clock {
        Some((time, false)) if time.minute() == 59 => jiff::civil::time(time.hour(), 59, 59, 0),
        Some((time, _)) => time,
        None => jiff::civil::time(23, 59, 59, 0),
    };
    place(text, date, time, named, zone)
}

pub fn show(time: &ZonedDateTime) -> String {
    time.strftime("%Y-%m-%d %H:%M:%S %:z").to_string()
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
    let field = |index| clock.get(index).and_then(|digits| digits.as_str().parse::<i8>().ok());
    let hour = match (field(1), clock.get(4).map(|half| half.as_str().eq_ignore_ascii_case("p"))) {
        (Some(hour @ 1..=12), Some(is_afternoon)) => hour % 12 + 12 * i8::from(is_afternoon),
        (hour, _) => hour.unwrap_or_default(),
    };
    let time = Time::new(hour, field(2).unwrap_or_default(), field(3).unwrap_or_default(), 0)
        .map_err(|_| unreadable(text, "is not a time of day"))?;
    let span = clock.get_match();
    let date = date(&text[..span.start()]).map_err(|why| unreadable(text, why))?;
    Ok((date, Some((time, field(3).is_some())), text[span.end()..].trim()))
}

fn date(text: &str) -> Result<Date, &'static str> {
    static PIECE: LazyLock<Regex> = LazyLock::new(|| {
        let months = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec";
        Regex::new(&format!(r"(?i)[0-9]+|{months}")).expect("the pattern is valid")
    });
    let bare = PIECE.find_iter(text).map(|piece| piece.as_str()).collect::<Vec<_>>().join(" ");
    let read = |order: &str| Date::strptime(order, &bare).ok().filter(|date| date.year() >= 1000);
    let short = |order: &str| read(&order.replace(" %Y", " %y"));
    let mut dates = ORDERS.into_iter().filter_map(|order| read(order).or_else(|| short(order)));
    let date = dates.next().ok_or("is not a day of the calendar")?;
    // Where a date is written with dots, the day comes first.
    let is_clear = text.contains('.') || dates.all(|other| other == date);
    is_clear.then_some(date).ok_or("could have the day or the month first")
}

/// An offset or a place. `EST` is neither: people write it in summer too.
fn zone(text: &str) -> Option<TimeZone> {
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
        ] {
            let read = moment(text, toronto.as_ref()).unwrap().timestamp();
            assert_eq!(read.to_string(), "2026-03-14T21:05:00Z", "{text}");
        }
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
        assert_eq!(last("2026-03-02 12:00 AM UTC"), "00:00:00");
    }
}
