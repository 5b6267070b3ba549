//! Where an update stands, and the one sentence that says so.

use std::sync::Arc;

use serde::Serialize;
use ts_rs::TS;

use crate::feed::{Offer, Package};

/// A sentence for the user is one of ours and never a server's, so it holds no address or English.
#[derive(Clone)]
pub enum State {
    Unavailable(&'static str),
    Idle,
    Checking,
    UpToDate,
    Available(Arc<Offer>),
    Downloading {
        offer: Arc<Offer>,
        done: u64,
    },
    Ready {
        package: Arc<Package>,
        has_failed: bool,
    },
    Waiting {
        package: Arc<Package>,
        work: Vec<&'static str>,
    },
    /// The work has ended. The page saves its drafts, and asks again.
    Due(Arc<Package>),
    Installing(Arc<Package>),
    Failed(&'static str),
}

#[derive(Serialize, TS)]
pub struct UpdateView {
    status: String,
    phase: UpdatePhase,
    offer: Option<UpdateOffer>,
}

#[derive(Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
enum UpdatePhase {
    Unavailable,
    Idle,
    Checking,
    UpToDate,
    Available,
    Downloading { done: u64, total: u64 },
    Ready,
    Waiting { work: Vec<&'static str> },
    Due,
    Installing,
    Failed,
}

#[derive(Serialize, TS)]
struct UpdateOffer {
    version: String,
    notes: String,
    bytes: u64,
}

impl State {
    fn offer(&self) -> Option<&Offer> {
        match self {
            Self::Unavailable(_) | Self::Idle | Self::Checking | Self::UpToDate | Self::Failed(_) => None,
            Self::Available(offer) | Self::Downloading { offer, .. } => Some(offer),
            Self::Ready { package, .. }
            | Self::Waiting { package, .. }
            | Self::Due(package)
            | Self::Installing(package) => Some(&package.offer),
        }
    }

    pub fn view(&self) -> UpdateView {
        let offer = self.offer().map(|Offer { feed, .. }| UpdateOffer {
            version: feed.version.clone(),
            notes: feed.notes.clone(),
            bytes: feed.bytes,
        });
        let version = offer.as_ref().map_or("", |offer| &offer.version);
        let (phase, status) = match self {
            Self::Unavailable(why) => (UpdatePhase::Unavailable, (*why).into()),
            Self::Idle => (UpdatePhase::Idle, "还没有检查过更新。".into()),
            Self::Checking => (UpdatePhase::Checking, "正在检查更新…".into()),
            Self::UpToDate => (UpdatePhase::UpToDate, "已是最新版。".into()),
            Self::Available(_) => (UpdatePhase::Available, format!("有新版本 {version}。")),
            Self::Downloading { offer, done } => (
                UpdatePhase::Downloading { done: *done, total: offer.feed.bytes },
                format!("正在下载 {version}…"),
            ),
            Self::Ready { has_failed: false, .. } => {
                (UpdatePhase::Ready, format!("{version} 已下载好，可以安装了。"))
            }
            Self::Ready { has_failed: true, .. } => (
                UpdatePhase::Ready,
                format!("没能安装 {version}，可能是没有获得管理员授权。请重试，或请管理员安装。"),
            ),
            Self::Waiting { work, .. } => (
                UpdatePhase::Waiting { work: work.clone() },
                format!("等正在进行的任务结束，就安装 {version}。"),
            ),
            Self::Due(_) => (UpdatePhase::Due, format!("任务已经结束，即将安装 {version}。")),
            Self::Installing(_) => {
                (UpdatePhase::Installing, format!("正在安装 {version}，完成后会重新打开。"))
            }
            Self::Failed(why) => (UpdatePhase::Failed, (*why).into()),
        };
        UpdateView { status, phase, offer }
    }
}
