import { isDeepStrictEqual } from 'node:util';
import { type Entry, type EntryList, checked, entryLists } from './edit';
import type { Policy, Tier } from './policy';

/** The smallest things that a policy is compared and merged by. */
export type Part = { kind: EntryList | 'defaults' | 'order'; name: string };
export type PartValue = Entry | Policy['defaults'] | string[];

/** A side is null where the part does not exist. */
export type PolicyChange = Part & { before: PartValue | null; after: PartValue | null };

const keyOf = ({ kind, name }: Part): string => `${kind} ${name}`;

export function policyChanges(before: Policy, after: Policy): PolicyChange[] {
  const [was, is] = [partsOf(before), partsOf(after)];
  return [...new Map([...was, ...is])].flatMap(([key, { kind, name }]) => {
    const change = { kind, name, before: was.get(key)?.value ?? null, after: is.get(key)?.value ?? null };
    return isDeepStrictEqual(change.before, change.after) ? [] : [change];
  });
}

/** The parts that both sides changed, and not in the same way. `before` is theirs and `after` is mine. */
export function clashes(base: Policy, mine: Policy, theirs: Policy): PolicyChange[] {
  const changedBy = [mine, theirs].map((side) => new Set(policyChanges(base, side).map(keyOf)));
  return policyChanges(theirs, mine).filter((change) => changedBy.every((keys) => keys.has(keyOf(change))));
}

/** Makes my changes again on their version. `prefer` settles the clashes. */
export function merge(base: Policy, mine: Policy, theirs: Policy, prefer: 'mine' | 'theirs'): Policy {
  const parts = partsOf(theirs);
  const yielded = new Set(prefer === 'theirs' ? clashes(base, mine, theirs).map(keyOf) : []);
  for (const change of policyChanges(base, mine).filter((part) => !yielded.has(keyOf(part)))) {
    if (change.after) parts.set(keyOf(change), { ...change, value: change.after });
    else parts.delete(keyOf(change));
  }

  const valuesOf = (kind: Part['kind']): PartValue[] =>
    [...parts.values()].filter((part) => part.kind === kind).map(({ value }) => value);
  const order = valuesOf('order')[0] as string[];
  // A tier that only the other side's order knows goes last among those that need as many approvals.
  const place = ({ name }: Tier): number => (order.includes(name) ? order.indexOf(name) : order.length);
  return checked({
    tiers: (valuesOf('tiers') as Tier[]).toSorted((a, b) => a.approvals - b.approvals || place(a) - place(b)),
    defaults: valuesOf('defaults')[0],
    exceptions: valuesOf('exceptions'),
    rules: valuesOf('rules'),
  });
}

function partsOf(policy: Policy): Map<string, Part & { value: PartValue }> {
  const parts: (Part & { value: PartValue })[] = [
    ...entryLists.flatMap((kind) => policy[kind].map((value) => ({ kind, name: value.name, value }))),
    { kind: 'order', name: '', value: policy.tiers.map(({ name }) => name) },
    { kind: 'defaults', name: '', value: policy.defaults },
  ];
  return new Map(parts.map((part) => [keyOf(part), part]));
}
