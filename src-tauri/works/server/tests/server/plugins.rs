//! The marketplace and the data service.

use makelore_package::{archive, signature};
use serde_json::{Value, json};
use works_wire::ProblemCode::{self, Conflict, Forbidden, InvalidInput, NotFound, OverQuota};
use works_wire::plugins::{HostedCall, Release};

use crate::school::{Person, column};
use crate::support::{Storage, refusal};

on_both_stores!(a_release_is_signed_immutable_and_can_be_withdrawn);
on_both_databases!(documents_are_one_projects_and_within_its_quotas);

async fn upload(curator: &Person, description: &str) -> Value {
    let skill = format!("---\nname: led\ndescription: {description}\n---\n正文");
    let reply = curator.request("POST /api/admin/plugins/releases").body(skill).send().await.unwrap();
    reply.error_for_status().unwrap().json().await.unwrap()
}

fn route(method: &str, record: &Value) -> String {
    format!("{method} /api/admin/plugins/releases/{}", record["release"]["id"].as_str().unwrap())
}

/// Publishes the plugin `led`, and gives its release's id.
pub async fn publish(curator: &Person, description: &str) -> String {
    let record = upload(curator, description).await;
    curator.ok(&route("PUT", &record), json!({ "published": true })).await;
    record["release"]["id"].as_str().unwrap().into()
}

async fn releases(user: &Person, plugin: &str) -> Vec<Release> {
    let catalog = user.client().plugin_catalog().await.unwrap().into_iter();
    catalog.filter(|release| release.manifest.plugin_id == plugin).collect()
}

/// Gives what the tool says.
pub async fn configure(
    user: &Person,
    key: &str,
    names: &[&str],
    dry_run: bool,
) -> Result<String, ProblemCode> {
    user.client().set_in_library("data-service", true).await.unwrap();
    let collections: Vec<_> =
        names.iter().map(|name| json!({ "name": name, "description": "机密分数" })).collect();
    let arguments = json!({ "collections": collections });
    let call = HostedCall { project_key: key.into(), project_name: "贪吃蛇".into(), arguments, dry_run };
    match user
        .client()
        .call_hosted(&releases(user, "data-service").await[0].id, "data_configure", &call)
        .await
    {
        Ok(reply) => Ok(reply.text),
        failed => Err(refusal(failed).unwrap()),
    }
}

