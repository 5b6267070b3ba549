use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use comrak::nodes::NodeValue;
use comrak::{Arena, Options};

use super::Exchange;
use crate::attachments::Attachment;

const HEAD: &str = concat!(
    "<!doctype html>\n<html lang=\"zh-CN\">\n<meta charset=\"utf-8\">\n",
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n",
    "<style>\n",
    include_str!("page.css"),
    "</style>\n",
);

/// One file that needs nothing else, runs nothing and fetches nothing.
pub fn render(title: &str, exchanges: &[Exchange], read: impl Fn(&Attachment) -> Option<Vec<u8>>) -> String {
    let mut page = format!("{HEAD}<title>{0}</title>\n<main>\n<h1>{0}</h1>\n", escape(title));
    for Exchange { question, pictures, steps, answer, remark } in exchanges {
        let _ = write!(page, "<section>\n<div class=\"question\">{}", escape(question));
        for picture in pictures {
            let (name, mime) = (escape(&picture.name), picture.id.mime());
            let _ = match read(picture) {
                Some(bytes) => write!(
                    page,
                    "<img alt=\"{name}\" src=\"data:{mime};base64,{}\">",
                    BASE64_STANDARD.encode(bytes)
                ),
                None => write!(page, "<p class=\"remark\">图片“{name}”已丢失</p>"),
            };
        }
        page += "</div>\n";
        if !steps.is_empty() {
            let items: String = steps.iter().map(|step| format!("<li>{}</li>", escape(step))).collect();
            let _ = writeln!(
                page,
                "<details><summary>已处理 {} 步</summary><ul>{items}</ul></details>",
                steps.len()
            );
        }
        page += &from_markdown(answer);
        page.extend(remark.iter().map(|remark| format!("<p class=\"remark\">{}</p>\n", escape(remark))));
        page += "</section>\n";
    }
    page + "</main>\n</html>\n"
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    let _ = comrak::html::escape(&mut escaped, text);
    escaped
}

fn from_markdown(markdown: &str) -> String {
    let mut options = Options::default();
    let extension = &mut options.extension;
    (extension.table, extension.tasklist, extension.math_dollars, extension.cjk_friendly_emphasis) =
        (makelore_kernel::text::has_modest_tables(markdown), true, true, true);
    extension.math_latex = true;
    (options.render.escape, options.render.hardbreaks) = (true, true);
    let arena = Arena::new();
    let document = comrak::parse_document(&arena, markdown, &options);
    for node in document.descendants() {
        let value = &mut node.data_mut().value;
        if let NodeValue::Image(link) = value {
            *value = NodeValue::Link(link.clone());
        }
    }
    let mut html = String::new();
    let _ = comrak::format_html(document, &options, &mut html);
    html
}
