//! The flags are pmem's and Lore's, and scripts rely on them.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use makelore_memory::recall::{Format, USUAL_BUDGET};
use makelore_memory::upkeep::integration::Integration;

#[derive(Parser)]
#[command(name = "makelore-memory", version, about = "项目记忆：让智能体记得一个项目。兼容 pmem 和 Lore。")]
pub struct Arguments {
    #[command(flatten)]
    pub place: Place,
    #[arg(long, global = true, help = "像 pmem 0.5 那样，在没有改动、有建议或有警告时以 1 退出")]
    pub legacy_exit_codes: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Args)]
pub struct Place {
    #[arg(long, global = true, value_name = "文件夹", help = "项目的位置；默认从当前文件夹向上找")]
    pub root: Option<PathBuf>,
    #[arg(long, global = true, value_name = "路径", help = "Lore 的数据库；项目是 .lore 所在的文件夹")]
    pub db: Option<PathBuf>,
    #[arg(long, global = true, help = "什么都不写，索引也只放在内存里")]
    pub read_only: bool,
}

#[derive(Args)]
pub struct Output {
    #[arg(
        short,
        long,
        value_name = "格式",
        default_value = "compact",
        help = "compact（默认）、json、paths 或 pack"
    )]
    pub format: Format,
    #[arg(long, help = "等于 --format json")]
    json: bool,
}

impl Output {
    pub fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }
}

#[derive(Args)]
pub struct Budget {
    #[arg(short, long, value_name = "数量", default_value_t = USUAL_BUDGET, help = "最多多少个 token，默认 2000")]
    pub budget: usize,
}

#[derive(Subcommand)]
pub enum Command {
    #[command(about = "建立项目记忆，并把项目的文件夹列为候选卡片")]
    Init(Init),
    #[command(about = "提供 MCP 工具（标准输入输出）")]
    Mcp,
    #[command(flatten)]
    Question(Question),
    #[command(flatten)]
    Edit(Edit),
    #[command(flatten)]
    Upkeep(Upkeep),
    #[command(flatten)]
    Lore(Lore),
}

impl Command {
    /// When there is no memory, or no such card.
    pub fn failure_code(&self) -> u8 {
        if matches!(self, Self::Lore(_) | Self::Upkeep(Upkeep::Verify { id: Some(_), .. })) {
            1
        } else {
            super::FAILED
        }
    }
}

#[derive(Args)]
pub struct Init {
    #[arg(value_name = "名称", help = "项目的名称")]
    pub name: Option<String>,
    #[arg(long, help = "问三个问题，写进概览")]
    pub guided: bool,
    #[arg(long, value_name = "文字", allow_hyphen_values = true, help = "项目是做什么的")]
    pub description: Option<String>,
    #[arg(long, value_name = "文字", allow_hyphen_values = true, help = "现在到了哪个阶段")]
    pub stage: Option<String>,
    #[arg(long, value_name = "文字", allow_hyphen_values = true, help = "下一步做什么")]
    pub next: Option<String>,
}

#[derive(Subcommand)]
pub enum Question {
    #[command(about = "开始工作前该知道的事")]
    Recall {
        #[command(flatten)]
        budget: Budget,
        #[command(flatten)]
        output: Output,
    },
    #[command(about = "按 id、标题、别名、标签和正文查找")]
    Ask {
        #[arg(required = true, value_name = "问题")]
        query: Vec<String>,
        #[arg(long, value_name = "数量", default_value_t = 8, help = "最多几张直接命中的卡片，默认 8")]
        limit: usize,
        #[command(flatten)]
        budget: Budget,
        #[command(flatten)]
        output: Output,
    },
    #[command(about = "和一张卡片相连的卡片")]
    Related {
        id: String,
        #[arg(short, long, value_name = "层数", default_value_t = 1, help = "默认 1")]
        depth: usize,
        #[arg(short = 't', long = "type", value_name = "关系", help = "只看这种关系")]
        relation: Option<String>,
        #[command(flatten)]
        output: Output,
    },
    #[command(about = "一张卡片背后的决定和记录")]
    Trace {
        id: String,
        #[command(flatten)]
        output: Output,
    },
    #[command(about = "改动一张卡片会影响什么")]
    Impact {
        id: String,
        #[arg(short, long, value_name = "层数", default_value_t = 3, help = "默认 3")]
        depth: usize,
        #[command(flatten)]
        output: Output,
    },
    #[command(about = "显示生效的 config.json")]
    Config,
}

