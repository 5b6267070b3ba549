//! Walks every route in the OpenAPI document as people who have no business with the victim's data.
//! A route that has no rule here fails.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::canvas::{Studio, WORKSPACE};
use crate::school::Person;
use crate::support::Storage;

on_both_databases!(every_route_keeps_strangers_out);

/// In all that is the victim's, or their class's.
const MARK: &str = "机密";

/// The status that each gets: nobody, a classmate, a teacher of another class, another tenant's administrator.
type Rule = [u16; 4];

const PUBLIC: Rule = [200; 4];
/// The token gives nothing here, and the body's credentials are wrong.
const BY_CREDENTIALS: Rule = [401; 4];
/// It reads or changes only the caller's own.
const OWN: Rule = [401, 200, 200, 200];
/// The same, with nothing to say.
const OWN_EMPTY: Rule = [401, 204, 204, 204];
const OWN_STAFF: Rule = [401, 403, 200, 200];
const OWN_TENANT: Rule = [401, 403, 403, 200];
/// It is for whoever runs the server.
const OPERATOR: Rule = [401, 403, 403, 403];
/// It names something of the victim's.
const HIDDEN: Rule = [401, 404, 404, 404];
const HIDDEN_STAFF: Rule = [401, 403, 404, 404];
const HIDDEN_TENANT: Rule = [401, 403, 403, 404];

