import type { ReactNode } from "react";
import { LoadFailed, Loading } from "../../design";
import type { StreamState } from "../../host";

type StreamedProps<Data> = { stream: StreamState<Data>; children: (data: Data) => ReactNode };

/** A stream's latest value. Once it has failed, that value is stale and gives way to the error. */
export function Streamed<Data>({ stream, children }: StreamedProps<Data>): ReactNode {
  if (stream.error) return <LoadFailed error={stream.error} onRetry={stream.retry} />;
  return stream.data === undefined ? <Loading /> : children(stream.data);
}
