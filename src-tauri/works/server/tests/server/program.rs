//! `works-square` as an administrator runs it.

use std::process::Stdio;

use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;
use works_wire::auth::Role;
use works_wire::{Client, Problem, ProblemCode};

use crate::support::{PASSWORD, Storage, http, login};

on_both_databases!(the_user_command_makes_an_administrator_who_can_sign_in, the_narrowest_switch_decides);

pub fn works_square(storage: &Storage, words: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_works-square"));
    command.args(words).arg("--data-dir").arg(storage.data_dir()).kill_on_drop(true);
    command.envs(storage.variables());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

async fn add_administrator(storage: &Storage) -> (Option<i32>, String) {
    let mut child = works_square(storage, &["user", "add", "王老师", "--role", "admin"]).spawn().unwrap();
    child.stdin.take().unwrap().write_all(format!("\u{feff}{PASSWORD}\r\n").as_bytes()).await.unwrap();
    let output = child.wait_with_output().await.unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

async fn the_user_command_makes_an_administrator_who_can_sign_in(storage: Storage) {
    let mut server = works_square(&storage, &["serve", "--listen", "127.0.0.1:0"]).spawn().unwrap();
    let origin = BufReader::new(server.stdout.take().unwrap()).lines().next_line().await.unwrap().unwrap();
    let health = http().get(format!("{origin}/healthz")).send().await.unwrap();
    assert_eq!(health.text().await.unwrap(), "ok");

    assert_eq!(add_administrator(&storage).await, (Some(0), "已添加账号“王老师”。\n".into()));
    assert_eq!(
        add_administrator(&storage).await,
        (Some(1), "用户名“王老师”已经有人用了。请换一个。\n".into())
    );
    let client = Client::new(http(), origin.parse().unwrap());
    let tokens = client.login(&login("王老师", PASSWORD)).await.unwrap();
    assert_eq!(client.signed_in(&tokens.access_token).me().await.unwrap().role, Role::Admin);
}

async fn the_narrowest_switch_decides(storage: Storage) {
    storage.configure("[modules]\ncanvas = false\nrobot = false");
    storage.start().await;
    let set = async |words: &str| {
        let words: Vec<_> = ["user", "set", "张三"].into_iter().chain(words.split(' ')).collect();
        let output = works_square(&storage, &words).output().await.unwrap();
        String::from_utf8([output.stdout, output.stderr].concat())
            .unwrap()
            .lines()
            .last()
            .unwrap()
            .replace('\t', "|")
    };
    assert_eq!(set("--open robot --close code,learning").await, "张三||管理员|||AI 编程、AI 绘画、AI 学习");
    assert_eq!(
        set("--inherit code,robot --class 三班 --phone +8613800000000").await,
        "张三||管理员|三班|13800000000|AI 绘画、AI 机器、AI 学习"
    );
    assert_eq!(set("--phone 138 --open canvas").await, "手机号应是 11 位的中国大陆号码。请检查后重试。");
    assert_eq!(set("--class= --phone=").await, "张三||管理员|||AI 绘画、AI 机器、AI 学习");
}

#[tokio::test]
async fn every_refusal_is_a_problem() {
    let storage = Storage::sqlite();
    let (_, origin) = storage.start().await;
    let check = async |request: reqwest::RequestBuilder, status: u16, code| {
        let response = request.send().await.unwrap();
        assert_eq!(
            (response.status().as_u16(), response.json::<Problem>().await.unwrap().code),
            (status, code)
        );
    };
    let login_url = format!("{origin}/api/auth/login");
    check(http().post(&login_url).body("username=a"), 400, ProblemCode::InvalidInput).await;
    check(http().post(&login_url).json(&json!({ "username": 1 })), 400, ProblemCode::InvalidInput).await;
    check(http().get(&login_url), 405, ProblemCode::NotFound).await;
    check(http().get(format!("{origin}/api/auth/me")), 401, ProblemCode::Unauthenticated).await;
    check(http().get(format!("{origin}/api/nothing")), 404, ProblemCode::NotFound).await;
}
