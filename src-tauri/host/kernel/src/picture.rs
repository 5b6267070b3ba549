//! Pictures from users. All of it blocks.

use std::io::Cursor;

use image::ImageFormat;
use makelore_picture::{Picture, Refusal};

use crate::{Error, Result};

const LARGEST_UPLOAD: usize = 20 << 20;
const AVATAR_PIXELS: u32 = 256;

/// The middle square of a picture, upright, as WebP.
pub fn avatar(bytes: &[u8]) -> Result<Vec<u8>> {
    let (scaled, mut encoded) = (decode("头像", bytes)?.square(AVATAR_PIXELS), Cursor::new(Vec::new()));
    scaled.to_rgba8().write_to(&mut encoded, ImageFormat::WebP).map_err(Error::internal)?;
    Ok(encoded.into_inner())
}

pub fn decode(name: &str, bytes: &[u8]) -> Result<Picture> {
    if bytes.len() > LARGEST_UPLOAD {
        return Err(Error::invalid(format!("“{name}”超过了 20 MB。请缩小后再添加。")));
    }
    makelore_picture::decode(bytes).map_err(|refusal| match refusal {
        Refusal::UnknownFormat => {
            Error::invalid(format!("“{name}”不是 PNG、JPEG、WebP 或 GIF 图片。请先把它另存为其中一种格式。"))
        }
        Refusal::Damaged(cause) => {
            Error::invalid(format!("“{name}”已损坏，无法打开。请换一张图片。")).detail(cause)
        }
        Refusal::TooLarge => Error::invalid(format!("“{name}”{}", Refusal::TOO_LARGE)),
    })
}
