import { stepsOf } from '@/lib/action/plan';
import { asksTarget } from '@/lib/operations/resolve/resolve-action';
import type { Candidate } from '../intake/draft';
import type { Command } from '../transitions/commands';
import type { Propose } from '../transitions/propose';
import { hashesOf } from '../transitions/repeats';
import type { Body, State } from '../transitions/state';
import { samenessOf } from '../transitions/undo';

/** An execution with more effects than this is not loaded whole between two of them. */
const MOST_EFFECTS_LOADED = 16;

/** What a batch's commands name, and so what the store must lock and load. */
export type Wanted = {
  /** The agents for whom a proposal may be made, in the order in which they are locked. */
  proposers: string[];
  proposalIds: string[];
  memberIds: string[];
  operationNames: string[];
  proposes: Propose[];
  /** The actions that are being proposed, and each of their steps. */
  twins: Twin[];
  candidates: Candidate[];
  /** Those that may be decided afresh with the same action. */
  reconsideredIds: string[];
  needsBacklog: boolean;
  /** Bodies that came with a call. They were rehashed when it was claimed. */
  knownBodies: Map<string, Body>;
  /** The operator revokes without opening the body, whose secrets may be under a key that has just been replaced. */
  needsBodies: boolean;
  partialIds: string[];
  effectIds: string[];
  /** The operations that calls were made with. */
  calledVersions: Version[];
};

export type Version = { operationId: string; operationVersion: number };

export type Twin = { agentId: string; argumentsHash: string; mayRepeat: boolean };

const distinct = <Item>(items: (Item | undefined | false)[]): Item[] => [...new Set(items)].filter(Boolean) as Item[];

export function candidateOf(command: Command): Candidate | undefined {
  return 'candidate' in command ? command.candidate : undefined;
}

export function proposerOf(command: Command): string | undefined {
  return command.kind === 'propose' ? command.agentId : candidateOf(command)?.action.agentId;
}

function twinsOf(command: Command): Twin[] {
  const agentId = proposerOf(command)!;
  if (command.kind === 'undo') {
    return hashesOf(samenessOf(command.candidate)).map((argumentsHash) => ({
      agentId,
      argumentsHash,
      mayRepeat: false,
    }));
  }
  if (command.kind !== 'propose' || !command.prepared || 'refusal' in command.prepared) return [];
  return hashesOf(command.prepared).map((argumentsHash, index) => ({
    agentId,
    argumentsHash,
    mayRepeat: index === 0 && command.key === null,
  }));
}

/** A read waits for nothing but a slot. With one for each of `many`, no backlog can keep it from starting. */
function startsAtOnce({ candidate }: Propose, many: number, freeSlots: State['freeSlots']): boolean {
  const operation = candidate?.action.impact === 'read' ? candidate.operation : null;
  if (!operation || Array.isArray(operation) || !operation.connection || asksTarget(operation)) return false;
  return freeSlots !== null && freeSlots(operation.connection) >= many;
}

export function wantedBy(commands: Command[], freeSlots: State['freeSlots'] = null): Wanted {
  const knownBodies = new Map<string, Body>();
  const needWhole = new Set<string>();
  const proposalIds = commands.flatMap((command) => {
    const ids =
      command.kind === 'approveTogether' ? command.proposals.map((shown) => shown.proposalId) : [command.proposalId];
    const body = 'call' in command ? command.call.body : command.kind === 'takeUp' && command.body;
    if (body) knownBodies.set(ids[0]!, body);
    const isLong =
      body && stepsOf(body.action).reduce((sum, { effects }) => sum + effects.length, 0) > MOST_EFFECTS_LOADED;
    const mayEndIt =
      command.kind === 'recordCheck' || (command.kind === 'recordSend' && command.sent.outcome !== 'applied');
    if (!isLong || mayEndIt) for (const id of ids) needWhole.add(id!);
    return ids;
  });
  const proposes = commands.filter((command) => command.kind === 'propose');
  return {
    proposers: distinct(commands.map(proposerOf)).sort(),
    // PostgreSQL refuses NUL, and no id holds one.
    proposalIds: distinct(proposalIds).filter((id) => !id.includes('\0')),
    memberIds: distinct(commands.map((command) => 'memberId' in command && command.memberId)),
    operationNames: distinct(commands.flatMap((command) => ('operation' in command ? command.operation : []))),
    proposes,
    twins: commands.flatMap(twinsOf),
    candidates: distinct(commands.map(candidateOf)),
    reconsideredIds: distinct(commands.map((command) => command.kind === 'reconsider' && command.proposalId)),
    needsBacklog:
      proposes.some((one) => one.intent.executeOnApproval && !startsAtOnce(one, commands.length, freeSlots)) ||
      commands.some((command) => command.kind === 'execute' && command.belief),
    knownBodies,
    needsBodies: commands.some(({ kind }) => kind !== 'revoke'),
    partialIds: [...knownBodies.keys()].filter((id) => !needWhole.has(id)),
    effectIds: distinct(commands.map((command) => 'call' in command && command.call.effect.id)),
    calledVersions: commands
      .flatMap((command) => ('call' in command ? command.call.operation : []))
      .map(({ id, version }) => ({ operationId: id, operationVersion: version })),
  };
}
