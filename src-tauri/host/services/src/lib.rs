//! What the user's server offers: which abilities work, the vendors behind them, points, the console,
//! and turning speech into text.

mod voice;

use std::sync::Arc;

use futures::StreamExt;
use makelore_kernel::account::AccountScope;
use makelore_kernel::bridge::{Api, Events, latest, until_signed_out};
use makelore_kernel::gate::Feature;
use makelore_kernel::lease::Leases;
use makelore_kernel::secret::Secret;
use makelore_kernel::{Error, Id, Module, Result, blocking, desktop};
use parking_lot::Mutex;
use serde::Deserialize;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;
use works_wire::points::{Balance, Usage};
use works_wire::services::{Ability, ModelTest, Offer, PickedModel, Services as Overview, VendorDraft};
use works_wire::{Client, ClientError};

impl Feature for Services {
    type Setup = Leases;
    const MODULE: Option<Module> = None;

    async fn open(leases: &Leases, scope: AccountScope, closed: CancellationToken) -> Result<Self> {
        Ok(Self { scope, leases: leases.clone(), closed, recording: Mutex::default() })
    }
}

pub struct Services {
    scope: AccountScope,
    leases: Leases,
    closed: CancellationToken,
    recording: Mutex<Option<voice::Recording>>,
}

#[derive(Deserialize, TS)]
struct VendorRef {
    id: Id,
}

#[derive(Deserialize, TS)]
struct VendorChange {
    id: Id,
    draft: VendorDraft,
}

#[derive(Deserialize, TS)]
struct SlotChange {
    ability: Ability,
    models: Vec<PickedModel>,
}

#[derive(Deserialize, TS)]
struct UsageSpan {
    days: u32,
}

impl Services {
    pub fn api() -> Api<Self> {
        Api::default()
            .stream("services.offer", Self::watch_offer)
            .command("services.overview", Self::overview)
            .command("services.saveVendor", Self::save_vendor)
            .command("services.removeVendor", Self::remove_vendor)
            .command("services.vendorModels", Self::vendor_models)
            .command("services.setSlot", Self::set_slot)
            .command("services.test", Self::test)
            .command("services.balance", Self::balance)
            .command("services.usage", Self::usage)
            .command("services.openConsole", Self::open_console)
            .stream("voice.record", Self::record)
            .command("voice.finish", Self::finish_recording)
    }

    fn while_signed_in<T: Send + 'static>(&self, events: Events<T>) -> Events<T> {
        until_signed_out(events, &self.closed)
    }

    /// For a call that may change what is offered. Even a failed test does.
    async fn change<T, Reply: Future<Output = Result<T, ClientError>>>(
        &self,
        request: impl Fn(Client) -> Reply,
    ) -> Result<T> {
        let outcome = self.scope.works.call(request).await;
        self.scope.works.0.doubt();
        outcome
    }

    async fn watch_offer(self: Arc<Self>, (): ()) -> Result<Events<Offer>> {
        Ok(self.while_signed_in(latest(self.scope.identity.clone()).map(|me| Ok(me.offer)).boxed()))
    }

    async fn overview(self: Arc<Self>, (): ()) -> Result<Overview> {
        self.change(|client| async move { client.services().await }).await
    }

    async fn save_vendor(self: Arc<Self>, VendorChange { id, draft }: VendorChange) -> Result<Overview> {
        // So that the log, which the embedded server shares, masks it.
        draft.api_key.iter().for_each(|key| drop(Secret::key(key.trim())));
        let (id, draft) = (id.as_str(), &draft);
        self.change(|client| async move { client.save_vendor(id, draft).await }).await
    }

    async fn remove_vendor(self: Arc<Self>, vendor: VendorRef) -> Result<Overview> {
        let id = vendor.id.as_str();
        self.change(|client| async move { client.remove_vendor(id).await }).await
    }

    async fn vendor_models(self: Arc<Self>, vendor: VendorRef) -> Result<Vec<String>> {
        let id = vendor.id.as_str();
        self.scope.works.call(|client| async move { client.vendor_models(id).await }).await
    }

    async fn set_slot(self: Arc<Self>, slot: SlotChange) -> Result<Overview> {
        let slot = &slot;
        self.change(|client| async move { client.set_slot(slot.ability, &slot.models).await }).await
    }

    async fn test(self: Arc<Self>, test: ModelTest) -> Result<()> {
        let test = &test;
        self.change(|client| async move { client.test_model(test).await }).await
    }

    async fn balance(self: Arc<Self>, (): ()) -> Result<Balance> {
        self.scope.works.call(|client| async move { client.balance().await }).await
    }

    async fn usage(self: Arc<Self>, UsageSpan { days }: UsageSpan) -> Result<Usage> {
        let user_id = self.scope.user_id.as_str();
        self.scope.works.call(|client| async move { client.usage(user_id, days).await }).await
    }

    async fn open_console(self: Arc<Self>, (): ()) -> Result<()> {
        let link = self.scope.works.call(|client| async move { client.console_link().await }).await?;
        blocking(move || desktop::open_in_browser(&link)).await.map_err(|error| {
            // The usual advice is to copy the address, and this one must not be shown.
            Error::new(error.code, "没能打开浏览器。请确认电脑上装有浏览器，并已设为默认。")
        })
    }
}
