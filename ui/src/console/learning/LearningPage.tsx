import { useMutation, useQuery } from "@tanstack/react-query";
import { BookOpen, Upload } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, EmptyState, Loaded, Page, toast } from "../../design";
import { learningApi } from "../client";
import type { LessonRecord } from "../contract";
import { LessonDialog } from "./LessonDialog";
import { LessonList } from "./LessonList";
import { UploadDialog } from "./UploadDialog";

export function LearningPage(): ReactNode {
  const lessons = useQuery({ queryKey: ["lessons"], queryFn: learningApi.list });
  const [open, setOpen] = useState<LessonRecord | "upload" | null>(null);
  const close = () => setOpen(null);
  const edit = useMutation({
    mutationFn: learningApi.read,
    onSuccess: (record) => setOpen((now) => now ?? record),
    onError(error) {
      toast.error(error);
      void lessons.refetch();
    },
  });

  return (
    <Page
      wide
      title="学习项目"
      description="发布的项目会按这里的顺序出现在“AI 学习”里，全校都能看到。拖动一行可以调整顺序。"
      action={
        <Button variant="primary" icon={Upload} onClick={() => setOpen("upload")}>
          上传项目
        </Button>
      }
    >
      <Loaded query={lessons}>
        {(stored) =>
          stored.length > 0 ? (
            <LessonList stored={stored} onEdit={edit.mutate} />
          ) : (
            <EmptyState
              icon={BookOpen}
              title="还没有学习项目"
              description="把一个项目的文件夹压缩成 ZIP 传上来，学生就能照着做。"
              action={<Button onClick={() => setOpen("upload")}>上传第一个</Button>}
            />
          )
        }
      </Loaded>
      {open === "upload" && <UploadDialog onUploaded={setOpen} onClose={close} />}
      {open && open !== "upload" && <LessonDialog opened={open} onClose={close} />}
    </Page>
  );
}
