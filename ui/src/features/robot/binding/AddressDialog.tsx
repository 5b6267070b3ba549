import type { ReactNode } from "react";
import { Dialog, ErrorNotice, Fold, RowText, Switch } from "../../../design";
import type { RobotAddress } from "../../../host";
import { setListening, useAddressCommand } from "./address";
import { ListenerTerms, OWNER_ONLY } from "./ListenStep";
import { Address, OTHER_NETWORK, ServerAddress } from "./parts";

type AddressProps = { address: RobotAddress; open: boolean; onOpenChange: (open: boolean) => void };

export function AddressDialog({ address, open, onOpenChange }: AddressProps): ReactNode {
  const listen = useAddressCommand(setListening);
  const error = listen.error ?? address.problem;
  return (
    <Dialog
      open={open}
      onOpenChange={onOpenChange}
      onClosed={listen.reset}
      title="连接设置"
      description="机器人通过这个地址找到服务器。地址变了，就要重新配网。"
      size="md"
    >
      <div className="flex flex-col gap-4">
        {address.isEmbedded && (
          <>
            <Switch
              checked={address.isListening}
              disabled={!address.canListen}
              onCheckedChange={(on) => listen.mutate(on)}
            >
              <RowText
                label="允许机器人通过局域网连接"
                description={address.canListen ? "不允许时，所有机器人都不能对话。" : OWNER_ONLY}
              />
            </Switch>
            <ListenerTerms />
          </>
        )}
        {error && <ErrorNotice error={error} />}
        <ServerAddress address={address} />
        {address.otherUrls.length > 0 && (
          <Fold label={OTHER_NETWORK}>
            <div className="mt-2 flex flex-col gap-2">
              {address.otherUrls.map((url) => (
                <Address key={url} label="备用地址" url={url} />
              ))}
            </div>
          </Fold>
        )}
      </div>
    </Dialog>
  );
}
