import { z } from 'zod';
import { validate } from '@/lib/base/validate';
import { downloadLog } from '@/lib/workspace/evidence/download-log';
import { logFiltersSchema } from '@/lib/workspace/evidence/log-query';
import { serveDownload } from '../serve-download';

const querySchema = logFiltersSchema.extend({ format: z.enum(['jsonl', 'csv']).default('jsonl') });

export async function GET(request: Request, { params }: { params: Promise<{ slug: string }> }): Promise<Response> {
  return serveDownload((await params).slug, (member) => {
    const { format, ...filters } = validate(querySchema, Object.fromEntries(new URL(request.url).searchParams));
    return downloadLog(member, format, filters);
  });
}
