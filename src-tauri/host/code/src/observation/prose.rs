//! Keeps what a message says in words, and drops its code, logs, paths and keys.
//!
//! Students paste code and errors with no fence around them, so this goes line by line and not by
//! Markdown's blocks. In doubt it drops. Within a sentence a mark stands for what was there.

use std::sync::LazyLock;

use makelore_kernel::secret::redact;
use regex::{Captures, Regex};

const CODE: &str = "［代码］";
const PATH: &str = "［文件］";
const LINK: &str = "［链接］";

macro_rules! pattern {
    ($name:ident, $text:expr) => {
        static $name: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(&$text).expect("the pattern is a constant"));
    };
}

pattern!(FENCE, r"^[\s>]*(?:[-*]\s+|\d+\.\s+)?(`{3,}|~{3,})[^`]*$");
pattern!(FENCE_AFTER_WORDS, r"^([^`]+)(`{3,})[^`]*$");
pattern!(INLINE_CODE, r"```.+?```|``.+?``|`[^`]+`");
pattern!(MARKDOWN_LINK, r"(!?)\[([^\]]*)\]\([^)]*\)");
pattern!(
    URL,
    r"(?i)[a-z][a-z0-9+]*://[!-~]*[[:alnum:]/]|(?-u:\b)(?:localhost|\d{1,3}(?:\.\d{1,3}){3})(?::\d+)?(?:/[!-~]*)?"
);
pattern!(LEAD, r"^\s*(?:>\s)*(?:#{1,6}\s+|([-*+]\s+|\d+[.)]\s+))?");
pattern!(EMPHASIS, r"\*\*([^*]+)\*\*");
pattern!(HAN, r"\p{Han}");
pattern!(ASCII_RUN, r"[!-~](?:[ -~]*[!-~])?");
pattern!(QUESTION, r"(?:是什么|什么意思|怎么办|怎么回事|为什么|对吗)[？?]?\s*$");
pattern!(SENTENCE, r"^[A-Za-z][A-Za-z'’,-]*(?: [A-Za-z0-9'’,-]+)+\?$");

