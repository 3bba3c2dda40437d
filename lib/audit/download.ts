import { log } from '@/lib/base/log';

const contentTypes = { jsonl: 'application/x-ndjson', csv: 'text/csv', json: 'application/json' } as const;

export type Download = {
  name: string;
  format: keyof typeof contentTypes;
  chunks: AsyncIterator<string> | Iterator<string>;
};

/** Streams a file, making each chunk only when the reader has taken the last. A failure breaks the connection. */
export function downloadResponse({ name, format, chunks }: Download): Response {
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      try {
        const { done, value } = await chunks.next();
        if (done) controller.close();
        else controller.enqueue(Buffer.from(value));
      } catch (error) {
        log.error({ err: error, name }, 'A download failed');
        controller.error(new Error('The gate could not finish this download.'));
      }
    },
  });
  const headers = {
    'content-type': `${contentTypes[format]}; charset=utf-8`,
    'content-disposition': `attachment; filename="${name}.${format}"`,
    'cache-control': 'no-store',
  };
  return new Response(body, { headers });
}
