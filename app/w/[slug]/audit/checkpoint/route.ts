import { latestCheckpoint } from '@/lib/audit/checkpoints';
import { GateError } from '@/lib/base/errors';
import { readAsAuditor } from '@/lib/workspace/evidence/read-as-auditor';
import { jsonDownload, serveDownload } from '../serve-download';

export async function GET(_request: Request, { params }: { params: Promise<{ slug: string }> }): Promise<Response> {
  const { slug } = await params;
  return serveDownload(slug, async (member) => {
    const checkpoint = await readAsAuditor(member, latestCheckpoint);
    if (!checkpoint) throw new GateError('not_found', 'Nothing has been sealed yet.');
    return jsonDownload(`${slug}-checkpoint-${checkpoint.sequence}`, checkpoint);
  });
}
