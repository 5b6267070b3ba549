import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Button, ErrorNotice, Loaded, Section, TextInput, toast } from "../../../design";
import { call } from "../../../host";

const registryKey = ["network.registry"];

function RegistryForm({ saved }: { saved: string }): ReactNode {
  const queries = useQueryClient();
  const [typed, setTyped] = useState<string>();
  const url = typed ?? saved;
  const saving = useMutation({
    mutationFn: (url: string) => call("network.setRegistry", { url }),
    onSuccess(registry, sent) {
      queries.setQueryData(registryKey, registry);
      setTyped((now) => (now === sent ? undefined : now));
      toast.success(registry.url ? "以后会从这个镜像安装。" : "已改回 npm 自己的设置。");
    },
  });

  function save(): void {
    if (url !== saved && !saving.isPending) saving.mutate(url);
  }

  return (
    <>
      <div className="flex gap-2">
        <TextInput
          aria-label="镜像地址"
          placeholder="留空则使用 npm 自己的设置"
          className="flex-1"
          value={url}
          onSubmit={save}
          onValueChange={(next) => {
            setTyped(next);
            if (saving.isError) saving.reset();
          }}
        />
        <Button disabled={url === saved} loading={saving.isPending} onClick={save}>
          保存镜像
        </Button>
      </div>
      {saving.error && <ErrorNotice error={saving.error} />}
    </>
  );
}

export function RegistrySection(): ReactNode {
  const registry = useQuery({
    queryKey: registryKey,
    queryFn: () => call("network.registry", null),
    gcTime: 0,
  });
  return (
    <Section
      title="npm 镜像"
      description="安装项目的依赖很慢时，可以填一个国内的或学校的镜像。小游戏和小程序自带的依赖不用下载。"
    >
      <Loaded query={registry}>{({ url }) => <RegistryForm saved={url} />}</Loaded>
    </Section>
  );
}
