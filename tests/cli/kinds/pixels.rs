//! `compare.pixels`. The programs only copy a file, so each test makes the images itself.
#![cfg(unix)]

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, Rgb, RgbImage, imageops};

use crate::support::{Project, judgements};

fn gradient() -> RgbImage {
    RgbImage::from_fn(40, 30, |x, y| Rgb([x as u8 * 6, y as u8 * 8, 30]))
}

fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn writing(name: &str, bytes: &[u8]) -> String {
    let escaped: String = bytes.iter().map(|byte| format!("\\{byte:03o}")).collect();
    format!("#!/bin/sh\nprintf '{escaped}' > {name}\n")
}

fn recorded(name: &str, bytes: &[u8], keys: &str) -> Project {
    let case = format!("[[case]]\nname = 'image'\nwrites = ['{name}']\n{keys}");
    Project::recorded(&writing(name, bytes), &case)
}

fn check(project: &Project, name: &str, bytes: &[u8]) -> String {
    judgements(&project.write("ex.sh", writing(name, bytes)).json("check ex").1).remove(0)
}

#[test]
fn other_bytes_for_the_same_pixels_pass() {
    let with_alpha = DynamicImage::from(gradient()).into_rgba8();
    let deep = DynamicImage::from(gradient()).into_rgb16();
    let values: Vec<_> = gradient().iter().map(u8::to_string).collect();
    let as_text = format!("P3\r\n# by hand\r\n40 30\r\n255\r\n{}", values.join("  "));
    let mut rounded = gradient();
    rounded.iter_mut().for_each(|value| *value += 2);
    for (name, format, other) in [
        ("a.png", ImageFormat::Png, encoded(deep, ImageFormat::Png)),
        ("a.bmp", ImageFormat::Bmp, encoded(with_alpha, ImageFormat::Bmp)),
        ("a.ppm", ImageFormat::Pnm, as_text.into_bytes()),
        ("a.png", ImageFormat::Png, encoded(rounded, ImageFormat::Png)),
        ("a.jpg", ImageFormat::Jpeg, [encoded(gradient(), ImageFormat::Jpeg), vec![0]].concat()),
    ] {
        let project = recorded(name, &encoded(gradient(), format), "compare.files.pixels = 2");
        assert_eq!(check(&project, name, &other), "pass", "{name}");
        let flipped = encoded(imageops::flip_vertical(&gradient()), format);
        assert!(check(&project, name, &flipped).starts_with("wrong-output"), "{name}");
    }
}

#[test]
fn each_kind_of_wrong_image_is_explained() {
    let png = |image: RgbImage| encoded(image, ImageFormat::Png);
    let project = recorded("a.png", &png(gradient()), "compare.files.pixels = 2");
    let (mut speck, mut patch) = (gradient(), gradient());
    speck[(7, 5)][2] += 3;
    imageops::replace(&mut patch, &RgbImage::new(4, 2), 10, 20);
    let wrong = [
        png(speck),
        png(patch),
        png(imageops::flip_vertical(&gradient())),
        png(imageops::rotate90(&gradient())),
        encoded(gradient(), ImageFormat::Bmp),
        png(gradient())[..100].to_vec(),
        b"hello".to_vec(),
        Vec::new(),
    ];
    let screens =
        wrong.map(|bytes| project.write("ex.sh", writing("a.png", &bytes)).screen("check ex"));
    insta::assert_snapshot!(screens.join("\n"));
}

#[test]
fn an_image_on_stdout_is_compared_and_a_huge_one_is_not_read() {
    let case = "[[case]]\nname = 'image'\ncompare.stdout.pixels = 0";
    let project = Project::recorded("#!/bin/sh\necho P3 1 1 255 255 0 0", case);
    let check = |text| {
        judgements(&project.write("ex.sh", format!("#!/bin/sh\necho {text}")).json("check ex").1)
    };
    assert_eq!(check("P3 1 1 15 15 0 0"), ["pass"]);
    let refusal = "wrong-output: The output cannot be read as an image: it has over the limit of 16,777,216 pixels.";
    assert_eq!(check("P3 90000 90000 255 0 0 0"), [refusal]);
}

#[test]
fn verify_objects_to_pixels_with_no_image() {
    let project = recorded("a.gif", b"GIF89a", "compare.files.pixels = 0");
    insta::assert_snapshot!(project.screen("verify"));
}

#[test]
fn a_hidden_case_leaks_no_picture() {
    let png = |image: RgbImage| encoded(image, ImageFormat::Png);
    for (keys, is_shown) in [("", true), ("hidden = true", false)] {
        let project = recorded("a.png", &png(gradient()), &format!("compare.pixels = 0\n{keys}"));
        let script = writing("a.png", &png(imageops::flip_vertical(&gradient())));
        project.write("class/ann/ex.sh", &script);
        project.fairmark("grade ex class --out marks").assert().success();
        let for_students =
            walkdir::WalkDir::new(project.path("marks/feedback")).into_iter().flatten();
        let texts = for_students.filter_map(|entry| std::fs::read_to_string(entry.path()).ok());
        let pictures: usize = texts.map(|text| text.matches("data:image/png").count()).sum();
        assert_eq!(pictures, if is_shown { 3 } else { 0 });
        assert!(project.read("marks/report.html").contains("data:image/png"));
    }
}
