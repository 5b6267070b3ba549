//! A robot's WebSocket. Its row says whether it may go on and what it should be set to, so that a change
//! on any node reaches it.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::HeaderMap;
use axum::response::Response;
use axum::routing::get;
use futures::future::{BoxFuture, ready};
use futures::{FutureExt, SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::time::Instant;
use tokio_util::task::TaskTracker;
use works_wire::ProblemCode;
use works_wire::auth::Module;
use works_wire::robot::RobotAgent;
use works_xiaozhi::{Device, Frame, Framing, Home, Mind};

use super::activation::{Robot, header_of};
use super::mind::{AgentMind, Place};
use super::{agents, memory};
use crate::auth::Caller;
use crate::{Error, Result, Server, digest, new_id};

/// A change on another node shows within this.
const POLL: Duration = Duration::from_secs(2);
const RENEWAL: Duration = Duration::from_secs(20);
const BELIEVED_SECONDS: i64 = 50;
const LARGEST_MESSAGE: usize = 64 << 10;

pub fn routes() -> Router<Server> {
    Router::new().route("/xiaozhi/v1/", get(connect))
}

/// Has this node's connections of a device or an agent look at their rows now.
pub fn nudge(server: &Server, id: &str) {
    // Nobody may be connected.
    let _ = server.robot_changes.send(id.into());
}

struct Connection {
    server: Server,
    id: String,
    device_id: String,
    /// A conversation is with one agent.
    agent_id: String,
    alias: Mutex<String>,
    pause_ms: AtomicU32,
    /// The turns that are being written down.
    recording: TaskTracker,
}

async fn connect(
    State(server): State<Server>,
    robot: Result<Robot>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Result<Response> {
    let stranger = || {
        Error::new(ProblemCode::Unauthenticated, "这台机器人还没有绑定。请重启它，再用它显示的激活码绑定。")
    };
    let robot = robot.map_err(|_| stranger())?;
    let select = sqlx::query_as(
        "SELECT id, salt, COALESCE(loan_agent_id, agent_id), alias FROM robot_devices WHERE identity = $1",
    );
    let found: Option<(String, String, String, String)> =
        select.bind(robot.identity()).fetch_optional(&server.pool).await?;
    let token = header_of(&headers, "authorization").rsplit(' ').next().unwrap_or_default();
    // Hashed, so that the time of comparing tells nothing.
    let (device_id, _, agent_id, alias) =
        found.filter(|(_, salt, ..)| digest(robot.token(salt)) == digest(token)).ok_or_else(stranger)?;
    let connection = Connection {
        server,
        id: new_id(),
        device_id,
        agent_id,
        alias: alias.into(),
        pause_ms: AtomicU32::default(),
        recording: TaskTracker::new(),
    };
    connection.agent().await?;
    let framing = Framing::of_version(header_of(&headers, "protocol-version"));
    let upgrade =
        upgrade.max_message_size(LARGEST_MESSAGE).max_frame_size(LARGEST_MESSAGE).read_buffer_size(4 << 10);
    Ok(upgrade.on_upgrade(move |socket| {
        connection.server.tasks.clone().track_future(connection.serve(socket, framing))
    }))
}

impl Connection {
    async fn serve(self, socket: WebSocket, framing: Framing) {
        let (sink, messages) = socket.split();
        let frame = |message| match message {
            Ok(Message::Text(text)) => Some(Frame::Text(text.to_string())),
            Ok(Message::Binary(bytes)) => Some(Frame::Binary(bytes.into())),
            _ => None,
        };
        let incoming =
            messages.take_while(|message| ready(message.is_ok())).filter_map(|message| ready(frame(message)));
        let outgoing = sink.with(|frame| {
            ready(Ok::<_, axum::Error>(match frame {
                Frame::Text(text) => Message::Text(text.into()),
                Frame::Binary(bytes) => Message::Binary(bytes.into()),
            }))
        });
        // A robot drops its connection without a word, so a new one replaces whatever came before.
        let claim = sqlx::query(
            "UPDATE robot_devices SET connection_id = $2, connected_until = $3, last_seen_at = $4 WHERE id = $1",
        );
        let (server, now) = (&self.server, self.server.now());
        let claim = claim.bind(&self.device_id).bind(&self.id).bind(now + BELIEVED_SECONDS).bind(now);
        if claim.execute(&server.pool).await.map_err(Error::from).is_ok() {
            nudge(server, &self.device_id);
            works_xiaozhi::converse(incoming, outgoing, framing, &self.id, &self).await;
        }
        // A failure is in the log, and the claim runs out by itself.
        let _ = self.renew(0).await;
        self.recording.close();
        self.recording.wait().await;
        memory::bring_up_to_date(server, &self.agent_id).await;
    }

    /// With whoever pays for it. It fails once they may no longer use Robot.
    async fn agent(&self) -> Result<(RobotAgent, Caller)> {
        let (agent, user_id) = agents::find(&self.server, &self.agent_id).await?;
        let caller = Caller::on_behalf_of(&self.server, &user_id).await?;
        caller.require(Module::Robot)?;
        self.pause_ms.store(agent.settings.pause_ms, Ordering::Relaxed);
        Ok((agent, caller))
    }

    async fn renew(&self, until: i64) -> Result<()> {
        let update = sqlx::query(
            "UPDATE robot_devices SET connected_until = $3, last_seen_at = $4 WHERE id = $1 AND connection_id = $2",
        );
        update
            .bind(&self.device_id)
            .bind(&self.id)
            .bind(until)
            .bind(self.server.now())
            .execute(&self.server.pool)
            .await?;
        Ok(())
    }

    /// The volume and brightness that it should get. It fails once this connection is not to go on.
    async fn wishes(&self) -> Result<[Option<i64>; 2]> {
        self.agent().await?;
        let select = "SELECT alias, wanted_volume, wanted_brightness FROM robot_devices
                      WHERE id = $1 AND connection_id = $2 AND COALESCE(loan_agent_id, agent_id) = $3";
        let select = sqlx::query_as(select).bind(&self.device_id).bind(&self.id).bind(&self.agent_id);
        let (alias, volume, brightness) =
            select.fetch_optional(&self.server.pool).await?.ok_or_else(|| Error::not_found("机器人"))?;
        *self.alias.lock().map_err(Error::internal)? = alias;
        Ok([volume, brightness])
    }

    async fn watch(&self, wishes: tokio::sync::watch::Sender<[Option<i64>; 2]>) {
        let (mut changes, mut renewed) = (self.server.robot_changes.subscribe(), Instant::now());
        loop {
            match self.wishes().await {
                Ok(wanted) => drop(wishes.send_replace(wanted)),
                // A database that is away for a moment ends no conversation.
                Err(error) if error.may_pass() => {}
                Err(_) => return,
            }
            if renewed.elapsed() > RENEWAL {
                let _ = self.renew(self.server.now() + BELIEVED_SECONDS).await;
                renewed = Instant::now();
            }
            let nudged = async {
                while changes.recv().await.is_ok_and(|id| id != self.device_id && id != self.agent_id) {}
            };
            let _ = tokio::time::timeout(POLL, nudged).await;
        }
    }

    /// Sets what is wanted, and notes how the robot then is. The model may have changed that too.
    async fn adjust(&self, device: &Device, wanted: [Option<i64>; 2]) -> Result<()> {
        for ((tool, argument), level) in
            [(Device::SET_VOLUME, "volume"), (Device::SET_BRIGHTNESS, "brightness")].into_iter().zip(wanted)
        {
            if let Some(level) = level {
                // Its status then shows whether it obeyed.
                let _ = device.call(tool, json!({ argument: level })).await;
            }
        }
        let status = device
            .call(Device::STATUS, json!({}))
            .await
            .ok()
            .and_then(|text| serde_json::from_str::<Value>(&text).ok());
        let level = |place| status.as_ref()?.pointer(place)?.as_i64().map(|level| level.clamp(0, 100));
        // What was asked for meanwhile stays wanted.
        let update = "UPDATE robot_devices SET volume = COALESCE(NULLIF($2, -1), volume), brightness = COALESCE(NULLIF($3, -1), brightness),
                      wanted_volume = NULLIF(wanted_volume, $4), wanted_brightness = NULLIF(wanted_brightness, $5) WHERE id = $1";
        let levels = [level("/audio_speaker/volume"), level("/screen/brightness"), wanted[0], wanted[1]];
        let update = levels.into_iter().fold(sqlx::query(update).bind(&self.device_id), |update, level| {
            update.bind(level.unwrap_or(-1))
        });
        Ok(update.execute(&self.server.pool).await.map(drop)?)
    }
}

impl Home for Connection {
    fn mind(&self) -> BoxFuture<'_, works_xiaozhi::Result<Arc<dyn Mind>>> {
        let mind = async {
            // The turn that has just been interrupted is part of this one's history.
            self.recording.close();
            self.recording.wait().await;
            self.recording.reopen();
            let (agent, caller) = self.agent().await?;
            let place = Place {
                device_id: self.device_id.clone(),
                name: self.alias.lock().map_err(Error::internal)?.clone(),
            };
            Ok(AgentMind::new(self.server.clone(), caller, agent, place, new_id(), self.recording.clone()))
        };
        mind.map(|mind: Result<_>| Ok(Arc::new(mind.map_err(|error| error.0)?) as Arc<dyn Mind>)).boxed()
    }

    fn pause(&self) -> Duration {
        Duration::from_millis(self.pause_ms.load(Ordering::Relaxed).into())
    }

    fn patience(&self) -> Duration {
        Duration::from_secs(self.server.config.settings.robot_silence_seconds)
    }

    fn attend(&self, device: Arc<Device>) -> BoxFuture<'_, ()> {
        let (sender, mut wishes) = tokio::sync::watch::channel([None; 2]);
        // Beside `watch`, so that a robot that is slow to answer cannot put off being unbound.
        let adjusting = async move {
            device.discovered().await;
            let mut calls_seen = None;
            while wishes.changed().await.is_ok() {
                let wanted = *wishes.borrow_and_update();
                if wanted != [None; 2] || calls_seen != Some(device.calls_made()) {
                    let _ = self.adjust(&device, wanted).await;
                    wishes.mark_unchanged();
                    calls_seen = Some(device.calls_made());
                }
            }
        };
        async move {
            tokio::select! {
                () = self.watch(sender) => {}
                () = adjusting => {}
                () = self.server.closing.cancelled() => {}
            }
        }
        .boxed()
    }
}
