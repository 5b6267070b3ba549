import { api, type Cursor } from "../client";
import type { Department, Person } from "../contract";
import type { Question } from "../parts/useConfirm";
import { shownName } from "../people/names";
import { handOut } from "./handout";

const TASK = "重置密码";

export function resetPerson(userId: string, person: Person): Question {
  return {
    title: `重置${shownName(person)}的密码？`,
    description: "原来的密码会立即失效，已经登录的电脑需要用新密码重新登录。",
    confirmLabel: TASK,
    onConfirm: () => void handOut(userId, TASK, [person.id], api.resetPasswords),
  };
}

async function studentIds(departmentId: string, cursor: Cursor = null): Promise<string[]> {
  const { items, next } = await api.people({ departmentId, role: "student" }, cursor);
  return [...items.map(({ id }) => id), ...(next ? await studentIds(departmentId, next) : [])];
}

export function resetClass(userId: string, { id, name }: Department): Question {
  return {
    title: `重置${name}所有学生的密码？`,
    description: "他们原来的密码会立即失效，正在上课的学生会被退出登录。新密码可以导出成表格。",
    confirmLabel: "重置全班密码",
    danger: true,
    async onConfirm() {
      const ids = await studentIds(id);
      if (ids.length === 0) {
        throw { code: "notFound", message: "这个班级里还没有学生。", detail: null };
      }
      void handOut(userId, TASK, ids, api.resetPasswords);
    },
  };
}
