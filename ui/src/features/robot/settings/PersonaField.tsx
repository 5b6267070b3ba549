import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, ConfirmDialog, Field, Menu, MenuItem, TextArea } from "../../../design";
import { LONGEST, type Template } from "../agents";
import { useOptions } from "../overview";
import type { Editing } from "./editing";

export function PersonaField({ values, problems, edit }: Editing): ReactNode {
  const templates = useOptions().data?.personas ?? [];
  const [offered, setOffered] = useState<Template | null>(null);
  const apply = ({ persona, language }: Template) => edit({ persona, language });

  function pick(template: Template): void {
    const text = values.persona.trim();
    const isOwn = text !== "" && !templates.some(({ persona }) => persona === text);
    if (isOwn) setOffered(template);
    else apply(template);
  }

  return (
    <div className="relative col-span-full">
      <Field
        label="角色设定"
        error={problems.persona}
        hint={`写清它是谁、和谁说话、该怎么说。已写 ${[...values.persona].length} 字，最多 ${LONGEST.persona} 字。`}
      >
        <TextArea
          minRows={4}
          placeholder="比如：你是三年二班的图书管理员，喜欢给同学推荐好看的书。"
          value={values.persona}
          onValueChange={(persona) => edit({ persona })}
        />
      </Field>
      {templates.length > 0 && (
        <Menu
          align="end"
          trigger={
            <Button size="sm" variant="ghost" className="absolute -top-1 right-0">
              套用模板
              <ChevronDown />
            </Button>
          }
        >
          {templates.map((template) => (
            <MenuItem
              key={template.name}
              description={template.summary}
              onClick={() => pick(template)}
            >
              {template.name}
            </MenuItem>
          ))}
        </Menu>
      )}
      {offered && (
        <ConfirmDialog
          open
          onOpenChange={() => setOffered(null)}
          title={`换成“${offered.name}”的设定？`}
          description="你写的角色设定会被模板替换，对话语言也会跟着模板改变。"
          confirmLabel="替换"
          onConfirm={() => apply(offered)}
        />
      )}
    </div>
  );
}
