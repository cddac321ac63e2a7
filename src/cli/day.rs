//! A day, as people type it.

use jiff::civil::{Date, Weekday};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

use crate::text::pattern;

pub fn parse(text: &str) -> Result<Date, &'static str> {
    let today = Timestamp::now().to_zoned_datetime(TimeZone::UTC).date();
    match read(text, today) {
        Some(day) if day > today.saturating_add(Span::new().days(1)) => {
            Err("that day is still to come; give one on which the build worked")
        }
        Some(day) => Ok(day),
        None => {
            Err("expected a day such as 2025-03-01, '1 March 2025', 'March 2025' or '3 weeks ago'")
        }
    }
}

/// A month stands for its first day. With no year, it is the last one that has begun.
fn read(text: &str, today: Date) -> Option<Date> {
    let exact = text.trim().parse().ok();
    let exact = exact
        .or_else(|| Some(text.parse::<Timestamp>().ok()?.to_zoned_datetime(TimeZone::UTC).date()));
    let lower = text.to_ascii_lowercase().replace(',', " ");
    let lower = pattern!("([0-9])(?:st|nd|rd|th)").replace(&lower, "$1");
    let words = lower.split_whitespace().filter(|word| !["in", "on", "of"].contains(word));
    let words: Vec<&str> = words.collect();
    let named = |text: String| {
        let forms = ["%d %B %Y", "%B %d %Y", "%d %b %Y", "%b %d %Y", "%Y/%m/%d", "%d %Y-%m"];
        // `Feb 2021` is not the 20th of February in the year 21.
        forms.iter().flat_map(|form| Date::strptime(form, &text)).find(|day| day.year() > 1990)
    };
    let plain = words.strip_prefix(&["last"]).unwrap_or(&words).join(" ");
    let with_year = |year: i16| {
        let day = named(format!("{plain} {year}")).or_else(|| named(format!("1 {plain} {year}")));
        day.filter(|day| *day <= today)
    };
    let whole = || named(plain.clone()).or_else(|| named(format!("1 {plain}")));
    exact
        .or_else(|| relative(&words, today))
        .or_else(whole)
        .or_else(|| with_year(today.year()).or_else(|| with_year(today.year() - 1)))
}

fn relative(words: &[&str], today: Date) -> Option<Date> {
    const NUMBERS: [&str; 10] =
        ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    const WEEKDAYS: [&str; 7] =
        ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
    if let [name] | ["last", name] = words
        && let Some(at) = WEEKDAYS.iter().position(|day| day == name)
    {
        let weekday = Weekday::from_monday_zero_offset(at.try_into().ok()?).ok()?;
        return today.nth_weekday(-1, weekday).ok();
    }
    let span = match words {
        ["today"] => "0 days".to_owned(),
        ["yesterday"] => "1 day".to_owned(),
        ["last", unit] | ["a", unit, "ago"] => format!("1 {unit}"),
        [number, unit, "ago"] => match NUMBERS.iter().position(|word| word == number) {
            Some(at) => format!("{} {unit}", at + 1),
            None => format!("{number} {unit}"),
        },
        [span, "ago"] | [span] => (*span).to_owned(),
        _ => return None,
    };
    // `3m` would be minutes, and a few minutes name no earlier day.
    let span = span.parse::<Span>().ok().filter(|span| span.get_minutes() == 0)?;
    today.checked_sub(span).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_are_read_as_people_type_them() {
        let today = jiff::civil::date(2025, 6, 18);
        for (text, day) in [
            ("2025-03-01", "2025-03-01"),
            ("2025-03-01T10:00:00Z", "2025-03-01"),
            ("2025/03/01", "2025-03-01"),
            ("2025-03", "2025-03-01"),
            ("March 2nd, 2024", "2024-03-02"),
            ("2 Mar 2024", "2024-03-02"),
            ("Feb 2021", "2021-02-01"),
            ("March 2024", "2024-03-01"),
            ("in March", "2025-03-01"),
            ("March 5", "2025-03-05"),
            ("October", "2024-10-01"),
            ("3 weeks ago", "2025-05-28"),
            ("two months ago", "2025-04-18"),
            ("last week", "2025-06-11"),
            ("last Friday", "2025-06-13"),
            ("yesterday", "2025-06-17"),
            ("10d", "2025-06-08"),
        ] {
            assert_eq!(
                read(text, today).map(|day| day.to_string()).as_deref(),
                Some(day),
                "{text}"
            );
        }
        for text in ["", "soon", "03/01/2025", "3m", "2025-02-30", "99999999 years ago"] {
            assert_eq!(read(text, today), None, "{text}");
        }
    }
}
