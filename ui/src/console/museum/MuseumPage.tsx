import { FolderInput, Images, Landmark, Plus, Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, EmptyState, Page, Segmented, TextInput, useSettled } from "../../design";
import type { ExhibitStatus } from "../contract";
import { type Editing, ExhibitDialog } from "./ExhibitDialog";
import { ExhibitList } from "./ExhibitList";
import { STATUSES } from "./ExhibitRow";
import { ImportDialog } from "./ImportDialog";
import { WorksDialog } from "./WorksDialog";

type Tab = ExhibitStatus | "all";

const TABS = (["all", "draft", "published", "withdrawn"] as const).map((value) => ({
  value,
  label: value === "all" ? "全部" : STATUSES[value].label,
}));

const NOTHING: Record<Tab, { title: string; description: string }> = {
  all: { title: "博物馆还是空的", description: "写一条提示词，或者导入手头已有的。" },
  draft: { title: "没有待审核的提示词", description: "新添加、导入和收录的提示词会先来到这里。" },
  published: { title: "还没有发布的提示词", description: "发布之后，学生才能看到。" },
  withdrawn: { title: "没有撤下的提示词", description: "撤下的提示词会留在这里，可以再发布。" },
};

export function MuseumPage(): ReactNode {
  const [tab, setTab] = useState<Tab>("all");
  const [typed, setTyped] = useState("");
  const [open, setOpen] = useState<Editing | "import" | "works" | null>(null);
  const query = useSettled(typed).trim();
  const close = () => setOpen(null);
  const add = () => setOpen({ record: null });

  function show(next: Tab): void {
    setTab(next);
    setTyped("");
  }

  const empty = (
    <EmptyState
      icon={Landmark}
      {...(query ? { title: "没有符合条件的提示词" } : NOTHING[tab])}
      action={
        query || tab !== "all" ? (
          <Button onClick={() => show("all")}>查看全部</Button>
        ) : (
          <Button onClick={add}>写第一条</Button>
        )
      }
    />
  );

  return (
    <Page
      wide
      title="提示词博物馆"
      description="发布的提示词会出现在 AI 绘画的“获取灵感”里，全校都能看到。"
      action={
        <div className="flex gap-2">
          <Button icon={Images} onClick={() => setOpen("works")}>
            收录作品
          </Button>
          <Button icon={FolderInput} onClick={() => setOpen("import")}>
            导入
          </Button>
          <Button variant="primary" icon={Plus} onClick={add}>
            添加提示词
          </Button>
        </div>
      }
    >
      <div className="flex flex-col gap-3">
        <div className="flex items-center justify-between gap-2">
          <Segmented label="按状态筛选" options={TABS} value={tab} onValueChange={setTab} />
          <TextInput
            icon={Search}
            aria-label="搜索提示词"
            placeholder="标题、内容或作者"
            className="w-64"
            value={typed}
            onValueChange={setTyped}
          />
        </div>
        <ExhibitList
          query={{ query, status: tab === "all" ? undefined : tab }}
          empty={empty}
          onEdit={(record) => setOpen({ record })}
        />
      </div>
      {open === "import" && <ImportDialog onAdded={() => show("draft")} onClose={close} />}
      {open === "works" && <WorksDialog onPromoted={setOpen} onClose={close} />}
      {open && typeof open === "object" && <ExhibitDialog {...open} onClose={close} />}
    </Page>
  );
}
