//! A package's files on disk. Links are never followed. All of it blocks.

use std::io::Read;
use std::path::{Path, PathBuf};

use makelore_kernel::archive::name_in;
use makelore_kernel::{Error, Result, fs};
use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

const MOST_FILES: usize = 20_000;
const MOST_MEGABYTES: u64 = 200;
/// Never taken from a source. An `.npmrc` could name a program for npm to run.
const LEFT_BEHIND: [&str; 4] = [".git", "node_modules", ".npmrc", ".makelore"];

#[derive(Default)]
pub struct Tree {
    /// From the folder, with `/` between the parts, in order.
    pub files: Vec<String>,
    /// Where each of them is. A name in GBK is not spelt the same there.
    places: Vec<PathBuf>,
    pub bytes: u64,
    /// And whatever else is neither a file nor a folder.
    pub links: Vec<String>,
}

impl Tree {
    pub fn of(folder: &Path) -> Result<Self> {
        Self::walk(folder, |_| true)
    }

    /// Without what is no part of a package.
    pub fn of_source(folder: &Path) -> Result<Self> {
        Self::walk(folder, |entry| {
            !LEFT_BEHIND.iter().any(|name| entry.file_name().eq_ignore_ascii_case(name))
        })
    }

    fn walk(folder: &Path, is_wanted: impl Fn(&DirEntry) -> bool) -> Result<Self> {
        let mut tree = Self::default();
        for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_wanted)
        {
            let entry = entry.map_err(|cause| {
                let place = cause.path().unwrap_or(folder).to_owned();
                Error::io("读取", &place, &cause.into())
            })?;
            if entry.file_type().is_file() {
                tree.files.push(name_in(folder, entry.path()));
                tree.places.push(entry.path().to_owned());
                tree.bytes += entry.metadata().map_or(0, |metadata| metadata.len());
            } else if !entry.file_type().is_dir() {
                tree.links.push(name_in(folder, entry.path()));
            }
            if tree.files.len() + tree.links.len() > MOST_FILES || tree.bytes > MOST_MEGABYTES << 20 {
                return Err(Error::invalid(format!(
                    "这个插件太大了：连同依赖最多 {MOST_MEGABYTES} MB、{MOST_FILES} 个文件。请确认给出的是插件自己的文件夹，或换一个插件。"
                )));
            }
        }
        Ok(tree)
    }

    pub fn copy(&self, to: &Path) -> Result<()> {
        self.files.iter().zip(&self.places).try_for_each(|(path, source)| {
            let copy = to.join(path);
            copy.parent().into_iter().try_for_each(fs::create_folder)?;
            std::fs::copy(source, copy).map(drop).map_err(|cause| Error::io("复制", source, &cause))
        })
    }

    /// Of every name and every byte.
    pub fn digest(&self) -> Result<String> {
        let (mut whole, mut buffer) = (Sha256::new(), vec![0; 64 << 10]);
        for (path, place) in self.files.iter().zip(&self.places) {
            let mut hash = || {
                let (mut file, mut one) = (std::fs::File::open(place)?, Sha256::new());
                while let length @ 1.. = file.read(&mut buffer)? {
                    one.update(&buffer[..length]);
                }
                Ok(one.finalize())
            };
            whole.update(hash().map_err(|cause| Error::io("读取", place, &cause))?);
            whole.update(format!("{path}\0"));
        }
        self.links.iter().for_each(|path| whole.update(format!("\0{path}")));
        Ok(hex::encode(whole.finalize()))
    }
}
