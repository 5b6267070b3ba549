//! What no card holds and no rebuild touches: the call log, sessions, dirty flags and the log of updates.

use std::path::Path;

use rusqlite::types::{Value as Cell, ValueRef};
use rusqlite::{Connection, Params, Row, TransactionBehavior};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tempfile::TempDir;

use crate::store::{LOCAL, Store};
use crate::{Access, Error, ErrorKind, Result, clock, index};

const FILE: &str = "journal.db";
const VERSION: u32 = 1;
const SESSION: &str = "(SELECT id FROM sessions WHERE ended_at IS NULL ORDER BY rowid DESC LIMIT 1)";
/// pmem keeps these in its index, and nowhere else.
const FROM_PMEM: [(&str, &str); 3] = [
    ("sessions", "id, agent_name, started_at, ended_at, task_summary"),
    ("dirty_flags", "scope, target, reason, created_at, resolved_at, session_id"),
    ("update_log", "action, summary, created_at, session_id"),
];

pub struct Journal {
    connection: Connection,
    _copy: Option<TempDir>,
}

/// A tool's call, without its content. The fields are Lore's columns.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Call {
    pub timestamp: String,
    pub tool: String,
    pub op: String,
    pub node_id: Option<String>,
    pub node_type: Option<String>,
    pub input_bytes: i64,
    pub output_bytes: i64,
    pub latency_ms: Option<i64>,
    pub warnings_count: i64,
    pub client_id: Option<String>,
    pub error: Option<String>,
    pub origin: Option<String>,
}

#[derive(Clone, Serialize)]
pub struct Flag {
    /// `project` or `card`.
    pub scope: String,
    pub target: String,
    pub reason: String,
    pub created_at: String,
    #[serde(skip)]
    pub(crate) gist: Option<i64>,
}

#[derive(Clone, Serialize)]
pub struct Update {
    pub action: String,
    pub summary: Option<String>,
    pub created_at: String,
    #[serde(skip)]
    pub(crate) trace: Option<String>,
}

pub struct Session {
    pub id: String,
    pub agent_name: Option<String>,
    pub started_at: String,
}

/// Opens a copy, with the newest rows from its write-ahead log. Even reading the original would change its files.
pub(crate) fn open_copy(path: &Path) -> Result<(Connection, TempDir)> {
    let unreadable = |cause| Error::io("读取", path, &cause);
    let folder = tempfile::tempdir().map_err(unreadable)?;
    for ending in ["", "-wal"] {
        let mut from = path.as_os_str().to_owned();
        from.push(ending);
        if ending.is_empty() || Path::new(&from).is_file() {
            // Not `fs::copy`, which would keep a read-only file so.
            let mut copy =
                std::fs::File::create(folder.path().join(format!("copy{ending}"))).map_err(unreadable)?;
            std::fs::File::open(from)
                .and_then(|mut original| std::io::copy(&mut original, &mut copy))
                .map_err(unreadable)?;
        }
    }
    Ok((index::connect(Some(&folder.path().join("copy")))?, folder))
}

/// A row by its columns' names.
pub(crate) fn as_object(row: &Row<'_>) -> rusqlite::Result<Value> {
    let mut object = Map::new();
    for (at, name) in row.as_ref().column_names().enumerate() {
        let value = match row.get_ref(at)? {
            ValueRef::Null => Value::Null,
            ValueRef::Integer(number) => number.into(),
            ValueRef::Real(number) => number.into(),
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => String::from_utf8_lossy(bytes).into(),
        };
        object.insert(name.into(), value);
    }
    Ok(object.into())
}

/// Unlike the index, it cannot be made again, and so is never reset.
fn explain(cause: rusqlite::Error) -> Error {
    let error = Error::from(cause);
    let damaged = "记忆的日志 .pmem/.local/journal.db 已损坏，没有改动它；卡片不受影响。请从备份恢复它，或把它移走，重新开始记录。";
    if error.kind == ErrorKind::Damaged { Error { message: damaged.into(), ..error } } else { error }
}

impl Journal {
    pub(crate) fn is_on_disk(store: &Store) -> bool {
        store.has(&format!("{LOCAL}/{FILE}"))
    }

