import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { createContext, type ReactNode, use } from "react";
import { Button, LoadFailed, Loading } from "../../design";
import { compareClasses } from "../classes/order";
import { api, client } from "../client";
import type { Department, Me, Tenant } from "../contract";

/** What every page needs to know. */
type School = {
  me: Me;
  isAdmin: boolean;
  /** The user's own. */
  tenant: Tenant;
  /** Empty unless the user runs the server. */
  otherTenants: Tenant[];
  /** For a teacher, only their own. */
  classes: Department[];
};

export const classesQuery = { queryKey: ["classes"], queryFn: api.classes };

const SchoolContext = createContext<School | null>(null);

export function useSchool(): School {
  const school = use(SchoolContext);
  if (!school) throw new Error("useSchool needs a SchoolProvider");
  return school;
}

/** The whole window, until `queries` have answered. */
export function Starting({ queries }: { queries: UseQueryResult[] }): ReactNode {
  const error = queries.find((query) => query.error)?.error;
  if (!error) return <Loading />;
  return (
    <main className="mx-auto flex max-w-md flex-col gap-3 pt-[30vh]">
      <LoadFailed error={error} onRetry={() => queries.map((query) => query.refetch())} />
      <Button variant="ghost" className="self-center" onClick={() => client.signOut()}>
        退出登录
      </Button>
    </main>
  );
}

export function SchoolProvider({ me, children }: { me: Me; children: ReactNode }): ReactNode {
  const tenants = useQuery({ queryKey: ["tenants"], queryFn: api.tenants });
  const departments = useQuery(classesQuery);
  const [tenant, ...otherTenants] = tenants.data ?? [];
  if (!tenant || !departments.data) return <Starting queries={[tenants, departments]} />;
  const classes = departments.data.toSorted((a, b) => compareClasses(a.name, b.name));
  const isAdmin = me.permissions.includes("tenant.manage");
  return (
    <SchoolContext value={{ me, isAdmin, tenant, otherTenants, classes }}>{children}</SchoolContext>
  );
}
