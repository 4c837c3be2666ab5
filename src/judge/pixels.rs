//! Compares two images by their pixels, and says where they differ.

use image::{ImageError, ImageFormat, Rgba, RgbaImage};

use super::Stream;
use super::pictures::{self, MOST_PIXELS};
use crate::base::fault::Fault;
use crate::base::text::{clip, count, grouped};
use crate::model::{Blame, Case, Judgement, Outcome, Pictures, Verdict};

/// A pixel of the student's image, as it would be without some slip.
type Undo = fn(&RgbaImage, u32, u32) -> Rgba<u8>;

const SLIPS: [(&str, Undo); 5] = [
    ("It is upside down: its rows are in reverse order.", |it, x, y| it[(x, it.height() - 1 - y)]),
    ("It is mirrored: each row is in reverse order.", |it, x, y| it[(it.width() - 1 - x, y)]),
    ("It is turned by 180 degrees.", |it, x, y| it[(it.width() - 1 - x, it.height() - 1 - y)]),
    ("Its red and its blue have changed places.", |it, x, y| {
        let Rgba([red, green, blue, alpha]) = it[(x, y)];
        Rgba([blue, green, red, alpha])
    }),
    ("Its colours are inverted.", |it, x, y| {
        let Rgba([red, green, blue, alpha]) = it[(x, y)];
        Rgba([!red, !green, !blue, alpha])
    }),
];

/// The format of expected output that is an image. Text may also begin with `BM` or `P1`.
pub fn image_format(bytes: &[u8]) -> Option<ImageFormat> {
    pictures::format_of(bytes).filter(|format| pictures::dimensions(bytes, *format).is_ok())
}

/// A warning if some cases have `pixels`, and none of them expects an image.
pub fn without_image<'a>(all: impl Iterator<Item = (&'a Case, &'a Outcome)>) -> Option<String> {
    let mut compared = Vec::new();
    for (case, outcome) in all.flat_map(|(case, outcome)| case.runs(outcome)) {
        let streams = outcome.files.keys().cloned().map(Stream::File).chain([Stream::Stdout]);
        let by_pixels = streams.filter(|stream| stream.leniency(case).pixels.is_some());
        compared.extend(by_pixels.map(|stream| stream.text(outcome)));
    }
    (!compared.is_empty() && compared.iter().all(|bytes| image_format(bytes).is_none())).then(|| {
        "The reference writes no PNG, BMP, PPM or JPEG image, so `pixels` has no effect, and its \
         output is compared byte for byte."
            .to_owned()
    })
}

/// `most` is the most by which a channel may differ. `None` if the images are alike.
pub fn difference(
    stream: &Stream,
    (expected, format): (&[u8], ImageFormat),
    actual: &[u8],
    most: u8,
) -> Option<Judgement> {
    if expected == actual {
        return None;
    }
    let name = if *stream == Stream::Stdout { "The output".to_owned() } else { stream.name() };
    let wanted = match pictures::decode(expected, format) {
        Ok(image) => image,
        Err(error) => return Some(Fault::new(unreadable("the expected image", &error)).into()),
    };
    let own_format = pictures::format_of(actual);
    let is_named =
        matches!(stream, Stream::File(path) if ImageFormat::from_path(path).ok() == Some(format));
    let given = match own_format {
        _ if actual.is_empty() => Err(format!("{name} is empty; it should be an image")),
        None => Err(format!("{name} does not begin as {} does", described(format))),
        Some(own) if own != format && is_named => {
            Err(format!("{name} holds {}, and should hold {}", described(own), described(format)))
        }
        Some(own) => pictures::decode(actual, own).map_err(|error| unreadable(&name, &error)),
    };
    let (mut judgement, marked) = match &given {
        Err(flaw) => (Judgement::new(Verdict::WrongOutput, format!("{flaw}.")), None),
        Ok(given) if given.dimensions() != wanted.dimensions() => {
            let [(width, height), (right_width, right_height)] =
                [given, &wanted].map(RgbaImage::dimensions);
            let message = format!(
                "{name} is {width} pixels wide and {height} high; it should be {right_width} wide \
                 and {right_height} high."
            );
            (Judgement::new(Verdict::WrongOutput, message), None)
        }
        Ok(given) => {
            let (judgement, marked) = wrong_pixels(&name, &wanted, given, most)?;
            (judgement, pictures::address(&marked))
        }
    };
    judgement.evidence.pictures = Pictures {
        expected: pictures::address(&pictures::small(&wanted)),
        actual: given.ok().and_then(|given| pictures::address(&pictures::small(&given))),
        difference: marked,
    };
    Some(judgement)
}

