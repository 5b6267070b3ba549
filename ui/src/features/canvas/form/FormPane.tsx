import { Sparkles } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { Badge, Button } from "../../../design";
import type { DesignField, DesignValue, Workspace } from "../../../host";
import { Trouble } from "../../services";
import { fieldsOf, isList, mediumOf, stateOf, titleOf } from "../fields";
import { useStudio, useView } from "../state/context";
import { withQueued } from "../state/shown";
import { Unknown } from "../Unknown";
import { AspectChoice, CountChoice, DurationChoice, MediumChoice } from "./Choices";
import { OrderPanel } from "./OrderPanel";
import { Reference } from "./Reference";
import { Row } from "./Row";
import { useReveal } from "./reveal";
import { Chips, Prose } from "./Writing";

const parts: [heading: string, fields: DesignField[]][] = [
  ["做什么", ["medium", "subject", "purpose", "reference"]],
  ["怎么动", ["motion", "camera"]],
  ["什么样子", ["style", "composition", "palette", "light"]],
  ["要和不要", ["lettering", "avoid"]],
  ["规格", ["aspect", "count", "duration"]],
];

const hints: Partial<Record<DesignField, string>> = {
  subject: "谁，在哪里，在做什么",
  purpose: "用在哪里，给谁看",
  motion: "什么在动，怎么动",
  camera: "推近、环绕，还是固定不动",
  style: "水彩、剪纸、像素、摄影……",
  composition: "视角、远近，哪里留白",
  palette: "写下颜色，按 Enter 添加",
  light: "清晨、逆光，温暖还是冷清",
  lettering: "要写在画面里的字",
  avoid: "不想看到的东西",
};

const choices = {
  medium: MediumChoice,
  aspect: AspectChoice,
  count: CountChoice,
  duration: DurationChoice,
};

function EditTrouble(): ReactNode {
  const { drain } = useStudio();
  const stalled = useView((view) => view.stalled);
  const error = useView((view) => view.editError);
  if (!stalled) return error && <Trouble problem={error} />;
  return (
    <Unknown cause={stalled} onRetry={drain}>
      还不知道刚才的修改有没有保存。它们都还在，连上后会接着保存。
    </Unknown>
  );
}

function Foot({ children }: { children: ReactNode }): ReactNode {
  const foot = useRef<HTMLDivElement>(null);
  const quoted = useView((view) => "quote" in view.order);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a quote that comes or goes removes the button that had the focus.
  useEffect(() => {
    if (document.activeElement === document.body) foot.current?.focus();
  }, [quoted]);
  return (
    <div
      ref={foot}
      tabIndex={-1}
      className="relative flex max-h-[70%] shrink-0 flex-col gap-2.5 overflow-y-auto border-t bg-canvas p-3 outline-none"
    >
      {children}
    </div>
  );
}

type FormPaneProps = { workspace: Workspace; onOpen: (assetId: string) => void };

/** The Living Form, and the way from it to a work. */
export function FormPane({ workspace, onOpen }: FormPaneProps): ReactNode {
  const { edit } = useStudio();
  const queue = useView((view) => view.queue);
  const area = useReveal();
  const form = withQueued(workspace.form, queue);
  const medium = mediumOf(form);
  const shown = fieldsOf(medium);
  // The user's own late edit is theirs to look at, not one of a batch.
  const suggested = shown.filter(
    (field) => (stateOf(form, field).suggestion?.source ?? "user") !== "user",
  );

  function control(field: DesignField): ReactNode {
    const { value } = stateOf(form, field);
    const onChange = (value: DesignValue | null) => edit([{ type: "set", field, value }]);
    if (field === "reference")
      return <Reference {...{ workspace, medium, value, onChange, onOpen }} />;
    if (field in choices) {
      const Choice = choices[field as keyof typeof choices];
      return <Choice value={value} onChange={onChange} />;
    }
    const Writing = isList(field) ? Chips : Prose;
    return <Writing field={field} value={value} hint={hints[field] ?? ""} />;
  }

  return (
    <aside
      aria-label="设计表单"
      className="flex w-[clamp(22rem,41%,30rem)] shrink-0 flex-col border-l bg-surface"
    >
      <header className="flex h-11 shrink-0 items-center gap-2 pr-3 pl-4">
        <h2 className="font-semibold">设计表单</h2>
        <Badge>第 {form.version} 版</Badge>
        {suggested.length > 0 && (
          <Button
            size="sm"
            icon={Sparkles}
            className="ml-auto"
            onClick={() => edit(suggested.map((field) => ({ type: "accept", field })))}
          >
            采纳{suggested.length > 1 && "全部"} {suggested.length} 条建议
          </Button>
        )}
      </header>
      <div
        ref={area}
        className="relative min-h-0 flex-1 overflow-y-auto px-2 pb-3 [scrollbar-gutter:stable]"
      >
        {parts.map(([heading, all]) => {
          const fields = all.filter((field) => shown.includes(field));
          if (fields.length === 0) return null;
          return (
            <section key={heading} className="not-first:mt-2">
              <h3 className="flex select-none items-center gap-2 px-2 py-1 text-ink-muted text-xs tracking-wider after:h-px after:flex-1 after:bg-line">
                {heading}
              </h3>
              {fields.map((field) => (
                <Row
                  key={field}
                  field={field}
                  title={titleOf(field, medium)}
                  state={stateOf(form, field)}
                >
                  {control(field)}
                </Row>
              ))}
            </section>
          );
        })}
      </div>
      <Foot>
        <EditTrouble />
        <OrderPanel workspace={workspace} form={form} />
      </Foot>
    </aside>
  );
}