pattern!(PATHS, {
    let name = r#"[^\s/\\，。；：！？、（）“”‘’「」《》［］"'<>|*,;:]"#;
    let extension = r"\.(?i:html?|s?css|[mc]?[jt]sx?|vue|json|ya?ml|toml|xml|md|txt|csv|log|env|ini|py|ipynb|rs|go|java|c|h|cpp|ino|cs|php|rb|lua|sh|bat|ps1|sql|sb3|png|jpe?g|gif|webp|svg|ico|mp[34]|wav|ogg|pdf|docx?|xlsx?|pptx?|zip|exe|lock)(?-u:\b)(?::\d+){0,2}";
    let root = r"(?:(?-u:\b)[A-Za-z]:[/\\]|\\\\|~/|\.\.?[/\\]|(?-u:\B)/[A-Za-z.][!-.0-~]*/)";
    // A folder's name may hold a space.
    let folders = format!(r"(?:{name}+(?: {name}+)?[/\\]+)*");
    [
        format!(r#"(?-u:\B)@(?:"[^"]+"|{name}*[./](?:{name}|/)*)"#),
        format!(r"{root}{folders}(?:{name}*?{extension}|{name}*)"),
        // Chinese has no spaces, so only a short first name can be told from the words before it.
        format!(r"(?:\b\p{{Han}}{{1,4}}|[A-Za-z0-9_.-]*)(?:[/\\]{name}+?)+?{extension}"),
        format!(r"\B/(?:{name}+/)+{name}*"),
        r"\w{1,4}(?:\\\w{2,})+".to_owned(),
        format!(r"(?:\b\p{{Han}}{{1,6}}|[A-Za-z0-9_.-]*){extension}"),
        r"(?-u:\b)[a-z_][a-z0-9_.-]*(?:/[a-z0-9_.-]+){2,}/?".to_owned(),
    ]
    .join("|")
});
pattern!(PRODUCT, r"^(?:Node|Vue|Three|Next|React|Chart|D3|p5)\.js$");

// However much Chinese follows, such a line is a comment, a prompt or a log's.
pattern!(
    TECHNICAL_START,
    r#"(?x)^\s*(?: // | /\* | \*/ | <!-- | </?[A-Za-z!][^>]*>.*>\s*$ | \#\s*(?:include|define|!) | [$%]\s | >>>\s | PS\s[A-Z]: | [A-Z]:\\.*>
    | \[?\d{4}[-/]\d\d[-/]\d\d[T\s]\d\d: | \[?\d\d:\d\d:\d\d | \[?(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b[\]:\s] | at\s\S.*[:)\d]\s*$ | File\s" | npm\s(?i:err|warn)
    | ["'][^"']+["']\s*: | ["'].*["'],\s*$ | """ | 所在位置\s行 | '[^']+'\s不是内部
    | [\w.\[\]]+\s*[-+*/]?=\s*[^，。？！]+$ | (?:if|for|while|elif|def|class)\s[^，。？！]*:\s*$ )"#
);
pattern!(
    TECHNICAL,
    r#"(?x) [{}] | ;\s*$ | ;\S | [A-Za-z_]\w*\( | [A-Za-z_]\w*\[ | </?[A-Za-z!][^<>]*> | </?[a-z]+\s\w+= | [=!<>+*/-]= | => | :: | && | \|\| | \+\+[;)]
    | [A-Za-z_]\w+\]?\s*= | =\s*["'\[(] | (?:^|\s)--?[a-z] | \$\w*[A-Za-z] | [a-z]_[a-z] | (?-u:\b)[a-z]{2,}\.[a-z][A-Za-z]+
    | (?:Error|Exception|Warning|error|warning|fatal)(?:\[\w+\])?: | \bUncaught\b | \bTraceback\b | \bE[A-Z]{5,}\b | \bERR[_!] | command\ not\ found | No\ such\ file
    | ^Failed\ to\s | Segmentation\ fault | ^exit\ (?:status|code) | ^[a-z_]+:\s*\S+$
    | ^(?:import|def|class|const|let|var|fn|elif|return|sudo|cd|npm|npx|pnpm|pip3?|git|python3?|node|cargo|apt|SELECT|INSERT|UPDATE|DELETE|CREATE)\s+\S
    | ^from\s\S+\simport | ^(?:if|for|while|else|try|except|with)\b.*:$ "#
);

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Words,
    /// Nothing marks it either way: words, unless it stands next to code.
    Unsure,
    Technical,
    Blank,
}

pub fn prose(message: &str) -> String {
    let message = redact(message);
    let mut lines: Vec<(Verdict, String)> = outside_fences(&message).into_iter().map(judge).collect();
    // Downwards and then upwards, so that it spreads over a whole pasted block.
    for _ in 0..2 {
        for index in 1..lines.len() {
            if lines[index].0 == Verdict::Unsure && lines[index - 1].0 == Verdict::Technical {
                lines[index].0 = Verdict::Technical;
            }
        }
        lines.reverse();
    }
    lines.retain(|(verdict, _)| *verdict != Verdict::Technical);
    lines.dedup_by(|next, previous| (next.0, previous.0) == (Verdict::Blank, Verdict::Blank));
    lines.into_iter().map(|(_, text)| text).collect::<Vec<_>>().join("\n").trim().to_owned()
}

/// A fence that is never closed takes the rest.
fn outside_fences(message: &str) -> Vec<&str> {
    let (mut kept, mut open) = (Vec::new(), None::<&str>);
    for line in message.lines() {
        let part = |found: Captures<'_>, group| found.get(group).map_or("", |part| &line[part.range()]);
        if let Some(fence) = open {
            let rest = line
                .trim_start_matches([' ', '\t', '>'])
                .strip_prefix(fence)
                .or(line.trim_end().ends_with(fence).then_some(""));
            kept.extend(
                rest.map(|rest| rest.trim_start_matches(['`', '~', ' '])).filter(|rest| HAN.is_match(rest)),
            );
            open = open.filter(|_| rest.is_none());
        } else if let Some(found) = FENCE.captures(line) {
            open = Some(part(found, 1));
        } else if let Some(found) = FENCE_AFTER_WORDS.captures(line) {
            let fence = part(found, 2);
            kept.extend(line.split(fence).next());
            open = Some(fence);
        } else {
            kept.push(line);
        }
    }
    kept
}

fn judge(line: &str) -> (Verdict, String) {
    if line.trim().is_empty() {
        return (Verdict::Blank, String::new());
    }
    let is_indented = line.starts_with(['\t', ' ']);
    let dropped = (Verdict::Technical, String::new());
    let Some(lead) =
        LEAD.captures(line).filter(|_| !TECHNICAL_START.is_match(line) || QUESTION.is_match(line))
    else {
        return dropped;
    };
    let body = EMPHASIS.replace_all(line[lead[0].len()..].trim(), "$1");
    let body = INLINE_CODE.replace_all(&body, |code: &Captures<'_>| {
        let inside = code[0].trim_matches('`');
        if PATHS.find(inside).is_some_and(|path| path.end() == inside.len()) { PATH } else { CODE }
    });
    let body =
        MARKDOWN_LINK.replace_all(
            &body,
            |link: &Captures<'_>| if link[1].is_empty() { link[2].to_owned() } else { String::new() },
        );
    let body = URL.replace_all(&body, LINK);
    let body = PATHS.replace_all(&body, |path: &Captures<'_>| {
        if PRODUCT.is_match(&path[0]) { path[0].to_owned() } else { PATH.to_owned() }
    });

    let unmarked = [CODE, PATH, LINK].iter().fold(body.to_string(), |text, mark| text.replace(mark, "x"));
    let verdict = if HAN.is_match(&unmarked) {
        // Code with Chinese in a string or a comment.
        let starts_as_code =
            ASCII_RUN.find(&unmarked).is_some_and(|run| run.start() == 0 && TECHNICAL.is_match(run.as_str()));
        let ends_as_code = unmarked.ends_with(|sign| r#";{}),>"':]"#.contains(sign))
            || unmarked.contains(" //")
            || unmarked.contains(" # ");
        if starts_as_code && ends_as_code {
            return dropped;
        }
        // It may be a heading or a list, or else a comment or the text in a page.
        if is_indented && !QUESTION.is_match(line) || line.starts_with("# ") {
            Verdict::Unsure
        } else {
            Verdict::Words
        }
    } else if SENTENCE.is_match(&unmarked) {
        Verdict::Words
    } else if TECHNICAL.is_match(&unmarked)
        || unmarked.contains('=')
        || is_indented && lead.get(1).is_none()
        || !has_words(&body)
    {
        return dropped;
    } else {
        Verdict::Unsure
    };
    let body = ASCII_RUN.replace_all(&body, |run: &Captures<'_>| {
        if TECHNICAL.is_match(&run[0]) { CODE.to_owned() } else { run[0].to_owned() }
    });
    (verdict, format!("{}{body}", lead.get(1).map_or("", |bullet| bullet.as_str())))
}

fn has_words(body: &str) -> bool {
    [CODE, PATH, LINK]
        .iter()
        .fold(body.to_owned(), |text, mark| text.replace(mark, ""))
        .contains(char::is_alphanumeric)
}

#[cfg(test)]
mod tests {
    use super::prose;

    fn check(message: &str, expected: &str) {
        assert_eq!(prose(message), expected, "{message}");
    }

    #[test]
    fn words_stay_as_they_are() {
        for words in [
            "做一个贪吃蛇网页，用 HTML/CSS/JS 和 Node.js（不要 Vue.js）。",
            "蓝色和/或红色，占 3/4，12/25 之前交。设 x = 3，1+1=2 对吗？",
            "Make the snake faster, please.\n\nok",
            "1. 先画背景\n2. 再画蛇 (snake)\n\n- 用方向键控制",
            "我想学 C++，版本是 3.12。",
            "ERROR 是什么意思？\n$ 是什么意思\n@老师 请看",
        ] {
            check(words, words);
        }
        check("## 做好了\n\n**注意：**见[文档](https://a.cn/b)![图](a.png)", "做好了\n\n注意：见文档");
    }

    #[test]
    fn marked_code_goes() {
        check("这样写：\n\n```js\n// 中文注释\n```\n\n就好了", "这样写：\n\n就好了");
        check("````md\n```\n里面\n```\n````\n外面", "外面");
        check("看看```py\n你好\n```\n对吗\n~~~\n没写完", "看看\n对吗");
        check("把 `speed` 改小，在 `src/蛇.js` 里", "把 ［代码］ 改小，在 ［文件］ 里");
    }

    #[test]
    fn pasted_code_goes() {
        check(
            "为什么不对\n# 画蛇\ndef draw(x):\n    print(\"你好\")  # 打招呼\n    pass\nend\n帮我看看",
            "为什么不对\n帮我看看",
        );
        check("<div class=\"a\">\n<p>你好</p>\n</div>\n为什么不居中？", "为什么不居中？");
        check(
            "void loop() {\n  // 点亮LED\n  digitalWrite(13, HIGH); // 亮\n}\nWhy is it dark?",
            "Why is it dark?",
        );
        check("为什么 if (a == b) { x++; } 不行", "为什么 ［代码］ 不行");
        check("名字 = input(\"你叫什么\")\n分数 += 1\nif 分数 > 10:\n哪里错了", "哪里错了");
        check("<h1>\n  小明的生日\n</h1>\npassword: hunter2\n这样行吗", "这样行吗");
        check("看看 ```js let a=1\nlet b=2\n``` 对吗\n还有", "看看\n对吗\n还有");
        check("{\n  \"名字\": \"小明\"\n}\nbody {\ncolor: red\n}", "");
    }

    #[test]
    fn logs_go() {
        check(
            "报错了\nTraceback (most recent call last):\n  File \"a.py\", line 1\nNameError: name 'x' is not defined",
            "报错了",
        );
        check("报错：TypeError: Cannot read properties of undefined 怎么办", "报错：［代码］ 怎么办");
        check(
            "2026-01-02 03:04:05 连接数据库失败\n[ERROR] 端口被占用\nnpm ERR! code 1\n什么意思",
            "什么意思",
        );
        check("$ npm run dev\nready in 300 ms\n\n打不开 http://localhost:5173/a 啊", "打不开 ［链接］ 啊");
    }

    #[test]
    fn paths_and_keys_go() {
        check(r"打开C:\Users\张 三\桌面\作业.docx看看", "打开［文件］看看");
        check(
            "在 /home/li/我的 项目/游戏 里，还有 ~/a 和 src/components/ui",
            "在 ［文件］ 里，还有 ［文件］ 和 ［文件］",
        );
        check("改一改@游戏/贪吃蛇.html 的颜色", "改一改［文件］ 的颜色");
        check(
            "写好了 游戏/贪吃蛇.html和index.html，见src/a.test.ts:3:4。",
            "写好了 ［文件］和［文件］，见［文件］。",
        );
        check(r"在 /桌面/小明/游戏 和 作业\第一课 里有 我的作业.py", "在 ［文件］ 和 ［文件］ 里有 ［文件］");
        check("密钥是 sk-0123456789abcdef 吗", "密钥是 *** 吗");
    }
}
