import type { Person, Role } from "../contract";

export const roleNames: Record<Role, string> = {
  student: "学生",
  teacher: "教师",
  admin: "管理员",
};

export const roleOptions = (["student", "teacher", "admin"] as const).map((value) => ({
  value,
  label: roleNames[value],
}));

export function shownName({ name, username }: Person): string {
  return name || username;
}
