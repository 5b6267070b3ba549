import { memo, type ReactNode, useDeferredValue, useState } from "react";
import { Button, Dialog, Field, Notice, TextArea } from "../../design";
import { Readme } from "../../markdown/Readme";
import { learningApi } from "../client";
import type { LessonRecord } from "../contract";
import { LABELS } from "./words";

type PreviewProps = { record: LessonRecord; markdown: string };

// Or a key pressed in any field would parse it again.
const Preview = memo(function Preview({ record, markdown }: PreviewProps): ReactNode {
  return (
    <Readme
      readme={{ ...record.readme, markdown }}
      loadMedia={(pictureId) => learningApi.picture(record.id, pictureId)}
      onOpenLink={(url) => window.open(url, "_blank", "noreferrer")}
    />
  );
});

type ReadmeFieldProps = {
  record: LessonRecord;
  value: string;
  error: string | undefined;
  onChange: (value: string) => void;
};

/** Shows the archive's own README before it takes the place of what was written. */
function Offer({ record, value, onChange }: ReadmeFieldProps): ReactNode {
  const [open, setOpen] = useState(false);
  const offered = record.offeredReadme;
  if (!offered || offered === value) return null;
  return (
    <>
      <Notice
        action={
          <Button size="sm" onClick={() => setOpen(true)}>
            查看
          </Button>
        }
      >
        ZIP 里的 README 和这里的项目说明不一样。
      </Notice>
      <Dialog
        open={open}
        onOpenChange={setOpen}
        size="lg"
        title="ZIP 里的 README"
        description="采用它，会替换掉现在的项目说明。保存之后生效，新加的图片也到那时才显示。"
        footer={
          <>
            <Button onClick={() => setOpen(false)}>取消</Button>
            <Button
              variant="primary"
              onClick={() => {
                setOpen(false);
                onChange(offered);
              }}
            >
              采用这一份
            </Button>
          </>
        }
      >
        <Preview record={record} markdown={offered} />
      </Dialog>
    </>
  );
}

/** The Markdown, beside what students will see of it. */
export function ReadmeField(props: ReadmeFieldProps): ReactNode {
  const { record, value, error, onChange } = props;
  const shown = useDeferredValue(value);
  return (
    <>
      <Offer {...props} />
      <div className="grid flex-1 grid-cols-2 gap-4">
        <Field
          label={LABELS.readme}
          error={error}
          hint="用 Markdown 写，不支持 HTML。图片可以是 ZIP 里的文件或 https 网址，新加的保存后才显示。"
        >
          <TextArea
            minRows={18}
            maxRows={18}
            className="grid flex-1 font-mono text-sm"
            value={value}
            onValueChange={onChange}
            placeholder="要做什么，分哪几步，做完还可以挑战什么"
          />
        </Field>
        <div className="flex min-w-0 flex-col gap-1.5">
          <p className="font-medium text-sm">预览</p>
          <section
            aria-label="预览"
            // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
            tabIndex={0}
            className="relative min-h-0 flex-1 basis-0 overflow-y-auto rounded-lg border px-4 py-3 contain-size"
          >
            <Preview record={record} markdown={shown} />
          </section>
        </div>
      </div>
    </>
  );
}