/// Each route with a well-formed request, so that only the rule can refuse it.
fn rules(victim: &str) -> Vec<(&'static str, Value, Rule)> {
    let wrong_password = json!({ "current": "wrong", "password": "wrong password" });
    let person = json!({ "username": "新同学", "name": "新同学", "role": "admin" });
    let chat = json!({ "model": "机密模型", "messages": [] });
    let call = json!({ "projectKey": "k", "projectName": "", "arguments": {} });
    vec![
        ("GET /healthz", Value::Null, PUBLIC),
        ("GET /api/server", Value::Null, PUBLIC),
        ("GET /api/updates/{platform}", Value::Null, PUBLIC),
        ("GET /api/updates/{platform}/{version}", Value::Null, PUBLIC),
        ("GET /api/admin/updates", Value::Null, OPERATOR),
        ("POST /api/admin/updates", json!("MZ"), OPERATOR),
        ("PUT /api/admin/updates/{releaseId}", json!({ "published": false }), OPERATOR),
        ("DELETE /api/admin/updates/{releaseId}", Value::Null, OPERATOR),
        ("GET /metrics", Value::Null, BY_CREDENTIALS),
        ("POST /api/auth/login", json!({ "username": "机密同学", "password": "" }), BY_CREDENTIALS),
        ("POST /api/auth/refresh", json!({ "refreshToken": "wsr_a_b", "operationId": "a" }), BY_CREDENTIALS),
        ("POST /api/auth/logout", json!({ "refreshToken": "wsr_a_b" }), [204; 4]),
        ("POST /api/auth/recover", json!({ "recoveryCode": "", "password": "new password" }), BY_CREDENTIALS),
        ("POST /api/auth/sms/code", json!({ "phone": "13800000000" }), [503; 4]),
        ("POST /api/auth/sms/login", json!({ "phone": "13800000000", "code": "" }), BY_CREDENTIALS),
        ("POST /api/auth/ticket/login", json!({ "ticket": "wst_" }), BY_CREDENTIALS),
        ("POST /api/auth/password", wrong_password.clone(), BY_CREDENTIALS),
        ("POST /api/auth/recovery-code", wrong_password, [401, 403, 403, 401]),
        ("POST /api/auth/ticket", Value::Null, OWN_STAFF),
        ("GET /api/auth/me", Value::Null, OWN),
        ("GET /api/profile", Value::Null, OWN),
        ("PUT /api/profile", json!({ "observations": [observation("别人的")] }), OWN),
        ("GET /api/profile/avatar", Value::Null, HIDDEN),
        ("PUT /api/profile/avatar", json!("RIFF....WEBP"), OWN),
        ("DELETE /api/profile/avatar", Value::Null, OWN),
        ("GET /api/observations", Value::Null, OWN),
        ("GET /api/observations/{userId}/{conversationId}", Value::Null, HIDDEN),
        ("GET /api/points", Value::Null, OWN),
        ("GET /api/usage", Value::Null, OWN),
        ("GET /api/locker", Value::Null, OWN),
        ("GET /api/saved-projects", Value::Null, OWN),
        ("PUT /api/saved-projects", json!("PK"), OWN),
        ("GET /api/saved-projects/{projectId}", Value::Null, HIDDEN),
        ("DELETE /api/saved-projects/{projectId}", Value::Null, HIDDEN),
        ("GET /api/canvas/workspaces", Value::Null, OWN),
        ("GET /api/canvas/workspaces/{workspaceId}", Value::Null, HIDDEN),
        ("PUT /api/canvas/workspaces/{workspaceId}", json!({ "name": "改了" }), HIDDEN),
        ("DELETE /api/canvas/workspaces/{workspaceId}", Value::Null, HIDDEN),
        ("GET /api/canvas/workspaces/{workspaceId}/events", Value::Null, HIDDEN),
        (
            "POST /api/canvas/workspaces/{workspaceId}/edits",
            json!({ "operationId": "o", "baseVersion": 1, "edits": [] }),
            HIDDEN,
        ),
        (
            "POST /api/canvas/workspaces/{workspaceId}/runs",
            json!({ "operationId": "o", "text": "你好" }),
            HIDDEN,
        ),
        ("GET /api/canvas/workspaces/{workspaceId}/runs/{itemId}", Value::Null, HIDDEN),
        ("DELETE /api/canvas/workspaces/{workspaceId}/runs/{itemId}", Value::Null, HIDDEN),
        ("POST /api/canvas/workspaces/{workspaceId}/quotes", json!({ "operationId": "o" }), HIDDEN),
        ("POST /api/canvas/workspaces/{workspaceId}/tasks", json!({ "quoteId": "i" }), HIDDEN),
        ("DELETE /api/canvas/workspaces/{workspaceId}/tasks/{itemId}", Value::Null, HIDDEN),
        ("GET /api/canvas/workspaces/{workspaceId}/assets/{itemId}", Value::Null, HIDDEN),
        ("PUT /api/canvas/workspaces/{workspaceId}/assets/{itemId}", json!("picture"), HIDDEN),
        ("GET /api/canvas/workspaces/{workspaceId}/tasks/{itemId}", Value::Null, HIDDEN),
        ("GET /api/museum/prompts", Value::Null, OWN),
        ("GET /api/museum/prompts/{exhibitId}", Value::Null, HIDDEN),
        ("GET /api/museum/prompts/{exhibitId}/picture", Value::Null, HIDDEN),
        ("GET /api/admin/museum/prompts", Value::Null, OWN_STAFF),
        ("GET /api/admin/museum/prompts/{exhibitId}", Value::Null, HIDDEN_STAFF),
        (
            "PUT /api/admin/museum/prompts/{exhibitId}",
            json!({ "title": "改了", "prompt": "改了", "revision": 2 }),
            HIDDEN_STAFF,
        ),
        ("DELETE /api/admin/museum/prompts/{exhibitId}", Value::Null, HIDDEN_STAFF),
        ("GET /api/admin/museum/prompts/{exhibitId}/picture", Value::Null, HIDDEN_STAFF),
        ("PUT /api/admin/museum/prompts/{exhibitId}/picture", json!("picture"), HIDDEN_STAFF),
        ("DELETE /api/admin/museum/prompts/{exhibitId}/picture", Value::Null, HIDDEN_STAFF),
        (
            "POST /api/admin/museum/prompts/{exhibitId}/review",
            json!({ "revision": 2, "publish": false }),
            HIDDEN_STAFF,
        ),
        ("POST /api/admin/museum/imports", json!("no prompts"), [401, 403, 400, 400]),
        ("GET /api/admin/museum/works", Value::Null, OWN_STAFF),
        ("GET /api/admin/museum/works/{workspaceId}/{itemId}", Value::Null, HIDDEN_STAFF),
        ("POST /api/admin/museum/works/{workspaceId}/{itemId}", Value::Null, HIDDEN_STAFF),
        ("GET /api/robot", Value::Null, OWN),
        ("GET /api/robot/options", Value::Null, OWN),
        ("GET /api/robot/borrowers", Value::Null, OWN_STAFF),
        ("POST /api/robot/previews", json!({ "speed": 100, "language": "zh" }), [401, 503, 503, 503]),
        ("PUT /api/robot/agents/{agentId}", json!({ "name": "改了" }), HIDDEN),
        ("DELETE /api/robot/agents/{agentId}", Value::Null, HIDDEN),
        ("PUT /api/robot/agents/{agentId}/memory", json!({ "text": "改了", "revision": 0 }), HIDDEN),
        ("POST /api/robot/agents/{agentId}/memory", Value::Null, HIDDEN),
        ("GET /api/robot/agents/{agentId}/days", Value::Null, HIDDEN),
        ("GET /api/robot/agents/{agentId}/turns", Value::Null, HIDDEN),
        ("DELETE /api/robot/agents/{agentId}/turns", Value::Null, HIDDEN),
        ("POST /api/robot/agents/{agentId}/trials", json!("你好"), HIDDEN),
        ("PUT /api/robot/devices/{deviceId}", json!({ "agentId": "a", "code": "123456" }), HIDDEN),
        ("DELETE /api/robot/devices/{deviceId}", Value::Null, HIDDEN),
        ("POST /api/robot/devices/{deviceId}/changes", json!({ "type": "volume", "level": 1 }), HIDDEN),
        ("GET /api/learning/projects", Value::Null, OWN),
        ("GET /api/learning/projects/{lessonId}", Value::Null, HIDDEN),
        ("GET /api/learning/projects/{lessonId}/pictures/{pictureId}", Value::Null, HIDDEN),
        ("GET /api/learning/projects/{lessonId}/archive", Value::Null, HIDDEN),
        ("GET /api/learning/downloads/{lessonId}/{sha256}", Value::Null, BY_CREDENTIALS),
        ("GET /api/admin/learning/projects", Value::Null, OWN_STAFF),
        ("GET /api/admin/learning/projects/{lessonId}", Value::Null, HIDDEN_STAFF),
        (
            "PUT /api/admin/learning/projects/{lessonId}",
            json!({ "title": "改了", "readme": "", "revision": 1 }),
            HIDDEN_STAFF,
        ),
        ("DELETE /api/admin/learning/projects/{lessonId}", Value::Null, HIDDEN_STAFF),
        ("PUT /api/admin/learning/projects/{lessonId}/archive", json!("no ZIP"), [401, 403, 400, 400]),
        ("PUT /api/admin/learning/projects/{lessonId}/cover", json!("picture"), HIDDEN_STAFF),
        ("DELETE /api/admin/learning/projects/{lessonId}/cover", Value::Null, HIDDEN_STAFF),
        ("GET /api/admin/learning/projects/{lessonId}/pictures/{pictureId}", Value::Null, HIDDEN_STAFF),
        ("POST /api/admin/learning/projects/{lessonId}/release", json!({ "publish": false }), HIDDEN_STAFF),
        ("POST /api/admin/learning/projects/{lessonId}/move", json!({ "before": null }), HIDDEN_STAFF),
        ("GET /api/plugins/key", Value::Null, PUBLIC),
        ("GET /api/plugins", Value::Null, OWN),
        ("GET /api/plugins/library", Value::Null, OWN),
        ("PUT /api/plugins/library/{pluginId}", Value::Null, HIDDEN),
        ("DELETE /api/plugins/library/{pluginId}", Value::Null, OWN_EMPTY),
        ("GET /api/plugins/releases/{releaseId}/archive", Value::Null, HIDDEN),
        ("POST /api/plugins/releases/{releaseId}/tools/{tool}", call, HIDDEN),
        ("GET /api/admin/plugins", Value::Null, OWN_TENANT),
        ("POST /api/admin/plugins/releases", json!("no skill"), [401, 403, 403, 400]),
        ("GET /api/admin/plugins/releases/{releaseId}", Value::Null, HIDDEN_TENANT),
        ("PUT /api/admin/plugins/releases/{releaseId}", json!({ "published": false }), HIDDEN_TENANT),
        ("DELETE /api/admin/plugins/releases/{releaseId}", Value::Null, HIDDEN_TENANT),
        ("GET /api/data", Value::Null, OWN),
        ("DELETE /api/data/{projectKey}", Value::Null, OWN_EMPTY),
        ("GET /api/data/{projectKey}/{collection}", Value::Null, HIDDEN),
        ("DELETE /api/data/{projectKey}/{collection}", Value::Null, HIDDEN),
        ("GET /api/data/{projectKey}/{collection}/{documentId}", Value::Null, HIDDEN),
        ("PUT /api/data/{projectKey}/{collection}/{documentId}", json!(1), HIDDEN),
        ("DELETE /api/data/{projectKey}/{collection}/{documentId}", Value::Null, HIDDEN),
        ("POST /api/projects/with-cover", json!("no form"), [401, 400, 400, 400]),
        ("GET /api/projects", Value::Null, OWN),
        ("GET /api/projects/{workId}", Value::Null, HIDDEN),
        ("DELETE /api/projects/{workId}", Value::Null, HIDDEN),
        ("GET /api/projects/{workId}/cover", Value::Null, HIDDEN),
        ("PUT /api/projects/{workId}/live", json!({ "version": 1, "expected": null }), HIDDEN),
        ("POST /api/projects/{workId}/versions", json!("no form"), HIDDEN),
        ("GET /api/projects/{workId}/versions/{number}", Value::Null, HIDDEN),
        ("GET /api/projects/{workId}/versions/{number}/source", Value::Null, HIDDEN),
        ("POST /api/projects/{workId}/versions/{number}/review", json!({ "approve": true }), HIDDEN),
        ("GET /api/reviews", Value::Null, OWN_STAFF),
        ("POST /api/gateway/token", Value::Null, OWN),
        ("GET /api/gateway/v1/models", Value::Null, OWN),
        ("POST /api/gateway/v1/chat/completions", chat, HIDDEN),
        ("POST /api/speech/transcriptions", json!("no sound"), [401, 400, 400, 400]),
        ("POST /api/speech/syntheses", json!({ "text": "你好" }), [401, 503, 503, 503]),
        ("GET /api/admin/audit", Value::Null, OWN_TENANT),
        ("GET /api/admin/tenants", Value::Null, OWN_STAFF),
        ("POST /api/admin/tenants", json!({ "name": "三中", "administrator": "三中校长" }), OPERATOR),
        ("PUT /api/admin/tenants/{tenantId}", json!({ "name": "改了", "period": "day" }), HIDDEN_TENANT),
        ("GET /api/admin/departments", Value::Null, OWN_STAFF),
        ("POST /api/admin/departments", json!({ "name": "新班" }), OWN_TENANT),
        ("PUT /api/admin/departments/{departmentId}", json!({ "name": "改了" }), HIDDEN_TENANT),
        ("DELETE /api/admin/departments/{departmentId}", Value::Null, HIDDEN_TENANT),
        ("GET /api/admin/people", Value::Null, OWN_STAFF),
        ("POST /api/admin/people", person.clone(), OWN_TENANT),
        ("GET /api/admin/people/{userId}", Value::Null, HIDDEN_STAFF),
        ("PUT /api/admin/people/{userId}", person, HIDDEN_TENANT),
        ("DELETE /api/admin/people/{userId}", Value::Null, HIDDEN_TENANT),
        ("POST /api/admin/passwords", json!({ "userIds": [victim] }), HIDDEN_STAFF),
        ("POST /api/admin/passwords/export", json!([]), OWN_STAFF),
        ("POST /api/admin/roster/preview", json!("姓名\n某人"), OWN_TENANT),
        ("POST /api/admin/roster", json!({ "rows": [] }), OWN_TENANT),
        ("GET /api/admin/services", Value::Null, OWN_TENANT),
        ("POST /api/admin/services/test", json!({ "ability": "chat", "model": "m" }), HIDDEN_TENANT),
        ("PUT /api/admin/slots/{ability}", json!([{ "vendorId": "v", "model": "m" }]), HIDDEN_TENANT),
        ("GET /api/admin/vendors/{vendorId}/models", Value::Null, HIDDEN_TENANT),
        ("DELETE /api/admin/vendors/{vendorId}", Value::Null, HIDDEN_TENANT),
        (
            "PUT /api/admin/vendors/{vendorId}",
            json!({ "provider": "deepseek", "apiKey": "their-own" }),
            OWN_TENANT,
        ),
    ]
}

