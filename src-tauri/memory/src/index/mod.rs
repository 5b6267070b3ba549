//! The disposable SQLite index. It is only ever made from the files, and never the other way round.

mod digest;
mod read;

use std::collections::HashMap;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, Transaction, TransactionBehavior, params};

use crate::Result;
use crate::store::Store;
use crate::store::scan::{self, Found};
use crate::vocabulary::CANDIDATES;
use digest::Digest;
pub use digest::hash;
pub use read::{Brief, Neighbour, Problem};

pub const FILE: &str = "index-1.db";
/// Made after the first filling, which is quicker than keeping them up during it.
const LOOKUPS: &str = "CREATE INDEX IF NOT EXISTS names_by_name ON names (name);
    CREATE INDEX IF NOT EXISTS links_by_target ON links (target);";

/// What a card is known by, the most telling first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Name {
    Id,
    Title,
    Alias,
    Tag,
    Source,
}

pub struct Index {
    connection: Connection,
}

/// How many files an update found in each state.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Synced {
    pub indexed: usize,
    pub removed: usize,
    pub unchanged: usize,
}

struct Known {
    n: i64,
    stamp: Option<i64>,
    hash: i64,
}

/// Opens a database that may have come with someone else's project.
pub fn connect(path: Option<&Path>) -> rusqlite::Result<Connection> {
    let connection = path.map_or_else(Connection::open_in_memory, Connection::open)?;
    connection.busy_timeout(Duration::from_secs(30))?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
    connection.set_prepared_statement_cache_capacity(48);
    Ok(connection)
}

