//! Pictures in `.makelore/attachments`. Histories and events hold only their ids. All of it blocks.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::LazyLock;

use image::codecs::jpeg::JpegEncoder;

use image::{DynamicImage, ImageFormat, ImageResult};
use makelore_kernel::{Error, ErrorCode, Result, fs, picture};
use regex::bytes::Regex;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use ts_rs::TS;

use crate::project::ProjectFolder;

pub const MOST_PER_MESSAGE: usize = 16;
/// What every provider takes. A picture beyond either gets a smaller copy for the model.
const MODEL_PIXELS: u32 = 2000;
const MODEL_BYTES: usize = 1 << 20;

static ID: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[0-9a-f]{32}\.(?:png|jpg|webp|gif)").expect("the pattern is a constant"));

/// A hash of the picture, and its extension. So uploading twice stores it once.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(try_from = "String")]
pub struct AttachmentId(String);

impl TryFrom<String> for AttachmentId {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_whole = ID.find(text.as_bytes()).is_some_and(|found| found.len() == text.len());
        is_whole.then_some(Self(text)).ok_or("not the id of an attachment")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Attachment {
    pub id: AttachmentId,
    pub name: String,
    pub mime: String,
}

impl AttachmentId {
    pub fn mime(&self) -> &'static str {
        ImageFormat::from_path(&self.0).map_or("image/png", |format| format.to_mime_type())
    }

    fn path(&self, folder: &ProjectFolder, suffix: &str) -> Result<PathBuf> {
        folder.data_path(&format!("attachments/{}{suffix}", self.0))
    }
}

/// By its signature, since a picture saved from the web often has the wrong extension.
pub fn is_picture(bytes: &[u8]) -> bool {
    image::guess_format(bytes).is_ok_and(|format| format.reading_enabled())
}

pub fn store(folder: &ProjectFolder, name: &str, bytes: &[u8]) -> Result<Attachment> {
    let picture = picture::decode(name, bytes)?;
    let (format, (width, height)) = (picture.format, picture.size());
    let id = keep(folder, bytes, format)?;
    let is_large = width.max(height) > MODEL_PIXELS;
    // Several providers refuse GIF, and ignore how a photo says that it was held.
    if is_large || picture.must_be_turned() || bytes.len() > MODEL_BYTES || format == ImageFormat::Gif {
        let picture = picture.within(MODEL_PIXELS);
        fs::write(&id.path(folder, ".model")?, &as_jpeg(&picture).map_err(Error::internal)?)?;
    }
    Ok(Attachment { name: name.chars().take(200).collect(), mime: id.mime().to_owned(), id })
}

pub fn store_avatar(folder: &ProjectFolder, bytes: &[u8]) -> Result<AttachmentId> {
    keep(folder, &picture::avatar(bytes)?, ImageFormat::WebP)
}

pub fn read(folder: &ProjectFolder, id: &AttachmentId) -> Result<Vec<u8>> {
    let lost = || Error::new(ErrorCode::NotFound, "这张图片已经不在项目里了。如果还需要它，请重新添加。");
    fs::read(&id.path(folder, "")?)?.ok_or_else(lost)
}

/// Every id that appears in a stored file.
pub fn mentioned_in(bytes: &[u8]) -> HashSet<AttachmentId> {
    ID.find_iter(bytes).map(|found| AttachmentId(String::from_utf8_lossy(found.as_bytes()).into())).collect()
}

pub fn remove(folder: &ProjectFolder, id: &AttachmentId) -> Result<()> {
    ["", ".model"].into_iter().try_for_each(|suffix| fs::remove(&id.path(folder, suffix)?))
}

fn keep(folder: &ProjectFolder, bytes: &[u8], format: ImageFormat) -> Result<AttachmentId> {
    let id =
        AttachmentId(format!("{}.{}", hex::encode(&Sha256::digest(bytes)[..16]), format.extensions_str()[0]));
    fs::write(&folder.writable_path(&format!("attachments/{}", id.0))?, bytes)?;
    Ok(id)
}

fn as_jpeg(picture: &DynamicImage) -> ImageResult<Vec<u8>> {
    let mut flat = picture.to_rgb8();
    if picture.color().has_alpha() {
        // On white, as the user sees it: dropping transparency turns dark lines on nothing all black.
        let mut paper = image::RgbaImage::from_pixel(picture.width(), picture.height(), [255; 4].into());
        image::imageops::overlay(&mut paper, &picture.to_rgba8(), 0, 0);
        flat = DynamicImage::from(paper).to_rgb8();
    }
    let mut encoded = Vec::new();
    JpegEncoder::new_with_quality(&mut encoded, 85).encode_image(&flat)?;
    Ok(encoded)
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use image::{GenericImageView, Rgba, RgbaImage};

    use super::*;
    use crate::project::scratch_project;

    fn encoded(picture: RgbaImage, format: ImageFormat) -> Vec<u8> {
        let mut bytes = Cursor::new(Vec::new());
        picture.write_to(&mut bytes, format).unwrap();
        bytes.into_inner()
    }

    /// `copy` is the size of the model's own copy, if it needs one.
    fn check(format: ImageFormat, width: u32, mime: &str, copy: Option<(u32, u32)>) {
        let (_guard, folder) = scratch_project();
        let bytes = encoded(RgbaImage::new(width, 4), format);
        let attachment = store(&folder, "照片.jpg", &bytes).unwrap();
        assert_eq!((attachment.mime.as_str(), read(&folder, &attachment.id).unwrap()), (mime, bytes));
        let for_model = fs::read(&attachment.id.path(&folder, ".model").unwrap()).unwrap();
        let for_model = for_model.map(|bytes| image::load_from_memory(&bytes).unwrap());
        assert_eq!(
            for_model.map(|picture| (picture.dimensions(), picture.get_pixel(0, 0))),
            copy.map(|size| (size, Rgba([255; 4])))
        );
    }

    #[test]
    fn the_original_is_kept_and_the_model_gets_what_it_can_take() {
        check(ImageFormat::Png, 8, "image/png", None);
        check(ImageFormat::WebP, 8, "image/webp", None);
        check(ImageFormat::Gif, 8, "image/gif", Some((8, 4)));
        check(ImageFormat::Png, 4000, "image/png", Some((2000, 2)));
    }

    #[test]
    fn what_is_not_a_whole_picture_is_refused_and_not_stored() {
        let (_guard, folder) = scratch_project();
        let png = encoded(RgbaImage::new(8, 8), ImageFormat::Png);
        for bytes in [&b""[..], b"<svg/>", b"BM not supported", &png[..45]] {
            assert_eq!(store(&folder, "a.png", bytes).unwrap_err().code, ErrorCode::InvalidInput);
        }
        assert_eq!(folder.root().read_dir().unwrap().count(), 0);
        assert!(AttachmentId::try_from(format!("../{}.png", "a".repeat(32))).is_err());
    }

    #[test]
    fn an_avatar_is_the_middle_square() {
        let (_guard, folder) = scratch_project();
        let stripes =
            RgbaImage::from_fn(90, 20, |x, _| Rgba([if (30..60).contains(&x) { 200 } else { 0 }, 0, 0, 255]));
        let bytes =
            read(&folder, &store_avatar(&folder, &encoded(stripes, ImageFormat::Png)).unwrap()).unwrap();
        let avatar = image::load_from_memory_with_format(&bytes, ImageFormat::WebP).unwrap();
        assert_eq!((avatar.dimensions(), avatar.get_pixel(0, 0)), ((256, 256), Rgba([200, 0, 0, 255])));
    }
}
