//! Everything that is wrong with a memory, each with its place and a next step.

use std::collections::HashMap;

use regex::Regex;
use serde::Serialize;

use super::distill::split_of;
use crate::card::{Flaw, Origin};
use crate::manifest::{self, ID_PATTERN, MOST_RELATIONS, SCHEMA};
use crate::store::scan::scan;
use crate::store::shown;
use crate::{Access, Brief, Memory, Problem, Result, clock, lore, sheet};

#[derive(Default, Serialize)]
pub struct Issue {
    /// `error` or `warning`.
    pub severity: &'static str,
    #[serde(rename = "type")]
    pub code: String,
    pub message: String,
    pub fix: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub card_id: Option<String>,
}

#[derive(Serialize)]
pub struct Verdict {
    pub passed: bool,
    pub score: usize,
    pub issues: Vec<Issue>,
}

impl Issue {
    pub fn is_error(&self) -> bool {
        self.severity == "error"
    }

    fn warning(code: &str, message: impl Into<String>, fix: &str) -> Self {
        Self {
            severity: "warning",
            code: code.into(),
            message: message.into(),
            fix: fix.into(),
            ..Self::default()
        }
    }

    fn error(code: &str, message: impl Into<String>, fix: &str) -> Self {
        Self { severity: "error", ..Self::warning(code, message, fix) }
    }

    fn of(self, card: &Brief, line: Option<usize>) -> Self {
        Self { file: Some(card.file()), card_id: Some(card.id.clone()), line, ..self }
    }
}

impl From<Problem> for Issue {
    fn from(Problem { file, flaw }: Problem) -> Self {
        Self {
            file: Some(file),
            line: Some(flaw.line),
            ..Self::error(&flaw.code, flaw.message + "。", &(flaw.fix + "。"))
        }
    }
}

/// As in `14d` or `2w`.
fn days(ttl: &str) -> Option<i64> {
    let (number, each) = ttl.strip_suffix('w').map_or((ttl.trim_end_matches('d'), 1), |weeks| (weeks, 7));
    number.parse::<i64>().ok()?.checked_mul(each)
}

impl Memory {
    /// pmem's check, which also judges the index. It needs no refresh, and `fix` is one.
    pub fn verify(&mut self, fix: bool) -> Result<Verdict> {
        let (manifest, mut issues) = (self.manifest()?, Vec::new());
        if let Err(error) = manifest.check_schema() {
            return Ok(verdict(vec![Issue::error("newer_schema_version", error.message, "")]));
        }
        if fix || !self.is_writable() {
            self.rebuild(false)?;
        }
        let rebuild = "运行 makelore-memory verify --fix。";
        match self.index.behind(&self.store, &scan(&self.store.folder)) {
            Ok(paths) if self.has_its_files() => {
                issues.extend(paths.iter().map(|path| match self.store.has(path) {
                    true => Issue::warning(
                        "stale_index",
                        format!("{} 改过了，索引还没有跟上。", shown(path)),
                        rebuild,
                    ),
                    false => Issue::warning(
                        "missing_card_file",
                        format!("{} 不在了，索引里还有它。", shown(path)),
                        rebuild,
                    ),
                }))
            }
            _ => issues.push(Issue::warning("missing_database", "还没有索引，或者它已损坏。", rebuild)),
        }
        // The cards are judged as they are now, and the index stays as it was found.
        issues.extend(if issues.is_empty() {
            self.issues()?
        } else {
            Self::open(&self.root, Access::ReadOnly)?.read(Self::issues)?
        });
        match manifest.text("pmem", "schema_version") {
            _ if !self.store.has(manifest::FILE) => issues.push(Issue::error(
                "missing_manifest",
                "缺少 .pmem/manifest.yml。",
                "从 Git 恢复它，或运行 makelore-memory init。",
            )),
            None => issues.push(Issue::warning(
                "missing_schema_version",
                "manifest.yml 没有写格式版本。",
                "运行 makelore-memory migrate。",
            )),
            Some(old) if old != SCHEMA => issues.push(Issue::warning(
                "old_schema_version",
                format!("格式版本还是 {old}。"),
                "运行 makelore-memory migrate。",
            )),
            Some(_) => {}
        }
        if !self.root.join("AGENTS.md").exists() {
            issues.push(Issue::warning(
                "missing_agents",
                "项目里没有 AGENTS.md，智能体不知道有这份记忆。",
                "运行 makelore-memory integration install agents。",
            ));
        }
        Ok(verdict(issues))
    }

