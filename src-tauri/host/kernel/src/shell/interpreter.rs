//! What runs an agent's commands: bash, which models write best, or else PowerShell.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use tokio::process::Command;

use crate::{Error, ErrorCode, Result};

/// The script comes in a variable, since quotes do not survive PowerShell's command line, and virus scanners
/// distrust `-EncodedCommand`. It is parsed alone first, so that a syntax error quotes only its own lines. Its
/// output has a pipeline of its own, which prints a wide table whole, even before an `exit`.
const LAUNCHER: &str = "$ProgressPreference = 'SilentlyContinue'; \
    $OutputEncoding = [Text.UTF8Encoding]::new($false); try { [Console]::OutputEncoding = $OutputEncoding } catch {}; \
    $makeloreScript = $env:MAKELORE_SCRIPT; $env:MAKELORE_SCRIPT = $null; $makeloreWorked = $true; \
    $makeloreOut = { Out-String -Stream -Width 500 | ForEach-Object { [Console]::Out.WriteLine($_.TrimEnd()) } }\
    .GetSteppablePipeline(); $makeloreOut.Begin($true); \
    try { $null = [scriptblock]::Create($makeloreScript); \
    . ([scriptblock]::Create($makeloreScript + [char]10 + '$makeloreWorked = $?')) \
    | ForEach-Object { $makeloreOut.Process($_) } } \
    catch { [Console]::Error.WriteLine($_.ToString()); exit 1 } finally { $makeloreOut.End() }; \
    if ($makeloreWorked) { exit 0 } elseif ($LASTEXITCODE) { exit $LASTEXITCODE } else { exit 1 }";

const ADVICE: &str = "这台电脑没有 bash：bash 工具的命令由 PowerShell 运行，请用 Windows PowerShell 5.1 的语法。\
    用 ; 连接命令，不要用 &&；后台运行用 Start-Process -NoNewWindow，不要在末尾加 &。";

/// `None` where there is a bash. Found once, so that what the model is told stays true.
static POWERSHELL: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let path = std::env::var_os("PATH");
    if bash(path.as_ref()).is_some() {
        return None;
    }
    let built_in = || below("SystemRoot", "System32/WindowsPowerShell/v1.0/powershell.exe");
    on_path("pwsh", path.as_ref()).or_else(built_in)
});

/// For the system prompt, where commands are not bash's. Blocks.
pub fn advice_for_models() -> Option<&'static str> {
    POWERSHELL.is_some().then_some(ADVICE)
}

pub enum Interpreter {
    Bash(PathBuf),
    PowerShell(PathBuf),
}

impl Interpreter {
    pub fn find(path: Option<&OsString>) -> Result<Self> {
        let found = POWERSHELL.clone().map(Self::PowerShell).or_else(|| bash(path).map(Self::Bash));
        found.ok_or_else(|| {
            let message = "这台电脑上没有 bash，也没有 PowerShell，无法运行命令。请先安装 bash；在 Windows 上请安装 Git for Windows。";
            Error::new(ErrorCode::Unavailable, message)
        })
    }

    pub fn program(&self) -> &Path {
        let (Self::Bash(program) | Self::PowerShell(program)) = self;
        program
    }

    pub fn pass(&self, script: &str, command: &mut Command) {
        match self {
            // One stream keeps the order. On the same line, so that bash's line numbers stay true.
            Self::Bash(_) => command.arg("-c").arg(format!("exec 2>&1; {script}")),
            // By default Windows refuses to run `npm`, which is a script there.
            Self::PowerShell(_) => command
                .args([
                    "-NoLogo",
                    "-NoProfile",
                    "-NonInteractive",
                    "-ExecutionPolicy",
                    "Bypass",
                    "-Command",
                    LAUNCHER,
                ])
                .env("MAKELORE_SCRIPT", script)
                // The launcher reads what programs print as UTF-8.
                .env("PYTHONIOENCODING", "utf-8"),
        };
    }
}

fn bash(path: Option<&OsString>) -> Option<PathBuf> {
    if !cfg!(windows) {
        return on_path("bash", path);
    }
    // Git's. The `bash` on a Windows PATH may be WSL's, which sees other paths.
    let beside =
        |git: PathBuf| git.ancestors().map(|folder| folder.join("bin/bash.exe")).find(|bash| bash.is_file());
    on_path("git", path)
        .and_then(beside)
        .or_else(|| below("ProgramFiles", "Git/bin/bash.exe"))
        .or_else(|| below("LOCALAPPDATA", "Programs/Git/bin/bash.exe"))
}

fn on_path(name: &str, path: Option<&OsString>) -> Option<PathBuf> {
    which::which_in_global(name, path).ok()?.next()
}

/// A file in the folder that a variable names.
fn below(variable: &str, file: &str) -> Option<PathBuf> {
    Some(Path::new(&std::env::var_os(variable)?).join(file)).filter(|file| file.is_file())
}
