import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, ErrorDetail, ErrorNotice, IconButton, Menu, Notice } from "../../../design";
import type { ModelChoice } from "../../../host";
import { AddModelAccountDialog } from "../../models";
import { OpenServicesButton, useManagesServices } from "../../services";
import { useConversation, useView } from "../conversation/context";
import { choose, offersOf } from "../models/choice";
import { FixAccountButton } from "../models/FixAccountButton";
import { useOffers } from "../models/offers";
import { focusComposer } from "./focus";
import { ModelItems, useSetModel } from "./ModelMenu";

/** A send that was refused, or a conversation that has stopped updating. */
export function Problems(): ReactNode {
  const { store, reconnect } = useConversation();
  const sendError = useView((view) => view.sendError);
  const watchError = useView((view) => view.transcript && view.watchError);

  function dismiss(): void {
    store.setState({ sendError: null });
    focusComposer();
  }

  if (watchError) {
    const action = (
      <Button size="sm" onClick={reconnect}>
        重新连接
      </Button>
    );
    return <ErrorNotice error={watchError} action={action} />;
  }
  if (!sendError) return null;
  return (
    <ErrorNotice
      error={sendError}
      action={
        <>
          <FixAccountButton code={sendError.code} />
          <IconButton icon={X} label="关闭提示" size="sm" onClick={dismiss} />
        </>
      }
    />
  );
}

/** How the runtime stands, when that is something other than ready. */
export function RuntimeNotice(): ReactNode {
  const unconfirmed = useView((view) => view.transcript?.state.unconfirmed);
  const reconnecting = useView((view) => view.transcript?.state.reconnecting);
  // A refused message says the same thing more urgently.
  const error = useView((view) => (view.sendError ? null : view.prepareError));

  if (unconfirmed) {
    return (
      <Notice tone="warning">
        智能体还没有确认收到这条消息。它不会被重复发送；你可以再等一等，或者中止后重发。
      </Notice>
    );
  }
  if (reconnecting) return <Notice>正在重新连接本地智能体，已输入的内容会保留。</Notice>;
  if (!error) return null;
  return (
    <Notice tone="warning" action={<FixAccountButton code={error.code} />}>
      <p className="whitespace-pre-line">智能体还没准备好：{error.message}</p>
      {error.detail && <ErrorDetail detail={error.detail} />}
    </Notice>
  );
}

/** Explains 待配置 and offers the way out of it. */
export function ModelNotice({ model }: { model: ModelChoice | null }): ReactNode {
  const offers = useOffers();
  const setModel = useSetModel();
  const manages = useManagesServices();
  const [adding, setAdding] = useState(false);
  const action = offers?.length ? (
    <Menu side="top" align="end" trigger={<Button size="sm">选择模型</Button>}>
      <ModelItems offers={offers} choice={null} />
    </Menu>
  ) : (
    <>
      {manages && <OpenServicesButton>去粘贴密钥</OpenServicesButton>}
      <Button size="sm" onClick={() => setAdding(true)}>
        添加模型账号
      </Button>
    </>
  );
  return (
    <>
      <Notice tone="warning" action={action}>
        {model ? `找不到 ${model.modelId} 所在的模型账号，或它已被移除` : "这个对话还没有模型"}
        ，选好模型才能开始。已输入的内容会保留。
      </Notice>
      <AddModelAccountDialog
        open={adding}
        onOpenChange={setAdding}
        onAdded={(account) => {
          const [first] = offersOf([account]);
          if (first) setModel(choose(first));
        }}
      />
    </>
  );
}