    /// What is wrong with the cards themselves, errors first.
    pub fn issues(&self) -> Result<Vec<Issue>> {
        let (manifest, web) = (self.manifest()?, self.web()?);
        let conflict =
            Flaw::conflict_in(&manifest.0.render()).map(|flaw| Problem { file: shown(manifest::FILE), flaw });
        let mut issues: Vec<Issue> = conflict.into_iter().chain(self.problems()?).map(Into::into).collect();
        issues.extend(self.config_json().err().map(|error| Issue::error("broken_config", error.message, "")));
        let flags = self
            .flags()
            .inspect_err(|error| issues.push(Issue::error("broken_journal", &*error.message, "")))
            .unwrap_or_default();
        for flag in flags {
            issues.push(match self.find(&flag.target)?.filter(|_| flag.scope == "card") {
                Some(card) => Issue::warning(
                    "stale_memory",
                    format!("“{}”可能过时了：{}。", card.title, flag.reason),
                    "核对后修改它，或确认它仍然正确。",
                )
                .of(&card, None),
                None => Issue::warning(
                    "memory_dirty",
                    format!("记忆被标为需要更新：{}。", flag.reason),
                    "运行 makelore-memory update --confirm。",
                ),
            });
        }
        for (from, link) in &web.dangling {
            let (card, fix) = (&web.cards[*from], "补上那张卡片，或去掉这条关系。");
            issues.push(
                Issue::warning(
                    "orphan_edges",
                    format!("“{}”指向的 {} 不存在。", card.title, link.target),
                    fix,
                )
                .of(card, Some(link.line)),
            );
        }
        let mut relations = HashMap::<usize, u64>::new();
        for (at, link, to) in web.edges.iter().filter(|(_, link, _)| link.origin == Origin::Listed) {
            *relations.entry(*at).or_default() += 1;
            let (from, to) = (&web.cards[*at], &web.cards[*to]);
            if lore::breaks_pair_rule(&link.relation, from, to) {
                let message =
                    format!("“{}”到“{}”的 {} 不是 Lore 允许的关系。", from.title, to.title, link.relation);
                issues.push(
                    Issue::warning("relation_not_allowed", message, "换一种关系，或去掉它。")
                        .of(from, Some(link.line)),
                );
            }
        }
        let pattern = manifest.text("card_policy", "id_pattern").unwrap_or_else(|| ID_PATTERN.into());
        let pattern = Regex::new(&pattern.replace("{types}", &manifest.kinds().join("|"))).ok();
        let (limits, most_relations) = (
            manifest.limits(),
            manifest.get("card_policy", "warn_when_related_count_gt").as_u64().unwrap_or(MOST_RELATIONS),
        );
        for (at, brief) in web.cards.iter().enumerate() {
            let card = self.card(brief)?;
            let mut warn = |code, message: String, fix| {
                issues
                    .push(Issue::warning(code, format!("“{}”{message}。", brief.title), fix).of(brief, None))
            };
            if pattern.as_ref().is_some_and(|pattern| !pattern.is_match(&brief.id)) {
                warn(
                    "card_id_violation",
                    format!("的 id {} 不是“类型.名称”的写法", brief.id),
                    "用 makelore-memory rename 给它改名。",
                );
            }
            if let Some(split) = split_of(brief, &card, limits(&brief.kind)) {
                warn(
                    "card_too_large",
                    format!("太长了（约 {} 个 token，{} 节）", split.tokens, split.sections.len()),
                    "把它拆成几张卡片。",
                );
            }
            if relations.get(&at).is_some_and(|count| *count > most_relations) {
                warn("too_many_relations", format!("的关系超过了 {most_relations} 条"), "只留下最重要的。");
            }
            if brief.kind == "trace" || brief.is_retired() || ["draft", "designing"].contains(&&*brief.status)
            {
                continue;
            }
            if let Some(gone) = card.sources().iter().find(|path| self.is_missing(path)) {
                warn(
                    "missing_source_file",
                    format!("提到的文件 {gone} 不存在"),
                    "改正卡片里的文件，或把卡片归档。",
                );
            }
            let checked = ["last_verified", "updated"]
                .into_iter()
                .filter_map(|key| clock::parse(&card.field(key)?))
                .max()
                .map(clock::days_since);
            if let Some((age, _)) = checked
                .zip(sheet::text(&card.value("freshness")["ttl"]).and_then(|ttl| days(&ttl)))
                .filter(|(age, ttl)| age > ttl)
            {
                warn("stale_memory", format!("已经 {age} 天没有核对了"), "核对后修改它，或确认它仍然正确。");
            }
        }
        Ok(issues)
    }
}

fn verdict(mut issues: Vec<Issue>) -> Verdict {
    issues.sort_by_key(|issue| !issue.is_error());
    let lost: usize = issues.iter().map(|issue| if issue.is_error() { 30 } else { 5 }).sum();
    Verdict { passed: !issues.iter().any(Issue::is_error), score: 100usize.saturating_sub(lost), issues }
}
