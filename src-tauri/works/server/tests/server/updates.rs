//! The feeds of the app's updates.

use base64::Engine;
use serde_json::{Value, json};

use crate::school::{Person, column};
use crate::support::Storage;

on_both_stores!(a_feed_offers_its_platforms_highest_published_version);

const FEED: &str = "GET /api/updates/windows-x86_64";

/// The server reads only the comment.
fn signature(version: &str) -> String {
    let comment = format!("\n\ntrusted comment: file:Makelore_{version}_x64-setup.exe\tversion:{version}\n");
    base64::prelude::BASE64_STANDARD.encode(comment)
}

async fn upload(owner: &Person, version: &str, package: &str) -> (u16, Value) {
    let request = owner.request("POST /api/admin/updates").query(&[("signature", signature(version))]);
    let reply = request.body(package.to_owned()).send().await.unwrap();
    (reply.status().as_u16(), reply.json().await.unwrap())
}

/// Gives the release's path.
pub async fn publish(owner: &Person, version: &str) -> String {
    let (_, release) = upload(owner, version, &format!("MZ {version}")).await;
    let path = format!("/api/admin/updates/{}", release["id"].as_str().unwrap());
    owner.ok(&format!("PUT {path}"), json!({ "published": true, "notes": "更快了" })).await;
    path
}

async fn a_feed_offers_its_platforms_highest_published_version(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let anyone = Person { token: String::new(), ..owner.clone() };
    let status = async |route: &str| anyone.request(route).send().await.unwrap().status().as_u16();

    let draft = upload(&owner, "3.0.0", "MZ draft").await;
    assert_eq!(upload(&owner, "3.0.0", "MZ draft").await, draft);
    assert_eq!(upload(&owner, "3.0.0", "MZ other").await.0, 409);
    assert_eq!(upload(&owner, "3.0.1", "<html>").await.0, 400);
    assert_eq!(upload(&owner, "3.0.1", "").await.0, 400);
    assert_eq!([status(FEED).await, status(&format!("{FEED}/3.0.0")).await], [404, 404]);

    let newest = publish(&owner, "2.10.0").await;
    publish(&owner, "2.9.0").await;
    let url = "windows-x86_64/2.10.0";
    assert_eq!(
        anyone.ok(FEED, Value::Null).await,
        json!({ "version": "2.10.0", "notes": "更快了", "signature": signature("2.10.0"), "url": url, "bytes": 9 })
    );
    let package = anyone.request(&format!("GET /api/updates/{url}")).send().await.unwrap();
    assert_eq!(package.text().await.unwrap(), "MZ 2.10.0");
    assert_eq!(status("GET /api/updates/darwin-aarch64").await, 404);

    assert_eq!(owner.send(&format!("DELETE {newest}"), Value::Null).await.0, 409);
    owner.ok(&format!("PUT {newest}"), json!({ "published": false })).await;
    assert_eq!(anyone.ok(FEED, Value::Null).await["version"], "2.9.0");
    assert_eq!(status(&format!("GET /api/updates/{url}")).await, 404);
    owner.ok(&format!("DELETE {newest}"), Value::Null).await;
    assert_eq!(column(&owner.get("/api/admin/updates").await, "version"), json!(["3.0.0", "2.9.0"]));
}
