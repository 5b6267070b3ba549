import { type ReactNode, useEffect } from "react";
import { useLocation } from "wouter";
import { Button, LoadFailed, Loading, Notice, Section } from "../../design";
import { call, useStream } from "../../host";
import { AbilityList, type ServicesApi, ServicesPanel } from "../../services";
import { useSignedIn, useUser } from "../account";
import { openUrl } from "../models";
import { modulePath } from "../shell";
import { MyUsage } from "./MyUsage";
import { useManagesServices } from "./OpenServicesButton";

const api: ServicesApi = {
  overview: () => call("services.overview", null),
  saveVendor: (id, draft) => call("services.saveVendor", { id, draft }),
  removeVendor: (id) => call("services.removeVendor", { id }),
  setSlot: (ability, models) => call("services.setSlot", { ability, models }),
  vendorModels: (id) => call("services.vendorModels", { id }),
  test: (ability, model) => call("services.test", { ability, model }),
  openUrl,
};

function ReadyToCode(): ReactNode {
  const [, navigate] = useLocation();
  if (!useUser()?.modules.code) return null;
  const action = (
    <Button size="sm" variant="primary" onClick={() => navigate(`~${modulePath("code")}`)}>
      开始编程
    </Button>
  );
  return (
    <Notice tone="success" action={action}>
      对话模型已经连上，可以在 Makelore Code 里使用了。
    </Notice>
  );
}

/** What works now, and the user's points. An administrator also changes what works. */
export function ServerServices(): ReactNode {
  const offer = useStream("services.offer", null);
  const manages = useManagesServices();
  const atSchool = Boolean(useSignedIn()?.server.address);

  useEffect(() => {
    // A key may have been added in the console. The session reports a failure, as being offline.
    call("account.check", null).catch(() => {});
  }, []);

  function abilities(): ReactNode {
    if (offer.error) return <LoadFailed error={offer.error} onRetry={offer.retry} />;
    if (!offer.data) return <Loading />;
    if (offer.data.abilities.length === 0)
      return <Notice>连上服务器之后，这里会列出可用的能力。</Notice>;
    return <AbilityList abilities={offer.data.abilities} />;
  }

  return (
    <>
      {manages ? (
        <>
          {atSchool && <Notice>你是管理员，这里的服务商和模型对学校里的所有人生效。</Notice>}
          <ServicesPanel api={api} nextStep={<ReadyToCode />} />
        </>
      ) : (
        <Section
          title="可用的能力"
          description={`由${atSchool ? "学校" : "本机的管理员"}提供，不需要自己的密钥。`}
        >
          {abilities()}
        </Section>
      )}
      <MyUsage />
    </>
  );
}
