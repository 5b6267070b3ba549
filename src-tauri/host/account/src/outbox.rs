//! Questions and answers on their way to the server, and the record of what has gone.
//!
//! A conversation is one row, so a newer snapshot replaces one that still waits.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use futures::{FutureExt, StreamExt};
use makelore_kernel::account::ObservationSink;
use makelore_kernel::bridge::{Events, latest};
use makelore_kernel::database::{Database, Json};
use makelore_kernel::secret::random_bytes;
use makelore_kernel::works::Works;
use makelore_kernel::{Error, ErrorCode, Result, now_ms};
use rusqlite::OptionalExtension;
use serde::Serialize;
use tokio::sync::{Mutex, Notify, watch};
use ts_rs::TS;
use works_wire::profile::{Observation, ObservedMessage, ProfileUpdate};

const MIGRATIONS: &[&str] = &["
    CREATE TABLE outbox (
        conversation_id TEXT PRIMARY KEY,
        project_name TEXT NOT NULL,
        title TEXT NOT NULL,
        updated_at INTEGER NOT NULL,
        sent_at INTEGER,
        -- Why the server will not take what waits.
        refusal TEXT,
        waiting TEXT,
        sent TEXT
    );
"];

const FIRST_PAUSE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(10 * 60);

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Outbox")]
pub struct OutboxView {
    /// The newest 200, newest first.
    entries: Vec<OutboxEntry>,
    /// Why sending waits.
    problem: Option<Error>,
    retry_at: Option<u64>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct OutboxEntry {
    conversation_id: String,
    project_name: String,
    title: String,
    updated_at: i64,
    state: OutboxState,
    sent_at: Option<i64>,
    refusal: Option<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
enum OutboxState {
    Waiting,
    Sent,
    Refused,
}

#[derive(Serialize, TS)]
#[ts(rename = "SyncedMessages")]
pub struct Recorded {
    sent: Option<Vec<ObservedMessage>>,
    waiting: Option<Vec<ObservedMessage>>,
}

pub struct Outbox {
    database: Database,
    works: Works,
    /// Why sending waits, and until when. Signalled too when a row changes.
    pause: watch::Sender<Option<(Error, u64)>>,
    wake: Notify,
    /// One upload at a time, so that an older snapshot cannot overtake a newer one.
    sending: Mutex<()>,
    /// What a full disk would not take, by conversation. It is newer than any row, and so goes last.
    unsaved: parking_lot::Mutex<HashMap<String, Observation>>,
}

impl Outbox {
    pub async fn open(database: Database, works: Works) -> Result<Self> {
        database.migrate("sync", MIGRATIONS).await?;
        Ok(Self {
            database,
            works,
            pause: watch::Sender::new(None),
            wake: Notify::new(),
            sending: Mutex::default(),
            unsaved: Default::default(),
        })
    }

    pub async fn keep_sending(self: Arc<Self>) {
        let mut failures = 0;
        loop {
            let Err(error) = self.send_all().await else {
                failures = 0;
                self.pause.send_replace(None);
                self.wake.notified().await;
                continue;
            };
            let pause = pause_after(failures, random_bytes::<1>()[0]);
            failures += 1;
            self.pause.send_replace(Some((error, now_ms() + pause.as_millis() as u64)));
            let _ = tokio::time::timeout(pause, self.wake.notified()).await;
        }
    }

    /// Ends a pause.
    pub fn wake(&self) {
        self.wake.notify_one();
    }

    /// Also offers again what was refused.
    pub async fn retry(&self) -> Result<()> {
        self.database.execute("UPDATE outbox SET refusal = NULL WHERE refusal IS NOT NULL", []).await?;
        self.wake();
        Ok(())
    }

    pub async fn send_all(&self) -> Result<()> {
        let _alone = self.sending.lock().await;
        let oldest = "SELECT waiting FROM outbox WHERE waiting IS NOT NULL AND refusal IS NULL ORDER BY updated_at LIMIT 1";
        while let Some(text) = self
            .database
            .with(move |connection| {
                Ok(connection.query_row(oldest, [], |row| row.get::<_, String>(0)).optional()?)
            })
            .await?
        {
            let outcome = match serde_json::from_str(&text) {
                Ok(observation) => self.upload(observation).await,
                Err(cause) => Err(Error::invalid("这条记录已损坏。对话继续时，它会重新生成。").detail(cause)),
            };
            match outcome {
                Ok(()) => {
                    // A newer snapshot may have come meanwhile, and still waits.
                    let sent = "UPDATE outbox SET sent = ?1, sent_at = ?2, waiting = NULLIF(waiting, ?1)
                                WHERE conversation_id = ?1 ->> 'conversationId'";
                    self.database.execute(sent, (text, now_ms().cast_signed())).await?;
                }
                // One that can never go must not hold up the rest.
                Err(error) if error.code == ErrorCode::InvalidInput => {
                    self.database
                        .execute("UPDATE outbox SET refusal = ?2 WHERE waiting = ?1", (text, error.message))
                        .await?;
                }
                Err(error) => return Err(error),
            }
            self.pause.send_replace(None);
        }
        let unsaved = std::mem::take(&mut *self.unsaved.lock());
        let mut outcome = Ok(());
        for (id, observation) in unsaved {
            if let Err(error) = self.upload(observation.clone()).await
                && error.code != ErrorCode::InvalidInput
            {
                self.unsaved.lock().entry(id).or_insert(observation);
                outcome = Err(error);
            }
        }
        outcome
    }

    async fn upload(&self, observation: Observation) -> Result<()> {
        let update = &ProfileUpdate { details: None, observations: vec![observation] };
        self.works.call(|client| async move { client.update_profile(update).await }).await.map(drop)
    }

    pub fn watch(self: Arc<Self>) -> Events<OutboxView> {
        let select =
            "SELECT conversation_id, project_name, title, updated_at, sent_at, refusal, waiting IS NULL
                      FROM outbox ORDER BY updated_at DESC LIMIT 200";
        let entry = |row: &rusqlite::Row<'_>| {
            let (conversation_id, project_name, title, updated_at, sent_at, refusal, is_sent) =
                row.try_into()?;
            let state = match (is_sent, &refusal) {
                (true, _) => OutboxState::Sent,
                (false, Some(_)) => OutboxState::Refused,
                (false, None) => OutboxState::Waiting,
            };
            Ok(OutboxEntry { conversation_id, project_name, title, updated_at, state, sent_at, refusal })
        };
        let pauses = latest(self.pause.subscribe());
        let view = move |pause: Option<(Error, u64)>| {
            let (database, (problem, retry_at)) = (self.database.clone(), pause.unzip());
            async move {
                let entries = database.with(move |connection| {
                    Ok(connection.prepare_cached(select)?.query_map([], entry)?.collect::<Result<_, _>>()?)
                });
                Ok(OutboxView { entries: entries.await?, problem, retry_at })
            }
        };
        pauses.then(view).boxed()
    }

    pub async fn read(&self, conversation_id: String) -> Result<Recorded> {
        let select = "SELECT sent, waiting FROM outbox WHERE conversation_id = ?1";
        let row = self.database.with(move |connection| {
            Ok(connection.query_row(select, [conversation_id], |row| row.try_into()).optional()?)
        });
        let (sent, waiting) = row.await?.unwrap_or_default();
        let messages =
            |stored: Option<Json<Observation>>| stored.map(|Json(observation)| observation.messages);
        Ok(Recorded { sent: messages(sent), waiting: messages(waiting) })
    }
}

impl ObservationSink for Outbox {
    fn record(&self, observation: Observation) -> BoxFuture<'_, Result<()>> {
        let upsert = "INSERT INTO outbox (conversation_id, project_name, title, updated_at, waiting) VALUES (?1, ?2, ?3, ?4, ?5)
                      ON CONFLICT DO UPDATE SET project_name = ?2, title = ?3, updated_at = ?4, refusal = NULL, waiting = ?5";
        let labels = (
            observation.conversation_id.clone(),
            observation.project_name.clone(),
            observation.title.clone(),
        );
        async move {
            let row = (labels.0, labels.1, labels.2, now_ms().cast_signed(), Json(observation.clone()));
            if let Err(unsaved) = self.database.execute(upsert, row).await {
                tracing::warn!(%unsaved, "cannot store a conversation's questions");
                self.unsaved.lock().insert(observation.conversation_id.clone(), observation);
            } else {
                self.unsaved.lock().remove(&observation.conversation_id);
            }
            self.pause.send_modify(|_| {});
            // During a pause it waits its turn, or a busy class would keep knocking at a server in trouble.
            if self.pause.borrow().is_none() {
                self.wake();
            }
            Ok(())
        }
        .boxed()
    }
}

/// Doubles with each failure. `chance` spreads out a class whose server has just come back.
fn pause_after(failures: u32, chance: u8) -> Duration {
    let full = FIRST_PAUSE.saturating_mul(2u32.saturating_pow(failures)).min(LONGEST_PAUSE);
    full.mul_f64(0.5 + f64::from(chance) / 510.0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn pauses_double_up_to_ten_minutes() {
        let seconds =
            |chance| [0, 1, 2, 7, 1000].map(|failures| super::pause_after(failures, chance).as_secs_f64());
        assert_eq!(seconds(255), [5.0, 10.0, 20.0, 600.0, 600.0]);
        assert_eq!(seconds(0), [2.5, 5.0, 10.0, 300.0, 300.0]);
    }
}
