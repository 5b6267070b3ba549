//! What a README says of its project, and which of its images may be shown.

use comrak::nodes::{AstNode, NodeValue};
use comrak::{Arena, Options};
use unicode_normalization::UnicodeNormalization;
use url::{Host, Url};

pub const LONGEST: usize = 100_000;
const MOST_IMAGES: usize = 200;
/// Of names that lead only to the reader's own computer or network.
const LOCAL_SUFFIXES: [&str; 6] = [".localhost", ".local", ".localdomain", ".internal", ".lan", ".home.arpa"];

#[derive(Default)]
pub struct Outline {
    /// The first heading, and the first paragraph that has words.
    pub title: String,
    pub summary: String,
    /// Their sources, each once.
    pub images: Vec<String>,
    pub has_html: bool,
}

pub fn outline(markdown: &str) -> Outline {
    let (arena, mut options, mut outline) = (Arena::new(), Options::default(), Outline::default());
    (options.extension.table, options.extension.cjk_friendly_emphasis) =
        (makelore_files::text::has_modest_tables(markdown), true);
    options.extension.front_matter_delimiter = Some("---".into());
    // comrak misses a `[name]: <address>` on a last line that does not end.
    for node in comrak::parse_document(&arena, &format!("{markdown}\n"), &options).descendants() {
        match &node.data().value {
            // A lesser heading below some text begins a section.
            NodeValue::Heading(heading)
                if outline.title.is_empty() && (heading.level == 1 || outline.summary.is_empty()) =>
            {
                outline.title = words(node)
            }
            NodeValue::Paragraph if outline.summary.is_empty() => match words(node) {
                // Typed with no space after the `#`, or a wide one.
                text if outline.title.is_empty() && text.starts_with('#') => {
                    outline.title = text.trim_start_matches('#').trim().into()
                }
                text => outline.summary = text,
            },
            NodeValue::Image(link)
                if outline.images.len() < MOST_IMAGES && !outline.images.contains(&link.url) =>
            {
                outline.images.push(link.url.clone());
            }
            NodeValue::HtmlBlock(block) => {
                outline.has_html |= !block.literal.trim_start().starts_with("<!--")
            }
            NodeValue::HtmlInline(tag) => outline.has_html |= !tag.starts_with("<!--"),
            _ => {}
        }
    }
    outline
}

/// Without images, since a row of badges is no summary.
fn words<'a>(block: &'a AstNode<'a>) -> String {
    let (mut text, mut to_visit) = (String::new(), vec![block]);
    while let Some(node) = to_visit.pop() {
        match &node.data().value {
            NodeValue::Image(_) => continue,
            NodeValue::Text(part) => text += part,
            NodeValue::Code(code) => text += &code.literal,
            NodeValue::SoftBreak | NodeValue::LineBreak if text.ends_with(|last: char| last.is_ascii()) => {
                text.push(' ')
            }
            _ => {}
        }
        to_visit.extend(node.reverse_children());
    }
    text.replace(char::is_control, " ").trim().into()
}

/// Judged by its form alone: the server never fetches it.
pub fn public_https(source: &str) -> Option<String> {
    let url = Url::parse(source).ok()?;
    let Some(Host::Domain(host)) = url.host() else { return None };
    let host = host.trim_end_matches('.');
    let is_public = host.contains('.') && !LOCAL_SUFFIXES.iter().any(|suffix| host.ends_with(suffix));
    (url.scheme() == "https" && url.username().is_empty() && url.password().is_none() && is_public)
        .then(|| url.into())
}

pub fn unescaped(source: &str) -> String {
    percent_encoding::percent_decode_str(source).decode_utf8().map_or_else(|_| source.into(), Into::into)
}

/// Where in the archive a source points. In lower case, since its author's system may have ignored that.
pub fn path_of(source: &str) -> Option<String> {
    let path = unescaped(source.split(['?', '#']).next()?).replace('\\', "/").to_lowercase();
    let parts: Vec<_> = path.split('/').filter(|part| !["", "."].contains(part)).collect();
    (!path.contains(':') && !path.starts_with("//")).then(|| parts.join("/").nfc().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_public_https_address_without_credentials_passes() {
        assert_eq!(
            public_https("HTTPS://A.example/猫.svg?v=1").unwrap(),
            "https://a.example/%E7%8C%AB.svg?v=1"
        );
        for host in [
            "me@a.example",
            ":key@a.example",
            "localhost",
            "localhost.",
            "a.localhost",
            "nas.local",
            "router",
            "10.0.0.1",
            "0x7f.1",
            "[::1]",
        ] {
            assert_eq!(public_https(&format!("https://{host}/a.png")), None, "{host}");
        }
        for source in
            ["http://a.example/a.png", "//a.example/a.png", "data:image/png,", "file:///a.png", "a.png"]
        {
            assert_eq!(public_https(source), None, "{source}");
        }
    }

    #[test]
    fn a_readme_gives_its_title_summary_and_images() {
        let Outline { title, summary, images, has_html } = outline(
            "---\nname: x\n---\n<!-- 注释 -->\n# 贪吃`蛇`\n\n[![徽章](b.svg)](c)\n\n一个**小**\n游戏。\n\n![图][r] ![](b.svg)\n\n    ![](code.png)\n\n[r]: <图 1.png>",
        );
        assert_eq!((&*title, &*summary, has_html), ("贪吃蛇", "一个小游戏。", false));
        assert_eq!(images, ["b.svg", "图 1.png"]);
        assert_eq!(path_of("./Docs\\%E5%9B%BE%201.PNG?raw=true").unwrap(), "docs/图 1.png");
    }

    #[test]
    fn a_title_is_found_as_people_type_it() {
        for (markdown, title) in [
            ("#小球\n\n会跳。", "小球"),
            ("#\u{3000}小球\n\n会跳。", "小球"),
            ("## 小球\n\n会跳。", "小球"),
            ("<h1>小球</h1>\n\n会跳。\n\n## 安装", ""),
        ] {
            let found = outline(markdown);
            assert_eq!((&*found.title, &*found.summary), (title, "会跳。"), "{markdown}");
        }
    }
}
