//! Decodes pictures from anyone, for the host and the server. A small file may unpack to gigabytes, so
//! each is measured first, and those of one process take turns within a budget. All of it blocks.

use std::io::Cursor;

use image::imageops::FilterType;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};
use parking_lot::{Condvar, Mutex};

const MOST_PIXELS: u64 = 65_000_000;
const MOST_PER_SIDE: u32 = 20_000;
/// The largest picture, with transparency. One with 16 bits a colour may have half the pixels.
const BUDGET: u64 = MOST_PIXELS * 4;
/// For what a decoder unpacks beside the pixels, such as a colour profile.
const MOST_BESIDE: u64 = 64 << 20;

static IN_USE: Mutex<u64> = Mutex::new(0);
static FREED: Condvar = Condvar::new();

#[derive(Debug)]
pub enum Refusal {
    UnknownFormat,
    Damaged(String),
    TooLarge,
}

impl Refusal {
    /// Follows the picture's name.
    pub const TOO_LARGE: &str =
        "超过了 6400 万像素（16 位色是 3200 万），或者有一边超过了 20000 像素。请把它缩小后重试。";
}

impl From<ImageError> for Refusal {
    fn from(cause: ImageError) -> Self {
        match cause {
            ImageError::Limits(_) => Self::TooLarge,
            _ => Self::Damaged(cause.to_string()),
        }
    }
}

/// It holds its share of the budget until it is dropped or shrunk, so keep only one at a time.
pub struct Picture {
    pixels: DynamicImage,
    orientation: Orientation,
    pub format: ImageFormat,
    _share: Share,
}

struct Share(u64);

impl Share {
    fn wait_for(bytes: u64) -> Self {
        let mut in_use = IN_USE.lock();
        FREED.wait_while(&mut in_use, |in_use| *in_use + bytes > BUDGET);
        *in_use += bytes;
        Self(bytes)
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        *IN_USE.lock() -= self.0;
        FREED.notify_all();
    }
}

/// All of it, since a picture that is broken further on would fail wherever it goes next.
pub fn decode(bytes: &[u8]) -> Result<Picture, Refusal> {
    let format =
        image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled).ok_or(Refusal::UnknownFormat)?;
    let (mut reader, mut limits) = (ImageReader::with_format(Cursor::new(bytes), format), Limits::default());
    limits.max_alloc = Some(MOST_BESIDE);
    reader.limits(limits);
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MOST_PIXELS
        || width.max(height) > MOST_PER_SIDE
        || decoder.total_bytes() > BUDGET
    {
        return Err(Refusal::TooLarge);
    }
    // A progressive JPEG is first held as coefficients, of two bytes each.
    let is_progressive = format == ImageFormat::Jpeg && bytes.windows(2).any(|marker| marker == b"\xff\xc2");
    let needed = decoder.total_bytes() * if is_progressive { 3 } else { 1 };
    let (share, orientation) =
        (Share::wait_for(needed.min(BUDGET)), decoder.orientation().unwrap_or(Orientation::NoTransforms));
    Ok(Picture { pixels: DynamicImage::from_decoder(decoder)?, orientation, format, _share: share })
}

impl Picture {
    /// Once it is upright.
    pub fn size(&self) -> (u32, u32) {
        use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
        let (width, height) = (self.pixels.width(), self.pixels.height());
        let is_sideways = matches!(self.orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
        if is_sideways { (height, width) } else { (width, height) }
    }

    pub fn must_be_turned(&self) -> bool {
        self.orientation != Orientation::NoTransforms
    }

    /// Upright, and no larger than `side`. It is shrunk first, since turning makes a copy.
    pub fn within(self, side: u32) -> DynamicImage {
        let is_larger = self.pixels.width().max(self.pixels.height()) > side;
        let mut pixels = if is_larger { self.pixels.thumbnail(side, side) } else { self.pixels };
        pixels.apply_orientation(self.orientation);
        pixels
    }

    /// The middle square, upright, of exactly `side`.
    pub fn square(self, side: u32) -> DynamicImage {
        let (width, height) = self.size();
        // Shrunk and cropped first: scaling a long thin picture to cover the square would take gigabytes.
        let pixels = self.within(width.max(height) * 2 * side / width.min(height).max(1));
        let short = pixels.width().min(pixels.height());
        let middle =
            pixels.crop_imm((pixels.width() - short) / 2, (pixels.height() - short) / 2, short, short);
        middle.resize_exact(side, side, FilterType::Triangle)
    }
}
