//! Reads a ZIP's directory in bounded memory. An entry takes 46 bytes of a file, and ten times that once read.

use std::io::{self, Read, Seek, SeekFrom};

use zip::ZipArchive;

use crate::Refusal;

/// What an entry takes in memory, and how much of that is beyond what it takes in the file.
const ENTRY_BYTES: u64 = 420;
const BEYOND_THE_FILE: u64 = 320;
const SMALLEST_ENTRY: u64 = 46;

/// About how many entries are believable: fewer with long names, and a sixth more with the shortest.
#[derive(Clone, Copy)]
pub enum Listing {
    /// A work, a plugin or a document.
    Short = 10_000,
    /// Someone's project, perhaps with its `node_modules`.
    Long = 150_000,
    /// A backup of the user's own.
    Whole = 1_000_000,
}

pub fn directory<R: Read + Seek>(mut file: R, listing: Listing) -> Result<ZipArchive<R>, Refusal> {
    let (most, damaged) = (listing as u64, |cause: &dyn ToString| Refusal::Damaged(cause.to_string()));
    // The library cannot be told to stop, so a trial goes first. A ZIP's own count may be a lie.
    if file.seek(SeekFrom::End(0)).map_err(|cause| damaged(&cause))? > most * SMALLEST_ENTRY {
        let mut metered = Metered { file: &mut file, left: most * ENTRY_BYTES };
        if let Err(cause) = ZipArchive::new(&mut metered).map(drop) {
            // One that is cut short is searched from end to end.
            return Err(if metered.left == 0 && has_end_record(&mut file).unwrap_or(false) {
                Refusal::TooMany
            } else {
                damaged(&cause)
            });
        }
    }
    ZipArchive::new(file).map_err(|cause| damaged(&cause))
}

fn has_end_record(file: &mut (impl Read + Seek)) -> io::Result<bool> {
    let mut tail = Vec::new();
    // The record, and the longest comment.
    file.seek(SeekFrom::End(-22 - 0xffff))?;
    file.read_to_end(&mut tail)?;
    Ok(tail.windows(4).any(|signature| signature == b"PK\x05\x06"))
}

struct Metered<R> {
    file: R,
    left: u64,
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.left == 0 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let length = self.file.read(buffer)?;
        let entries = buffer[..length].windows(4).filter(|signature| signature == b"PK\x01\x02").count();
        self.left = self.left.saturating_sub(length as u64 + entries as u64 * BEYOND_THE_FILE);
        Ok(length)
    }
}

impl<R: Seek> Seek for Metered<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};

    use zip::write::SimpleFileOptions;

    use super::*;

    fn entries_read(count: usize, bytes_each: usize) -> Result<usize, Refusal> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for number in 0..count {
            let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
            zip.start_file(format!("{number:0240}"), stored).unwrap();
            zip.write_all(&vec![0; bytes_each]).unwrap();
        }
        directory(zip.finish().unwrap(), Listing::Short).map(|zip| zip.len())
    }

    #[test]
    fn the_directory_counts_and_the_content_does_not() {
        assert_eq!(entries_read(5000, 1000), Ok(5000));
        assert_eq!(entries_read(8000, 0), Err(Refusal::TooMany));
    }
}
