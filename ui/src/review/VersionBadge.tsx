import type { ReactNode } from "react";
import { Badge } from "../design";
import type { Work, WorkVersion } from "../host/bindings";

const badges = {
  pending: <Badge tone="brand">待审核</Badge>,
  approved: <Badge>已通过</Badge>,
  rejected: <Badge tone="warning">已退回</Badge>,
  superseded: <Badge>已被新版本取代</Badge>,
};

export function VersionBadge({ work, version }: { work: Work; version: WorkVersion }): ReactNode {
  if (version.number === work.liveVersion) return <Badge tone="success">已发布</Badge>;
  return badges[version.status];
}
