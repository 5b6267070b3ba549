//! Reading pictures, and the smaller copies that are made of them. Decoding runs off the async threads.

use axum::body::Bytes;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use image::codecs::jpeg::JpegEncoder;
use image::imageops::FilterType;
use image::{DynamicImage, ImageResult, RgbaImage};
use makelore_picture::{Picture, Refusal};
use serde::Deserialize;
use tokio::sync::Semaphore;
use utoipa::IntoParams;

use crate::{Error, Result};

const THUMBNAIL_PIXELS: u32 = 512;
const COVER_PIXELS: u32 = 1280;
/// What every vendor takes as a reference or a first frame.
const SHORTEST_SIDE: u32 = 384;
const LONGEST_SIDE: u32 = 2048;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Rendition {
    /// A JPEG of at most 512 pixels a side.
    #[serde(default)]
    pub thumbnail: bool,
}

pub fn as_reply(jpeg: Bytes) -> Response {
    ([(header::CONTENT_TYPE, "image/jpeg")], jpeg).into_response()
}

pub struct Examined {
    pub mime: &'static str,
    pub width: u32,
    pub height: u32,
    /// A JPEG.
    pub thumbnail: Vec<u8>,
}

pub async fn examine(bytes: Bytes) -> Result<Examined> {
    with_decoded(bytes, |picture| {
        let (mime, (width, height)) = (picture.format.to_mime_type(), picture.size());
        Ok(Examined { mime, width, height, thumbnail: as_jpeg(&picture.within(THUMBNAIL_PIXELS))? })
    })
    .await
}

/// Two JPEGs without the original's metadata: one to look at, and a thumbnail.
pub async fn for_showing(bytes: Bytes) -> Result<[Vec<u8>; 2]> {
    with_decoded(bytes, |picture| {
        let large = picture.within(LONGEST_SIDE);
        Ok([as_jpeg(&large)?, as_jpeg(&within(large, THUMBNAIL_PIXELS))?])
    })
    .await
}

/// A JPEG without the original's metadata.
pub async fn as_cover(bytes: Bytes) -> Result<Vec<u8>> {
    with_decoded(bytes, |picture| as_jpeg(&picture.within(COVER_PIXELS))).await
}

fn within(picture: DynamicImage, side: u32) -> DynamicImage {
    if picture.width().max(picture.height()) > side { picture.thumbnail(side, side) } else { picture }
}

/// A JPEG: upright, opaque, within every vendor's sizes, and without the photo's place and camera.
pub async fn for_a_vendor(bytes: Bytes) -> Result<Vec<u8>> {
    with_decoded(bytes, |picture| {
        let picture = picture.within(LONGEST_SIDE);
        let (short, long) = (picture.width().min(picture.height()), picture.width().max(picture.height()));
        let wanted = (u64::from(long) * u64::from(SHORTEST_SIDE + 1))
            .div_ceil(short.max(1).into())
            .max(long.into())
            .min(LONGEST_SIDE.into()) as u32;
        as_jpeg(&if wanted == long { picture } else { picture.resize(wanted, wanted, FilterType::Triangle) })
    })
    .await
}

pub fn first_frame_problem(width: u32, height: u32) -> Option<String> {
    let (short, long) = (width.min(height), width.max(height));
    if short < SHORTEST_SIDE {
        return Some(format!("这张图太小了，不能用作视频的首帧。请换一张短边至少 {SHORTEST_SIDE} 像素的。"));
    }
    (long * 2 > short * 5)
        .then(|| "这张图太窄长了，不能用作视频的首帧。请把它裁到长边不超过短边的 2.5 倍。".into())
}

async fn with_decoded<T: Send + 'static>(bytes: Bytes, work: fn(Picture) -> ImageResult<T>) -> Result<T> {
    /// A class uploads its photos at once, and each takes tens of megabytes.
    static DECODING: Semaphore = Semaphore::const_new(2);
    let turn = DECODING.acquire().await.map_err(Error::internal)?;
    let unreadable = || {
        Error::invalid(
            "读不出这张图片。请使用完整的 PNG、JPEG 或 WebP 图片；iPhone 的 HEIC 照片请先另存为 JPEG。",
        )
    };
    let decode = move || {
        let _turn = turn;
        if is_cut_jpeg(&bytes) {
            return Err(unreadable());
        }
        let picture = makelore_picture::decode(&bytes).map_err(|refusal| match refusal {
            Refusal::TooLarge => Error::invalid(format!("这张图片{}", Refusal::TOO_LARGE)),
            Refusal::UnknownFormat | Refusal::Damaged(_) => unreadable(),
        })?;
        work(picture).map_err(Error::internal)
    };
    crate::off_thread(decode).await
}

/// The decoder would fill the missing part with grey, and say nothing.
fn is_cut_jpeg(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    let Some(mut rest) = bytes.strip_prefix(b"\xff\xd8") else { return false };
    // Past the segments before the picture, one of which may hold a whole thumbnail.
    while let [0xff, marker @ 0xc0..=0xfe, high, low, ..] = *rest
        && marker != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    !rest.windows(2).any(|pair| pair == b"\xff\xd9")
}

fn as_jpeg(picture: &DynamicImage) -> ImageResult<Vec<u8>> {
    // On white: merely dropping transparency turns dark lines on nothing all black.
    let flat = if picture.color().has_alpha() {
        let mut paper = RgbaImage::from_pixel(picture.width(), picture.height(), [255; 4].into());
        image::imageops::overlay(&mut paper, &picture.to_rgba8(), 0, 0);
        DynamicImage::from(paper).to_rgb8()
    } else {
        picture.to_rgb8()
    };
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, 88).encode_image(&flat)?;
    Ok(jpeg)
}

#[cfg(test)]
mod tests {
    #[tokio::test]
    async fn half_a_jpeg_is_refused_and_one_with_a_trailer_is_not() {
        let whole = super::as_jpeg(&image::DynamicImage::new_rgb8(400, 400)).unwrap();
        let with_thumbnail = [&whole[..2], b"\xff\xe1\0\x04\xff\xd9", &whole[2..]].concat();
        assert!(super::examine([&with_thumbnail[..], b"video"].concat().into()).await.is_ok());
        assert!(super::examine(with_thumbnail[..whole.len() / 2].to_vec().into()).await.is_err());
    }
}
