import { Ban, CircleCheck, KeyRound, Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, MenuItem, MenuSeparator } from "../../design";
import { api } from "../client";
import type { Person } from "../contract";
import { closedModules } from "../parts/ModuleSwitches";
import { Used } from "../parts/points";
import { RecordItems, useScope } from "../parts/scope";
import { Cell, RowButton, RowMenu } from "../parts/Table";
import type { Question } from "../parts/useConfirm";
import { resetPerson } from "../passwords/reset";
import { useSchool } from "../shell/school";
import { roleNames, shownName } from "./names";

function toggling(person: Person): Question {
  const disabled = !person.disabled;
  const verb = disabled ? "停用" : "启用";
  return {
    title: `${verb}${shownName(person)}的账号？`,
    description: disabled
      ? "这个账号会立即退出登录，并且不能再登录。问答记录和保存的项目都会保留，随时可以重新启用。"
      : "这个账号可以用原来的密码重新登录。",
    confirmLabel: verb,
    // Read again, or this would undo what someone else has changed since the list was loaded.
    onConfirm: async () =>
      api.updatePerson(person.id, { ...(await api.person(person.id)), disabled }),
  };
}

function deleting(person: Person): Question {
  return {
    title: `删除${shownName(person)}的账号？`,
    description:
      "这个账号的问答记录、用量、保存在学校的项目和提交的作品会一起删除，无法恢复。只是不想让它登录的话，请改用“停用”。",
    confirmLabel: "删除",
    danger: true,
    onConfirm: () => api.deletePerson(person.id),
  };
}

type PersonRowProps = { person: Person; onEdit: () => void; ask: (question: Question) => void };

export function PersonRow({ person, onEdit, ask }: PersonRowProps): ReactNode {
  const { me, isAdmin } = useSchool();
  const { choose } = useScope();
  const { id, disabled } = person;
  const name = shownName(person);
  const isMe = id === me.id;
  return (
    <tr className="hover:bg-surface">
      <Cell>
        <span className="flex items-center gap-2">
          <RowButton
            onClick={isAdmin ? onEdit : () => choose({ person: { id, name } }, "/questions")}
          >
            {name}
          </RowButton>
          {isMe && <Badge>我</Badge>}
          {disabled && <Badge tone="warning">已停用</Badge>}
        </span>
      </Cell>
      <Cell soft>{person.username}</Cell>
      <Cell soft>{roleNames[person.role]}</Cell>
      <Cell soft>{person.teaches.join("、") || person.department || "—"}</Cell>
      <Cell soft>{closedModules(person.modules) || "—"}</Cell>
      <Cell soft>
        <Used used={person.used} cap={person.cap} />
      </Cell>
      <RowMenu name={name}>
        {isAdmin && (
          <MenuItem icon={Pencil} onClick={onEdit}>
            编辑
          </MenuItem>
        )}
        <RecordItems of={{ person: { id, name } }} />
        {!isMe && (
          <>
            <MenuSeparator />
            <MenuItem icon={KeyRound} onClick={() => ask(resetPerson(me.id, person))}>
              重置密码
            </MenuItem>
          </>
        )}
        {!isMe && isAdmin && (
          <>
            <MenuItem icon={disabled ? CircleCheck : Ban} onClick={() => ask(toggling(person))}>
              {disabled ? "启用" : "停用"}
            </MenuItem>
            <MenuItem danger icon={Trash2} onClick={() => ask(deleting(person))}>
              删除
            </MenuItem>
          </>
        )}
      </RowMenu>
    </tr>
  );
}
