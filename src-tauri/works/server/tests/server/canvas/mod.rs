//! The design service.

mod agent;
mod form;
mod generation;

use std::io::Cursor;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::school::Person;
use crate::support::Storage;
use crate::vendor::{Call, Vendor};

pub const WORKSPACE: &str = "/api/canvas/workspaces/w";

/// A student with 500 points and one workspace, at a school whose vendor waits for the test.
pub struct Studio {
    pub owner: Person,
    pub student: Person,
    pub vendor: Vendor,
}

impl Studio {
    pub async fn open(storage: &Storage) -> Self {
        Self::at(Person::administrator(storage).await).await
    }

    /// Images are in OpenAI's shape, at 20 points each. Video is in Ark's, at 50 a second.
    pub async fn at(owner: Person) -> Self {
        let vendor = owner.add_vendor().await;
        owner.ok("PUT /api/admin/slots/image", json!([{ "vendorId": "v", "model": "secret-painter" }])).await;
        owner.ok("PUT /api/admin/slots/video", json!([{ "vendorId": "v", "model": "doubao-secret" }])).await;
        let student = owner.add("小明", json!({ "allowance": 500 })).await;
        student.ok(&format!("PUT {WORKSPACE}"), json!({ "name": "海报" })).await;
        Self { owner, student, vendor }
    }

    pub async fn read(&self) -> Value {
        self.student.get(WORKSPACE).await
    }

    pub async fn post(&self, what: &str, body: Value) -> (u16, Value) {
        self.student.send(&format!("POST {WORKSPACE}/{what}"), body).await
    }

    pub async fn edit_from(&self, version: &Value, edits: Value) -> (u16, Value) {
        self.post("edits", json!({ "operationId": fresh_id(), "baseVersion": version, "edits": edits })).await
    }

    pub async fn edit(&self, edits: Value) -> (u16, Value) {
        self.edit_from(&self.read().await["form"]["version"], edits).await
    }

    pub async fn set(&self, values: Value) {
        let edits = values
            .as_object()
            .unwrap()
            .iter()
            .map(|(field, value)| json!({ "type": "set", "field": field, "value": value }));
        let (status, reply) = self.edit(edits.collect()).await;
        assert_eq!(status, 200, "{reply}");
    }

    pub async fn quote(&self) -> (u16, Value) {
        self.post("quotes", json!({ "operationId": fresh_id() })).await
    }

    pub async fn confirm(&self, quote: &Value) -> (u16, Value) {
        self.post("tasks", json!({ "quoteId": quote["id"] })).await
    }

    /// Returns the quote.
    pub async fn generate(&self, values: Value) -> Value {
        self.set(values).await;
        let (_, quote) = self.quote().await;
        assert_eq!(self.confirm(&quote).await.0, 200, "{quote}");
        quote
    }

    pub async fn upload(&self, id: &str, bytes: Vec<u8>) -> (u16, Value) {
        let reply = self
            .student
            .request(&format!("PUT {WORKSPACE}/assets/{id}?name=照片.png"))
            .body(bytes)
            .send()
            .await
            .unwrap();
        (reply.status().as_u16(), reply.json().await.unwrap())
    }

    /// Each with its id. It opens a stream, and cuts it once it has something.
    pub async fn events_after(&self, cursor: &Value) -> Vec<(i64, Value)> {
        let mut stream =
            self.student.request(&format!("GET {WORKSPACE}/events?after={cursor}")).send().await.unwrap();
        events_of(&mut stream).await
    }

    /// As a client does: it reads the workspace again after each event.
    pub async fn until(&self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let workspace = self.read().await;
            if is_wanted(&workspace) {
                return workspace;
            }
            self.events_after(&workspace["cursor"]).await;
        }
    }

    /// The latest task, once it has ended.
    pub async fn ended(&self) -> Value {
        let latest = |workspace: &Value| workspace["tasks"].as_array().unwrap().last().unwrap().clone();
        let is_over = |workspace: &Value| {
            !["queued", "generating", "saving", "cancelling"]
                .contains(&latest(workspace)["status"].as_str().unwrap())
        };
        latest(&self.until(is_over).await)
    }

    pub async fn expect(&self, route: &str) -> Call {
        let call = self.vendor.next().await;
        assert_eq!(call.route, route);
        call
    }
}

pub async fn events_of(stream: &mut reqwest::Response) -> Vec<(i64, Value)> {
    let mut bytes = Vec::new();
    while !(bytes.ends_with(b"\n\n") && bytes.contains(&b'{')) {
        let Some(chunk) = stream.chunk().await.unwrap() else { break };
        bytes.extend(chunk);
    }
    let text = String::from_utf8(bytes).unwrap();
    let field = |name| text.lines().filter_map(move |line| line.strip_prefix(name));
    field("id: ")
        .zip(field("data: "))
        .map(|(id, data)| (id.parse().unwrap(), serde_json::from_str(data).unwrap()))
        .collect()
}

pub fn fresh_id() -> String {
    format!("{:x}", getrandom::u64().unwrap())
}

pub fn png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image::GrayImage::new(width, height).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// A vendor's reply in OpenAI's shape.
pub fn drawn() -> Value {
    json!({ "data": [{ "b64_json": BASE64_STANDARD.encode(png(600, 400)) }] })
}
