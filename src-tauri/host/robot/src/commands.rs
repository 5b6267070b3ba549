//! What the interface may ask of Robot, and the commands that only pass through to the server.

use std::sync::Arc;

use makelore_kernel::bridge::Api;
use makelore_kernel::{Id, Result, parameters};
use serde::Deserialize;
use ts_rs::TS;
use works_wire::robot::{
    Binding, Borrower, DeviceChange, MemoryChange, RobotDay, RobotOptions, RobotOverview, RobotSettings,
    RobotTurn, TurnQuery, VoicePreview,
};

use crate::Robots;

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RobotAgentRef {
    pub agent_id: Id,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct RobotDeviceRef {
    device_id: Id,
}

#[derive(Deserialize, TS)]
struct BorrowerSearch {
    search: String,
}

parameters! { RobotAgentRef:
    RobotAgentChange { settings: RobotSettings }
    RobotMemoryChange { text: String, revision: i64 }
    RobotDayRef { device_id: String, day: String }
    RobotTurnsRef { device_id: String, day: String, turn_id: Option<Id> }
}

parameters! { RobotDeviceRef:
    RobotBinding { agent_id: Id, code: String }
    RobotDeviceChange { change: DeviceChange }
}

impl Robots {
    pub fn api() -> Api<Self> {
        Api::default()
            .command("robot.overview", Self::overview)
            .command("robot.options", Self::options)
            .command("robot.saveAgent", Self::save_agent)
            .command("robot.deleteAgent", Self::delete_agent)
            .command("robot.setMemory", Self::set_memory)
            .download("robot.preview", Self::preview)
            .command("robot.bind", Self::bind)
            .command("robot.changeDevice", Self::change_device)
            .command("robot.unbind", Self::unbind)
            .command("robot.borrowers", Self::borrowers)
            .command("robot.days", Self::days)
            .command("robot.turns", Self::turns)
            .command("robot.deleteTurns", Self::delete_turns)
            .stream("robot.trial", Self::trial)
            .command("robot.finishRecording", Self::finish_recording)
            .download("robot.sound", Self::sound)
            .command("robot.endTrial", Self::end_trial)
            .command("robot.address", Self::address)
            .command("robot.setListening", Self::set_listening)
            .command("robot.acceptAddress", Self::accept_address)
            .command("robot.scan", Self::scan)
            .stream("robot.visit", Self::visit)
            .command("robot.redirect", Self::redirect)
            .command("robot.openPage", Self::open_page)
            .command("robot.openWifiSettings", Self::open_wifi_settings)
    }

    async fn overview(self: Arc<Self>, (): ()) -> Result<RobotOverview> {
        self.scope.works.call(|client| async move { client.robots().await }).await
    }

    async fn options(self: Arc<Self>, (): ()) -> Result<RobotOptions> {
        self.scope.works.call(|client| async move { client.robot_options().await }).await
    }

    async fn save_agent(
        self: Arc<Self>,
        RobotAgentChange { at, settings }: RobotAgentChange,
    ) -> Result<RobotOverview> {
        let (id, settings) = (at.agent_id.as_str(), &settings);
        self.scope.works.call(|client| async move { client.save_robot_agent(id, settings).await }).await
    }

    async fn delete_agent(self: Arc<Self>, at: RobotAgentRef) -> Result<RobotOverview> {
        let id = at.agent_id.as_str();
        self.scope.works.call(|client| async move { client.delete_robot_agent(id).await }).await
    }

    async fn set_memory(
        self: Arc<Self>,
        RobotMemoryChange { at, text, revision }: RobotMemoryChange,
    ) -> Result<RobotOverview> {
        let (id, change) = (at.agent_id.as_str(), &MemoryChange { text, revision });
        self.scope.works.call(|client| async move { client.set_robot_memory(id, change).await }).await
    }

    async fn end_trial(self: Arc<Self>, at: RobotAgentRef) -> Result<()> {
        let id = at.agent_id.as_str();
        self.scope.works.call(|client| async move { client.refresh_robot_memory(id).await }).await
    }

    async fn preview(self: Arc<Self>, preview: VoicePreview) -> Result<Vec<u8>> {
        let preview = &preview;
        self.scope.works.call(|client| async move { client.preview_voice(preview).await }).await
    }

    async fn bind(
        self: Arc<Self>,
        RobotBinding { at, agent_id, code }: RobotBinding,
    ) -> Result<RobotOverview> {
        let (id, binding) = (at.device_id.as_str(), &Binding { agent_id: agent_id.to_string(), code });
        self.scope.works.call(|client| async move { client.bind_robot(id, binding).await }).await
    }

    async fn change_device(
        self: Arc<Self>,
        RobotDeviceChange { at, change }: RobotDeviceChange,
    ) -> Result<RobotOverview> {
        let (id, change) = (at.device_id.as_str(), &change);
        self.scope.works.call(|client| async move { client.change_robot(id, change).await }).await
    }

    async fn unbind(self: Arc<Self>, at: RobotDeviceRef) -> Result<RobotOverview> {
        let id = at.device_id.as_str();
        self.scope.works.call(|client| async move { client.unbind_robot(id).await }).await
    }

    async fn borrowers(self: Arc<Self>, BorrowerSearch { search }: BorrowerSearch) -> Result<Vec<Borrower>> {
        let search = search.as_str();
        self.scope.works.call(|client| async move { client.robot_borrowers(search).await }).await
    }

    async fn days(self: Arc<Self>, at: RobotAgentRef) -> Result<Vec<RobotDay>> {
        let id = at.agent_id.as_str();
        self.scope.works.call(|client| async move { client.robot_days(id).await }).await
    }

    async fn turns(
        self: Arc<Self>,
        RobotDayRef { at, device_id, day }: RobotDayRef,
    ) -> Result<Vec<RobotTurn>> {
        let (id, query) = (at.agent_id.as_str(), &TurnQuery { device_id, day, turn_id: None });
        self.scope.works.call(|client| async move { client.robot_turns(id, query).await }).await
    }

    async fn delete_turns(
        self: Arc<Self>,
        RobotTurnsRef { at, device_id, day, turn_id }: RobotTurnsRef,
    ) -> Result<()> {
        let (id, query) =
            (at.agent_id.as_str(), &TurnQuery { device_id, day, turn_id: turn_id.map(|id| id.to_string()) });
        self.scope.works.call(|client| async move { client.delete_robot_turns(id, query).await }).await
    }
}
