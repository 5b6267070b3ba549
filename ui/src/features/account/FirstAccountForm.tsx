import { type ReactNode, useState } from "react";
import {
  Button,
  ErrorNotice,
  Field,
  Form,
  NewPassword,
  newPasswordProblems,
  noNewPassword,
  TextInput,
  useFields,
} from "../../design";
import type { Credentials, HostError, ServerStatus } from "../../host";
import { Remember, rememberParam } from "./Remember";

type FirstAccountFormProps = {
  server: ServerStatus;
  request: { isPending: boolean; error: HostError | null; mutate: (first: Credentials) => void };
};

/** Makes this computer's administrator. */
export function FirstAccountForm({ server, request }: FirstAccountFormProps): ReactNode {
  const fields = useFields({ username: "", ...noNewPassword }, (typed) => ({
    username: typed.username.trim() ? undefined : "请输入用户名。",
    ...newPasswordProblems(typed),
  }));
  const [remember, setRemember] = useState(false);

  function submit(): void {
    if (request.isPending || !fields.check()) return;
    const { username, password } = fields.values;
    request.mutate({
      username: username.trim(),
      password,
      ...rememberParam(server.remembering, remember),
    });
  }

  return (
    <Form onSubmit={submit}>
      <Field label="用户名" error={fields.problems.username}>
        <TextInput
          autoFocus
          autoComplete="username"
          placeholder="2 到 32 个字符，可以用中文"
          {...fields.bind("username")}
        />
      </Field>
      <NewPassword label="密码" fields={fields} />
      <Remember remembering={server.remembering} checked={remember} onCheckedChange={setRemember} />
      {request.error && <ErrorNotice error={request.error} />}
      <Button type="submit" variant="primary" size="lg" loading={request.isPending}>
        创建账号
      </Button>
    </Form>
  );
}
