import { findMember } from '@/app/_server/viewer';
import type { MemberRef } from '@/lib/access/standing';
import { type Download, downloadResponse } from '@/lib/audit/download';
import { errorStatuses, isGateError } from '@/lib/base/errors';

/** For a download's route. As on the pages, whoever may not have it finds nothing there. */
export async function serveDownload(slug: string, load: (member: MemberRef) => Promise<Download>): Promise<Response> {
  const notFound = new Response('Not found. Are you signed in as an admin or an auditor?', { status: 404 });
  const member = await findMember(slug);
  if (!member) return notFound;
  try {
    return downloadResponse(await load(member));
  } catch (error) {
    if (!isGateError(error)) throw error;
    return error.code === 'forbidden' ? notFound : new Response(error.message, { status: errorStatuses[error.code] });
  }
}

export function jsonDownload(name: string, document: unknown): Download {
  return { name, format: 'json', chunks: [`${JSON.stringify(document, null, 2)}\n`].values() };
}
