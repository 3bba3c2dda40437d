import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Action } from '@/lib/action/action';
import { GateError, isGateError } from '@/lib/base/errors';
import type { Agent, Member } from '@/lib/db/generated/client';
import { inWorkspace } from '@/lib/db/transaction';
import { type LoadedOperation, listOperations } from '@/lib/operations/load-operation';
import { asksTarget } from '@/lib/operations/resolve/resolve-action';
import type { Decision } from '@/lib/policy/decision';
import { evaluate } from '@/lib/policy/evaluate';
import type { PolicyVersion } from '@/lib/policy/policy';
import { loadPolicy } from '@/lib/policy/versions';
import { whyAgentCannot, whyTooFew } from '@/lib/proposals/authority';
import { isRunByAgent, prepare, resolveDraft } from '@/lib/proposals/intake/draft';
import { asAction } from '@/lib/proposals/intake/request';
import { inputsOf } from '@/lib/proposals/transitions/decide';
import { requireWorkspaceId } from '../find-workspace';
import type { Rehearsal, Rehearsed } from './rehearsal';

type Call = { operation: string; arguments?: unknown };

type Snapshot = {
  agent: Agent & { owner: Member };
  members: Member[];
  operations: LoadedOperation[];
  current: PolicyVersion;
  now: Date;
};

const unused = { actions: 0, count: 0, cost: 0 };

/** What policy would do with each call, as the agent's first of the day. It stores nothing and asks no target. */
export async function rehearseCalls(slug: string, agentName: string, calls: Call[]): Promise<Rehearsal> {
  const snapshot = await inWorkspace(await requireWorkspaceId(slug), 'none', async (tx): Promise<Snapshot> => {
    const agent = await tx.db.agent.findFirst({ where: { name: agentName, active: true }, include: { owner: true } });
    if (!agent) throw new GateError('not_found', `There is no agent named "${agentName}".`);
    const members = await tx.db.member.findMany({ where: { active: true } });
    return { agent, members, operations: await listOperations(tx), current: await loadPolicy(tx), now: tx.now };
  });

  const results: Rehearsed[] = [];
  for (const call of calls) {
    results.push(
      await rehearseCall(call, snapshot).catch((error: unknown) => {
        if (!isGateError(error)) throw error;
        return { outcome: 'denied', reason: error.message, summary: call.operation };
      }),
    );
    await nextTurn();
  }
  return {
    operations: snapshot.operations.map(({ name, definition }) => ({ name, input: definition.input })),
    results,
  };
}

async function rehearseCall(call: Call, snapshot: Snapshot): Promise<Rehearsed> {
  const { agent, members, operations, current, now } = snapshot;
  const { request, names } = asAction(call);
  const each = [names].flat().map((wanted) => {
    const found = operations.find(({ name }) => name === wanted);
    if (!found) throw new GateError('unknown_operation', `There is no operation named ${wanted}`);
    return found;
  });
  const operation = Array.isArray(names) ? each : each[0]!;
  if (Array.isArray(operation) && isRunByAgent(operation)) {
    throw new GateError('invalid_request', 'The steps of a plan are run by the gate');
  }
  if (each.some(asksTarget)) return { outcome: 'skipped', reason: 'It would ask a target', summary: call.operation };

  const prepared = await prepare(operation, request.arguments, agent.id);
  const { action } = await resolveDraft(operation, prepared, { workspaceId: agent.workspaceId, agentId: agent.id });
  const { exceptions } = current.policy;
  const decideWith = (usable: typeof exceptions): Decision => {
    const budgets = Object.fromEntries(usable.map(({ name, budget }) => [name, { ...unused, per: budget.per }]));
    const fresh = { recent: { operation: unused, agent: unused }, at: now.toISOString(), budgets };
    const inputs = inputsOf(action, agent.name);
    return evaluate(current, { ...inputs, ...fresh, steps: inputs.steps?.map((step) => ({ ...step, ...fresh })) });
  };
  const resultOf = (decision: Decision): Rehearsed => {
    const denial =
      whyAgentCannot(agent, action, now) ??
      decision.denial ??
      whyTooFew(members, { steps: null, ...action, askedBy: null, agent, decision }, now);
    const outcome = denial ? 'denied' : decision.approvalsRequired > 0 ? 'waits' : 'passes';
    return { outcome, reason: denial ?? reasonFor(action, decision), summary: action.summary };
  };

  const decision = decideWith(exceptions);
  const drawn = exceptions.find(({ name }) => name === decision.exception);
  if (drawn?.budget.actions === undefined) return resultOf(decision);
  const { outcome: otherwise } = resultOf(decideWith(exceptions.filter((other) => other !== drawn)));
  return {
    ...resultOf(decision),
    budget: { exception: drawn.name, per: drawn.budget.per, actions: drawn.budget.actions, otherwise },
  };
}

function reasonFor({ labels, details }: Action, { steps, matchedRules }: Decision): string {
  const parts = details.find(({ show }) => show === 'command')?.value as
    { parts?: { worst: boolean; why: string }[] } | undefined;
  const kinds = labels.filter((label) => label.startsWith('kind:')).map((label) => label.slice('kind:'.length));
  if (matchedRules.length > 0) return `Rule ${matchedRules.join(', ')}`;
  if (kinds.length > 0) return kinds.join(' and ');
  const why = labels.includes('not-understood')
    ? (parts?.parts?.find(({ worst }) => worst)?.why ?? 'Not understood')
    : steps[0]!;
  return why.replace(/\.$/, '');
}
