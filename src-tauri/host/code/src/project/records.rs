//! The JSON files in `.makelore`: a version, and a list of records that each have an id. All of it blocks.
//!
//! People edit these by hand, and two programs may write at once. So a write takes a lock, changes
//! only the fields it knows, and keeps the file's encoding; and a bad record costs only itself.

use makelore_kernel::fs::{self, FileLock};
use makelore_kernel::text::{self, Format};
use makelore_kernel::{Error, ErrorCode, Id, Result, now_ms};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::ProjectFolder;

const VERSION: u32 = 1;

pub trait Record: Serialize + DeserializeOwned {
    const FILE: &'static str;
    /// The key of the list in the file.
    const LIST: &'static str;

    fn id(&self) -> &Id;
}

pub struct Records<T> {
    fields: Map<String, Value>,
    list: Vec<Value>,
    format: Format,
    uses_crlf: bool,
    record: std::marker::PhantomData<T>,
}

impl<T: Record> Records<T> {
    pub fn load(folder: &ProjectFolder) -> Result<Self> {
        let path = folder.data_path(T::FILE)?;
        let damaged = |detail: &dyn std::fmt::Display| {
            let message = format!(
                "“{}”已损坏，Makelore 没有改动它。请改正它的内容；或者把它移走，对话记录不会丢失。",
                path.display()
            );
            Error::new(ErrorCode::Damaged, message).detail(detail)
        };
        // Parsed so that it can be edited, it takes many times its size.
        let bytes = fs::read_at_most(&path, 8)?.unwrap_or_else(|| b"{}".to_vec());
        let decoded = text::decode(&bytes).ok_or_else(|| damaged(&"not text"))?;
        let mut fields: Map<String, Value> =
            serde_json::from_str(&decoded.text).map_err(|cause| damaged(&cause))?;
        let version = fields.entry("version").or_insert(VERSION.into());
        match serde_json::from_value(version.clone()).map_err(|cause| damaged(&cause))? {
            found if found > VERSION => return Err(Error::newer_version(path.display(), found, VERSION)),
            _ => {}
        }
        let list = fields.entry(T::LIST).or_insert(Value::Array(Vec::new())).take();
        let list = serde_json::from_value(list).map_err(|cause| damaged(&cause))?;
        Ok(Self {
            fields,
            list,
            format: decoded.format,
            uses_crlf: decoded.text.contains("\r\n"),
            record: std::marker::PhantomData,
        })
    }

    /// Every record that can be read, and a problem for whatever cannot.
    pub fn read(folder: &ProjectFolder, problems: &mut Vec<Error>) -> Vec<T> {
        let list = Self::load(folder).map(|records| records.list).map_err(|error| problems.push(error));
        let (mut records, mut ids) = (Vec::new(), std::collections::HashSet::new());
        for (index, value) in list.unwrap_or_default().into_iter().enumerate() {
            let detail = match serde_json::from_value::<T>(value) {
                Ok(record) if ids.insert(record.id().clone()) => {
                    records.push(record);
                    continue;
                }
                Ok(record) => format!("the id {} is used twice", record.id()),
                Err(cause) => cause.to_string(),
            };
            let message = format!(
                "“.makelore/{}”的第 {} 条记录读不懂，已原样保留。请对照详情改正它。",
                T::FILE,
                index + 1
            );
            problems.push(Error::invalid(message).detail(detail));
        }
        records
    }

    pub fn update<R>(folder: &ProjectFolder, change: impl FnOnce(&mut Self) -> Result<R>) -> Result<R> {
        let _lock = FileLock::wait(&folder.writable_path("lock")?)?;
        let mut records = Self::load(folder)?;
        let result = change(&mut records)?;
        records.fields.insert(T::LIST.into(), records.list.into());
        let text = serde_json::to_string_pretty(&records.fields).map_err(Error::internal)? + "\n";
        let text = if records.uses_crlf { text.replace('\n', "\r\n") } else { text };
        // What a legacy encoding cannot hold must still be saved.
        let bytes = records.format.encode(&text).unwrap_or_else(|_| text.into_bytes());
        fs::write(&folder.data_path(T::FILE)?, &bytes)?;
        Ok(result)
    }

    /// At the user's request, renames a file that cannot be read, so that work can go on.
    pub fn set_aside_if_damaged(folder: &ProjectFolder) -> Result<()> {
        let _lock = FileLock::wait(&folder.writable_path("lock")?)?;
        if Self::load(folder).is_err_and(|error| error.code == ErrorCode::Damaged) {
            let path = folder.data_path(T::FILE)?;
            let aside = path.with_extension(format!("damaged-{}.json", now_ms()));
            std::fs::rename(&path, aside).map_err(|cause| Error::io("移走", &path, &cause))?;
        }
        Ok(())
    }

