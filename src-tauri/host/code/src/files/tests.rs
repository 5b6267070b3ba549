use super::*;
use crate::project::scratch_project;

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";

fn project_of(files: &[(&str, &[u8])]) -> (tempfile::TempDir, PathBuf) {
    let (guard, folder) = scratch_project();
    for (path, bytes) in files {
        let path = folder.root().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    (guard, folder.root().to_owned())
}

#[test]
fn search_finds_the_users_own_files_however_the_query_is_typed() {
    let names =
        ["src/贪吃蛇.js", "蛇/ReadMe.md", "蛇头.png", "dist/蛇.js", "node_modules/蛇.js", ".git/蛇", ".env"];
    let (_guard, root) =
        project_of(&[&names.map(|name| (name, &b""[..]))[..], &[(".gitignore", b"dist\r\n")]].concat());
    assert_eq!(search(&root, "蛇"), ["蛇头.png", "src/贪吃蛇.js", "蛇/ReadMe.md"]);
    assert_eq!(search(&root, "吃蛇"), ["src/贪吃蛇.js"]);
    assert_eq!(search(&root, "ＲＥＡＤ"), ["蛇/ReadMe.md"]);
    assert_eq!(search(&root, "env"), [".env"]);
}

#[test]
fn a_preview_goes_by_content() {
    let check = |name: &str, bytes: &[u8], expected| {
        let (_guard, root) = project_of(&[(name, bytes)]);
        assert_eq!(preview(&root, name).unwrap(), expected);
    };
    let words = |text: &str, truncated| FilePreview::Text { text: text.into(), truncated };
    check("a.ino", b"// \xb5\xe3\xc1\xc1\r\n", words("// 点亮\r\n", false));
    check("a.txt", b"BMI = 20", words("BMI = 20", false));
    check("a.txt", format!("a\n{}", "长".repeat(100_000)).as_bytes(), words("a", true));
    check("a.jpg", PNG, FilePreview::Image { mime: "image/png" });
    check("a.SVG", b"<?xml?><svg/>", FilePreview::Image { mime: "image/svg+xml" });
    check("a.mp3", b"\xff\xf3\x44\0", FilePreview::Audio { mime: "audio/mpeg" });
    check("a.bin", b"\0\x01\x02", FilePreview::Other { size: 3 });
}

#[test]
fn an_import_overwrites_nothing_and_stays_inside() {
    let (_guard, root) = project_of(&[("assets/蛇.png", b"mine")]);
    let check = |folder, name, expected: Result<&str, ErrorCode>| {
        assert_eq!(import(&root, folder, name, PNG).as_deref().map_err(|error| error.code), expected);
    };
    check(None, "蛇.png", Ok("assets/蛇-2.png"));
    check(None, "蛇.png", Ok("assets/蛇-2.png"));
    check(Some(""), "../截图 10:30", Ok("_截图 10_30.png"));
    check(Some(".."), "a.png", Err(ErrorCode::Forbidden));
    check(Some(".git"), "a.png", Err(ErrorCode::Forbidden));
    assert_eq!(import(&root, None, "a.png", b"#!/bin/sh").unwrap_err().code, ErrorCode::InvalidInput);
    assert_eq!(read(&root, "assets/蛇.png").unwrap(), b"mine");
}

#[cfg(unix)]
#[test]
fn links_lead_to_pages_only_and_previews_never_leave_the_project() {
    let (_guard, root) = project_of(&[("我的 游戏.html", b""), ("run.sh", b""), ("../secret.txt", b"x")]);
    std::os::unix::fs::symlink("run.sh", root.join("trap.html")).unwrap();
    std::os::unix::fs::symlink("../secret.txt", root.join("out.txt")).unwrap();
    let game = url::Url::from_file_path(root.join("我的 游戏.html")).unwrap();
    for link in [
        "我的 游戏.html",
        "./我的%20游戏.html#top",
        game.as_str(),
        root.join("我的 游戏.html").to_str().unwrap(),
    ] {
        assert_eq!(links::page(&root, link).unwrap(), game);
    }
    for link in ["run.sh", "trap.html", "none.html", ""] {
        assert!(links::page(&root, link).is_err(), "{link}");
    }
    for path in ["out.txt", "../secret.txt"] {
        assert_eq!(preview(&root, path).unwrap_err().code, ErrorCode::Forbidden);
    }
}
