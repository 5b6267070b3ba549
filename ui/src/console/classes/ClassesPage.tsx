import { useQuery } from "@tanstack/react-query";
import { KeyRound, Pencil, Plus, School, Trash2, Users } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { Button, EmptyState, MenuItem, MenuSeparator, Page } from "../../design";
import { periodNames } from "../../services";
import { api } from "../client";
import type { Department } from "../contract";
import { describeCap } from "../parts/allowance";
import { inheritedAllowance } from "../parts/inherited";
import { closedModules } from "../parts/ModuleSwitches";
import { Used } from "../parts/points";
import { RecordItems, useScope } from "../parts/scope";
import { actionsColumn, Cell, RowButton, RowMenu, Table } from "../parts/Table";
import { type Question, useConfirm } from "../parts/useConfirm";
import { resetClass } from "../passwords/reset";
import { classesQuery, useSchool } from "../shell/school";
import { ClassDialog } from "./ClassDialog";

type ClassRowProps = {
  department: Department;
  onEdit: () => void;
  ask: (question: Question) => void;
};

function ClassRow({ department, onEdit, ask }: ClassRowProps): ReactNode {
  const { me, isAdmin, tenant } = useSchool();
  const { choose } = useScope();
  const { id, name, members, allowanceEach } = department;
  const showMembers = () => choose({ departmentId: id }, "/people");
  const deleting: Question = {
    title: `删除${name}？`,
    description: "它的额度、模块开关和任教关系会一起删除。",
    confirmLabel: "删除",
    danger: true,
    onConfirm: () => api.deleteClass(id),
  };
  return (
    <tr className="hover:bg-surface">
      <Cell>
        <RowButton onClick={isAdmin ? onEdit : showMembers}>{name}</RowButton>
      </Cell>
      <Cell soft>{`${members} 人`}</Cell>
      <Cell soft>{closedModules(department.switches) || "—"}</Cell>
      <Cell soft>
        {allowanceEach === null
          ? inheritedAllowance("student", undefined, tenant)
          : describeCap(allowanceEach)}
      </Cell>
      <Cell soft>
        <Used used={department.used} cap={department.allowance} />
      </Cell>
      <RowMenu name={name}>
        {isAdmin && (
          <MenuItem icon={Pencil} onClick={onEdit}>
            编辑
          </MenuItem>
        )}
        <MenuItem icon={Users} onClick={showMembers}>
          查看成员
        </MenuItem>
        <RecordItems of={{ departmentId: id }} />
        {(members > 0 || isAdmin) && <MenuSeparator />}
        {members > 0 && (
          <MenuItem icon={KeyRound} onClick={() => ask(resetClass(me.id, department))}>
            重置全班密码
          </MenuItem>
        )}
        {isAdmin && (
          <MenuItem
            danger
            icon={Trash2}
            disabled={members > 0}
            description={members > 0 ? "要先移走所有成员" : undefined}
            onClick={() => ask(deleting)}
          >
            删除
          </MenuItem>
        )}
      </RowMenu>
    </tr>
  );
}

export function ClassesPage(): ReactNode {
  const { isAdmin, tenant, classes } = useSchool();
  // They were read at sign-in, and have used points since. A new reader has them read again.
  useQuery(classesQuery);
  const [, navigate] = useLocation();
  const [editing, setEditing] = useState<Department | "new" | null>(null);
  const [confirmation, ask] = useConfirm();
  return (
    <Page
      wide
      title="班级"
      description={
        isAdmin
          ? "为整个班设置额度和可以使用的模块。个人另有设置时，以个人的为准。"
          : "你任教的班级。额度和模块由管理员设置。"
      }
      action={
        isAdmin && (
          <Button variant="primary" icon={Plus} onClick={() => setEditing("new")}>
            新建班级
          </Button>
        )
      }
    >
      {classes.length === 0 ? (
        <EmptyState
          className="rounded-xl border py-18"
          icon={School}
          title="还没有班级"
          description={
            isAdmin
              ? "导入名单时，名单里的班级会自动建好。"
              : "请管理员在“成员”页为你选择任教班级。"
          }
          action={isAdmin && <Button onClick={() => navigate("/roster")}>导入名单</Button>}
        />
      ) : (
        <Table
          label="班级"
          columns={[
            ["班级"],
            ["人数", "w-24"],
            ["关闭的模块"],
            ["每人额度", "w-40"],
            [`${periodNames[tenant.period]}已用 / 全班额度`, "w-52"],
            actionsColumn,
          ]}
        >
          {classes.map((department) => (
            <ClassRow
              key={department.id}
              department={department}
              onEdit={() => setEditing(department)}
              ask={ask}
            />
          ))}
        </Table>
      )}
      {editing && (
        <ClassDialog
          department={editing === "new" ? null : editing}
          onClose={() => setEditing(null)}
        />
      )}
      {confirmation}
    </Page>
  );
}
