import { HTTPException } from 'hono/http-exception';
import type { ClientErrorStatusCode } from 'hono/utils/http-status';

export function demand(condition: unknown, message: string, status: ClientErrorStatusCode = 422): asserts condition {
  if (!condition) throw new HTTPException(status, { message });
}

export function find<Found>(table: Record<string, Found>, id: string): Found {
  demand(Object.hasOwn(table, id), `There is no ${id}`, 404);
  return table[id] as Found;
}
