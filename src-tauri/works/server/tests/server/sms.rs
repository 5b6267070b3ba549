//! The rules of login codes. Signing and the vendor's failures are tested against the double in `tests/doubles`.

use std::collections::HashMap;

use axum::extract::Query;
use futures::future::join_all;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use works_server::Change;
use works_wire::ProblemCode::{Throttled, Unavailable, WrongCredentials};
use works_wire::auth::{CodeLogin, CodeRequest};
use works_wire::{Client, ProblemCode};

use crate::support::{PASSWORD, Storage, login, refusal};

on_both_databases!(
    a_code_works_once_and_for_five_minutes,
    five_wrong_tries_void_a_code,
    sending_is_limited_by_number_and_by_address
);

const PHONE: &str = "13800000000";

struct Phone {
    client: Client,
    inbox: UnboundedReceiver<String>,
}

impl Phone {
    async fn of_a_student(storage: &Storage) -> Self {
        let (sender, inbox) = unbounded_channel();
        let accept = async move |Query(query): Query<HashMap<String, String>>| {
            sender.send(query["TemplateParam"].matches(char::is_numeric).collect()).unwrap();
            r#"{"Code": "OK"}"#
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let keys = "access_key_id = 'a'\naccess_key_secret = 'b'\nsign_name = 'c'\ntemplate_code = 'd'";
        storage.configure(&format!("[sms]\n{keys}\nendpoint = 'http://{}'", listener.local_addr().unwrap()));
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(accept)).into_future());
        let change = Change { phone: Some(PHONE.into()), ..Change::default() };
        storage.open().await.unwrap().create_user(login("学生", PASSWORD), change).await.unwrap();
        Self { client: storage.start().await.0, inbox }
    }

    async fn ask(&self, phone: &str) -> Option<ProblemCode> {
        refusal(self.client.send_code(&CodeRequest { phone: phone.into() }).await)
    }

    async fn new_code(&mut self) -> String {
        assert_eq!(self.ask(PHONE).await, None);
        self.inbox.try_recv().unwrap()
    }

    async fn enter(&self, code: &str) -> Option<ProblemCode> {
        refusal(self.client.login_by_code(&CodeLogin { phone: PHONE.into(), code: code.into() }).await)
    }
}

async fn a_code_works_once_and_for_five_minutes(storage: Storage) {
    let mut phone = Phone::of_a_student(&storage).await;
    let code = phone.new_code().await;
    storage.pass_minutes(4);
    let racing = join_all([(); 4].map(|()| phone.enter(&code))).await;
    assert_eq!(racing.into_iter().flatten().collect::<Vec<_>>(), [WrongCredentials; 3]);

    let code = phone.new_code().await;
    storage.pass_minutes(5);
    assert_eq!(phone.enter(&code).await, Some(WrongCredentials));
}

async fn five_wrong_tries_void_a_code(storage: Storage) {
    let mut phone = Phone::of_a_student(&storage).await;
    for (wrong_tries, expected) in [(5, Some(WrongCredentials)), (4, None)] {
        let code = phone.new_code().await;
        for _ in 0..wrong_tries {
            assert_eq!(phone.enter("wrong").await, Some(WrongCredentials));
        }
        assert_eq!(phone.enter(&code).await, expected);
        storage.pass_minutes(1);
    }
}

async fn sending_is_limited_by_number_and_by_address(storage: Storage) {
    let mut phone = Phone::of_a_student(&storage).await;
    for _hour in 0..2 {
        for _minute in 0..5 {
            phone.new_code().await;
            assert_eq!(phone.ask("+86 138 0000 0000").await, Some(Throttled));
            storage.pass_minutes(1);
        }
        assert_eq!(phone.ask(PHONE).await, Some(Throttled));
        storage.pass_minutes(60);
    }
    assert_eq!(phone.ask(PHONE).await, Some(Throttled));

    for stranger in 0..=200 {
        assert_eq!(phone.ask(&format!("139{stranger:08}")).await, (stranger == 200).then_some(Throttled));
    }
    assert!(phone.inbox.is_empty());
}

#[tokio::test]
async fn a_server_with_no_sender_says_so() {
    let storage = Storage::sqlite();
    let (client, _) = storage.start().await;
    assert!(!client.server().await.unwrap().sms);
    assert_eq!(refusal(client.send_code(&CodeRequest { phone: PHONE.into() }).await), Some(Unavailable));
}
