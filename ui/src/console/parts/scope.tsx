// The class or person being looked at. It lasts from page to page, as a teacher's attention does.

import { ChartColumn, FolderArchive, MessagesSquare, UserRound, X } from "lucide-react";
import { createContext, type ReactNode, use, useState } from "react";
import { useLocation } from "wouter";
import { Button, MenuItem, Select } from "../../design";
import type { Scope } from "../client";
import { useSchool } from "../shell/school";
import { Cell, RowButton } from "./Table";

type Choice = { departmentId?: string; person?: { id: string; name: string } };

const ScopeContext = createContext<[Choice, (choice: Choice) => void]>([{}, () => {}]);

export function ScopeProvider({ children }: { children: ReactNode }): ReactNode {
  return <ScopeContext value={useState<Choice>({})}>{children}</ScopeContext>;
}

export function useScope(): Choice & {
  scope: Scope;
  isNarrowed: boolean;
  /** The class stays unless it is named, and the person does not. Opens `path`, if given. */
  choose: (choice: Choice, path?: string) => void;
} {
  const [{ departmentId: chosen, person }, setChoice] = use(ScopeContext);
  const [, navigate] = useLocation();
  // The class may have been deleted since.
  const departmentId = useSchool().classes.find(({ id }) => id === chosen)?.id;
  return {
    departmentId,
    person,
    scope: person ? { userId: person.id } : { departmentId },
    isNarrowed: Boolean(person ?? departmentId),
    choose(choice, path) {
      setChoice({ departmentId, ...choice });
      if (path) navigate(path);
    },
  };
}

const ALL = "all";

export function ClassFilter(): ReactNode {
  const { classes } = useSchool();
  const { departmentId, choose } = useScope();
  return (
    <Select
      aria-label="按班级筛选"
      className="w-44"
      options={[
        { value: ALL, label: "全部班级" },
        ...classes.map(({ id, name }) => ({ value: id, label: name })),
      ]}
      value={departmentId ?? ALL}
      onValueChange={(id) => choose({ departmentId: id })}
    />
  );
}

export function ScopeFilter(): ReactNode {
  const { person, choose } = useScope();
  if (!person) return <ClassFilter />;
  return (
    <Button icon={UserRound} aria-label={`不再只看${person.name}`} onClick={() => choose({})}>
      只看{person.name}
      <X className="text-ink-muted" />
    </Button>
  );
}

/** For a list that its filter has left empty. */
export function ShowAll(): ReactNode {
  const { isNarrowed, choose } = useScope();
  return (
    isNarrowed && <Button onClick={() => choose({ departmentId: undefined })}>查看全部</Button>
  );
}

/** Menu items that lead to the records of one class or person. */
export function RecordItems({ of }: { of: Choice }): ReactNode {
  const { choose } = useScope();
  return (
    <>
      <MenuItem icon={ChartColumn} onClick={() => choose(of, "/usage")}>
        查看用量
      </MenuItem>
      <MenuItem icon={MessagesSquare} onClick={() => choose(of, "/questions")}>
        查看问答
      </MenuItem>
      <MenuItem icon={FolderArchive} onClick={() => choose(of, "/projects")}>
        查看项目
      </MenuItem>
    </>
  );
}

/** Whose record a row is. Pressing the name lists only theirs. */
export function OwnerCell({ of }: { of: { userId: string; userName: string } }): ReactNode {
  const { choose } = useScope();
  const person = { id: of.userId, name: of.userName };
  return (
    <Cell soft className="*:font-normal">
      <RowButton title={`只看${person.name}`} onClick={() => choose({ person })}>
        {person.name}
      </RowButton>
    </Cell>
  );
}
