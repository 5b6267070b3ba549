import type { ReleaseJob, Work } from "../../../../host";

/** What became of a finished submission. Null once the work's own state says it better. */
export function submitted({ version: number }: ReleaseJob, work: Work | null): string | null {
  if (!work) return null;
  // The work may be a moment behind the job.
  switch (work.versions.find((version) => version.number === number)?.status ?? "pending") {
    case "pending":
      return `第 ${number} 版已提交。`;
    // Sending the same bytes again makes no new version, and ends here too.
    case "approved":
      return `这次提交的内容就是第 ${number} 版，它已经通过了审核。`;
    case "rejected":
    case "superseded":
      return null;
  }
}