#[derive(Subcommand)]
pub enum Edit {
    #[command(about = "新建一张卡片，并显示它的 id")]
    New {
        #[arg(value_name = "类型", help = "比如 decision、module、rule")]
        kind: String,
        #[arg(value_name = "标题")]
        title: String,
        #[arg(long, value_name = "文字", allow_hyphen_values = true, help = "正文")]
        body: Option<String>,
        #[arg(long, value_name = "路径", help = "它讲的文件，可以给多次")]
        source_file: Vec<String>,
        #[arg(long, value_name = "ID", help = "相关的卡片，可以给多次")]
        related: Vec<String>,
    },
    #[command(about = "采纳候选卡片")]
    Accept {
        #[arg(required = true)]
        ids: Vec<String>,
    },
    #[command(about = "把卡片归档；它仍然留作历史")]
    Forget {
        id: String,
        #[arg(short, long, value_name = "文字", allow_hyphen_values = true, help = "为什么")]
        reason: Option<String>,
    },
    #[command(about = "给卡片换一个 id，并改写指向它的链接")]
    Rename { old: String, new: String },
    #[command(about = "导入 Lore 的数据库；数据库不会被改动")]
    ImportLore {
        #[arg(value_name = "路径")]
        path: PathBuf,
        #[command(flatten)]
        output: Output,
    },
}

#[derive(Subcommand)]
pub enum Upkeep {
    #[command(about = "更新索引；其他命令也会自己更新它")]
    Rebuild {
        #[arg(long, help = "只读改过的卡片（默认）")]
        changed: bool,
        #[arg(long, conflicts_with = "changed", help = "从头重建")]
        full: bool,
        #[arg(long, value_name = "ID", help = "更新后确认这张卡片能读到")]
        card: Option<String>,
    },
    #[command(about = "哪些文件改过，涉及哪些卡片")]
    Status {
        #[arg(short, long, value_name = "时间或版本", help = "也算上这之后的改动")]
        since: Option<String>,
        #[command(flatten)]
        output: Output,
    },
    #[command(about = "检查记忆；给出 id 时，把那张卡片记为核对过")]
    Verify {
        id: Option<String>,
        #[arg(long, help = "先重建改过的部分")]
        fix: bool,
        #[command(flatten)]
        output: Output,
    },
    #[command(about = "发现改动、给出建议，或写下一条记录")]
    Update(Update),
    #[command(about = "把记忆标为需要更新")]
    MarkDirty {
        #[arg(
            short,
            long,
            value_name = "文字",
            allow_hyphen_values = true,
            default_value = "代码有改动",
            help = "为什么"
        )]
        reason: String,
        #[arg(long, help = "只标出源文件改过的卡片")]
        auto: bool,
    },
    #[command(about = "把记录并入它们讲的卡片")]
    Distill(Distill),
    #[command(about = "开始或结束一次工作", subcommand)]
    Session(Session),
    #[command(about = "接入 Claude Code、Claude Desktop、Cursor 和 AGENTS.md", subcommand)]
    Integration(Integrate),
    #[command(about = "从 pmem 0.1 或 0.2 的格式升级")]
    Migrate {
        #[arg(long, value_name = "版本", default_value = makelore_memory::manifest::SCHEMA, help = "默认 0.3")]
        to: String,
        #[arg(long, help = "只列出会改动的文件")]
        dry_run: bool,
        #[arg(long, help = "先备份（默认）")]
        backup: bool,
        #[arg(long, conflicts_with = "backup", help = "不备份")]
        no_backup: bool,
    },
}