    pub(crate) fn open(store: &Store, access: Access) -> Result<Self> {
        let (connection, _copy) = match access {
            Access::Full => (index::connect(Some(&store.local(FILE)?)).map_err(explain)?, None),
            Access::ReadOnly if Self::is_on_disk(store) => {
                open_copy(&store.path(&format!("{LOCAL}/{FILE}"))?)
                    .map(|(connection, copy)| (connection, Some(copy)))?
            }
            Access::ReadOnly => (index::connect(None)?, None),
        };
        let mut journal = Self { connection, _copy };
        match journal.prepare(store).map_err(explain)? {
            VERSION => Ok(journal),
            newer => {
                let message = format!(
                    "“.pmem/.local/{FILE}”来自更新版本的 Makelore（格式版本 {newer}）。请升级后再打开；文件没有被改动。"
                );
                Err(Error::new(ErrorKind::NewerVersion, message))
            }
        }
    }

    /// Gives the format's version.
    fn prepare(&mut self, store: &Store) -> rusqlite::Result<u32> {
        let version = |connection: &Connection| {
            connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))
        };
        self.connection.pragma_update(None, "synchronous", "NORMAL")?;
        if version(&self.connection)? == 0 {
            // Of two processes that start at once one may be refused, and then the other has done it.
            let _ = self.connection.execute_batch("PRAGMA journal_mode = WAL");
            let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            if version(&transaction)? == 0 {
                transaction.execute_batch(include_str!("journal.sql"))?;
                if let Some((pmem, _copy)) = store
                    .path("pmem.db")
                    .ok()
                    .filter(|path| path.is_file())
                    .and_then(|path| open_copy(&path).ok())
                {
                    // An early pmem lacks some of them, and its file stays as it is.
                    FROM_PMEM
                        .iter()
                        .for_each(|(table, columns)| drop(copy_rows(&pmem, &transaction, table, columns)));
                }
            }
            transaction.commit()?;
        }
        version(&self.connection)
    }

    fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        self.connection
            .prepare_cached(sql)
            .and_then(|mut statement| statement.execute(params))
            .map_err(explain)
    }

    fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        self.connection
            .prepare_cached(sql)
            .and_then(|mut select| select.query_map(params, read)?.collect())
            .map_err(explain)
    }

    /// Gives how many were new.
    pub fn log(&self, calls: &[Call]) -> Result<usize> {
        let (transaction, mut added) = (self.connection.unchecked_transaction().map_err(explain)?, 0);
        for call in calls {
            let row = rusqlite::params![
                call.timestamp,
                call.tool,
                call.op,
                call.node_id,
                call.node_type,
                call.input_bytes,
                call.output_bytes,
                call.latency_ms,
                call.warnings_count,
                call.client_id,
                call.error,
                call.origin
            ];
            added += self
                .run("INSERT OR IGNORE INTO calls VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)?;
        }
        transaction.commit().map_err(explain).map(|()| added)
    }

    /// The calls about one card under any name that it has had, newest first.
    pub(crate) fn history(&self, [id, other_id]: [&str; 2], limit: i64) -> Result<Vec<Value>> {
        let select = "WITH RECURSIVE ids (id) AS (VALUES (?1) UNION VALUES (?2) UNION SELECT old FROM renames JOIN ids ON new = id)
            SELECT timestamp, tool, op, input_bytes, output_bytes, latency_ms, warnings_count, error
            FROM calls WHERE node_id IN ids ORDER BY timestamp DESC, n DESC LIMIT ?3";
        self.rows(select, (id, other_id, limit), as_object)
    }

    /// In Lore's shape and order.
    pub fn stats(&self, since: Option<&str>) -> Result<Value> {
        let from = since.map(clock::required).transpose()?.map(clock::written).unwrap_or_default();
        let select = |columns: &str, rest: &str| {
            self.rows(
                &format!("SELECT {columns} FROM calls WHERE timestamp >= ?1 {rest}"),
                [&from],
                as_object,
            )
        };
        let sums = "count(*) AS calls, coalesce(sum(input_bytes), 0) AS input_bytes,
            coalesce(sum(output_bytes), 0) AS output_bytes, count(error) AS errors";
        let totals = format!(
            "{sums}, coalesce(sum(input_bytes + output_bytes), 0) AS total_bytes,
            coalesce(sum(warnings_count), 0) AS warnings_total,
            min(timestamp) AS first_call_at, max(timestamp) AS last_call_at"
        );
        let mut stats = select(&totals, "")?.pop().unwrap_or_default();
        stats["since"] = json!(since);
        stats["by_tool"] =
            select(&format!("tool, {sums}"), "GROUP BY tool ORDER BY calls DESC, tool")?.into();
        stats["by_op"] = select("op, count(*) AS calls", "GROUP BY op ORDER BY calls DESC, op DESC")?.into();
        Ok(stats)
    }

    pub(crate) fn renamed(&self, old: &str, new: &str) -> Result<()> {
        self.run("INSERT INTO renames VALUES (?1, ?2)", [old, new])?;
        self.run("UPDATE dirty_flags SET target = ?2 WHERE target = ?1", [old, new]).map(drop)
    }

    pub(crate) fn flag(&self, scope: &str, target: &str, reason: &str, gist: Option<i64>) -> Result<()> {
        self.resolve(Some(target))?;
        self.run(
            &format!("INSERT INTO dirty_flags VALUES (?, ?, ?, ?, NULL, {SESSION}, ?)"),
            (scope, target, reason, clock::now(), gist),
        )
        .map(drop)
    }

    /// All of them, without a target.
    pub(crate) fn resolve(&self, target: Option<&str>) -> Result<()> {
        self.run("UPDATE dirty_flags SET resolved_at = ?1 WHERE resolved_at IS NULL AND coalesce(target = ?2, TRUE)", (clock::now(), target)).map(drop)
    }

    pub(crate) fn flags(&self) -> Result<Vec<Flag>> {
        self.rows(
            "SELECT scope, target, reason, created_at, gist FROM dirty_flags WHERE resolved_at IS NULL",
            [],
            |row| {
                Ok(Flag {
                    scope: row.get(0)?,
                    target: row.get(1)?,
                    reason: row.get(2)?,
                    created_at: row.get(3)?,
                    gist: row.get(4)?,
                })
            },
        )
    }

    pub(crate) fn updated(&self, action: &str, summary: Option<&str>, trace: Option<&str>) -> Result<()> {
        self.run(
            &format!("INSERT INTO update_log VALUES (?, ?, ?, {SESSION}, ?)"),
            (action, summary, clock::now(), trace),
        )
        .map(drop)
    }

    /// The latest few, newest first. With a session's id, all of that session's.
    pub fn updates(&self, session: Option<&str>) -> Result<Vec<Update>> {
        let select = "SELECT action, summary, created_at, trace FROM update_log
            WHERE ?1 IS NULL OR session_id = ?1 ORDER BY rowid DESC LIMIT ?2";
        self.rows(select, (session, session.map_or(5, |_| -1)), |row| {
            Ok(Update {
                action: row.get(0)?,
                summary: row.get(1)?,
                created_at: row.get(2)?,
                trace: row.get(3)?,
            })
        })
    }

    pub fn session(&self) -> Result<Option<Session>> {
        let select = format!("SELECT id, agent_name, started_at FROM sessions WHERE id = {SESSION}");
        Ok(self
            .rows(&select, [], |row| {
                Ok(Session { id: row.get(0)?, agent_name: row.get(1)?, started_at: row.get(2)? })
            })?
            .pop())
    }

    /// Gives its id. One that was left open ends.
    pub fn start_session(&self, agent_name: Option<&str>) -> Result<String> {
        let id = format!("session-{}-{}", clock::today(), crate::edit::random_suffix()?);
        self.end_session(None)?;
        self.run("INSERT INTO sessions VALUES (?, ?, ?, NULL, NULL)", (&id, agent_name, clock::now()))
            .map(|_| id)
    }

    pub fn end_session(&self, summary: Option<&str>) -> Result<()> {
        if summary.is_some() {
            self.updated("session_end", summary, None)?;
        }
        self.run(
            "UPDATE sessions SET ended_at = ?1, task_summary = ?2 WHERE ended_at IS NULL",
            (clock::now(), summary),
        )
        .map(drop)
    }
}

fn copy_rows(from: &Connection, to: &Connection, table: &str, columns: &str) -> rusqlite::Result<()> {
    let count = columns.split(',').count();
    let mut insert = to.prepare(&format!(
        "INSERT OR IGNORE INTO {table} ({columns}) VALUES ({})",
        vec!["?"; count].join(", ")
    ))?;
    let mut select = from.prepare(&format!("SELECT {columns} FROM {table} ORDER BY rowid"))?;
    let mut rows = select
        .query_map([], |row| (0..count).map(|at| row.get(at)).collect::<rusqlite::Result<Vec<Cell>>>())?;
    rows.try_for_each(|cells| insert.execute(rusqlite::params_from_iter(cells?)).map(drop))
}
