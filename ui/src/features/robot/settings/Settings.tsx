import type { ReactNode } from "react";
import { Field, Section, Select, type SelectOption, Slider, TextInput } from "../../../design";
import type { RobotAgent, RobotSettings } from "../../../host";
import { useOffer } from "../../services";
import { type Editing, useEditing } from "./editing";
import { PersonaField } from "./PersonaField";
import { VoiceField } from "./VoiceField";

const languages: SelectOption<RobotSettings["language"]>[] = [
  { value: "zh", label: "中文" },
  { value: "en", label: "英语" },
  { value: "ja", label: "日语" },
  { value: "ko", label: "韩语" },
  { value: "auto", label: "跟着对方说的语言" },
];

/** No model's id has a space at its start. */
const DEFAULT = " default";

function ModelField({ values: { model }, edit }: Editing): ReactNode {
  const ids = useOffer()?.models.map(({ id }) => id);
  const unlisted = model !== null && !ids?.includes(model);
  return (
    <Field label="模型" error={ids && unlisted ? "服务器不再提供这个模型，请换一个。" : null}>
      <Select
        options={[
          { value: DEFAULT, label: ids?.[0] ? `默认 · ${ids[0]}` : "默认" },
          ...[...(ids ?? []), ...(unlisted ? [model] : [])].map((id) => ({ value: id, label: id })),
        ]}
        value={model ?? DEFAULT}
        onValueChange={(next) => edit({ model: next === DEFAULT ? null : next })}
      />
    </Field>
  );
}

export function Settings({ agent }: { agent: RobotAgent }): ReactNode {
  const editing = useEditing(agent);
  const { values, problems, edit } = editing;
  return (
    <Section title="基础设置">
      <div className="grid @lg:grid-cols-2 grid-cols-1 gap-x-6 gap-y-4">
        <Field label="名称" error={problems.name}>
          <TextInput value={values.name} onValueChange={(name) => edit({ name })} />
        </Field>
        <Field label="对话语言">
          <Select
            options={languages}
            value={values.language}
            onValueChange={(language) => edit({ language })}
          />
        </Field>
        <PersonaField {...editing} />
        <ModelField {...editing} />
        <VoiceField {...editing} />
        <Slider
          label="等多久算说完"
          min={400}
          max={3000}
          step={100}
          value={values.pauseMs}
          text={`停顿 ${(values.pauseMs / 1000).toFixed(1)} 秒`}
          hint="话没说完它就抢着答，就调长，比如 1.5 秒；调短则回答得更快。"
          onValueChange={(pauseMs) => edit({ pauseMs })}
        />
        <Slider
          label="语速"
          min={70}
          max={130}
          step={5}
          value={values.speed}
          text={values.speed === 100 ? "正常" : `${values.speed / 100} 倍`}
          hint="讲故事、练外语时，可以慢一点。"
          onValueChange={(speed) => edit({ speed })}
        />
      </div>
    </Section>
  );
}
