//! Carries out a task, a recorded step at a time, so that any node can go on from where another stopped.

use std::time::{Duration, Instant};

use axum::body::Bytes;
use works_providers::media::{Order, OrderFailure, Progress, Shape};
use works_providers::{Failure, Reason};
use works_wire::ProblemCode;
use works_wire::canvas::WorkspaceEvent;

use super::assets::{self, Arrival, StoredAsset};
use super::quotes::{Plan, ability_of};
use super::store::{self, Change, Claim, Kind};
use super::tasks::{Step, StoredTask};
use crate::services::{self, Service};
use crate::{Error, Result, Server, points};

/// Vendors keep a task and its result for a day.
const LIFETIME_SECONDS: i64 = 24 * 60 * 60;
/// For an order to go out. A whole class presses the button at once, and vendors allow few tasks at a time.
const WAITING_SECONDS: i64 = 30 * 60;
/// Of what is unlikely to pass, such as a 404 for a result.
const MOST_REFUSALS: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(12);

/// Does nothing if it is being worked on, here or on another node.
pub fn start(server: &Server, workspace_id: String, id: String) {
    let Some(claim) = Claim::new(server, Kind::Task, workspace_id, id) else { return };
    let worker = Worker { server: server.clone(), claim, began: Instant::now() };
    server.tasks.spawn(async move {
        tokio::select! {
            // After a failure of our own the claim runs out, and the patrol starts it again.
            _ = worker.work() => {}
            // It is not cut short: at its next step it finds the claim gone, and discards what it has fetched.
            () = async { worker.claim.lost(&worker.server).await; std::future::pending().await } => {}
            () = worker.server.stopping.cancelled() => {}
        }
    });
}

struct Worker {
    server: Server,
    claim: Claim,
    began: Instant,
}

enum Next {
    Step(Step),
    Arrived(Arrival),
    /// The same step, after a pause.
    Again,
}

fn ended(error: Error) -> Next {
    Next::Step(Step::Ended { problem: Some(error.0), is_in_doubt: false })
}

fn in_doubt() -> Next {
    let message = "和服务商的连接中途断了，不知道它有没有接下这一件。为了不重复计费，没有自动重试；没收到的作品不扣点。需要的话请重新生成。";
    Next::Step(Step::Ended {
        problem: Some(Error::new(ProblemCode::Unavailable, message).0),
        is_in_doubt: true,
    })
}

/// All have arrived, or the rest are not wanted.
const NO_MORE: Step = Step::Ended { problem: None, is_in_doubt: false };

impl Worker {
    async fn work(&self) -> Result<()> {
        let (mut next, mut pause, mut refusals, mut has_begun) = (Next::Again, FIRST_PAUSE, 0, false);
        while let Some((task, tenant_id)) = insist(|| self.record(&next)).await? {
            if !task.is_open() {
                return Ok(());
            }
            if std::mem::replace(&mut has_begun, true)
                && matches!(next, Next::Again | Next::Step(Step::Waiting))
            {
                self.server.closing.run_until_cancelled(tokio::time::sleep(pause)).await;
                pause = (pause * 3 / 2).min(LONGEST_PAUSE);
            } else {
                (pause, refusals) = (FIRST_PAUSE, 0);
            }
            // A server that is closing takes no new step, and leaves the rest to the next.
            if self.server.closing.is_cancelled() {
                return Ok(());
            }
            next = self.advance(&task, &tenant_id, &mut refusals).await?;
        }
        // Whoever has the task now fetches its own copy.
        if let Next::Arrived(arrival) = next {
            let recorded =
                store::get::<StoredAsset>(&self.server.pool, &self.claim.workspace_id, arrival.id());
            if recorded.await?.is_none() {
                arrival.discard(&self.server).await;
            }
        }
        Ok(())
    }

