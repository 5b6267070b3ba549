//! A school with its administrator, and callers of any route.

use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use works_wire::Client;

use crate::support::{PASSWORD, Storage, http, login};
use crate::vendor::Vendor;

#[derive(Clone)]
pub struct Person {
    pub id: String,
    pub token: String,
    pub origin: String,
}

impl Person {
    pub async fn sign_in(origin: &str, username: &str, password: &str) -> Self {
        let client = Client::new(http(), origin.parse().unwrap());
        let token = client.login(&login(username, password)).await.unwrap().access_token;
        Self { id: client.signed_in(&token).me().await.unwrap().id, token, origin: origin.into() }
    }

    pub async fn administrator(storage: &Storage) -> Self {
        Self::sign_in(&storage.start().await.1, "张三", PASSWORD).await
    }

    pub fn client(&self) -> Client {
        Client::new(http(), self.origin.parse().unwrap()).signed_in(&self.token)
    }

    /// `route` is a method and a path.
    pub fn request(&self, route: &str) -> RequestBuilder {
        let (method, path) = route.split_once(' ').unwrap();
        http()
            .request(Method::from_bytes(method.as_bytes()).unwrap(), format!("{}{path}", self.origin))
            .bearer_auth(&self.token)
    }

    pub async fn send(&self, route: &str, body: Value) -> (u16, Value) {
        let reply = self.request(route).json(&body).send().await.unwrap();
        (reply.status().as_u16(), reply.json().await.unwrap_or_default())
    }

    pub async fn ok(&self, route: &str, body: Value) -> Value {
        let (status, reply) = self.send(route, body).await;
        assert!((200..300).contains(&status), "{route}: {status} {reply}");
        reply
    }

    pub async fn get(&self, path: &str) -> Value {
        self.ok(&format!("GET {path}"), Value::Null).await
    }

    /// Creates a student, unless `fields` say otherwise, and signs them in.
    pub async fn add(&self, name: &str, fields: Value) -> Self {
        let account = self
            .ok(
                "POST /api/admin/people",
                merged(json!({ "username": name, "name": name, "role": "student" }), fields),
            )
            .await;
        Self::sign_in(&self.origin, name, account["password"].as_str().unwrap()).await
    }

    pub async fn edit(&self, person: &Self, fields: Value) -> (u16, Value) {
        let path = format!("/api/admin/people/{}", person.id);
        self.send(&format!("PUT {path}"), merged(self.get(&path).await, fields)).await
    }

    /// Its one model, `m`, costs a point for 1,000 tokens of output, and nothing for input.
    pub async fn add_vendor(&self) -> Vendor {
        let vendor = Vendor::start().await;
        self.ok(
            "PUT /api/admin/vendors/v",
            json!({ "provider": "custom", "baseUrl": vendor.base_url, "apiKey": "vendor-key" }),
        )
        .await;
        self.ok("PUT /api/admin/slots/chat", json!([{ "vendorId": "v", "model": "m", "inputPrice": 0 }]))
            .await;
        vendor
    }

    pub fn chat(&self, fields: Value) -> tokio::task::JoinHandle<reqwest::Response> {
        let body = merged(
            json!({ "model": "m", "stream": true, "messages": [{ "role": "user", "content": "你好" }] }),
            fields,
        );
        let request = self.request("POST /api/gateway/v1/chat/completions").json(&body);
        tokio::spawn(async move { request.send().await.unwrap() })
    }

    pub async fn used(&self) -> f64 {
        self.client().balance().await.unwrap().used
    }
}

pub fn merged(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

/// One field of each item of a list, or of a page.
pub fn column(list: &Value, field: &str) -> Value {
    list.get("items").unwrap_or(list).as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}