#[derive(Args)]
pub struct Update {
    #[arg(long, group = "step", help = "列出改动和建议")]
    pub auto: bool,
    #[arg(long, group = "step", help = "只列出建议")]
    pub suggest: bool,
    #[arg(long, group = "step", value_name = "ID", help = "照一条建议做")]
    pub apply_suggestion: Option<String>,
    #[arg(long, group = "step", help = "写下一条记录，并清除所有标记")]
    pub confirm: bool,
    #[arg(long, conflicts_with_all = ["auto", "suggest", "apply_suggestion"], help = "同 --confirm，没有发现改动也写")]
    pub force: bool,
    #[arg(short, long, value_name = "文字", allow_hyphen_values = true, help = "改了什么")]
    pub summary: Option<String>,
    #[arg(short, long, value_name = "文字", allow_hyphen_values = true, help = "下一步做什么")]
    pub next: Option<String>,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Distill {
    #[arg(long, group = "step", help = "只列出会并入什么（默认）")]
    pub suggest: bool,
    #[arg(long, group = "step", help = "全部并入")]
    pub confirm: bool,
    #[arg(long, group = "step", value_name = "ID", help = "只并入这张卡片")]
    pub apply_suggestion: Option<String>,
    #[arg(long, group = "step", help = "列出该拆分的卡片")]
    pub suggest_splits: bool,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Subcommand)]
pub enum Session {
    #[command(about = "开始")]
    Start {
        #[arg(short, long, value_name = "名称", help = "智能体的名称")]
        agent: Option<String>,
    },
    #[command(about = "结束")]
    End {
        #[arg(short, long, value_name = "文字", allow_hyphen_values = true, help = "做了什么")]
        summary: Option<String>,
    },
}

#[derive(Subcommand)]
pub enum Integrate {
    #[command(about = "可以接入什么，哪些已经接入")]
    List,
    #[command(about = "接入一个；文件里原有的内容会保留")]
    Install {
        #[arg(value_name = "名称", help = "claude-code、claude-plugin、claude-desktop、cursor 或 agents")]
        name: Integration,
    },
    #[command(about = "检查已接入的文件是否还在")]
    Verify,
}

#[derive(Subcommand)]
pub enum Lore {
    #[command(about = "列出卡片")]
    List {
        #[arg(long = "type", value_name = "类型", help = "只列这种类型")]
        kind: Option<String>,
        #[arg(long, value_name = "状态", help = "只列这种状态")]
        status: Option<String>,
        #[arg(long, value_name = "标签", help = "只列有这个标签的")]
        tag: Option<String>,
        #[command(flatten)]
        output: Output,
    },
    #[command(about = "显示一张卡片和它的关系")]
    Show {
        id: String,
        #[command(flatten)]
        output: Output,
    },
    #[command(about = "查找卡片，连同它们周围的")]
    Query {
        #[arg(value_name = "文字")]
        text: String,
        #[arg(long, value_name = "层数", default_value_t = 1, help = "默认 1")]
        depth: usize,
        #[command(flatten)]
        output: Output,
    },
    #[command(about = "实现一项能力的所有流程")]
    Variants {
        id: String,
        #[command(flatten)]
        output: Output,
    },
    #[command(about = "检查孤立的卡片、断开的关系和循环")]
    Audit {
        #[command(flatten)]
        output: Output,
    },
    #[command(about = "工具调用的统计")]
    Stats {
        #[arg(long, value_name = "时间", help = "只算这之后的")]
        since: Option<String>,
        #[command(flatten)]
        output: Output,
    },
    #[command(about = "和一张卡片有关的工具调用")]
    History {
        id: String,
        #[command(flatten)]
        output: Output,
    },
    #[command(about = "按 Lore 的格式导出 Markdown")]
    Export {
        #[arg(long, value_name = "文件夹", help = "默认是项目里的 .lore/export")]
        out: Option<PathBuf>,
    },
    #[command(about = "找出指向的代码已不在、或太久没核对的卡片")]
    Reconcile {
        #[arg(long, value_name = "版本", help = "只看这之后改过的文件")]
        since: Option<String>,
        #[arg(long, value_name = "天数", default_value_t = 90, help = "默认 90")]
        stale_days: i64,
        #[command(flatten)]
        output: Output,
    },
}