/// The two have the same size. The picture marks each wrong pixel, however much it is scaled down.
fn wrong_pixels(
    name: &str,
    wanted: &RgbaImage,
    given: &RgbaImage,
    most: u8,
) -> Option<(Judgement, image::RgbImage)> {
    let wrong = || {
        let all = wanted.enumerate_pixels().zip(given.pixels());
        let gaps = all.map(|((x, y, wanted), given)| (x, y, gap(*wanted, *given)));
        gaps.filter(|(.., gap)| *gap > most)
    };
    let (x, y, _) = wrong().next()?;
    let mut marked = pictures::faded(&pictures::small(given));
    let ((width, height), (small_width, small_height)) = (given.dimensions(), marked.dimensions());
    let scaled = |x: u32, y: u32| {
        let along = |at, small, whole| i64::from(at) * i64::from(small) / i64::from(whole);
        (along(x, small_width, width), along(y, small_height, height))
    };
    let (mut number, mut widest, mut left, mut right, mut bottom) = (0, 0, x, x, y);
    for (x, y, gap) in wrong() {
        (number, widest) = (number + 1, gap.max(widest));
        (left, right, bottom) = (left.min(x), right.max(x), y);
        let (x, y) = scaled(x, y);
        pictures::mark(&mut marked, x, y);
    }
    let all = wanted.pixels().len();
    // A few specks in a large picture would be overlooked.
    if number * 1000 < all {
        let ((left, top), (right, bottom)) = (scaled(left, y), scaled(right, bottom));
        pictures::outline(&mut marked, [left, top, right, bottom].map(|edge| edge as i32));
    }

    let is_whole = (left, y, right + 1, bottom + 1) == (0, 0, width, height);
    let place = match number == 1 || is_whole {
        true => String::new(),
        false => format!(", in {} and {}", span("row", y, bottom), span("column", left, right)),
    };
    let (is, should) = (given[(x, y)], wanted[(x, y)]);
    let channels = if is[3] == 255 && should[3] == 255 { 3 } else { 4 };
    let [is, should] = [is, should].map(|pixel| format!("{:?}", &pixel.0[..channels]));
    let message = format!(
        "{name} is wrong in {} of {}{place}. The pixel at row {y}, column {x} is {is}; it should be \
         {should}.",
        grouped(number),
        count(all, "pixel"),
    );
    let mut judgement = Judgement::new(Verdict::WrongOutput, message);
    let order = if channels == 3 { "red, green, blue" } else { "red, green, blue, opacity" };
    let allowed = if most > 0 { format!(", and {most} is allowed") } else { String::new() };
    judgement.evidence.details = vec![
        "Rows and columns count from 0, at the top left.".to_owned(),
        format!("A pixel is [{order}], each from 0 to 255."),
        format!("The largest difference is {widest}{allowed}."),
    ];
    let fits = |undo: Undo| {
        wanted.enumerate_pixels().all(|(x, y, pixel)| gap(*pixel, undo(given, x, y)) <= most)
    };
    if let Some((slip, _)) = SLIPS.into_iter().find(|(_, undo)| fits(*undo)) {
        (judgement.evidence.advice, judgement.evidence.blame) = (Some(slip.into()), Blame::Known);
    }
    Some((judgement, marked))
}

/// The colour of a pixel that cannot be seen does not count.
fn gap(Rgba(a): Rgba<u8>, Rgba(b): Rgba<u8>) -> u8 {
    let gaps = a.into_iter().zip(b).map(|(a, b)| a.abs_diff(b));
    if a[3] == 0 && b[3] == 0 { 0 } else { gaps.max().unwrap_or(0) }
}

fn span(noun: &str, first: u32, last: u32) -> String {
    if first == last { format!("{noun} {first}") } else { format!("{noun}s {first} to {last}") }
}

fn described(format: ImageFormat) -> &'static str {
    match format {
        ImageFormat::Png => "a PNG image",
        ImageFormat::Bmp => "a BMP image",
        ImageFormat::Jpeg => "a JPEG image",
        _ => "a PPM image",
    }
}

fn unreadable(name: &str, error: &ImageError) -> String {
    let reason = match error {
        ImageError::Limits(_) => {
            format!("it has over the limit of {} pixels", grouped(MOST_PIXELS as usize))
        }
        ImageError::IoError(_) => "it ends before its last pixel".to_owned(),
        other => {
            let inner = std::error::Error::source(other).map(ToString::to_string);
            clip(inner.unwrap_or_else(|| other.to_string()).trim_end_matches('.'), 200)
        }
    };
    format!("{name} cannot be read as an image: {reason}")
}
