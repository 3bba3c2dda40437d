import { loadReceipt } from '@/lib/workspace/evidence/load-record';
import { jsonDownload, serveDownload } from '../../../serve-download';

type Context = { params: Promise<{ slug: string; id: string }> };

export async function GET(_request: Request, { params }: Context): Promise<Response> {
  const { slug, id } = await params;
  return serveDownload(slug, async (member) => jsonDownload(`${id}-receipt`, await loadReceipt(member, id)));
}
