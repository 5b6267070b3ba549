//! Pictures from users. All of it blocks.

use std::io::Cursor;

use image::imageops::FilterType;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult};

use crate::{Error, Result};

const LARGEST_UPLOAD: usize = 20 << 20;
const AVATAR_PIXELS: u32 = 256;

/// The middle square of a picture, upright, as WebP.
pub fn avatar(bytes: &[u8]) -> Result<Vec<u8>> {
    let picture = decode("头像", bytes)?.0;
    // Cropped first: scaling a long thin picture to cover the square would take gigabytes.
    let side = picture.width().min(picture.height());
    let square = picture.crop_imm((picture.width() - side) / 2, (picture.height() - side) / 2, side, side);
    let mut encoded = Cursor::new(Vec::new());
    let scaled = square.resize_exact(AVATAR_PIXELS, AVATAR_PIXELS, FilterType::Triangle);
    scaled.to_rgba8().write_to(&mut encoded, ImageFormat::WebP).map_err(Error::internal)?;
    Ok(encoded.into_inner())
}

/// The picture, upright; its format; and whether it had to be turned.
pub fn decode(name: &str, bytes: &[u8]) -> Result<(DynamicImage, ImageFormat, bool)> {
    if bytes.len() > LARGEST_UPLOAD {
        return Err(Error::invalid(format!("“{name}”超过了 20 MB。请缩小后再添加。")));
    }
    let unknown =
        || Error::invalid(format!("“{name}”不是 PNG、JPEG、WebP 或 GIF 图片。请先把它另存为其中一种格式。"));
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled).ok_or_else(unknown)?;
    // All of it, since one broken picture in a history would fail every later request.
    let decode_whole = || -> ImageResult<_> {
        let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
        image::Limits::default().reserve(decoder.total_bytes())?;
        let orientation = decoder.orientation()?;
        let mut picture = DynamicImage::from_decoder(decoder)?;
        picture.apply_orientation(orientation);
        Ok((picture, format, orientation != image::metadata::Orientation::NoTransforms))
    };
    decode_whole().map_err(|cause| {
        Error::invalid(format!("“{name}”已损坏或尺寸过大，无法打开。请换一张图片。")).detail(cause)
    })
}
