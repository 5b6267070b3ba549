//! Takes an archive into the file store, with the README, the pictures and the cover that are inside it.

use std::fs::File;
use std::io::{Read, Seek};

use axum::body::Bytes;
use futures::{Stream, TryStreamExt};
use makelore_unzip::{Contents, Entry, Kind, Refusal};
use tokio::io::AsyncWriteExt;
use tokio_util::io::ReaderStream;
use works_wire::ProblemCode;
use works_wire::learning::{LessonArchive, LessonFields};
use zip::ZipArchive;

use super::readme;
use super::store::{FOLDER, LONGEST_SUMMARY, LONGEST_TITLE, Package, Picture, id_in};
use crate::files::{CHUNK_BYTES, StoredFile, unavailable};
use crate::{Error, Result, Server, pictures, text};

/// In order of preference, in lower case.
const READMES: [&str; 9] = [
    "readme.zh-cn.md",
    "readme_zh.md",
    "readme_cn.md",
    "readme.md",
    "readme.markdown",
    "说明.md",
    "readme.txt",
    "说明.txt",
    "readme",
];
const COVERS: [&str; 2] = ["cover", "封面"];
const MOST_PICTURES: usize = 30;
const LARGEST_PICTURE: u64 = 5 << 20;
const LARGEST_COVER: u64 = 20 << 20;

/// What is in the file store, and not yet in the database.
pub struct Intake {
    pub package: Package,
    pub readme: String,
    /// From the README, or else the file's name.
    pub fields: LessonFields,
    pub cover_id: Option<String>,
}

