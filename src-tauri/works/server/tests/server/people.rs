use serde_json::{Value, json};
use works_wire::ProblemCode::{Forbidden, Unauthenticated};
use works_wire::auth::{Logout, Modules};

use crate::school::{Person, column};
use crate::support::{PASSWORD, Storage, login, refusal};

on_both_databases!(
    a_teacher_reads_their_own_classes_only,
    a_persons_switch_outranks_their_classs,
    disabling_ends_sessions_and_is_told_only_to_the_owner,
    people_are_searched_and_paged,
    a_nickname_does_not_replace_the_rosters_name,
    each_change_is_in_the_audit_log,
    a_ticket_opens_the_console_once_and_ends_with_its_session,
    requests_are_limited_for_each_user,
);

async fn a_teacher_reads_their_own_classes_only(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let teacher = owner.add("王老师", json!({ "role": "teacher", "teaches": ["七（1）班"] })).await;
    let mut students = Vec::new();
    for (name, fields) in [
        ("本班", json!({ "department": "七(1) 班" })),
        ("外班", json!({ "department": "七(2)班" })),
        ("同事", json!({ "department": "七(1)班", "role": "admin" })),
    ] {
        let student = owner.add(name, fields).await;
        student.ok("PUT /api/profile", json!({ "observations": [{ "conversationId": "c", "projectName": "", "title": name, "messages": [] }] })).await;
        students.push(student);
    }
    assert_eq!(column(&teacher.get("/api/observations").await, "userName"), json!(["本班"]));
    assert_eq!(teacher.client().observation(&students[0].id, "c").await.unwrap().title, "本班");
    assert_eq!(column(&teacher.get("/api/admin/departments").await, "name"), json!(["七(1)班"]));
    for (student, status) in students.iter().zip([200, 404, 404]) {
        assert_eq!(
            teacher.send("POST /api/admin/passwords", json!({ "userIds": [student.id] })).await.0,
            status
        );
    }

    owner.edit(&teacher, json!({ "role": "student" })).await;
    assert_eq!(column(&teacher.get("/api/observations").await, "userName"), json!([]));
}

async fn a_persons_switch_outranks_their_classs(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    owner
        .ok(
            "POST /api/admin/departments",
            json!({ "name": "一班", "switches": { "code": false, "robot": false } }),
        )
        .await;
    let student = owner
        .add("小明", json!({ "department": "一班", "switches": { "robot": true, "canvas": false } }))
        .await;
    assert_eq!(
        student.client().me().await.unwrap().modules,
        Modules { code: false, canvas: false, robot: true, learning: true }
    );
    for route in [
        "POST /api/gateway/token",
        "GET /api/gateway/v1/models",
        "DELETE /api/saved-projects/a",
        "POST /api/speech/transcriptions?module=code",
    ] {
        assert_eq!(student.send(route, Value::Null).await.0, 403, "{route}");
    }
}

async fn disabling_ends_sessions_and_is_told_only_to_the_owner(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let student = owner.add("小明", json!({})).await;
    let password =
        owner.ok("POST /api/admin/passwords", json!({ "userIds": [student.id] })).await[0]["password"]
            .as_str()
            .unwrap()
            .to_owned();
    assert_eq!(refusal(student.client().me().await), Some(Unauthenticated));
    let student = Person::sign_in(&owner.origin, "小明", &password).await;

    owner.edit(&student, json!({ "disabled": true })).await;
    assert_eq!(refusal(student.client().login(&login("小明", &password)).await), Some(Forbidden));
    assert_ne!(refusal(student.client().login(&login("小明", "guess")).await), Some(Forbidden));
    owner.edit(&student, json!({ "disabled": false })).await;
    assert_eq!(refusal(student.client().me().await), Some(Unauthenticated));
    assert_eq!(owner.edit(&owner, json!({ "disabled": true })).await.0, 409);
}

