//! One workspace as a stream for the interface, which outlasts the server's own streams.

use std::sync::Arc;
use std::time::Duration;

use futures::stream::{self, BoxStream};
use futures::{FutureExt, StreamExt};
use makelore_kernel::bridge::Events;
use makelore_kernel::{Error, ErrorCode, Id, Result};
use serde::Serialize;
use sse_stream::{Sse, SseStream};
use tokio::time::Instant;
use ts_rs::TS;
use works_wire::canvas::{Workspace, WorkspaceEvent};

use crate::{Canvas, may_pass};

/// Between two connections, doubling with each failure.
const SHORTEST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);
const SHORT_LIVED: Duration = Duration::from_secs(2);
/// The server says something every 15 s.
const LONGEST_SILENCE: Duration = Duration::from_secs(35);

#[derive(Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum CanvasEvent {
    /// All of it, first and after each change.
    Workspace { workspace: Workspace },
    /// All of a running answer so far.
    Reply { run_id: String, text: String },
    /// Until the next `workspace`. The host keeps trying.
    Offline { error: Error },
}

struct Follower {
    canvas: Arc<Canvas>,
    id: Id,
    /// The last event that the interface knows the effect of.
    cursor: i64,
    must_read: bool,
    /// `None` once it has ended or broken.
    events: Option<BoxStream<'static, Option<Sse>>>,
    connected_at: Option<Instant>,
    connected_after: i64,
    failures: u32,
    /// Streams in a row that ended at once.
    short_lives: u32,
}

pub fn follow(canvas: Arc<Canvas>, id: Id) -> Events<CanvasEvent> {
    canvas.watched.lock().push(id.clone());
    let follower = Follower {
        canvas,
        id,
        cursor: 0,
        must_read: true,
        events: None,
        connected_at: None,
        connected_after: 0,
        failures: 0,
        short_lives: 0,
    };
    stream::unfold(Some(follower), |open| async move {
        let mut follower = open?;
        let event = follower.next().await;
        let rest = event.is_ok().then_some(follower);
        Some((event, rest))
    })
    .boxed()
}

impl Follower {
    async fn next(&mut self) -> Result<CanvasEvent> {
        if self.failures > 0 {
            let doublings = self.failures.max(self.short_lives).min(8);
            tokio::time::sleep((SHORTEST_PAUSE * (1 << doublings)).min(LONGEST_PAUSE)).await;
        }
        match self.step().await {
            Err(error) if may_pass(error.code) => {
                (self.must_read, self.events) = (true, None);
                self.failures += 1;
                Ok(CanvasEvent::Offline { error })
            }
            outcome => outcome,
        }
    }

    async fn step(&mut self) -> Result<CanvasEvent> {
        while !self.must_read {
            let Some(events) = &mut self.events else {
                self.connect().await?;
                continue;
            };
            let first = events.next().await.flatten();
            // The server's own last a minute. Something on the way is cutting them.
            if first.is_none() && self.connected_at.is_some_and(|at| at.elapsed() < SHORT_LIVED) {
                self.short_lives += 1;
                if self.short_lives >= 3 {
                    let message =
                        "和服务器的实时连接总是被中断，看到的内容可能会慢一些。请检查网络和代理设置。";
                    return Err(Error::new(ErrorCode::Unreachable, message));
                }
            } else {
                self.short_lives = 0;
            }
            if let Some(reply) = self.take_in(first)? {
                return Ok(reply);
            }
        }
        // After an outage the stream comes first: where only it fails, the banner must not blink.
        if self.failures > 0 {
            self.connect().await?;
        }
        let id = self.id.as_str();
        let workspace =
            self.canvas.scope.works.call(|client| async move { client.workspace(id).await }).await?;
        // A restored backup takes the numbers back, and the open stream is then ahead of them.
        if workspace.cursor < self.cursor {
            self.events = None;
        }
        (self.cursor, self.must_read, self.failures) = (workspace.cursor, false, 0);
        self.canvas.see_all_through(&self.id, &workspace);
        Ok(CanvasEvent::Workspace { workspace })
    }

    async fn connect(&mut self) -> Result<()> {
        // A proxy that ends every stream at once must not make this spin.
        if let Some(last) = self.connected_at {
            tokio::time::sleep_until(last + SHORTEST_PAUSE).await;
        }
        (self.connected_at, self.connected_after) = (Some(Instant::now()), self.cursor);
        let (id, after) = (self.id.as_str(), self.cursor);
        let reply =
            self.canvas.scope.works.call(|client| async move { client.workspace_events(id, after).await });
        let chunks = stream::unfold(reply.await?, |mut reply| async move {
            let chunk = tokio::time::timeout(LONGEST_SILENCE, reply.chunk()).await.ok()?.transpose()?;
            Some((chunk, reply))
        });
        self.events = Some(SseStream::from_bytes_stream(chunks).map(Result::ok).boxed());
        Ok(())
    }

    /// With all that has come after `first`, so that a burst costs one reading and one redraw.
    fn take_in(&mut self, first: Option<Sse>) -> Result<Option<CanvasEvent>> {
        let (mut next, mut reply) = (Some(first), None);
        while let Some(item) = next {
            let Some(Sse { id, data, .. }) = item else {
                self.events = None;
                break;
            };
            let number = id.and_then(|id| id.parse::<i64>().ok());
            match number.zip(data).map(|(number, data)| (number, serde_json::from_str(&data))) {
                Some((_, Ok(WorkspaceEvent::Deleted))) => {
                    return Err(Error::new(
                        ErrorCode::NotFound,
                        "这个设计项目已经被删除了。请打开别的项目。",
                    ));
                }
                // Read already. One from before where the stream began means that a backup was restored.
                Some((number, _)) if (self.connected_after + 1..=self.cursor).contains(&number) => {}
                Some((number, Ok(WorkspaceEvent::Reply { run_id, text }))) => {
                    (self.cursor, reply) = (number, Some(CanvasEvent::Reply { run_id, text }));
                }
                // Also a kind that is newer than this app.
                Some(_) => self.must_read = true,
                None => {}
            }
            next = self.events.as_mut().and_then(|events| events.next().now_or_never()).map(Option::flatten);
        }
        Ok(reply.filter(|_| !self.must_read))
    }
}

impl Drop for Follower {
    fn drop(&mut self) {
        let mut watched = self.canvas.watched.lock();
        if let Some(at) = watched.iter().position(|id| *id == self.id) {
            watched.swap_remove(at);
        }
    }
}
