import { useMutation } from "@tanstack/react-query";
import { clsx } from "clsx";
import { Laptop, School } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, Field, FormDialog, Segmented, TextInput, useFields } from "../../design";
import { call, type ServerStatus } from "../../host";
import { serverName } from "./server";

const places = [
  { value: "local", label: "本机", icon: Laptop },
  { value: "school", label: "学校的服务器", icon: School },
] as const;

type ChoiceProps = {
  /** Undefined when the host could not say, which is one more reason to choose another. */
  server: ServerStatus | undefined;
  onChosen: (server: ServerStatus) => void;
};

function Chooser({ server, onChosen, onClose }: ChoiceProps & { onClose: () => void }): ReactNode {
  const recent = server?.recent ?? [];
  const [place, setPlace] = useState<"local" | "school">("school");
  const { values, problems, bind, check } = useFields(
    { address: server?.address ?? recent[0] ?? "" },
    ({ address }) => (place === "local" || address.trim() ? {} : { address: "请输入服务器地址。" }),
  );
  const address = bind("address");
  const choose = useMutation({
    mutationFn: () =>
      call("account.chooseServer", { address: place === "local" ? null : values.address.trim() }),
    onSuccess(chosen) {
      onChosen(chosen);
      onClose();
    },
  });
  const others = recent.filter((used) => used !== values.address);

  return (
    <FormDialog
      title="选择服务器"
      description="每个服务器有自己的账号，项目和对话也互不相通。"
      submitLabel={place === "local" ? "使用本机" : "连接"}
      request={choose}
      onSubmit={() => check() && choose.mutate()}
      onClose={onClose}
    >
      <Segmented
        label="服务器"
        options={places}
        value={place}
        onValueChange={(next) => {
          setPlace(next);
          if (choose.error) choose.reset();
        }}
      />
      {place === "local" ? (
        <p className="min-h-21.5 text-ink-soft">
          账号和数据都只保存在这台电脑上，登录不需要联网。适合自己一个人用。
        </p>
      ) : (
        <Field label="服务器地址" hint="可以问老师或学校的管理员。" error={problems.address}>
          <TextInput autoFocus inputMode="url" placeholder="例如 192.168.1.10:8600" {...address} />
        </Field>
      )}
      {place === "school" && others.length > 0 && (
        <div className="flex flex-wrap items-center gap-1.5 text-ink-muted text-xs">
          用过的地址
          {others.map((used) => (
            <Button
              key={used}
              size="sm"
              className="max-w-full"
              onClick={() => address.onValueChange(used)}
            >
              <span className="truncate">{used}</span>
            </Button>
          ))}
        </div>
      )}
    </FormDialog>
  );
}

/** Says where the login will go, and lets that be changed. */
export function ServerChoice(props: ChoiceProps): ReactNode {
  const [choosing, setChoosing] = useState(false);
  const { server } = props;
  const Icon = server?.address ? School : Laptop;
  // A pupil who overlooked this would make an account that the school never hears of.
  const isFresh = server?.needsFirstAccount === true;
  return (
    <section
      aria-label="服务器"
      className={clsx("rounded-lg text-sm", isFresh ? "bg-brand-soft" : "bg-surface")}
    >
      <div className="flex h-10 items-center gap-2 pr-1.5 pl-3">
        <Icon className="size-4 text-ink-muted" />
        <span className="shrink-0 text-ink-muted">服务器</span>
        <span className="flex-1 truncate font-medium" title={server?.address ?? undefined}>
          {server && serverName(server)}
        </span>
        <Button size="sm" onClick={() => setChoosing(true)}>
          更换服务器
        </Button>
      </div>
      {isFresh && (
        <p className="px-3 pb-2.5 text-brand">
          <strong className="font-semibold">老师给了你账号？</strong>
          不用创建，点“更换服务器”。
        </p>
      )}
      {choosing && <Chooser {...props} onClose={() => setChoosing(false)} />}
    </section>
  );
}
