import type { MemberRef } from '@/lib/access/standing';
import { approve } from '@/lib/proposals/review/approve';
import { typedConfirmation } from '@/lib/proposals/review/confirmation';
import { reject } from '@/lib/proposals/review/reject';
import { withdraw } from '@/lib/proposals/review/withdraw';
import { sharedGate, sql } from './gate';
import { startTarget } from './target';
import { type WorkspaceFile, createWorkspace } from './workspace';

/** A member, who calls the use cases behind the console's server actions and types what a tier asks for. */
function reviewer(ref: MemberRef) {
  const shown = ({ id, actionHash }) => ({ proposalId: id, actionHash });
  const typed = ({ action }) =>
    action && typedConfirmation({ ...action, recipientCount: action.recipients.length }).answer;
  return {
    ...ref,
    approve: (proposal, more = {}) => approve(ref, { ...shown(proposal), typed: typed(proposal), ...more }),
    reject: (proposal, comment?: string) => reject(ref, { ...shown(proposal), comment }),
    withdraw: (proposal) => withdraw(ref, shown(proposal)),
  };
}

/** A fresh workspace and target on the shared gate. Ada is the admin and owns the agents; Dee is an auditor. */
export async function openScene(change?: (file: WorkspaceFile) => unknown) {
  const gate = await sharedGate();
  const target = await startTarget();
  const workspace = await createWorkspace(gate, target.url, change);
  const [{ id: workspaceId }] = await sql('SELECT id FROM workspaces WHERE slug = $1', [workspace.slug]);
  const members = await sql('SELECT id, name FROM members WHERE workspace_id = $1', [workspaceId]);
  const [ada, ben, cy, dee] = ['Ada', 'Ben', 'Cy', 'Dee'].map((name) =>
    reviewer({ workspaceId, memberId: members.find((member) => member.name === name)?.id }),
  );
  const events = (proposal: { id: string }) =>
    sql('SELECT * FROM events WHERE proposal_id = $1 ORDER BY id', [proposal.id]);
  return { ...workspace, gate, target, workspaceId, ada, ben, cy, dee, events };
}

export type Scene = Awaited<ReturnType<typeof openScene>>;
