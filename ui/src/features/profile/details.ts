import type { Problems } from "../../design";
import type { Profile } from "../../host";

type Details = Pick<Profile, "name" | "age" | "gender">;

/** The details as their fields hold them. */
export type Typed = Record<keyof Details, string>;

const MAX_AGE = 120;

export const genders = [
  { value: "unsaid", label: "不填写" },
  { value: "male", label: "男" },
  { value: "female", label: "女" },
  { value: "other", label: "其他" },
] as const;

export function toTyped({ name, age, gender }: Details): Typed {
  return { name, age: age?.toString() ?? "", gender: gender ?? "unsaid" };
}

/** A Chinese keyboard may type full-width digits. */
function digits(text: string): string {
  return text.normalize("NFKC").trim();
}

export function findProblems({ name, age }: Typed): Problems<Typed> {
  const years = digits(age);
  const sound = years === "" || (/^\d+$/.test(years) && +years >= 1 && +years <= MAX_AGE);
  return {
    name: name.trim() ? undefined : "请输入姓名。",
    age: sound ? undefined : `请填 1 到 ${MAX_AGE} 的整数。`,
  };
}

export function toDetails({ name, age, gender }: Typed): Details {
  const chosen = genders.find(({ value }) => value === gender)?.value ?? "unsaid";
  return {
    name: name.trim(),
    age: digits(age) === "" ? null : Number(digits(age)),
    gender: chosen === "unsaid" ? null : chosen,
  };
}
