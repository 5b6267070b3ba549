import { useQuery } from "@tanstack/react-query";
import { useObjectUrl } from "../../../design";
import { download } from "../../../host";

type AttachmentUrl = { url: string | undefined; missing: boolean };

/** Reads a stored image while something shows it. With a null id it reads nothing. */
export function useAttachmentUrl(projectId: string, attachmentId: string | null): AttachmentUrl {
  const { data, isError } = useQuery({
    queryKey: ["attachments.read", projectId, attachmentId],
    queryFn: async () =>
      new Blob([
        await download("attachments.read", { projectId, attachmentId: attachmentId ?? "" }),
      ]),
    enabled: attachmentId !== null,
    staleTime: Number.POSITIVE_INFINITY,
    // Images are large, and reading one again is cheap.
    gcTime: 0,
  });
  return { url: useObjectUrl(data), missing: isError };
}