    /// Returns the task as it then is, with its tenant. `None` when it is no longer ours.
    async fn record(&self, next: &Next) -> Result<Option<(StoredTask, String)>> {
        let Some(mut change) = Change::under(&self.server, &self.claim).await? else { return Ok(None) };
        let mut task: StoredTask = change.get(&self.claim.id).await?.ok_or_else(store::gone)?;
        task.is_cancelled |= change.row.is_deleted;
        let (before, tenant_id) = (task.view(), change.row.tenant_id.clone());
        match next {
            Next::Step(step) => {
                if task.step == Step::Ordering && *step != Step::Waiting {
                    task.moved_at = self.server.now();
                }
                task.step = step.clone();
            }
            Next::Arrived(arrival) if !task.asset_ids.iter().any(|id| id == arrival.id()) => {
                arrival.record_work(&self.server, &mut change, &task).await?;
                task.asset_ids.push(arrival.id().into());
                (task.step, task.moved_at) = (Step::Waiting, self.server.now());
            }
            Next::Arrived(_) | Next::Again => {}
        }
        if task.step == Step::Waiting && (task.is_complete() || task.is_cancelled) {
            task.step = NO_MORE;
        }
        if !task.is_open() {
            let cost = (!task.asset_ids.is_empty()).then(|| task.cost());
            points::close_task(
                &self.server,
                change.connection(),
                &task.charge_id,
                ability_of(task.quoted.plan.medium),
                cost,
            )
            .await?;
        }
        change.put(&self.claim.id, &task, task.is_open()).await?;
        if task.view() == before {
            change.commit_quietly().await?;
        } else {
            change.commit(WorkspaceEvent::Changed).await?;
        }
        Ok(Some((task, tenant_id)))
    }

    async fn advance(&self, task: &StoredTask, tenant_id: &str, refusals: &mut u32) -> Result<Next> {
        let (plan, waited) = (&task.quoted.plan, self.server.now() - task.moved_at);
        let give_up = |message: &str| {
            ended(Error::new(ProblemCode::Unavailable, format!("{message}没收到的作品不扣点，请重新生成。")))
        };
        let next = match &task.step {
            Step::Ordering | Step::Ended { .. } => in_doubt(),
            Step::Waiting if waited > WAITING_SECONDS => {
                give_up("等了很久也没能开始：服务商太忙，或者服务器中途停过。")
            }
            Step::Waiting => {
                let mut offered = services::all(&self.server, tenant_id).await?.into_iter();
                let service = offered.find(|service| {
                    (service.ability, &service.picked.vendor_id, &service.picked.model)
                        == (ability_of(plan.medium), &plan.vendor_id, &plan.model)
                });
                match service {
                    Some(service) => self.order(task, &service).await?,
                    None => give_up("管理员换了模型，这个任务没法继续。"),
                }
            }
            Step::Ordered { vendor_task, is_queued, .. } => {
                self.follow(task, tenant_id, vendor_task, *is_queued).await
            }
            Step::Fetching { url } => match assets::fetch(&self.server, tenant_id, plan, url).await {
                Ok(arrival) => Next::Arrived(arrival),
                Err(error) => {
                    *refusals += u32::from(error.0.code == ProblemCode::VendorRefused || task.is_cancelled);
                    if *refusals < MOST_REFUSALS { Next::Again } else { ended(error) }
                }
            },
        };
        // While the vendor still answers for the task, a late date is a clock that has jumped.
        let is_alive = matches!(next, Next::Step(Step::Ordered { obstacle: None, .. }));
        let waited = if is_alive { waited.min(self.began.elapsed().as_secs() as i64) } else { waited };
        // Hearing the same again is no progress.
        let next = match next {
            Next::Step(step @ Step::Ordered { .. }) if step == task.step => Next::Again,
            next => next,
        };
        let is_too_late = matches!(next, Next::Again) && waited > LIFETIME_SECONDS;
        Ok(if is_too_late { give_up("过了一天也没能从服务商那里取到结果。") } else { next })
    }

