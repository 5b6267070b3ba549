import { FileSpreadsheet, KeyRound, Plus, Search, Users } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { Button, EmptyState, Page, Select, TextInput, useSettled } from "../../design";
import { periodNames } from "../../services";
import { api } from "../client";
import type { Person, Role } from "../contract";
import { Paged } from "../parts/Paged";
import { ClassFilter, useScope } from "../parts/scope";
import { actionsColumn, Table } from "../parts/Table";
import { useConfirm } from "../parts/useConfirm";
import { resetClass } from "../passwords/reset";
import { useSchool } from "../shell/school";
import { roleOptions } from "./names";
import { PersonDialog } from "./PersonDialog";
import { PersonRow } from "./PersonRow";

export function PeoplePage(): ReactNode {
  const { me, isAdmin, tenant, classes } = useSchool();
  const { departmentId, choose } = useScope();
  const [, navigate] = useLocation();
  const [typed, setTyped] = useState("");
  const [role, setRole] = useState<Role | "all">("all");
  const [editing, setEditing] = useState<Person | "new" | null>(null);
  const [confirmation, ask] = useConfirm();
  const query = {
    departmentId,
    search: useSettled(typed).trim(),
    role: role === "all" ? undefined : role,
  };
  const chosenClass = classes.find(({ id }) => id === departmentId);

  function clearFilters(): void {
    setTyped("");
    setRole("all");
    choose({ departmentId: undefined });
  }

  return (
    <Page
      wide
      title="成员"
      description={isAdmin ? `共 ${tenant.people} 人。` : "你任教班级里的学生。"}
      action={
        isAdmin && (
          <div className="flex gap-2">
            <Button icon={FileSpreadsheet} onClick={() => navigate("/roster")}>
              导入名单
            </Button>
            <Button variant="primary" icon={Plus} onClick={() => setEditing("new")}>
              添加成员
            </Button>
          </div>
        )
      }
    >
      <div className="flex flex-col gap-3">
        <div className="flex gap-2">
          <TextInput
            icon={Search}
            aria-label="搜索成员"
            placeholder="姓名、用户名或手机号"
            className="w-64"
            value={typed}
            onValueChange={setTyped}
          />
          <ClassFilter />
          {isAdmin && (
            <Select
              aria-label="按角色筛选"
              className="w-32"
              options={[{ value: "all", label: "全部角色" }, ...roleOptions]}
              value={role}
              onValueChange={setRole}
            />
          )}
          {chosenClass && (
            <Button
              variant="ghost"
              icon={KeyRound}
              className="ml-auto"
              onClick={() => ask(resetClass(me.id, chosenClass))}
            >
              重置全班密码
            </Button>
          )}
        </div>
        <Paged
          queryKey={["people", query]}
          load={(cursor) => api.people(query, cursor)}
          empty={
            <EmptyState
              icon={Users}
              title="没有符合条件的成员"
              action={<Button onClick={clearFilters}>清除筛选</Button>}
            />
          }
        >
          {(people) => (
            <Table
              label="成员"
              columns={[
                ["姓名"],
                ["用户名", "w-36"],
                ["角色", "w-20"],
                ["班级"],
                ["关闭的模块"],
                [`${periodNames[tenant.period]}已用 / 额度`, "w-44"],
                actionsColumn,
              ]}
            >
              {people.map((person) => (
                <PersonRow
                  key={person.id}
                  person={person}
                  onEdit={() => setEditing(person)}
                  ask={ask}
                />
              ))}
            </Table>
          )}
        </Paged>
      </div>
      {editing && (
        <PersonDialog
          person={editing === "new" ? null : editing}
          firstClass={chosenClass?.name}
          onClose={() => setEditing(null)}
        />
      )}
      {confirmation}
    </Page>
  );
}
