//! A backup of a running server, and restoring it. It is a ZIP of rows and files, so it restores into
//! either kind of database and file store. The master key and the config file are not in it.

mod moving;
mod rows;

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use futures::TryStreamExt;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use sqlx::{AssertSqlSafe, Row};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::files::Files;
use crate::{Config, Error, Server, database};
pub use moving::move_out;
use rows::{FILE_TABLES, TABLES};

const FORMAT: u32 = 1;
const MANIFEST: &str = "works-square-backup.json";
const ROWS: &str = "rows.jsonl";
/// A file may be replaced between reading the rows and reading it. The rows are then read again.
const ROUNDS: usize = 5;

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    /// The version of the database's schema.
    schema: usize,
    /// The keys of files that the store had lost.
    #[serde(default)]
    missing: Vec<String>,
}

pub struct Counts {
    pub users: usize,
    pub files: usize,
    /// Files that the store had lost.
    pub missing: usize,
}

/// `path` appears whole or not at all, and only its owner can read it.
pub async fn back_up(config: Config, path: &Path) -> Result<Counts> {
    // Opening would make a new server, or migrate one that an older program may still be running.
    match database::stored_version(&config).await? {
        0 => bail!("这里没有 Works Square 的数据。请检查 --data-dir 和数据库的设置。"),
        version if version < database::VERSION => bail!("数据来自旧版本。请用原来的程序备份，再升级。"),
        _ => {}
    }
    let failed = || format!("没能备份到“{}”。请确认那个文件夹存在、可以写入，并且还有空间。", path.display());
    Server::open(config).await?.write_backup(path).await.with_context(failed)
}

impl Server {
    async fn write_backup(&self, path: &Path) -> Result<Counts> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        let (mut zip, options) = (
            ZipWriter::new(BufWriter::new(file.as_file_mut())),
            SimpleFileOptions::default().large_file(true),
        );
        let (mut copied, mut round) = (HashSet::new(), 0);
        let (mut rows, users, files, missing) = loop {
            let mut rows = tempfile::tempfile_in(folder)?;
            let (users, keys) = self.dump(&mut rows).await?;
            let mut missing = Vec::new();
            for key in keys.iter().filter(|key| !copied.contains(*key)).cloned().collect::<Vec<_>>() {
                let Some(mut content) = self.files.get(&key).await? else {
                    missing.push(key);
                    continue;
                };
                zip.start_file(
                    format!("files/{key}"),
                    options.compression_method(CompressionMethod::Stored),
                )?;
                while let Some(chunk) = content.try_next().await? {
                    zip.write_all(&chunk)?;
                }
                copied.insert(key);
            }
            round += 1;
            // One lost file must not prevent every backup, but the wrong store must.
            if missing.is_empty() || round == ROUNDS {
                ensure!(
                    missing.len() < keys.len().max(2),
                    "文件存储里没有任何文件，请确认备份命令使用的配置和服务器的一样"
                );
                break (rows, users, keys.len() - missing.len(), missing);
            }
        };
        let counts = Counts { users, files, missing: missing.len() };
        zip.start_file(ROWS, options)?;
        rows.rewind().and_then(|()| std::io::copy(&mut rows, &mut zip))?;
        zip.start_file(MANIFEST, options)?;
        serde_json::to_writer(&mut zip, &Manifest { format: FORMAT, schema: database::VERSION, missing })?;
        zip.finish()?.flush()?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(counts)
    }

    /// Every row as of one moment, a line each. Returns the number of users, and the keys of the files.
    async fn dump(&self, out: &mut File) -> Result<(usize, Vec<String>)> {
        let begin = if self.config.database_url.is_some() {
            "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
        } else {
            "BEGIN"
        };
        let (mut snapshot, mut out) = (self.pool.begin_with(begin).await?, BufWriter::new(out));
        database::take_time(&self.config, &mut snapshot).await?;
        let (mut users, mut keys) = (0, Vec::new());
        for table in TABLES {
            let mut rows = sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}"))).fetch(&mut *snapshot);
            while let Some(row) = rows.try_next().await? {
                writeln!(out, "{}", json!([table, self::rows::to_json(&row)?]))?;
                users += usize::from(table == "users");
                keys.extend((FILE_TABLES.contains(&table)).then(|| row.try_get("key")).transpose()?);
            }
        }
        out.flush()?;
        Ok((users, keys))
    }
}

/// Into a database that has no account. All rows or none.
pub async fn restore(config: Config, path: &Path) -> Result<Counts> {
    let damaged = || format!("“{}”不是 Works Square 的备份，或者已经损坏。请换一份备份。", path.display());
    let file =
        File::open(path).with_context(|| format!("无法打开“{}”。请检查路径和权限。", path.display()))?;
    let mut zip = ZipArchive::new(file).with_context(damaged)?;
    let manifest: Manifest =
        serde_json::from_reader(zip.by_name(MANIFEST).with_context(damaged)?).with_context(damaged)?;
    ensure!(
        manifest.format <= FORMAT && manifest.schema <= database::VERSION,
        "这份备份来自更新版本的 Works Square。请先升级，再恢复它。"
    );

    // The rows go into the schema that they came from, which the next start migrates.
    let (pool, store) = (database::open_at(&config, manifest.schema).await?, Files::open(&config).await?);
    let mut transaction = pool.begin().await?;
    database::take_time(&config, &mut transaction).await?;
    let is_unused = rows::clear_if_unused(&mut transaction).await?;
    ensure!(is_unused, "这里已经有账号了，恢复不会覆盖它们。请换一个空的数据文件夹或数据库。");

    let (mut users, mut files) = (0, Vec::new());
    for line in BufReader::new(zip.by_name(ROWS).with_context(damaged)?).lines() {
        let (table, fields): (String, Map<String, Value>) =
            serde_json::from_str(&line.with_context(damaged)?).with_context(damaged)?;
        rows::insert(&mut transaction, &table, &fields).await.with_context(damaged)?;
        users += usize::from(table == "users");
        let text = |name| fields.get(name).and_then(Value::as_str).unwrap_or_default().to_owned();
        files.extend((FILE_TABLES.contains(&&*table)).then(|| (text("key"), text("sha256"))));
    }
    files.retain(|(key, _)| !manifest.missing.contains(key));
    for (key, sha256) in &files {
        let mut entry = zip.by_name(&format!("files/{key}")).with_context(damaged)?;
        let chunks = std::iter::from_fn(|| {
            let mut chunk = Vec::new();
            match entry.by_ref().take(1 << 20).read_to_end(&mut chunk) {
                Ok(length) => (length > 0).then(|| Ok(chunk.into())),
                Err(_) => Some(Err(Error::invalid(damaged()))),
            }
        });
        ensure!(store.put(key.clone(), futures::stream::iter(chunks)).await?.sha256 == *sha256, damaged());
    }
    transaction.commit().await?;
    Ok(Counts { users, files: files.len(), missing: manifest.missing.len() })
}