struct Found {
    contents: Contents,
    readme: String,
    pictures: Vec<(String, &'static str, Vec<u8>)>,
    cover: Option<Vec<u8>>,
}

/// A ZIP's directory is at its end, so an upload goes to disk first. The file has no name, and so never stays.
pub async fn spool(server: &Server, body: impl Stream<Item = Result<Bytes>>) -> Result<File> {
    let mut file =
        tokio::fs::File::from(tempfile::tempfile_in(&server.config.data_dir).map_err(unavailable)?);
    let (mut body, mut received, megabytes) =
        (std::pin::pin!(body), 0, server.config.settings.limits.learning_upload_mb);
    while let Some(chunk) = body.try_next().await? {
        received += chunk.len() as u64;
        if received > megabytes.saturating_mul(1 << 20) {
            let message =
                format!("ZIP 超过了 {megabytes} MB。请去掉不需要的文件，或请管理员调高 learning_upload_mb。");
            return Err(Error::new(ProblemCode::OverQuota, message));
        }
        file.write_all(&chunk).await.map_err(unavailable)?;
    }
    file.flush().await.map_err(unavailable)?;
    Ok(file.into_std().await)
}

/// Each file goes into `stored` as soon as it is in the store, so that the caller can discard it after a failure.
pub async fn take(
    server: &Server,
    mut file: File,
    name: &str,
    stored: &mut Vec<StoredFile>,
) -> Result<Intake> {
    let examine = move || {
        let found = examine(&mut file)?;
        file.rewind().map_err(unavailable).map(|()| (file, found))
    };
    let (file, Found { contents, readme, pictures: images, cover }) = crate::off_thread(examine).await?;
    let content = ReaderStream::with_capacity(tokio::fs::File::from(file), CHUNK_BYTES).map_err(unavailable);
    let zip = server.files.put(format!("{FOLDER}/{}", crate::new_id()), content).await?;
    let mut package = Package {
        key: zip.key.clone(),
        archive: LessonArchive {
            bytes: zip.bytes,
            sha256: zip.sha256.clone(),
            files: contents.files().count() as u64,
        },
        pictures: Vec::new(),
        import_problem: contents.check().err().map(|refusal| refusal.to_string()),
    };
    stored.push(zip);
    for (path, mime, bytes) in images {
        package.pictures.push(Picture { path, mime: mime.into(), id: keep(server, bytes, stored).await? });
    }
    // One that cannot be read is left to the curator.
    let cover =
        futures::future::OptionFuture::from(cover.map(|bytes| pictures::as_cover(bytes.into()))).await;
    let cover_id = match cover {
        Some(Ok(jpeg)) => Some(keep(server, jpeg, stored).await?),
        _ => None,
    };
    let readme::Outline { title, summary, .. } = readme::outline(&readme);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let title =
        [&title, stem].map(str::trim).into_iter().find(|title| !title.is_empty()).unwrap_or("未命名项目");
    let cut = |text: &str, most| text.chars().filter(|sign| !sign.is_control()).take(most).collect();
    let fields = LessonFields {
        title: cut(title, LONGEST_TITLE),
        summary: cut(&summary, LONGEST_SUMMARY),
        ..LessonFields::default()
    };
    Ok(Intake { package, readme, fields, cover_id })
}

/// Returns the picture's id.
pub async fn keep(server: &Server, picture: Vec<u8>, stored: &mut Vec<StoredFile>) -> Result<String> {
    let file = server.files.put_bytes(FOLDER, picture.into()).await?;
    let id = id_in(&file.key);
    stored.push(file);
    Ok(id)
}

fn examine(file: &mut File) -> Result<Found> {
    let refuse = |refusal: Refusal| Error::invalid(refusal.to_string());
    let mut head = [0; 4];
    let is_signed = file.rewind().and_then(|()| file.read_exact(&mut head)).is_ok() && head == *b"PK\x03\x04";
    let (mut zip, contents) = makelore_unzip::open(file).map_err(refuse)?;
    // Such as a program that unpacks itself. No client would save it.
    if !is_signed {
        return Err(refuse(Refusal::Damaged(String::new())));
    }
    let files: Vec<_> = contents
        .files()
        .filter(|entry| matches!(entry.kind, Kind::File { .. }))
        .map(|entry| (entry.path.to_lowercase(), entry))
        .collect();
    let find = |wanted: &str| files.iter().find(|(path, _)| path == wanted).map(|(_, entry)| *entry);
    // Four bytes hold any character. A longer file is not read at all, since a cut could fall inside one.
    let file = READMES.into_iter().find_map(find);
    let fitting = file.filter(|entry| entry.bytes <= 4 * readme::LONGEST as u64);
    let bytes = fitting.map(|entry| read(&mut zip, entry, entry.bytes)).transpose()?.unwrap_or_default();
    let readme = text::decode(&bytes);
    if file.is_some() && fitting.is_none() || readme.chars().count() > readme::LONGEST {
        return Err(Error::invalid(format!(
            "ZIP 里的 README 超过了 {} 个字符。请缩短它，或把它改名后重新上传。",
            readme::LONGEST
        )));
    }
    let readme = text::paragraphs(&readme, "README", readme::LONGEST).unwrap_or_default();

    let mut pictures: Vec<(String, _, _)> = Vec::new();
    for path in readme::outline(&readme).images.iter().filter_map(|source| readme::path_of(source)) {
        let is_wanted = pictures.len() < MOST_PICTURES && pictures.iter().all(|(known, ..)| *known != path);
        if let Some(entry) = find(&path).filter(|entry| is_wanted && entry.bytes <= LARGEST_PICTURE) {
            let bytes = read(&mut zip, entry, LARGEST_PICTURE)?;
            pictures.extend(mime_of(&path, &bytes).map(|mime| (path, mime, bytes)));
        }
    }
    let names = COVERS
        .into_iter()
        .flat_map(|stem| ["png", "jpg", "jpeg", "webp"].map(|kind| format!("{stem}.{kind}")));
    let named = names
        .filter_map(|name| find(&name))
        .next()
        .map(|entry| read(&mut zip, entry, LARGEST_COVER))
        .transpose()?;
    let first = || pictures.iter().find(|(_, mime, _)| *mime != SVG).map(|(.., bytes)| bytes.clone());
    Ok(Found { cover: named.or_else(first), contents, readme, pictures })
}

const SVG: &str = "image/svg+xml";

fn mime_of(path: &str, bytes: &[u8]) -> Option<&'static str> {
    let known = image::guess_format(bytes).ok().filter(image::ImageFormat::reading_enabled);
    known.map(|format| format.to_mime_type()).or(path.ends_with(".svg").then_some(SVG))
}

fn read(zip: &mut ZipArchive<&mut File>, entry: &Entry, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let outcome = zip
        .by_index(entry.index)
        .map_err(Into::into)
        .and_then(|file| file.take(most).read_to_end(&mut bytes));
    outcome.map(|_| bytes).map_err(|cause| Error::invalid(Refusal::Damaged(cause.to_string()).to_string()))
}
