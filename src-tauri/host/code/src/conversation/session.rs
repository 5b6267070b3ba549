//! A conversation's Pi session, which stays warm for a while between runs.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use makelore_kernel::lease::Kind;
use makelore_kernel::{Module, Result};
use tokio::sync::oneshot;

use super::{Conversation, prompt};
use crate::runtime::{Channel, SessionSpec};
use crate::{skills, tools};

const KEPT_WARM: Duration = Duration::from_secs(5 * 60);

pub struct Session {
    pub channel: Channel,
    pub skill_folders: Vec<PathBuf>,
    spec: SessionSpec,
    /// The size of the history when this session last wrote it. Any other size is another program's work.
    history_bytes: u64,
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
    /// The parked session if it is still right, or else a new one.
    pub(super) async fn session(&self, parked: Option<Parked>) -> Result<Session> {
        let ((spec, skill_folders), history_bytes) = (self.spec().await?, self.history_bytes().await);
        let warm = match parked {
            Some(parked) => parked.take().await,
            None => None,
        };
        match warm {
            Some(warm)
                if warm.spec == spec && warm.history_bytes == history_bytes && warm.channel.is_alive() =>
            {
                Ok(warm)
            }
            stale => {
                // In this order, so that the server neither stops in between nor sees two writers.
                let mut channel = self.project.engine.server.connect()?;
                let was_lost = stale.is_some_and(|stale| !stale.channel.is_alive())
                    | std::mem::take(&mut self.live.lock().has_lost_server);
                self.live.lock().timeline.edit_state(|state| state.reconnecting = was_lost);
                let opened = channel.open(&spec).await;
                self.live.lock().timeline.edit_state(|state| state.reconnecting = false);
                opened?;
                Ok(Session { channel, skill_folders, spec, history_bytes: self.history_bytes().await })
            }
        }
    }

    pub(super) async fn park(self: &Arc<Self>, session: Session) -> Parked {
        let session = Session { history_bytes: self.history_bytes().await, ..session };
        let (ask, asked) = oneshot::channel::<oneshot::Sender<Session>>();
        let conversation = self.clone();
        self.leases().acquire(Module::Code, Kind::Idle, "保持对话就绪").run(async move {
            if let Ok(Ok(reply)) = tokio::time::timeout(KEPT_WARM, asked).await {
                let _ = reply.send(session);
            }
            drop(conversation);
        });
        Parked(ask)
    }

    /// What to open a session with, and the folders of its skills.
    async fn spec(&self) -> Result<(SessionSpec, Vec<PathBuf>)> {
        let (agent, model) = self.project.cast(self.id.clone()).await?;
        let (id, project) = (self.id.clone(), self.project.clone());
        let on_disk = self.project.on_disk(move |folder| {
            let mut skills = skills::all(&project.engine.paths.skills);
            skills.retain(|skill| agent.as_ref().is_some_and(|agent| agent.skill_ids.contains(&skill.id)));
            let spec = SessionSpec {
                cwd: folder.root().to_owned(),
                history_file: folder.history_path(&id)?,
                attachments_dir: folder.data_path("attachments")?,
                system_prompt: prompt::system_prompt(
                    folder.root(),
                    agent.as_ref(),
                    &skills,
                    project.trust().mode,
                ),
                tools: tools::definitions(project.owner.is_user()),
                proxy: project.engine.kernel.http.proxy_for(&model.base_url),
                model,
            };
            Ok((spec, skills.into_iter().map(|skill| skill.folder).collect()))
        });
        on_disk.await
    }

    pub(super) async fn history_bytes(&self) -> u64 {
        let id = self.id.clone();
        let size = self
            .project
            .on_disk(move |folder| Ok(folder.history_path(&id)?.metadata().map_or(0, |file| file.len())));
        size.await.unwrap_or(0)
    }
}
