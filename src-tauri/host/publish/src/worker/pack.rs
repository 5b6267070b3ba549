//! Writes an archive, one file at a time. The same files give the same bytes, on any day and any system.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use makelore_kernel::{Error, Result, fs};
use makelore_site::archive::{Budget, MOST_ARCHIVE_BYTES, Part, measure};
use works_wire::works::{ArchiveListing, ListedFile};
use zip::write::SimpleFileOptions;

use super::keys::Finder;
use super::snapshot::Files;

pub fn write(part: Part, files: &Files, keys: &Finder, archive: &Path) -> Result<ArchiveListing> {
    let unwritable = |cause: std::io::Error| Error::io("写入", archive, &cause);
    let mut zip = zip::ZipWriter::new(BufWriter::new(File::create(archive).map_err(unwritable)?));
    let options = SimpleFileOptions::default()
        .last_modified_time(zip::DateTime::default())
        .system(zip::System::Unix)
        .unix_permissions(0o644);
    let (mut listed, mut budget) = (Vec::new(), Budget::new(part));
    for (path, file) in files {
        // Read once, so that what is searched, what is hashed and what is packed are the same.
        let content = fs::read_at_most(file, 100)?.unwrap_or_default();
        budget.admit(path, content.len() as u64)?;
        if let Some(line) = keys.line_in(&content) {
            return Err(Error::invalid(format!(
                "{}里的“{path}”第 {line} 行有一个 API 密钥。打开作品的人都能拿走它，所以没有继续。请把它从项目里去掉；如果它已经给别人看过，请到服务商那里作废它。",
                part.title()
            )));
        }
        zip.start_file(path.as_str(), options)
            .map_err(Into::into)
            .and_then(|()| zip.write_all(&content))
            .map_err(unwritable)?;
        let (bytes, sha256) = measure(&content[..]).map_err(Error::internal)?;
        listed.push(ListedFile { path: path.clone(), bytes, sha256 });
    }
    zip.finish().map_err(Into::into).and_then(|mut file| file.flush()).map_err(unwritable)?;
    let (bytes, sha256) = File::open(archive).and_then(measure).map_err(unwritable)?;
    if bytes > MOST_ARCHIVE_BYTES {
        return Err(part.too_large().into());
    }
    Ok(ArchiveListing { sha256, bytes, files: listed })
}