fn observation(text: &str) -> Value {
    json!({ "conversationId": "c", "projectName": text, "title": text, "messages": [{ "fromUser": true, "text": text }] })
}

async fn every_route_keeps_strangers_out(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let vendor = owner.add_vendor().await;
    let victim = owner.add("机密同学", json!({ "department": "一班", "phone": "13800000000" })).await;
    victim.ok("PUT /api/profile", json!({ "observations": [observation(MARK)] })).await;
    victim.client().set_avatar(format!("RIFF....WEBP{MARK}").into()).await.unwrap();
    let project = victim.client().save_project(MARK, "", format!("PK{MARK}").into()).await.unwrap();
    let answer = victim.chat(json!({}));
    vendor.next().await.finish(1, 1000);
    answer.await.unwrap().text().await.unwrap();

    crate::robot::set_up(&victim, MARK).await;
    crate::robot::talk(&victim, &vendor, "t", MARK, MARK).await;

    // A picture, a run, a quote and a task, all with one id.
    owner.ok("PUT /api/admin/slots/image", json!([{ "vendorId": "v", "model": "m" }])).await;
    victim.ok(&format!("PUT {WORKSPACE}"), json!({ "name": MARK })).await;
    let studio = Studio { owner: owner.clone(), student: victim.clone(), vendor };
    studio.set(json!({ "subject": MARK })).await;
    studio.upload("i", crate::canvas::png(8, 8)).await;
    for (what, body) in [
        ("quotes", json!({ "operationId": "i" })),
        ("tasks", json!({ "quoteId": "i" })),
        ("runs", json!({ "operationId": "i", "text": MARK })),
    ] {
        assert_eq!(studio.post(what, body).await.0, 200);
    }
    for _ in 0..2 {
        studio.vendor.next().await.write(400, MARK);
    }
    studio
        .until(|workspace| {
            workspace["runs"][0]["status"] == "failed" && workspace["tasks"][0]["status"] == "failed"
        })
        .await;

    studio.generate(json!({})).await;
    studio.vendor.next().await.reply(200, &crate::canvas::drawn());
    let work = studio.ended().await["assetIds"][0].as_str().unwrap().to_owned();

    // A museum and a catalog are shared within their tenant, so the one to keep out of is a third tenant's.
    let third =
        owner.ok("POST /api/admin/tenants", json!({ "name": "一中", "administrator": "一中校长" })).await;
    let curator = Person::sign_in(&owner.origin, "一中校长", third["password"].as_str().unwrap()).await;
    crate::museum::publish(&curator, "e", json!({ "title": MARK }), Some(crate::canvas::png(8, 8))).await;
    let lesson = crate::learning::publish(&curator, "l", MARK).await;
    let published = crate::works::create(&victim, MARK).await;
    crate::works::submit(&victim, &published, "o", 1, MARK).await.unwrap();
    let release = crate::plugins::publish(&curator, MARK).await;
    crate::plugins::configure(&victim, "k", &["scores"], false).await.unwrap();
    victim.ok("PUT /api/data/k/scores/d", json!(MARK)).await;

    crate::updates::publish(&owner, "2.1.0").await;

    let theirs =
        owner.ok("POST /api/admin/tenants", json!({ "name": "二中", "administrator": "二中校长" })).await;
    let strangers = [
        Person { token: String::new(), ..owner.clone() },
        owner.add("同桌", json!({ "department": "一班" })).await,
        owner.add("二班老师", json!({ "role": "teacher", "teaches": ["二班"] })).await,
        Person::sign_in(&owner.origin, "二中校长", theirs["password"].as_str().unwrap()).await,
    ];
    let class = victim.client().me().await.unwrap().department_id.unwrap();
    let names = [
        ("userId", &*victim.id),
        ("conversationId", "c"),
        ("projectId", &project.id),
        ("tenantId", "default"),
        ("departmentId", &class),
        ("vendorId", "v"),
        ("ability", "chat"),
        ("workspaceId", "w"),
        ("itemId", "i"),
        ("exhibitId", "e"),
        ("agentId", "a"),
        ("deviceId", "d"),
        ("lessonId", "l"),
        ("workId", &published.id),
        ("number", "1"),
        ("platform", "windows-x86_64"),
        ("version", "2.1.0"),
        ("pluginId", "led"),
        ("releaseId", &release),
        ("tool", "data_inspect"),
        ("projectKey", "k"),
        ("collection", "scores"),
        ("documentId", "d"),
        ("pictureId", lesson["coverId"].as_str().unwrap()),
        ("sha256", lesson["archive"]["sha256"].as_str().unwrap()),
    ];
    let snapshot = async || {
        let mut seen = vec![
            victim.get("/api/auth/me").await,
            victim.get("/api/locker").await,
            victim.get(WORKSPACE).await,
            victim.get("/api/data/k/scores").await,
            curator.get("/api/admin/plugins").await,
            victim.get("/api/projects").await,
            victim.get("/api/robot").await,
            victim.get("/api/robot/agents/a/days").await,
            curator.get("/api/admin/museum/prompts/e").await,
            curator.get("/api/admin/learning/projects").await,
            victim.get(&format!("/api/observations/{}/c", victim.id)).await,
        ];
        for path in ["audit", "services", "departments", "people"] {
            seen.push(owner.get(&format!("/api/admin/{path}")).await);
        }
        seen
    };
    let before = snapshot().await;

    let document = owner.get("/api/openapi.json").await;
    let methods = |(path, item): (&String, &Value)| {
        item.as_object()
            .unwrap()
            .keys()
            .map(|method| format!("{} {path}", method.to_uppercase()))
            .collect::<Vec<_>>()
    };
    let routes: BTreeSet<String> = document["paths"].as_object().unwrap().iter().flat_map(methods).collect();
    assert_eq!(
        routes,
        rules("").iter().map(|(route, ..)| (*route).to_owned()).collect(),
        "each route needs a rule"
    );

    for (route, body, rule) in rules(&victim.id) {
        let route = if route.contains("/museum/works/") { &route.replace("{itemId}", &work) } else { route };
        let filled = names
            .iter()
            .fold(route.to_owned(), |route, (name, value)| route.replace(&format!("{{{name}}}"), value));
        // A list must hold nothing of the victim's, whether or not it is asked for by name.
        let filters = [String::new(), format!("&userId={}", victim.id), format!("&departmentId={class}")];
        for filter in filters.iter().take(if route.starts_with("GET") { 3 } else { 1 }) {
            for (stranger, expected) in strangers.iter().zip(rule) {
                let request =
                    stranger.request(&format!("{filled}?module=code&name=a&path=index.html{filter}"));
                let reply = body.as_str().map_or_else(
                    || request.try_clone().unwrap().json(&body),
                    |raw| request.try_clone().unwrap().body(raw.to_owned()),
                );
                let reply = reply.send().await.unwrap();
                let (status, text) = (reply.status().as_u16(), reply.text().await.unwrap());
                assert_eq!(status, expected, "{route} {rule:?}: {text}");
                assert!(
                    ![MARK, &victim.id, "vendor-key"].iter().any(|secret| text.contains(secret)),
                    "{route}: {text}"
                );
            }
        }
    }
    assert_eq!(snapshot().await, before);
}
