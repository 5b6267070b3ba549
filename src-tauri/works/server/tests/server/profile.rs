use works_server::Change;
use works_wire::ProblemCode::{Forbidden, InvalidInput, NotFound};
use works_wire::auth::Module;
use works_wire::profile::{Details, Gender, Observation, ObservedMessage, Profile, ProfileUpdate};

use crate::support::{PASSWORD, Storage, login, refusal, sign_in};

on_both_databases!(
    details_and_conversations_leave_each_other_alone,
    an_avatar_is_kept_as_it_came,
    conversations_are_paged_and_private,
    a_closed_module_is_refused_here_too,
);

fn observation(id: &str, texts: &[&str]) -> Observation {
    let messages = texts
        .iter()
        .enumerate()
        .map(|(index, text)| ObservedMessage { from_user: index % 2 == 0, text: (*text).into() });
    Observation {
        conversation_id: id.into(),
        project_name: "贪吃蛇".into(),
        title: "标题".into(),
        messages: messages.collect(),
    }
}

fn report(observations: impl IntoIterator<Item = Observation>) -> ProfileUpdate {
    ProfileUpdate { details: None, observations: observations.into_iter().collect() }
}

fn describe(name: &str, age: Option<u32>) -> ProfileUpdate {
    ProfileUpdate {
        details: Some(Details { name: name.into(), age, gender: Some(Gender::Female) }),
        observations: Vec::new(),
    }
}

async fn details_and_conversations_leave_each_other_alone(storage: Storage) {
    let user = sign_in(&storage.start().await.0, "张三").await;
    user.update_profile(&report([observation("a", &["问"])])).await.unwrap();
    user.update_profile(&describe(" 张小三 ", Some(12))).await.unwrap();
    for (name, age) in [(" ", None), ("a\0b", None), ("张", Some(0)), ("张", Some(200))] {
        assert_eq!(refusal(user.update_profile(&describe(name, age)).await), Some(InvalidInput));
    }
    let longer = observation("a", &["问", "答\0", "再问"]);
    user.update_profile(&report([longer.clone()])).await.unwrap();

    let me = user.me().await.unwrap();
    assert_eq!(
        me.profile,
        Profile { details: describe("张小三", Some(12)).details.unwrap(), avatar: None, confirmed: true }
    );
    assert_eq!(user.observation(&me.id, "a").await.unwrap(), longer);
    assert_eq!(
        user.observations("").await.unwrap().items.iter().map(|item| item.questions).collect::<Vec<_>>(),
        [2]
    );
}

async fn an_avatar_is_kept_as_it_came(storage: Storage) {
    let (user, webp) = (sign_in(&storage.start().await.0, "张三").await, b"RIFF\0\xff\0\0WEBP\x80".to_vec());
    assert!(user.set_avatar(webp.clone()).await.unwrap().avatar.is_some());
    assert_eq!(refusal(user.set_avatar(b"<svg/>".to_vec()).await), Some(InvalidInput));
    assert_eq!(user.avatar().await.unwrap(), webp);
    assert_eq!(user.remove_avatar().await.unwrap().avatar, None);
    assert_eq!(refusal(user.avatar().await), Some(NotFound));
}

async fn conversations_are_paged_and_private(storage: Storage) {
    let (client, _) = storage.start().await;
    storage.open().await.unwrap().create_user(login("李四", PASSWORD), Change::default()).await.unwrap();
    let (user, other) = (sign_in(&client, "张三").await, sign_in(&client, "李四").await);
    user.update_profile(&report((10..70).map(|id| observation(&id.to_string(), &["问"])))).await.unwrap();

    let first = user.observations("").await.unwrap();
    let second = user.observations(&first.next.unwrap()).await.unwrap();
    let ids: Vec<_> =
        first.items.iter().chain(&second.items).map(|item| item.conversation_id.parse().unwrap()).collect();
    assert_eq!((ids, second.next), ((10..70).rev().collect::<Vec<u32>>(), None));
    assert_eq!(other.observations("").await.unwrap().items, []);
    assert_eq!(refusal(other.observation(&first.items[0].user_id, "10").await), Some(NotFound));
}

async fn a_closed_module_is_refused_here_too(storage: Storage) {
    let (client, _) = storage.start().await;
    let change = Change { switches: vec![(Module::Code, Some(false))], ..Change::default() };
    storage.open().await.unwrap().create_user(login("李四", PASSWORD), change).await.unwrap();
    let user = sign_in(&client, "李四").await;
    assert_eq!(refusal(user.update_profile(&report([observation("a", &["问"])])).await), Some(Forbidden));
    assert_eq!(refusal(user.update_profile(&describe("李四", None)).await), None);
}
