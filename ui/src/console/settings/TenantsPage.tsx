import { Pencil, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, Page, Row, Rows, Section } from "../../design";
import type { Tenant } from "../contract";
import { describeCap } from "../parts/allowance";
import { Cell, RowButton, Table } from "../parts/Table";
import { useSchool } from "../shell/school";
import { NewTenantDialog, renewals, TenantDialog } from "./TenantDialogs";

export function TenantsPage(): ReactNode {
  const { me, tenant, otherTenants } = useSchool();
  const [editing, setEditing] = useState<Tenant | "new" | null>(null);
  const close = () => setEditing(null);
  return (
    <Page wide title="组织" description="一个组织就是一所学校或一个机构。">
      <Section
        title="我的组织"
        action={
          <Button icon={Pencil} onClick={() => setEditing(tenant)}>
            修改
          </Button>
        }
      >
        <Rows>
          <Row label="名称">{tenant.name}</Row>
          <Row label="额度周期">{renewals[tenant.period]}</Row>
          <Row label="每名学生的额度" description="班级或个人另有设置时，以那里的为准。">
            {describeCap(tenant.allowanceEach)}
          </Row>
        </Rows>
      </Section>
      {me.permissions.includes("server.manage") && (
        <Section
          title="这台服务器上的其他组织"
          description="几所学校共用一台服务器时才需要。各组织有自己的成员和密钥，互相看不到。"
          action={
            <Button icon={Plus} onClick={() => setEditing("new")}>
              新建组织
            </Button>
          }
        >
          {otherTenants.length > 0 && (
            <Table
              label="其他组织"
              columns={[
                ["名称"],
                ["人数", "w-28"],
                ["额度周期", "w-40"],
                ["每名学生的额度", "w-40"],
              ]}
            >
              {otherTenants.map((other) => (
                <tr key={other.id} className="hover:bg-surface">
                  <Cell>
                    <RowButton onClick={() => setEditing(other)}>{other.name}</RowButton>
                  </Cell>
                  <Cell soft>{`${other.people} 人`}</Cell>
                  <Cell soft>{renewals[other.period]}</Cell>
                  <Cell soft>{describeCap(other.allowanceEach)}</Cell>
                </tr>
              ))}
            </Table>
          )}
        </Section>
      )}
      {editing === "new" ? (
        <NewTenantDialog onClose={close} />
      ) : (
        editing && <TenantDialog tenant={editing} onClose={close} />
      )}
    </Page>
  );
}
