//! For tests: feeds a parser mangled copies of sound samples. It is seeded, and shrinks what fails.
//! `PROPTEST_CASES` makes a longer run.

use std::io::{Cursor, Read, Write};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use zip::write::SimpleFileOptions;

/// What parsers tend to trip over.
const AWKWARD: &[&str] = &[
    "\n",
    "\r",
    "\r\n",
    "\t",
    " ",
    "\0",
    "\"",
    "'",
    "\\",
    ",",
    ":",
    ": ",
    "- ",
    "#",
    "# ",
    "---\n",
    "[",
    "]",
    "[[",
    "]]",
    "{",
    "}",
    "(",
    ")",
    "<",
    ">",
    "|",
    "&a ",
    "*a",
    "```",
    "../",
    "/",
    "%",
    "0",
    "-1",
    "255",
    "65536",
    "4294967296",
    "9223372036854775807",
    "18446744073709551615",
    "1e999",
    "null",
    "\"\"",
    "\\ud800",
    "\\u0000",
    "\u{feff}",
    "\u{2028}",
    "\u{3000}",
    "\u{85}",
    "é",
    "İ",
    "中",
    "，",
    "😀",
];

#[derive(Clone, Debug)]
enum Edit {
    Insert(Vec<u8>),
    Overwrite(Vec<u8>),
    /// The run of letters and digits that begins there, so that a value changes and its structure stays.
    ReplaceWord(Vec<u8>),
    Remove(usize),
    CopyFrom(Index, usize),
    Cut,
}

fn edits() -> impl Strategy<Value = Vec<(Index, Edit)>> {
    let piece = || {
        prop_oneof![
            4 => select(AWKWARD).prop_map(|text| text.as_bytes().to_vec()),
            1 => (select(AWKWARD), 2..300_usize).prop_map(|(text, times)| text.repeat(times).into_bytes()),
            1 => prop::collection::vec(prop_oneof![any::<u8>(), Just(0), Just(0xff)], 1..5),
        ]
    };
    let edit = prop_oneof![
        4 => piece().prop_map(Edit::Insert),
        3 => piece().prop_map(Edit::Overwrite),
        5 => piece().prop_map(Edit::ReplaceWord),
        3 => (1..40_usize).prop_map(Edit::Remove),
        3 => (any::<Index>(), 1..200_usize).prop_map(|(from, length)| Edit::CopyFrom(from, length)),
        1 => Just(Edit::Cut),
    ];
    prop::collection::vec((any::<Index>(), edit), 1..5)
}

fn mangled(sample: &[u8], edits: &[(Index, Edit)]) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for (place, edit) in edits {
        let mut at = place.index(bytes.len() + 1);
        // Text that stays UTF-8 gets past the decoder, to the parser.
        if let Ok(text) = str::from_utf8(&bytes) {
            at = text.floor_char_boundary(at);
        }
        let (replaced, new) = match edit {
            Edit::Insert(new) => (0, new.clone()),
            Edit::Overwrite(new) => (new.len(), new.clone()),
            Edit::ReplaceWord(new) => {
                let is_letter = |byte: &&u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
                at -= bytes[..at].iter().rev().take_while(is_letter).count();
                (bytes[at..].iter().take_while(is_letter).count(), new.clone())
            }
            Edit::Remove(length) => (*length, Vec::new()),
            Edit::CopyFrom(from, length) => {
                (0, bytes[from.index(bytes.len() + 1)..].iter().take(*length).copied().collect())
            }
            Edit::Cut => (bytes.len(), Vec::new()),
        };
        bytes.splice(at..bytes.len().min(at + replaced), new);
    }
    bytes
}

/// Fails if `judge` panics, with the smallest input found.
#[track_caller]
pub fn check(samples: &[impl AsRef<[u8]>], judge: impl Fn(&[u8])) {
    check_which(samples, |_, bytes| judge(bytes));
}

/// The same for a sound ZIP with one of its files mangled. Mangling the ZIP itself seldom gets past its checksums.
#[track_caller]
pub fn check_inside(archive: &[u8], judge: impl Fn(&[u8])) {
    let mut zip = zip::ZipArchive::new(Cursor::new(archive)).expect("the sample is a ZIP");
    let count = zip.len();
    let read = |index| {
        let (mut file, mut bytes) = (zip.by_index(index).ok()?, Vec::new());
        file.read_to_end(&mut bytes).ok()?;
        Some((String::from_utf8_lossy(file.name_raw()).into_owned(), bytes))
    };
    let (names, contents): (Vec<_>, Vec<_>) = (0..count).filter_map(read).unzip();
    check_which(&contents, |which, changed| {
        let files = names.iter().zip(&contents).enumerate();
        judge(&zip_of(
            files.map(|(index, (name, bytes))| (&**name, if index == which { changed } else { &bytes[..] })),
        ));
    });
}

pub fn zip_of<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored))
            .expect("names differ");
        zip.write_all(bytes).expect("memory takes it");
    }
    zip.finish().expect("memory takes it").into_inner()
}

#[track_caller]
fn check_which(samples: &[impl AsRef<[u8]>], judge: impl Fn(usize, &[u8])) {
    let config = Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&(0..samples.len(), edits()), |(which, edits)| {
        judge(which, &mangled(samples[which].as_ref(), &edits));
        Ok(())
    });
    match outcome {
        Ok(()) => {}
        Err(proptest::test_runner::TestError::Fail(reason, (which, edits))) => {
            let input = mangled(samples[which].as_ref(), &edits);
            panic!("{reason}\nfor sample {which} after {edits:?}: {:?}", String::from_utf8_lossy(&input))
        }
        Err(other) => panic!("{other}"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    #[should_panic(expected = "for sample 0")]
    fn it_finds_a_cut_through_a_character() {
        super::check(&["name: value"], |bytes| {
            let text = String::from_utf8_lossy(bytes);
            let _ = &text[..text.len().min(5)];
        });
    }
}
