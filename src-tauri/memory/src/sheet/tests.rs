use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::*;

#[track_caller]
fn check_read(text: &str, expected: Value) {
    assert_eq!(Sheet::new(text, "\n").get("k"), expected, "{text}");
}

#[track_caller]
fn check_edit(text: &str, edit: impl FnOnce(&mut Sheet), expected: &str) {
    let mut sheet = Sheet::new(text, newline_of(text));
    edit(&mut sheet);
    assert_eq!(sheet.render(), expected);
}

#[test]
fn values_are_read_as_pmem_and_yaml_write_them() {
    check_read("k: a: b", json!("a: b"));
    check_read("k：支付 # 注", json!("支付"));
    check_read("k: 'it''s # x' # 注", json!("it's # x"));
    check_read(r#"k: "src\main.rs""#, json!("src\\main.rs"));
    check_read("k: [a，\"b, c\", it's, #d]", json!(["a", "b, c", "it's", "#d"]));
    check_read("k: [\n  a, # 注\n  b\n]\nz: 1", json!(["a", "b"]));
    check_read("k:\r- a\r# 注\r- 007\rz: 1", json!(["a", "007"]));
    check_read("k:\n\tttl: 14d\n\tmost: {a: 1, b: true}", json!({"ttl": "14d", "most": {"a": 1, "b": true}}));
    check_read("k: |\n  a\n  b: c\nz: 1", json!("a\nb: c"));
    check_read("a: 1\n  k: 2", json!(2));
    check_read("k: [WIP] later", json!("[WIP] later"));
}

#[test]
fn an_edit_touches_only_its_own_lines() {
    check_edit(
        "a: 1 # 注\r\n# b\r\nb:   x\r\n",
        |sheet| sheet.set("a", "二"),
        "a: 二 # 注\r\n# b\r\nb:   x\r\n",
    );
    check_edit("k: [a]\n", |sheet| sheet.set("k", ["a", "b"]), "k: [a, b]\n");
    check_edit(
        "k:\n- a # 一\n# 注\n- b\nz: 1",
        |sheet| sheet.set("k", ["b", "c"]),
        "k:\n# 注\n- b\n- c\nz: 1",
    );
    check_edit("k:\n  - a # 一\n  - b\n", |sheet| sheet.set("k", ["x", "b"]), "k:\n  - x # 一\n  - b\n");
    check_edit("a: 1", |sheet| sheet.set("k", ["x, y"]), "a: 1\nk:\n  - x, y\n");
    check_edit(
        "p:\n    a: 1\n\nq: 2\n",
        |sheet| sheet.set_in("p", "b", "0.3"),
        "p:\n    a: 1\n    b: \"0.3\"\n\nq: 2\n",
    );
    check_edit("p: {a: true}\n", |sheet| sheet.set_in("p", "b", 1), "p:\n  a: true\n  b: 1\n");
}

#[test]
fn a_list_replaces_a_map_that_has_dashes_inside() {
    let mut sheet = Sheet::new("a:\n b:\n - c\n", "\n");
    sheet.set_list("a", &["d".into()]);
    assert_eq!(sheet.render(), "a:\n  - d\n");
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn what_is_set_is_read_back(
        start in "(|k: \\[a\\]\n|k:\n  - a\n  - b\n|k: x # c\n)",
        items in prop::collection::vec("[ab1 #:,，'\"\\\\\\[\\]{}|>\n-]{0,6}", 0..4),
    ) {
        for value in [json!(items), json!(items.concat()), json!({ "a": items })] {
            let mut sheet = Sheet::new(&format!("{start}z: 1\n"), "\n");
            sheet.set("k", value.clone());
            let again = Sheet::new(&sheet.render(), "\n");
            prop_assert_eq!((again.get("k"), again.get("z")), (value, json!(1)));
        }
    }

    #[test]
    fn no_text_panics(text in "[k:： \t\r\n#'\"\\[\\]{},，|>\u{3000}-]{0,40}") {
        let mut sheet = Sheet::new(&text, "\n");
        sheet.get("k");
        sheet.set_in("p", "a", ["x"]);
        sheet.set("k", ["x"]);
        sheet.remove("k");
        prop_assert_eq!(sheet.get("k"), Value::Null);
    }
}