async fn a_release_is_signed_immutable_and_can_be_withdrawn(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let student = owner.add("小明", json!({})).await;
    let client = student.client();
    let draft = upload(&owner, "点亮").await;
    assert_eq!(upload(&owner, "点亮").await, draft);
    assert_eq!(releases(&student, "led").await, []);
    assert_eq!(refusal(client.set_in_library("led", true).await), Some(NotFound));

    let first = publish(&owner, "点亮").await;
    assert_eq!(refusal(client.release_archive(&first).await), Some(Forbidden));
    client.set_in_library("led", true).await.unwrap();
    let (release, key) =
        (releases(&student, "led").await.remove(0), client.plugin_key().await.unwrap().public_key);
    let zip = client.release_archive(&first).await.unwrap().bytes().await.unwrap();
    signature::check_signature(&release, &key).and(signature::check_digest(&release, &zip)).unwrap();
    assert_eq!(archive::manifest_of(&archive::unpack(&zip).unwrap()).unwrap(), release.manifest);
    let call = HostedCall {
        project_key: "k".into(),
        project_name: String::new(),
        arguments: json!({}),
        dry_run: false,
    };
    assert_eq!(refusal(client.call_hosted(&first, "data_inspect", &call).await), Some(NotFound));

    let mut files = archive::unpack(&zip).unwrap();
    files.insert("plugin.json".into(), br#"{"version":"1.0.0"}"#.into());
    let rival = owner
        .request("POST /api/admin/plugins/releases")
        .body(archive::pack(&release.manifest, &files).unwrap());
    assert_eq!(rival.send().await.unwrap().status(), 409);
    assert_eq!(owner.send(&route("DELETE", &draft), Value::Null).await.0, 409);
    let typo = upload(&owner, "点量").await;
    assert_eq!(owner.send(&route("DELETE", &typo), Value::Null).await.0, 204);

    publish(&owner, "点亮两盏").await;
    let versions = async || {
        releases(&student, "led")
            .await
            .into_iter()
            .map(|release| release.manifest.version)
            .collect::<Vec<_>>()
    };
    assert_eq!(versions().await, ["1.0.1", "1.0.0"]);
    owner.ok(&route("PUT", &draft), json!({ "published": false })).await;
    assert_eq!(versions().await, ["1.0.1"]);
    assert_eq!(refusal(client.release_archive(&first).await), Some(Conflict));
    let shelf = owner.get("/api/admin/plugins").await;
    assert_eq!(column(&shelf["plugins"][0]["releases"], "status"), json!(["published", "withdrawn"]));
    assert_eq!(shelf["plugins"][0]["acquiredBy"], 1);

    // Started again with a key of the deployment's own, it has the same releases under that key.
    let releases = client.plugin_catalog().await.unwrap().len();
    storage.kill_nodes();
    storage.configure(&format!("plugin_signing_key = '{}'", "k".repeat(32)));
    let other = storage.start().await.0.signed_in(&student.token);
    let (catalog, other_key) =
        (other.plugin_catalog().await.unwrap(), other.plugin_key().await.unwrap().public_key);
    assert_eq!(catalog.len(), releases);
    signature::check_signature(&catalog[0], &other_key).unwrap();
    assert!(signature::check_signature(&catalog[0], &key).is_err());
    storage.configure("plugin_signing_key = 'short'");
    assert!(storage.open().await.err().unwrap().to_string().contains("32"));
}

async fn documents_are_one_projects_and_within_its_quotas(storage: Storage) {
    let user = Person::administrator(&storage).await;
    let client = user.client();
    let put = async |key, id: &str, value| refusal(client.put_document(key, "scores", id, &value).await);
    assert_eq!(configure(&user, "k", &["scores"], true).await.unwrap(), "scores：机密分数");
    assert_eq!(put("k", "a", json!(1)).await, Some(NotFound));
    assert_eq!(configure(&user, "k", &["scores", "../a"], false).await, Err(InvalidInput));
    configure(&user, "k", &["scores"], false).await.unwrap();
    assert_eq!(configure(&user, "k", &["scores"], true).await.unwrap(), "");

    let value = json!({ "名字": "小\u{0}明\u{2028}", "分数": 1.5 });
    assert_eq!(put("k", "小明 100%?#", value.clone()).await, None);
    assert_eq!(client.document("k", "scores", "小明 100%?#").await.unwrap().unwrap().value, value);
    assert_eq!(client.document("k", "scores", "无").await.unwrap(), None);
    assert_eq!(put("other", "a", json!(1)).await, Some(NotFound));
    for id in ["..", "a/b", "a\n", &"长".repeat(101)] {
        assert_eq!(put("k", id, json!(1)).await, Some(InvalidInput), "{id}");
    }

    let largest = json!("a".repeat((64 << 10) - 2));
    assert_eq!(put("k", "a", json!([largest])).await, Some(OverQuota));
    client.clear_data("k", Some("scores")).await.unwrap();
    for index in 0..80 {
        assert_eq!(put("k", &index.to_string(), largest.clone()).await, None);
    }
    assert_eq!(put("k", "more", json!(1)).await, Some(OverQuota));
    assert_eq!(put("k", "0", json!(1)).await, None);
    client.delete_document("k", "scores", "78").await.unwrap();
    let first = client.documents("k", "scores", "").await.unwrap();
    let second = client.documents("k", "scores", &first.next.unwrap()).await.unwrap();
    let ids: Vec<_> = first.items.iter().chain(&second.items).map(|document| &*document.id).collect();
    assert_eq!((&ids[..3], ids.len(), second.next), (&["0", "79", "77"][..], 79, None));

    let names: Vec<_> = (0..20).map(|index| format!("c{index}")).collect();
    assert_eq!(
        configure(&user, "k", &names.iter().map(|name| &**name).collect::<Vec<_>>(), false).await,
        Err(OverQuota)
    );
    assert_eq!(client.data_usage().await.unwrap().projects[0].collections.len(), 1);
    client.clear_data("k", None).await.unwrap();
    assert_eq!(client.data_usage().await.unwrap().projects, []);
}
