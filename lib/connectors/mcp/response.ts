// Turns a server's reply into the Response that the SDK reads. Web streams cost more than a quick tool takes, so a reply
// goes through one only if it has more to say than its answer.
import { ReadableStream } from 'node:stream/web';
import { isJSONRPCResultResponse } from '@modelcontextprotocol/client';
import { type EventSourceMessage, createParser } from 'eventsource-parser';

type Chunks = AsyncIterableIterator<Uint8Array>;
type Head = { status: number; headers: Record<string, string> };

/** How long a server has to close what is over. */
export const FAREWELL_MS = 2000;

/** For a reply that is not a stream of events. */
export async function wholeResponse(chunks: Chunks, head: Head): Promise<Response> {
  const read = [];
  for await (const chunk of chunks) read.push(chunk);
  const text = new TextDecoder().decode(Buffer.concat(read));
  return withoutStream(head, text, () => JSON.parse(text));
}

export function streamResponse(chunks: Chunks, head: Head): Response {
  return new Response(ReadableStream.from(chunks) as BodyInit, head);
}

/** For the events that answer a request. If the result comes first, it is given as if the server had sent plain JSON. */
export async function eventsResponse(chunks: Chunks, head: Head, hangUp: () => void): Promise<Response> {
  const steps: Promise<IteratorResult<Uint8Array>>[] = [];
  const first = await firstResult(() => steps[steps.push(chunks.next()) - 1]!).catch(() => null);
  if (!first) return streamResponse(replay(steps, chunks), head);

  void drain(chunks, hangUp).catch(() => {});
  const headers = { ...head.headers, 'content-type': 'application/json' };
  return withoutStream({ ...head, headers }, first.text, () => first.message);
}

async function firstResult(
  next: () => Promise<IteratorResult<Uint8Array>>,
): Promise<{ text: string; message: object } | null> {
  let first: EventSourceMessage | undefined;
  // An event with no data only marks a place to resume from.
  const parser = createParser({ onEvent: (event) => event.data && (first ??= event) });
  const decoder = new TextDecoder();
  while (!first) {
    const { done, value } = await next();
    if (done) return null;
    parser.feed(decoder.decode(value, { stream: true }));
  }
  const { event = 'message', data: text } = first;
  const message: unknown = JSON.parse(text);
  return event === 'message' && isJSONRPCResultResponse(message) ? { text, message } : null;
}

/** The stream as it came, with any failure in its place, so that the SDK can resume it. */
function replay(steps: Promise<IteratorResult<Uint8Array>>[], rest: Chunks): Chunks {
  const chunks: Chunks = {
    next: () => steps.shift() ?? rest.next(),
    return: () => rest.return!(),
    [Symbol.asyncIterator]: () => chunks,
  };
  return chunks;
}

/** A socket is used again only once its reply has ended, and a server need not end it. */
async function drain(chunks: Chunks, hangUp: () => void): Promise<void> {
  const timer = setTimeout(hangUp, FAREWELL_MS).unref();
  while (!(await chunks.next()).done);
  clearTimeout(timer);
}

function withoutStream(head: Head, text: string, json: () => unknown): Response {
  return Object.assign(new Response(null, head), { text: async () => text, json: async () => json() });
}
