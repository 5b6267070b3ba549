//! Compiles a form into the words that a provider gets. No model is asked, so the same form gives the same prompt.

use works_wire::canvas::{Field, Medium};

use super::fields::{self, Values};

/// What matters most comes first, where models attend most and where a limit does not cut.
const ORDER: [Field; 10] = [
    Field::Subject,
    Field::Motion,
    Field::Camera,
    Field::Style,
    Field::Lettering,
    Field::Composition,
    Field::Light,
    Field::Palette,
    Field::Purpose,
    Field::Avoid,
];

pub fn compile(values: &Values<'_>) -> String {
    let medium = values.medium();
    let opening = values.get(Field::Reference).map(|_| match medium {
        Medium::Image => "以参考图为基础，保留其中没有提到的部分，按下面的要求修改。".to_owned(),
        Medium::Video => "从给定的首帧开始，保持人物、场景和画风一致。".to_owned(),
    });
    let line = |field: Field| {
        let (title, items) = (fields::title(field), values.list(field));
        Some(match field {
            Field::Lettering if !items.is_empty() => {
                format!("画面中只出现这些文字，逐字准确、清晰可读：“{}”。", items.join("”、“"))
            }
            // Said of a poster, "用途" alone gets written on it.
            Field::Purpose => {
                format!("这件作品用于：{}（这句话不要写进画面）。", sentence(values.text(field)?))
            }
            _ if !items.is_empty() => format!("{title}：{}。", items.join("、")),
            _ => format!("{title}：{}。", sentence(values.text(field)?)),
        })
    };
    opening
        .into_iter()
        .chain(ORDER.into_iter().filter(|field| fields::applies(*field, medium)).filter_map(line))
        .collect::<Vec<_>>()
        .join("\n")
}

/// The form as a person would say it, without what is added for a provider. Pictures are not mentioned.
pub fn brief(values: &Values<'_>) -> String {
    let line = |field: Field| {
        let words =
            values.text(field).map_or_else(|| values.list(field).join("、"), |text| sentence(text).into());
        (!words.is_empty()).then(|| format!("{}：{words}", fields::title(field)))
    };
    let applies = |field: &Field| fields::applies(*field, values.medium());
    ORDER.into_iter().filter(applies).chain([Field::Aspect]).filter_map(line).collect::<Vec<_>>().join("\n")
}

fn sentence(text: &str) -> &str {
    text.trim_end_matches(['。', '.', '，', '；'])
}
