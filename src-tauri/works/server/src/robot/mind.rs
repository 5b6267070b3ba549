//! An agent for one turn: its prompt, and the school's vendors through the ledger.

use futures::future::BoxFuture;
use futures::stream::BoxStream;
use futures::{FutureExt, StreamExt, TryFutureExt, TryStreamExt};
use serde_json::{Map, Value, json};
use tokio_util::task::TaskTracker;
use works_wire::ProblemCode;
use works_wire::robot::{Language, RobotAgent, RobotSettings, RobotTurn};
use works_wire::services::Ability;
use works_xiaozhi::{EMOTIONS, Mind};

use super::history;
use crate::auth::Caller;
use crate::{Result, Server, gateway, points, services};

/// A few minutes of speech, with room for a model that cannot be kept from thinking.
const ANSWER_TOKENS: u32 = 2048;
const REFUSALS: [ProblemCode; 2] = [ProblemCode::InvalidInput, ProblemCode::VendorRefused];

/// Where a turn is spoken.
#[derive(Clone)]
pub struct Place {
    /// Empty for a trial chat.
    pub device_id: String,
    pub name: String,
}

pub struct AgentMind {
    server: Server,
    caller: Caller,
    agent: RobotAgent,
    place: Place,
    turn_id: String,
    at: i64,
    recording: TaskTracker,
}

impl AgentMind {
    /// Writing the turn down is a task of `recording`.
    pub fn new(
        server: Server,
        caller: Caller,
        agent: RobotAgent,
        place: Place,
        turn_id: String,
        recording: TaskTracker,
    ) -> Self {
        Self { at: server.now(), server, caller, agent, place, turn_id, recording }
    }

    pub fn stamped(&self, turn: RobotTurn) -> RobotTurn {
        RobotTurn { id: self.turn_id.clone(), at: self.at, ..turn }
    }

    fn instructions(&self) -> String {
        let RobotSettings { name, persona, language, remembers, .. } = &self.agent.settings;
        let language = match language {
            Language::Zh => "用简体中文回答。",
            Language::En => "Answer in English.",
            Language::Ja => "日本語で答えてください。",
            Language::Ko => "한국어로 대답하세요.",
            Language::Auto => "对方说什么语言，就用什么语言回答。",
        };
        let section = |title: &str, text: &str| {
            if text.is_empty() { String::new() } else { format!("\n\n# {title}\n{text}") }
        };
        format!(
            "你叫{name}，是一个会说话的 AI 机器人，和你聊天的多半是中小学生。你的回答会被念出来：\n\
             - 说口语，通常一到三句；对方要听故事或讲解时才说长一些。\n\
             - 不用 Markdown、列表、表情符号、网址和代码；算式和符号写成念出来的样子。\n\
             - 回答的最前面写一个表情标签，例如 [happy]。可以用：{}。\n\
             - 你读到的是语音识别的结果，可能有同音的错字；实在不明白就请对方再说一遍。\n\
             - 只有工具能做的事才说自己能做。内容要适合孩子；对方有危险或很难过时，请他告诉家长或老师。\n\
             - {language}{}{}\n\n现在是 {}。",
            EMOTIONS.join(" "),
            section("角色设定", persona),
            section("你记得的事", if *remembers { &self.agent.memory } else { "" }),
            // Last, and to the minute, so that a vendor can cache what comes before.
            points::local_time(&self.server).strftime("%Y-%m-%d %H:%M %A"),
        )
    }

    async fn ask(
        &self,
        exchange: Vec<Value>,
        tools: Vec<Value>,
    ) -> Result<BoxStream<'static, Result<Value>>> {
        let mut messages = vec![json!({ "role": "system", "content": self.instructions() })];
        for turn in history::recent(&self.server, &self.agent.id, &self.place.device_id).await? {
            let emotion = turn.emotion.as_deref().unwrap_or("neutral");
            let cut = if turn.interrupted { "……" } else { "" };
            messages.push(json!({ "role": "user", "content": turn.heard }));
            messages
                .push(json!({ "role": "assistant", "content": format!("[{emotion}]{}{cut}", turn.reply) }));
        }
        messages.extend(exchange);
        chat(&self.server, &self.caller, &self.agent.settings, messages, tools).await
    }
}

/// With the agent's model, or the slot's first if that has gone, and as little thinking as it allows.
pub async fn chat(
    server: &Server,
    caller: &Caller,
    settings: &RobotSettings,
    messages: Vec<Value>,
    tools: Vec<Value>,
) -> Result<BoxStream<'static, Result<Value>>> {
    let find = |model| services::find(server, &caller.me.tenant_id, Ability::Chat, model);
    let service = find(settings.model.as_deref()).or_else(|_| find(None)).await?;
    let mut request = Map::from_iter([
        ("model".into(), json!(service.picked.model)),
        ("max_tokens".into(), json!(ANSWER_TOKENS)),
        ("messages".into(), messages.into()),
    ]);
    request.extend(service.least_thinking());
    request.extend((!tools.is_empty()).then(|| ("tools".into(), tools.into())));
    gateway::deltas(server.clone(), caller.clone(), request).await
}

impl Mind for AgentMind {
    fn settings(&self) -> &RobotSettings {
        &self.agent.settings
    }

    fn recognise(&self, wav: Vec<u8>) -> BoxFuture<'_, works_xiaozhi::Result<String>> {
        let language = Some(self.settings().language)
            .filter(|language| *language != Language::Auto)
            .map(crate::database::to_name);
        services::recognise(self.server.clone(), self.caller.clone(), wav, language)
            .map_err(|error| error.0)
            .boxed()
    }

    fn think(
        &self,
        exchange: Vec<Value>,
        tools: Vec<Value>,
    ) -> BoxFuture<'_, works_xiaozhi::Result<BoxStream<'static, works_xiaozhi::Result<Value>>>> {
        self.ask(exchange, tools)
            .map_ok(|deltas| deltas.map_err(|error| error.0).boxed())
            .map_err(|error| error.0)
            .boxed()
    }

    fn speak(&self, text: String) -> BoxFuture<'_, works_xiaozhi::Result<Option<Vec<u8>>>> {
        let speech = async move {
            // A class with only a chat key can still try its agents by text.
            if self.place.device_id.is_empty() {
                let offered = services::all(&self.server, &self.caller.me.tenant_id).await?;
                if !offered.iter().any(|service| service.ability == Ability::Speech) {
                    return Ok(None);
                }
            }
            let speak =
                |voice| services::speak(self.server.clone(), self.caller.clone(), text.clone(), voice);
            let voice = &self.settings().voice;
            match speak(voice.clone()).await {
                // The school may have changed its vendor since the voice was chosen.
                Err(error) if voice.is_some() && REFUSALS.contains(&error.0.code) => {
                    speak(None).await.map(Some)
                }
                outcome => outcome.map(Some),
            }
        };
        speech.map_err(|error| error.0).boxed()
    }

    fn record(&self, turn: RobotTurn) {
        let (server, agent, place, turn) =
            (self.server.clone(), self.agent.clone(), self.place.clone(), self.stamped(turn));
        // A failure is in the log, and costs only this turn's record.
        let writing = async move { drop(history::record(&server, &agent, &place, &turn).await) };
        self.server.tasks.spawn(self.recording.track_future(writing));
    }
}