async fn people_are_searched_and_paged(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let row = |number| json!({ "place": "", "name": format!("李Ab{number}"), "username": format!("s{number}"), "phone": "", "department": "", "role": "" });
    owner.ok("POST /api/admin/roster", json!({ "rows": (10..62).map(row).collect::<Vec<_>>() })).await;
    let first = owner.get("/api/admin/people?role=student").await;
    let second = owner
        .get(&format!("/api/admin/people?role=student&cursor={}", first["next"].as_str().unwrap()))
        .await;
    assert_eq!((column(&second, "username"), &second["next"]), (json!(["s60", "s61"]), &Value::Null));
    for (search, expected) in
        [("李ａＢ１２", json!(["s12"])), ("张", json!(["张三"])), ("%25", json!([])), ("s_", json!([]))]
    {
        assert_eq!(
            column(&owner.get(&format!("/api/admin/people?search={search}")).await, "username"),
            expected
        );
    }
}

async fn a_nickname_does_not_replace_the_rosters_name(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let student = owner.add("0701", json!({ "name": "李四" })).await;
    let observation = json!({ "conversationId": "c", "projectName": "", "title": "", "messages": [] });
    student
        .ok("PUT /api/profile", json!({ "details": { "name": "王五" }, "observations": [observation] }))
        .await;
    assert_eq!(owner.edit(&student, json!({})).await.1["name"], "李四");
    assert_eq!(column(&owner.get("/api/observations").await, "userName"), json!(["李四（0701）"]));
    assert_eq!(student.get("/api/profile").await["name"], "王五");
}

async fn each_change_is_in_the_audit_log(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let student = owner.add("小明", json!({})).await;
    for fields in [json!({ "allowance": 1.5, "department": "一班" }), json!({}), json!({ "phone": "wrong" })]
    {
        owner.edit(&student, fields).await;
    }
    let vendor = owner.add_vendor().await;
    owner.ok(&format!("DELETE /api/admin/people/{}", student.id), Value::Null).await;
    let expected = json!([
        "删除账号“小明”",
        "设置对话模型：m",
        format!("添加服务商“自定义”（{}）", vendor.base_url),
        "修改账号“小明”：班级：无 → 一班；额度：无 → 1.5 点",
        "添加学生账号“小明”",
        "添加管理员账号“张三”",
    ]);
    assert_eq!(column(&owner.get("/api/admin/audit").await, "summary"), expected);
}

async fn a_ticket_opens_the_console_once_and_ends_with_its_session(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let tokens = owner.client().login(&login("张三", PASSWORD)).await.unwrap();
    let app = Person { token: tokens.access_token, ..owner.clone() };
    let redeem = async |ticket: &Value| owner.send("POST /api/auth/ticket/login", ticket.clone()).await;

    let late = app.ok("POST /api/auth/ticket", Value::Null).await;
    storage.pass_minutes(1);
    let gateway = json!({ "ticket": app.client().gateway_token().await.unwrap().token });
    assert_eq!((redeem(&late).await.0, redeem(&gateway).await.0), (401, 401));

    let ticket = app.ok("POST /api/auth/ticket", Value::Null).await;
    let console =
        Person { token: redeem(&ticket).await.1["accessToken"].as_str().unwrap().into(), ..owner.clone() };
    assert_eq!((refusal(console.client().me().await), redeem(&ticket).await.0), (None, 401));
    let ticket = owner.ok("POST /api/auth/ticket", Value::Null).await;
    let other_console =
        Person { token: redeem(&ticket).await.1["accessToken"].as_str().unwrap().into(), ..owner.clone() };
    app.client().logout(&Logout { refresh_token: tokens.refresh_token }).await.unwrap();
    assert_eq!(refusal(console.client().me().await), Some(Unauthenticated));

    other_console
        .ok("POST /api/auth/password", json!({ "current": PASSWORD, "password": "another one" }))
        .await;
    assert_eq!(
        (refusal(other_console.client().me().await), refusal(owner.client().me().await)),
        (None, Some(Unauthenticated))
    );
}

async fn requests_are_limited_for_each_user(storage: Storage) {
    storage.configure("[limits]\nrequests_per_minute = 3");
    let owner = Person::administrator(&storage).await;
    let student = owner.add("小明", json!({})).await;
    let status = async |person: &Person| person.send("GET /api/points", Value::Null).await.0;
    assert_eq!([status(&owner).await, status(&owner).await, status(&student).await], [200, 429, 200]);
    storage.pass_minutes(1);
    assert_eq!(status(&owner).await, 200);
}