    pub fn get(&self, id: &Id) -> Option<T> {
        self.list.iter().filter(|value| has_id(value, id)).find_map(|value| T::deserialize(value).ok())
    }

    pub fn readable(&self) -> impl Iterator<Item = T> {
        self.list.iter().filter_map(|value| T::deserialize(value).ok())
    }

    /// One of the file's own, beside the list.
    pub fn field<V: DeserializeOwned>(&self, name: &str) -> Option<V> {
        V::deserialize(self.fields.get(name)?).ok()
    }

    pub fn set_field(&mut self, name: &str, value: Value) {
        self.fields.insert(name.into(), value);
    }

    pub fn put(&mut self, record: &T) -> Result<()> {
        let value = serde_json::to_value(record).map_err(Error::internal)?;
        match (self.list.iter_mut().find(|stored| has_id(stored, record.id())), value) {
            (Some(Value::Object(stored)), Value::Object(fields)) => stored.extend(fields),
            (_, value) => self.list.push(value),
        }
        Ok(())
    }

    pub fn remove(&mut self, id: &Id) {
        self.list.retain(|value| !has_id(value, id));
    }
}

fn has_id(value: &Value, id: &Id) -> bool {
    value["id"] == id.as_str()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::Agent;

    fn project_with(bytes: &[u8]) -> (tempfile::TempDir, ProjectFolder) {
        let (temporary, folder) = crate::project::scratch_project();
        std::fs::write(folder.writable_path("project.json").unwrap(), bytes).unwrap();
        (temporary, folder)
    }

    fn stored(folder: &ProjectFolder) -> Vec<u8> {
        std::fs::read(folder.data_path("project.json").unwrap()).unwrap()
    }

    fn append_to_role(folder: &ProjectFolder, text: &str) -> Result<()> {
        Records::<Agent>::update(folder, |agents| {
            let agent = agents.get(&"a".to_owned().try_into().unwrap()).unwrap();
            agents.put(&Agent { role: agent.role + text, ..agent })
        })
    }

    fn check(bytes: impl AsRef<[u8]>, names: &[&str], codes: &[ErrorCode]) {
        let (_temporary, folder) = project_with(bytes.as_ref());
        let mut problems = Vec::new();
        let agents = Records::<Agent>::read(&folder, &mut problems);
        assert_eq!(agents.iter().map(|agent| &agent.name).collect::<Vec<_>>(), names);
        assert_eq!(problems.iter().map(|problem| problem.code).collect::<Vec<_>>(), codes);
        if names.is_empty() {
            assert!(append_to_role(&folder, "x").is_err());
            assert_eq!(stored(&folder), bytes.as_ref());
        }
    }

    #[test]
    fn what_can_be_read_is_read_and_the_rest_is_left_alone() {
        check("\u{feff}{\"agents\":[{\"id\":\"a\",\"name\":\"小码\"}]}\r\n", &["小码"], &[]);
        check(b"{\"agents\":[{\"id\":\"a\",\"name\":\"\xd0\xa1\xc2\xeb\"}]}", &["小码"], &[]);
        check(
            r#"{"agents":[{"id":"../x","name":"坏"},{"id":"a","name":"好"},{"id":"a","name":"重"}]}"#,
            &["好"],
            &[ErrorCode::InvalidInput; 2],
        );
        check(r#"{"agents":[{"id":"a","na"#, &[], &[ErrorCode::Damaged]);
        check("", &[], &[ErrorCode::Damaged]);
        check(r#"{"version":2,"agents":"elsewhere"}"#, &[], &[ErrorCode::NewerVersion]);
    }

    #[test]
    fn a_write_keeps_what_it_does_not_know() {
        let (_temporary, folder) = project_with(
            "\u{feff}{\"note\":1,\r\n\"agents\":[7,{\"id\":\"a\",\"name\":\"n\",\"mood\":2}]}".as_bytes(),
        );
        append_to_role(&folder, "写代码").unwrap();
        let text = String::from_utf8(stored(&folder)).unwrap();
        assert!(text.starts_with("\u{feff}{\r\n  \"note\": 1,\r\n"), "{text}");
        let agent = serde_json::json!({ "id": "a", "name": "n", "mood": 2, "role": "写代码", "avatar": "", "avatarImage": null, "skillIds": [], "instructions": "", "model": null });
        assert_eq!(
            serde_json::from_str::<Value>(&text[3..]).unwrap()["agents"],
            serde_json::json!([7, agent])
        );
    }

    #[test]
    fn writers_do_not_lose_each_others_changes() {
        let (_temporary, folder) = project_with(br#"{"agents":[{"id":"a","name":"n"}]}"#);
        std::thread::scope(|threads| {
            for _ in 0..4 {
                threads.spawn(|| (0..25).for_each(|_| append_to_role(&folder, "x").unwrap()));
            }
        });
        assert_eq!(Records::<Agent>::read(&folder, &mut Vec::new())[0].role.len(), 100);
    }
}