impl Index {
    /// In memory, without a path.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let connection = connect(path)?;
        // A damaged file refuses, and is dealt with at the first refresh.
        let _ = connection.execute_batch("PRAGMA cache_size = -32768");
        Ok(Self { connection })
    }

    /// Until it is dropped, every query sees the same state, and none takes a lock of its own.
    pub fn snapshot(&self) -> Result<Transaction<'_>> {
        Ok(self.connection.unchecked_transaction()?)
    }

    /// An error if it has not been built, or cannot be read.
    pub fn fingerprint(&self) -> Result<Option<i64>> {
        Ok(self
            .connection
            .prepare_cached("SELECT fingerprint FROM state")?
            .query_one([], |row| row.get(0))?)
    }

    /// Empties even a file that is no database, while other processes have it open.
    pub fn wipe(&self) -> Result<()> {
        self.connection.flush_prepared_statement_cache();
        self.connection.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, true)?;
        let emptied = self.connection.execute_batch("VACUUM");
        self.connection.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, false)?;
        Ok(emptied?)
    }

    fn known(connection: &Connection) -> Result<HashMap<String, Known>> {
        let mut select = connection.prepare_cached("SELECT path, n, stamp, hash FROM files")?;
        let rows = select.query_map([], |row| {
            Ok((row.get(0)?, Known { n: row.get(1)?, stamp: row.get(2)?, hash: row.get(3)? }))
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// The files that an update would index or remove.
    pub fn behind(&self, store: &Store, found: &[Found]) -> Result<Vec<String>> {
        let (mut known, mut paths) = (Self::known(&self.connection)?, Vec::new());
        for Found { path, stamp } in found {
            let is_same = |known: Known| {
                stamp.is_some() && known.stamp == *stamp
                    || digest::digest(store, path, Some(known.hash)).1.is_none()
            };
            paths.extend((!known.remove(path).is_some_and(is_same)).then(|| path.clone()));
        }
        Ok(paths.into_iter().chain(known.into_keys()).collect())
    }

    /// Brings it in line with `found` in one transaction, from nothing if `anew`. Under the lock.
    pub fn update(&mut self, store: &Store, found: &[Found], anew: bool) -> Result<Synced> {
        self.connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")?;
        let anew = anew || self.fingerprint().is_err();
        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        if anew {
            transaction.execute_batch(include_str!("schema.sql"))?;
        }
        let mut known = Self::known(&transaction)?;
        let is_doubtful = |(file, known): &(&Found, Option<Known>)| {
            file.stamp.is_none() || known.as_ref().is_none_or(|known| known.stamp != file.stamp)
        };
        let doubtful: Vec<_> =
            found.iter().map(|file| (file, known.remove(&file.path))).filter(is_doubtful).collect();
        known.values().try_for_each(|gone| remove(&transaction, gone.n))?;
        let indexed = reread(&transaction, store, &doubtful)?;
        if indexed + known.len() > 0 {
            find_twins(&transaction)?;
        }
        transaction.execute_batch(LOOKUPS)?;
        transaction.execute(
            "UPDATE state SET fingerprint = ?1 WHERE fingerprint IS NOT ?1",
            [scan::fingerprint(found)],
        )?;
        transaction.commit()?;
        Ok(Synced { indexed, removed: known.len(), unchanged: found.len() - indexed })
    }
}

/// Reads on one thread while it writes on another. Gives how many had really changed.
fn reread(transaction: &Transaction<'_>, store: &Store, files: &[(&Found, Option<Known>)]) -> Result<usize> {
    std::thread::scope(|threads| {
        let (sender, digests) = mpsc::sync_channel::<Vec<_>>(64);
        threads.spawn(move || {
            let read = |(file, known): &(&Found, Option<Known>)| {
                digest::digest(store, &file.path, known.as_ref().map(|known| known.hash))
            };
            files.chunks(64).all(|some| sender.send(some.iter().map(read).collect()).is_ok())
        });
        let (mut indexed, mut changed) = (0, Vec::new());
        for ((file, known), (hash, digest)) in files.iter().zip(digests.into_iter().flatten()) {
            match (known, digest) {
                (Some(known), None) if known.stamp != file.stamp => {
                    transaction
                        .prepare_cached("UPDATE OR FAIL files SET stamp = ?2 WHERE n = ?1")?
                        .execute((known.n, file.stamp))?;
                }
                (_, None) => {}
                (known, Some(digest)) => {
                    changed.extend(known.as_ref().map(|known| known.n));
                    insert(transaction, file, hash, digest)?;
                    indexed += 1;
                }
            }
        }
        // Last, since FTS5 writes out all that it holds whenever its row ids go backwards.
        changed.sort_unstable();
        changed.into_iter().try_for_each(|n| remove(transaction, n)).map(|()| indexed)
    })
}

fn remove(transaction: &Transaction<'_>, n: i64) -> Result<()> {
    for table in ["files WHERE n", "names WHERE n", "links WHERE n", "words WHERE rowid"] {
        transaction.prepare_cached(&format!("DELETE FROM {table} = ?1"))?.execute([n])?;
    }
    Ok(())
}

/// `OR FAIL` spares each statement a savepoint, at which FTS5 would also write out all that it holds.
fn insert(transaction: &Transaction<'_>, file: &Found, hash: i64, digest: Digest) -> Result<()> {
    let Digest { id, lore_id, id_line, is_secret, flaws, links, shown } = digest;
    let (is_candidate, card) = (file.path.split('/').next() == Some(CANDIDATES), shown.as_ref());
    let insert =
        "INSERT OR FAIL INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, ?, ?, ?, ?, ?, ?, ?)";
    let n = transaction.prepare_cached(insert)?.insert(params![
        file.path,
        file.stamp,
        hash,
        id,
        lore_id,
        id_line as i64,
        is_candidate,
        is_secret,
        flaws,
        card.map(|card| &card.kind),
        card.map(|card| &card.title),
        card.map(|card| &card.status),
        card.map(|card| &card.priority),
        card.map(|card| &card.summary),
        card.map(|card| &card.updated),
        card.map(|card| card.gist),
    ])?;
    let mut add = transaction.prepare_cached("INSERT OR FAIL INTO links VALUES (?, ?, ?, ?, ?, ?)")?;
    for (position, link) in (0..).zip(links) {
        add.execute((n, position, link.relation, link.target, link.origin as i64, link.line as i64))?;
    }
    let Some(card) = shown else { return Ok(()) };
    let mut add = transaction.prepare_cached("INSERT OR IGNORE INTO names VALUES (?, ?, ?)")?;
    card.names.into_iter().try_for_each(|(kind, name)| add.execute((n, kind as i64, name)).map(drop))?;
    transaction.prepare_cached("INSERT INTO words (rowid, head, body) VALUES (?, ?, ?)")?.execute((
        n,
        card.head_terms,
        card.body_terms,
    ))?;
    Ok(())
}

/// Of files that share an id only the first is read, and a secret one is always first.
fn find_twins(transaction: &Transaction<'_>) -> Result<()> {
    transaction.execute("UPDATE files SET twin = NULL WHERE twin IS NOT NULL", [])?;
    for id in ["id", "lore_id"] {
        let update = format!(
            "UPDATE files SET twin = nullif((SELECT path FROM files other WHERE other.{id} = files.{id}
                ORDER BY is_secret DESC, is_candidate, path LIMIT 1), path)
            WHERE twin IS NULL
                AND {id} IN (SELECT {id} FROM files WHERE {id} IS NOT NULL GROUP BY {id} HAVING count(*) > 1)"
        );
        transaction.execute(&update, [])?;
    }
    Ok(())
}
