//! Robot. Ids go into paths as they are, so callers pass only checked ones.

use reqwest::{Method, RequestBuilder, Response, header};

use super::{Client, Result, SLOW, read, send};
use crate::robot::{
    Binding, Borrower, DeviceChange, MemoryChange, RobotDay, RobotOptions, RobotOverview, RobotSettings,
    RobotTurn, TurnQuery, VoicePreview,
};

impl Client {
    pub async fn robots(&self) -> Result<RobotOverview> {
        read(self.request(Method::GET, "robot")).await
    }

    pub async fn robot_options(&self) -> Result<RobotOptions> {
        read(self.request(Method::GET, "robot/options")).await
    }

    /// A WAV file.
    pub async fn preview_voice(&self, preview: &VoicePreview) -> Result<Vec<u8>> {
        Ok(send(self.post("robot/previews", preview).timeout(SLOW)).await?.bytes().await?.into())
    }

    pub async fn save_robot_agent(&self, id: &str, settings: &RobotSettings) -> Result<RobotOverview> {
        read(self.of_agent(Method::PUT, id, "").json(settings)).await
    }

    pub async fn delete_robot_agent(&self, id: &str) -> Result<RobotOverview> {
        read(self.of_agent(Method::DELETE, id, "")).await
    }

    pub async fn set_robot_memory(&self, id: &str, change: &MemoryChange) -> Result<RobotOverview> {
        read(self.of_agent(Method::PUT, id, "/memory").json(change)).await
    }

    pub async fn refresh_robot_memory(&self, id: &str) -> Result<()> {
        send(self.of_agent(Method::POST, id, "/memory")).await.map(drop)
    }

    pub async fn robot_days(&self, id: &str) -> Result<Vec<RobotDay>> {
        read(self.of_agent(Method::GET, id, "/days")).await
    }

    pub async fn robot_turns(&self, id: &str, query: &TurnQuery) -> Result<Vec<RobotTurn>> {
        read(self.of_agent(Method::GET, id, "/turns").query(query)).await
    }

    pub async fn delete_robot_turns(&self, id: &str, query: &TurnQuery) -> Result<()> {
        send(self.of_agent(Method::DELETE, id, "/turns").query(query)).await.map(drop)
    }

    /// `said` is text, or a WAV file. The reply's body is server-sent events.
    pub async fn try_robot(
        &self,
        id: &str,
        turn_id: &str,
        said: Vec<u8>,
        is_sound: bool,
    ) -> Result<Response> {
        let request = self.of_agent(Method::POST, id, &format!("/trials?turnId={turn_id}"));
        let kind = if is_sound { "audio/wav" } else { "text/plain; charset=utf-8" };
        send(request.header(header::CONTENT_TYPE, kind).body(said).timeout(SLOW * 2)).await
    }

    pub async fn bind_robot(&self, id: &str, binding: &Binding) -> Result<RobotOverview> {
        read(self.request(Method::PUT, &format!("robot/devices/{id}")).json(binding)).await
    }

    pub async fn change_robot(&self, id: &str, change: &DeviceChange) -> Result<RobotOverview> {
        read(self.post(&format!("robot/devices/{id}/changes"), change)).await
    }

    pub async fn unbind_robot(&self, id: &str) -> Result<RobotOverview> {
        read(self.request(Method::DELETE, &format!("robot/devices/{id}"))).await
    }

    pub async fn robot_borrowers(&self, search: &str) -> Result<Vec<Borrower>> {
        read(self.request(Method::GET, "robot/borrowers").query(&[("search", search)])).await
    }

    fn of_agent(&self, method: Method, id: &str, below: &str) -> RequestBuilder {
        self.request(method, &format!("robot/agents/{id}{below}"))
    }
}
