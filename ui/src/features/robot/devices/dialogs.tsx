import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ConfirmDialog, Field, FormDialog, TextInput, toast, useFields } from "../../../design";
import { call, type RobotDevice } from "../../../host";
import { LONGEST, nameProblem } from "../agents";
import { useWrite } from "../overview";
import { useChangeDevice } from "./changes";

export type DeviceDialogProps = { device: RobotDevice; onClose: () => void };

export function RenameDialog({ device, onClose }: DeviceDialogProps): ReactNode {
  const fields = useFields({ alias: device.alias }, ({ alias }) => ({
    alias: nameProblem(alias, LONGEST.alias),
  }));
  const rename = useMutation({ mutationFn: useChangeDevice(device.id), onSuccess: onClose });
  return (
    <FormDialog
      title="重命名设备"
      submitLabel="保存"
      request={rename}
      onSubmit={() =>
        fields.check() && rename.mutate({ type: "rename", alias: fields.values.alias.trim() })
      }
      onClose={onClose}
    >
      <Field label="设备名称" hint="比如它的编号，或者摆放的位置。" error={fields.problems.alias}>
        <TextInput autoFocus {...fields.bind("alias")} />
      </Field>
    </FormDialog>
  );
}

export function ReturnDialog({ device, onClose }: DeviceDialogProps): ReactNode {
  const change = useChangeDevice(device.id);
  const verb = device.lentTo ? "收回" : "归还";
  return (
    <ConfirmDialog
      open
      onOpenChange={onClose}
      title={`${verb}“${device.alias}”？`}
      description={
        device.lentTo
          ? "正在进行的对话会结束，之后它重新使用你的智能体。学生的智能体和聊天记录不受影响。"
          : "正在进行的对话会结束。你的智能体和聊天记录都还在，想再用这台设备，需要请老师重新借给你。"
      }
      confirmLabel={verb}
      onConfirm={() => change({ type: "return" })}
    />
  );
}

export function UnbindDialog({ device, onClose }: DeviceDialogProps): ReactNode {
  const write = useWrite();

  async function unbind(): Promise<void> {
    await write(call("robot.unbind", { deviceId: device.id }));
    toast.success("已解除绑定，重启机器人就能得到新的激活码");
  }

  return (
    <ConfirmDialog
      open
      danger
      onOpenChange={onClose}
      title={`解除“${device.alias}”的绑定？`}
      description="它马上就不能对话了，聊天记录会保留。想再绑定时，请重启机器人，它会报出新的激活码。"
      confirmLabel="解除绑定"
      onConfirm={unbind}
    />
  );
}