    /// It needs only the vendor: what was ordered is wanted even if its model has left the slot.
    async fn follow(&self, task: &StoredTask, tenant_id: &str, id: &str, was_queued: bool) -> Next {
        let plan = &task.quoted.plan;
        // An administrator may yet mend it, unless the user has stopped waiting.
        let out_of_reach = || {
            let message = "这一件已经交给服务商，但现在它的密钥或账户不可用，取不回结果。请管理员在“模型与服务”里修好，一天之内会自动继续；也可以取消，没收到的不扣点。";
            let obstacle = Some(Error::new(ProblemCode::VendorRefused, message).0);
            Next::Step(if task.is_cancelled {
                NO_MORE
            } else {
                Step::Ordered { vendor_task: id.into(), is_queued: was_queued, obstacle }
            })
        };
        let Ok(endpoint) = services::vendor_endpoint(&self.server, tenant_id, &plan.vendor_id).await else {
            return out_of_reach();
        };
        let Some(shape) = Shape::of(endpoint.provider, plan.medium, &plan.model) else {
            return out_of_reach();
        };
        match endpoint.follow(shape, id).await {
            Ok(Ok(Progress::Queued(_)))
                if task.is_cancelled && endpoint.withdraw(shape, id).await.is_ok() =>
            {
                Next::Step(NO_MORE)
            }

            Ok(Ok(progress)) => self.take(progress).await,
            Ok(Err(failure)) => {
                tracing::warn!(%failure, "a vendor's task failed");
                failed(&failure)
            }
            Err(failure) => {
                tracing::warn!(%failure, "cannot ask after a task");
                if failure.reason.is_lasting() { out_of_reach() } else { Next::Again }
            }
        }
    }

    async fn order(&self, task: &StoredTask, service: &Service) -> Result<Next> {
        let plan = &task.quoted.plan;
        let gather = async {
            let picture = match &plan.picture_id {
                Some(id) => Some(assets::for_a_vendor(&self.server, &self.claim.workspace_id, id).await?),
                None => None,
            };
            let shape = Shape::of(service.provider(), plan.medium, &plan.model)
                .ok_or_else(|| Error::not_found("模型"))?;
            Ok((service.endpoint(&self.server).await?, shape, picture))
        };
        let (endpoint, shape, picture) = match gather.await {
            Ok(gathered) => gathered,
            Err(error) => return Ok(ended(error)),
        };
        // The intent first. If this node dies now, nobody sends the order again.
        match self.record(&Next::Step(Step::Ordering)).await? {
            Some((task, _)) if task.is_cancelled => return Ok(Next::Step(NO_MORE)),
            Some(_) => {}
            None => return Err(store::gone()),
        }
        let Plan { medium, model, prompt, aspect, seconds, .. } = plan;
        let order = Order {
            medium: *medium,
            model,
            prompt,
            aspect: *aspect,
            seconds: *seconds,
            picture: picture.as_deref(),
        };
        let outcome = endpoint.order(shape, &order).await;
        service.observe(&self.server, outcome.as_ref().err().map(|refusal| &refusal.failure)).await;
        Ok(match outcome {
            Ok(progress) => self.take(progress).await,
            Err(OrderFailure { may_be_taken: true, .. }) => in_doubt(),
            Err(OrderFailure { is_throttled: true, .. }) => Next::Step(Step::Waiting),
            Err(OrderFailure { failure, .. }) => failed(&failure),
        })
    }

    async fn take(&self, progress: Progress) -> Next {
        match progress {
            Progress::Queued(vendor_task) => {
                Next::Step(Step::Ordered { vendor_task, is_queued: true, obstacle: None })
            }
            Progress::Running(vendor_task) => {
                Next::Step(Step::Ordered { vendor_task, is_queued: false, obstacle: None })
            }
            Progress::At(url) => Next::Step(Step::Fetching { url }),
            Progress::Bytes(bytes) => {
                let bytes = Bytes::from(bytes);
                insist(|| assets::keep_work(&self.server, bytes.clone()))
                    .await
                    .map_or_else(ended, Next::Arrived)
            }
            Progress::Cancelled => Next::Step(NO_MORE),
        }
    }
}

/// For keeping what has been paid for, of which this may be the only copy: it outwaits a
/// database or a file store that is away for a few minutes.
async fn insist<T, Attempt: Future<Output = Result<T>>>(attempt: impl Fn() -> Attempt) -> Result<T> {
    for _ in 0..100 {
        match attempt().await {
            Err(error) if error.may_pass() => tokio::time::sleep(Duration::from_secs(3)).await,
            outcome => return outcome,
        }
    }
    attempt().await
}

fn failed(failure: &Failure) -> Next {
    ended(match failure.reason {
        Reason::Refused => Error::invalid(
            "描述、参考图或生成的结果没有通过服务商的审核，这一件不扣点。请修改表单或换一张参考图。",
        ),
        Reason::Invalid => {
            Error::invalid("服务商不接受这份方案，这一件不扣点。请换一种画幅或时长，或请管理员检查模型。")
        }
        _ => services::explain(failure),
    })
}
