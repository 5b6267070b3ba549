//! What an agent may do without asking.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::location::Zone;

/// Kept outside the project, so that a folder from someone else cannot choose it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum PermissionMode {
    Plan,
    Ask,
    #[default]
    Edit,
    Full,
}

#[derive(Clone, Copy, Debug)]
pub enum Access {
    Read(Zone),
    Write(Zone),
    Command,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    Allow,
    /// With the reason, where the mode alone does not explain the question.
    Ask(Option<&'static str>),
    Refuse,
}

const OUTSIDE: &str = "这个位置在项目文件夹之外。";
const PROTECTED: &str = "这里保存着版本记录或 Makelore 的项目数据，一般不应直接修改。";

impl PermissionMode {
    pub fn judge(self, access: Access) -> Verdict {
        match (self, access) {
            (Self::Full, _)
            | (_, Access::Read(Zone::Project | Zone::Protected))
            | (Self::Edit, Access::Write(Zone::Project)) => Verdict::Allow,
            (Self::Plan, Access::Write(_) | Access::Command) => Verdict::Refuse,
            (_, Access::Read(Zone::Outside) | Access::Write(Zone::Outside)) => Verdict::Ask(Some(OUTSIDE)),
            (_, Access::Write(Zone::Protected)) => Verdict::Ask(Some(PROTECTED)),
            (Self::Ask, Access::Write(Zone::Project)) | (_, Access::Command) => Verdict::Ask(None),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::PermissionMode::{Ask, Edit, Full, Plan};
    use super::*;

    fn check(access: Access, expected: [&str; 4]) {
        let verdicts = [Plan, Ask, Edit, Full].map(|mode| match mode.judge(access) {
            Verdict::Allow => "allow",
            Verdict::Ask(_) => "ask",
            Verdict::Refuse => "refuse",
        });
        assert_eq!(verdicts, expected, "{access:?}");
    }

    #[test]
    fn the_whole_table() {
        check(Access::Read(Zone::Project), ["allow", "allow", "allow", "allow"]);
        check(Access::Read(Zone::Protected), ["allow", "allow", "allow", "allow"]);
        check(Access::Read(Zone::Outside), ["ask", "ask", "ask", "allow"]);
        check(Access::Write(Zone::Project), ["refuse", "ask", "allow", "allow"]);
        check(Access::Write(Zone::Protected), ["refuse", "ask", "ask", "allow"]);
        check(Access::Write(Zone::Outside), ["refuse", "ask", "ask", "allow"]);
        check(Access::Command, ["refuse", "ask", "ask", "allow"]);
    }
}
