//! A conversation's Pi session, which stays warm for a while between runs.

use std::sync::Arc;
use std::time::Duration;

use makelore_kernel::lease::Kind;
use makelore_kernel::{Module, Result};
use tokio::sync::oneshot;

use super::Conversation;
use super::kit::Kit;
use crate::changes::Scanner;
use crate::runtime::{Channel, SessionSpec};

const KEPT_WARM: Duration = Duration::from_secs(5 * 60);

pub struct Session {
    pub channel: Channel,
    spec: SessionSpec,
    /// The size of the history when this session last wrote it. Any other size is another program's work.
    history_bytes: u64,
    /// Saves the next turn from reading the whole project again.
    _scanner: Arc<Scanner>,
}

/// A session that a task holds under an idle lease, and gives back if it still has it.
pub struct Parked(oneshot::Sender<oneshot::Sender<Session>>);

impl Parked {
    async fn take(self) -> Option<Session> {
        let (reply, session) = oneshot::channel();
        self.0.send(reply).ok()?;
        session.await.ok()
    }
}

impl Conversation {
    /// The parked session if it is still right, or else a new one, and what it was opened with.
    pub(super) async fn session(&self, parked: Option<Parked>) -> Result<(Session, Kit)> {
        let (mut kit, history_bytes) = (self.kit().await?, self.history_bytes().await);
        let warm = match parked {
            Some(parked) => parked.take().await,
            None => None,
        };
        let mut stale = match warm {
            Some(warm)
                if warm.spec == kit.spec
                    && warm.history_bytes == history_bytes
                    && warm.channel.is_alive() =>
            {
                return Ok((warm, kit));
            }
            stale => stale,
        };
        // Taken before the stale session lets go of it.
        let _scanner = self.project.scanner();
        loop {
            let opened = self.open(&kit.spec, stale.take()).await;
            if opened.is_err() && !kit.spec.extensions.is_empty() {
                // Each time, at least one has been set aside.
                let fewer = self.kit().await?;
                if fewer.spec.extensions.len() < kit.spec.extensions.len() {
                    kit = fewer;
                    continue;
                }
            }
            let (channel, history_bytes) = (opened?, self.history_bytes().await);
            return Ok((Session { channel, spec: kit.spec.clone(), history_bytes, _scanner }, kit));
        }
    }

    async fn open(&self, spec: &SessionSpec, stale: Option<Session>) -> Result<Channel> {
        // In this order, so that the server neither stops in between nor sees two writers.
        let mut channel = self.project.engine.server.connect(&spec.extensions).await?;
        let was_lost = stale.is_some_and(|stale| !stale.channel.is_alive())
            | std::mem::take(&mut self.live.lock().has_lost_server);
        self.live.lock().timeline.edit_state(|state| state.reconnecting = was_lost);
        let opened = channel.open(spec).await;
        self.live.lock().timeline.edit_state(|state| state.reconnecting = false);
        opened.map(|()| channel)
    }

    pub(super) async fn park(self: &Arc<Self>, session: Session) -> Parked {
        let session = Session { history_bytes: self.history_bytes().await, ..session };
        let (ask, asked) = oneshot::channel::<oneshot::Sender<Session>>();
        let conversation = self.clone();
        self.leases().acquire(Module::Code, Kind::Idle, "保持对话就绪").run(async move {
            let outdated =
                session.spec.extensions.first().map(|first| first.outdated.clone()).unwrap_or_default();
            if let Some(Ok(Ok(reply))) =
                outdated.run_until_cancelled(tokio::time::timeout(KEPT_WARM, asked)).await
            {
                let _ = reply.send(session);
            }
            drop(conversation);
        });
        Parked(ask)
    }

    pub(super) async fn history_bytes(&self) -> u64 {
        let id = self.id.clone();
        let size = self
            .project
            .on_disk(move |folder| Ok(folder.history_path(&id)?.metadata().map_or(0, |file| file.len())));
        size.await.unwrap_or(0)
    }
}
