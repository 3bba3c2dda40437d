import { isGateError } from '@/lib/base/errors';
import { inPipeline } from '@/lib/db/pipeline';
import type { Sql } from '@/lib/db/sql-tx';
import type { OperationDefinition } from '@/lib/operations/definition/definition';
import { type LoadedOperation, loadOperation } from '@/lib/operations/load-operation';
import { type Caller, propose } from '../intake/propose';
import type { FullProposal } from '../public-form';
import { type GateCall, SHARED_OPERATIONS, type ToolCall, toGateCall } from './tool-call';
import { type Use, keyOf } from './use';

export type Asked = { permitted: boolean; form: GateCall['form']; proposal: FullProposal };

/** Most calls are of these, which are proposed under their own names without first seeing what is offered. */
const COMMON_TOOLS = ['Bash', 'Read', 'Edit', 'Write', 'Glob', 'Grep'];

/** Proposes a tool call, and executes it in the same commit if it needs nobody. Only that one reply is `permitted`. */
export async function askForTool(agent: Caller, use: Use & ToolCall): Promise<Asked> {
  const ask = async (offered: OperationDefinition[] | null): Promise<Asked> => {
    const { form, ...call } = toGateCall(use, offered);
    const { proposal, permitted } = await propose(agent, { ...call, runId: use.runId }, keyOf(use).key, {
      permit: true,
    });
    return { permitted: permitted === true, form, proposal };
  };
  try {
    if (COMMON_TOOLS.includes(use.tool)) return await ask(null);
  } catch (error) {
    // An admin's own operation of this name may take the tool's input and nothing more, and so may an earlier try.
    if (!isGateError(error, 'invalid_arguments', 'idempotency_key_reused')) throw error;
  }
  return ask(await operationsFor(agent, use.tool));
}

/** Granted or not: an agent that lacks the grant for an admin's own operation must not fall back on the pack's. */
async function operationsFor({ workspaceId }: Caller, tool: string): Promise<OperationDefinition[]> {
  const read = (sql: Sql): Promise<(LoadedOperation | null)[]> =>
    Promise.all(
      [tool, ...SHARED_OPERATIONS].map((name) => loadOperation({ sql, workspace: { id: workspaceId } }, { name })),
    );
  const operations = await inPipeline(workspaceId, 'none', read, (_tx, found) => found);
  return operations.flatMap((operation) => (operation?.status === 'active' ? operation.definition : []));
}
