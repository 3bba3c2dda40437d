import { findMember } from '@/app/_server/viewer';
import { isStorable } from '@/lib/base/strict-json';
import { noteOpening } from '@/lib/insights/note-opening';

/** A route, not a server action, because Next would make Approve wait its turn behind an action. */
export async function POST(
  _request: Request,
  { params }: { params: Promise<{ slug: string; id: string }> },
): Promise<Response> {
  const { slug, id } = await params;
  const member = await findMember(slug);
  if (!member || !isStorable(id)) return new Response(null, { status: 404 });
  await noteOpening(member, id);
  return new Response(null, { status: 204 });
}
