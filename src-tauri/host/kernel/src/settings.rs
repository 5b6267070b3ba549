//! A small JSON file of this computer's settings. All of it blocks.

use std::marker::PhantomData;
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, ErrorCode, Result, fs, now_ms};

/// In the data folder. It holds the settings that a backup carries to another computer.
pub const SETTINGS_FOLDER: &str = "settings";

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

#[derive(Clone)]
pub struct SettingsFile<T> {
    path: PathBuf,
    content: PhantomData<fn() -> T>,
}

impl<T: Default + Serialize + DeserializeOwned> SettingsFile<T> {
    pub fn new(path: PathBuf) -> Self {
        Self { path, content: PhantomData }
    }

    /// The defaults when there is no file.
    pub fn read(&self) -> Result<T> {
        let Some(bytes) = fs::read(&self.path)? else { return Ok(T::default()) };
        let damaged = |cause| {
            let message =
                format!("设置文件“{}”已损坏。请重新设置一次，原来的文件会保留在旁边。", self.path.display());
            Error::new(ErrorCode::Damaged, message).detail(cause)
        };
        // A lab's administrator may have written it in Notepad.
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let Versioned { version, content } = serde_json::from_str(&text).map_err(damaged)?;
        if version > VERSION {
            return Err(Error::newer_version(self.path.display(), version, VERSION));
        }
        serde_json::from_value(content).map_err(damaged)
    }

    /// A damaged file is set aside, and one from a later release is refused.
    pub fn update(&self, change: impl FnOnce(&mut T)) -> Result<T> {
        let mut content = match self.read() {
            Err(error) if error.code == ErrorCode::Damaged => {
                fs::rename(&self.path, &self.path.with_extension(format!("{}.damaged", now_ms())))?;
                T::default()
            }
            content => content?,
        };
        change(&mut content);
        self.path.parent().into_iter().try_for_each(fs::create_private_folder)?;
        let text = serde_json::to_vec_pretty(&Versioned { version: VERSION, content: &content })
            .map_err(Error::internal)?;
        fs::write_private(&self.path, &text).map(|()| content)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    /// Sets `b` in a file that holds `before`, and looks at whether those bytes are still in the folder.
    fn check(before: &str, expected: Result<&[&str], ErrorCode>, is_kept: bool) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.json"), before).unwrap();
        let file = SettingsFile::<BTreeMap<String, u32>>::new(folder.path().join("a.json"));
        let after = file.update(|content| content.extend([("b".into(), 2)])).and_then(|_| file.read());
        let names = after.map(|content| content.into_keys().collect::<Vec<_>>().join(" "));
        assert_eq!(names.map_err(|error| error.code), expected.map(|names| names.join(" ")));
        let mut files = folder.path().read_dir().unwrap();
        assert_eq!(
            files.any(|file| std::fs::read(file.unwrap().path()).unwrap() == before.as_bytes()),
            is_kept
        );
    }

    #[test]
    fn what_cannot_be_read_is_never_lost() {
        check("\u{feff}{\"version\": 1,\r\n\"a\": 1}", Ok(&["a", "b"]), false);
        check(r#"{"version": 1, "a"#, Ok(&["b"]), true);
        check(r#"{"version": 2, "a": "text"}"#, Err(ErrorCode::NewerVersion), true);
    }
}
