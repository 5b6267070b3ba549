//! Moves a data folder's SQLite database and files to the PostgreSQL and S3 that its configuration now names.
//! Nothing is deleted, and it can be run again if it is interrupted.

use anyhow::{Context, Result, ensure};
use futures::{StreamExt, TryStreamExt, stream};
use sqlx::{AnyConnection, AnyPool, AssertSqlSafe};

use super::Counts;
use super::rows::{self, FILE_TABLES, LOGIN_TABLES, TABLES};
use crate::database::{self, MOVED_FILE};
use crate::files::Files;
use crate::{Config, MASTER_KEY_FILE, nodes, sealing};

const FILES_AT_ONCE: usize = 4;
const MOVED_NOTE: &str = "这个文件夹里的 works.db 已经搬到 PostgreSQL，不再使用。\n确认新的服务器正常以后，可以删除 works.db。请保留 master.key。\n";

pub async fn move_out(config: Config) -> Result<Counts> {
    let has_rows = config.database_url.is_some() && database::has_sqlite_file(&config);
    ensure!(
        config.database_url.is_some() || config.settings.s3.is_some(),
        "还没有指定搬到哪里。请先在配置文件里写上 database_url 或 [s3]，再运行这个命令。"
    );
    ensure!(
        has_rows || config.settings.s3.is_some() && config.data_dir.join("files").is_dir(),
        "这个数据文件夹里没有可以搬的数据。请检查 --data-dir。"
    );
    let key_file = config.data_dir.join(MASTER_KEY_FILE);
    ensure!(
        !key_file.exists() || sealing::key_from_file(key_file)().await? == (config.master_keys)().await?,
        "配置里的 master_key 和数据文件夹里的 {MASTER_KEY_FILE} 不一样，搬过去以后会读不出服务商的密钥。请把 master_key 设成这个文件里的文字；如果早已不用这个文件，请把它移走。"
    );
    let _alone = nodes::exclude_servers(&config.data_dir)?;
    let target = database::open(&config).await?;
    let left_behind = if has_rows { Some(database::open_left_behind(&config).await?) } else { None };
    let mut arrival = target.begin().await?;
    database::take_time(&config, &mut arrival).await?;
    // Before the files, which take long.
    let rows_to_move = match left_behind {
        Some(source) if rows::clear_if_unused(&mut arrival).await? => Some(source),
        Some(source) => {
            let have_moved = config.data_dir.join(MOVED_FILE).exists()
                && database::server_id(&source).await? == database::server_id(&target).await?;
            ensure!(have_moved, "目标数据库里已经有账号了，不会覆盖它们。请换一个空的数据库。");
            None
        }
        None => None,
    };
    let source = rows_to_move.clone().unwrap_or(target);
    let (files, missing) = copy_files(&config, &source).await?;
    if rows_to_move.is_some() {
        let failed = "没能写入 PostgreSQL，原来的数据没有改动。请检查它的空间和权限后重试。";
        copy_rows(&source, &mut arrival).await.context(failed)?;
        // First, so that the two copies are never both in use.
        makelore_files::atomic::write(&config.data_dir.join(MOVED_FILE), MOVED_NOTE.as_bytes())?;
        arrival.commit().await.context(failed)?;
    }
    let users: i64 = sqlx::query_scalar("SELECT COUNT(*) FROM users").fetch_one(&source).await?;
    Ok(Counts { users: users as usize, files, missing })
}

/// How many are whole, and how many were lost or damaged already.
async fn copy_files(config: &Config, source: &AnyPool) -> Result<(usize, usize)> {
    if config.settings.s3.is_none() {
        return Ok((0, 0));
    }
    let (folder, bucket) = (Files::in_folder(config)?, Files::open(config).await?);
    let mut listed: Vec<(String, String)> = Vec::new();
    for table in FILE_TABLES {
        let select = sqlx::query_as(AssertSqlSafe(format!("SELECT key, sha256 FROM {table}")));
        listed.extend(select.fetch_all(source).await?);
    }
    let copy = async |(key, sha256): (String, String)| {
        // One that is not in the folder may be in the bucket, if that was in use before the database moved.
        let mut arrived = bucket.hash(&key).await?;
        if arrived.as_ref() != Some(&sha256)
            && let Some(content) = folder.get(&key).await?
        {
            let sent = bucket.put(key.clone(), content).await?.sha256;
            arrived = bucket.hash(&key).await?;
            ensure!(
                arrived == Some(sent),
                "文件写进 S3 以后，读出来的不一样。原来的数据没有改动，请检查这个存储桶后重试。"
            );
        }
        anyhow::Ok(arrived == Some(sha256))
    };
    let whole: Vec<bool> =
        stream::iter(listed).map(copy).buffer_unordered(FILES_AT_ONCE).try_collect().await?;
    let files = whole.iter().filter(|is_whole| **is_whole).count();
    // One lost file must not prevent a move, but the wrong folder must.
    ensure!(
        files > 0 || whole.len() < 2,
        "数据文件夹的 files 里没有任何一个完整的文件，没有搬。请检查 --data-dir。"
    );
    Ok((files, whole.len() - files))
}

async fn copy_rows(source: &AnyPool, target: &mut AnyConnection) -> Result<()> {
    for table in TABLES.iter().chain(&LOGIN_TABLES) {
        // A robot may have asked a node that was started too early.
        sqlx::query(AssertSqlSafe(format!("DELETE FROM {table}"))).execute(&mut *target).await?;
        // In the order of their making, since a session may refer to an earlier one.
        let mut stored =
            sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table} ORDER BY rowid"))).fetch(source);
        let mut copied = 0;
        while let Some(row) = stored.try_next().await? {
            rows::insert(target, table, &rows::to_json(&row)?).await?;
            copied += 1;
        }
        let count = sqlx::query_scalar::<_, i64>(AssertSqlSafe(format!("SELECT COUNT(*) FROM {table}")));
        ensure!(count.fetch_one(&mut *target).await? == copied, "the rows of {table} differ");
    }
    Ok(())
}
