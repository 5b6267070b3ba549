export type Sent = { done: number; total: number };

type Upload = {
  method: string;
  headers: Headers;
  /** The browser reads it from the disk as it goes, whatever its size. */
  body: Blob;
  signal: AbortSignal | undefined;
  onProgress: (sent: Sent) => void;
};

/** `fetch` for a file, with progress: that of `fetch` itself needs HTTP/2, and so HTTPS. */
export function upload(
  url: URL,
  { method, headers, body, signal, onProgress }: Upload,
): Promise<Response> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open(method, url);
    for (const [name, value] of headers) request.setRequestHeader(name, value);
    request.upload.onprogress = ({ loaded }) => onProgress({ done: loaded, total: body.size });
    request.onloadend = () => {
      const { status, responseText } = request;
      if (status === 0) reject(new Error("The connection ended without a reply"));
      else resolve(new Response(responseText || null, { status }));
    };
    signal?.addEventListener("abort", () => request.abort());
    request.send(body);
  });
}
