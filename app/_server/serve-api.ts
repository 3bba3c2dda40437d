import { singleton } from '@/lib/base/singleton';

/** Under `countersign start` the API is answered before Next sees the request. This serves it under plain `next dev`. */
export async function serveApi(request: Request): Promise<Response> {
  const { createApi } = await import('@/lib/api/app');
  const { serveMcp } = await import('@/lib/mcp/serve-mcp');
  return singleton('api', () => createApi(serveMcp)).fetch(request);
}
