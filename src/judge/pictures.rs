//! Reads images, and makes the small pictures that a report shows of them.

use std::io::Cursor;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{
    ImageFormat, ImageReader, ImageResult, Limits, Rgb, RgbImage, Rgba, RgbaImage, imageops,
};

use crate::model::figure::Frame;

pub const MOST_PIXELS: u64 = 4096 * 4096;
/// The longest side of a picture.
const SIDE: u32 = 480;
/// A class's results hold three pictures for each failure, so a large PNG gives way to a small JPEG.
const LARGEST_PNG: usize = 24 << 10;
const JPEG_SIDE: u32 = 320;
const MARK: Rgb<u8> = Rgb([0xd0, 0x10, 0x30]);

/// The format of a file, by its first bytes, if it is one that is compared.
pub fn format_of(bytes: &[u8]) -> Option<ImageFormat> {
    image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled)
}

/// Its width and height, from its header alone.
pub fn dimensions(bytes: &[u8], format: ImageFormat) -> ImageResult<(u32, u32)> {
    ImageReader::with_format(Cursor::new(bytes), format).into_dimensions()
}

/// Eight bits to a channel. An image with over [`MOST_PIXELS`] is refused before it is read.
pub fn decode(bytes: &[u8], format: ImageFormat) -> ImageResult<RgbaImage> {
    let (width, height) = dimensions(bytes, format)?;
    let (mut reader, mut limits) =
        (ImageReader::with_format(Cursor::new(bytes), format), Limits::default());
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        limits.max_alloc = Some(0);
    }
    reader.limits(limits);
    Ok(reader.decode()?.into_rgba8())
}

/// A PNG file in base64, made small.
pub fn from_base64(text: &str) -> Option<RgbImage> {
    Some(small(&decode(&BASE64_STANDARD.decode(text).ok()?, ImageFormat::Png).ok()?))
}

/// The image on white, no larger than a report shows it.
pub fn small(image: &RgbaImage) -> RgbImage {
    let (width, height) = image.dimensions();
    let on_white = RgbImage::from_fn(width, height, |x, y| {
        let Rgba([red, green, blue, alpha]) = *image.get_pixel(x, y);
        Rgb([red, green, blue].map(|value| lightened(value, alpha)))
    });
    within(on_white, SIDE)
}

fn within(picture: RgbImage, most: u32) -> RgbImage {
    let (width, height) = picture.dimensions();
    let longest = width.max(height);
    let scaled = |side| (u64::from(side) * u64::from(most) / u64::from(longest)).max(1) as u32;
    match longest > most {
        true => imageops::thumbnail(&picture, scaled(width), scaled(height)),
        false => picture,
    }
}

/// `strength` is how much of the colour is kept, up to 255.
fn lightened(value: u8, strength: u8) -> u8 {
    255 - (u16::from(255 - value) * u16::from(strength) / 255) as u8
}

/// A pale grey copy, on which marks stand out.
pub fn faded(picture: &RgbImage) -> RgbImage {
    let mut faded = picture.clone();
    for Rgb(channels) in faded.pixels_mut() {
        let grey = channels.iter().map(|value| value / 3).sum();
        *channels = [lightened(grey, 110); 3];
    }
    faded
}

pub fn mark(picture: &mut RgbImage, x: i64, y: i64) {
    if let (Ok(x), Ok(y)) = (x.try_into(), y.try_into())
        && let Some(pixel) = picture.get_pixel_mut_checked(x, y)
    {
        *pixel = MARK;
    }
}

/// Draws a line round a frame, which may lie partly outside the picture.
pub fn outline(picture: &mut RgbImage, frame: Frame) {
    let [left, top, right, bottom] = frame.map(|edge| i64::from(edge).clamp(0, SIDE.into()));
    for gap in [3, 4] {
        let (left, top, right, bottom) = (left - gap, top - gap, right + gap, bottom + gap);
        let across = (left..=right).flat_map(|x| [(x, top), (x, bottom)]);
        for (x, y) in across.chain((top..=bottom).flat_map(|y| [(left, y), (right, y)])) {
            mark(picture, x, y);
        }
    }
}

/// A `data:` address. It is encoded afresh, so no byte of a student's file reaches a browser.
pub fn address(picture: &RgbImage) -> Option<String> {
    // A browser would blur an image of a few pixels as it enlarged it.
    let (width, height) = picture.dimensions();
    let times = (SIDE / width.max(height).max(1)).max(1);
    let picture =
        RgbImage::from_fn(width * times, height * times, |x, y| picture[(x / times, y / times)]);
    let (mut bytes, mut kind) = (Vec::new(), "png");
    let png =
        PngEncoder::new_with_quality(&mut bytes, CompressionType::Default, FilterType::NoFilter);
    picture.write_with_encoder(png).ok()?;
    if bytes.len() > LARGEST_PNG {
        let mut jpeg = Vec::new();
        let encoder = JpegEncoder::new_with_quality(&mut jpeg, 70);
        within(picture, JPEG_SIDE).write_with_encoder(encoder).ok()?;
        if jpeg.len() < bytes.len() {
            (bytes, kind) = (jpeg, "jpeg");
        }
    }
    Some(format!("data:image/{kind};base64,{}", BASE64_STANDARD.encode(bytes)))
}
