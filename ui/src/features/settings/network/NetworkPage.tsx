import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Button, ErrorNotice, Loaded, Notice, Section, TextInput } from "../../../design";
import { call, type Proxy as SavedProxy } from "../../../host";
import { useSignedIn } from "../../account";
import { ProxySection } from "./ProxySection";
import { RegistrySection } from "./RegistrySection";
import { proxyKey, useProxyForm } from "./useProxyForm";
import { verdict } from "./verdict";

function Network({ saved }: { saved: SavedProxy }): ReactNode {
  const server = useSignedIn()?.server;
  const [address, setAddress] = useState(server?.address ?? "");
  const testing = useMutation({
    mutationFn: () => call("network.test", { address: address.trim() }),
  });
  const form = useProxyForm(saved, testing.reset);
  const result = testing.data && verdict(testing.data);

  function test(): void {
    if (!address.trim() || testing.isPending) return;
    // The host tests the saved setting, and the user means the one on screen.
    if (form.changed) form.saving.mutate(undefined, { onSuccess: () => testing.mutate() });
    else testing.mutate();
  }

  return (
    <>
      <ProxySection form={form} />
      <Section
        title="测试连接"
        description="用上面的设置访问一个地址，比如模型服务或学校的服务器。"
      >
        <div className="flex gap-2">
          <TextInput
            aria-label="要测试的地址"
            placeholder="输入网址"
            className="flex-1"
            value={address}
            onSubmit={test}
            onValueChange={(next) => {
              setAddress(next);
              testing.reset();
            }}
          />
          <Button disabled={!address.trim()} loading={testing.isPending} onClick={test}>
            {form.changed ? "保存并测试" : "测试"}
          </Button>
        </div>
        {testing.error && <ErrorNotice error={testing.error} />}
        {result && <Notice tone={result.tone}>{result.text}</Notice>}
      </Section>
      <RegistrySection />
    </>
  );
}

export function NetworkPage(): ReactNode {
  const proxy = useQuery({
    queryKey: proxyKey,
    queryFn: () => call("network.proxy", null),
    gcTime: 0,
  });
  return <Loaded query={proxy}>{(saved) => <Network saved={saved} />}</Loaded>;
}
