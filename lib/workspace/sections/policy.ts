import { theOperator } from '@/lib/audit/record-event';
import { type Policy, policySchema } from '@/lib/policy/policy';
import { loadPolicy, savePolicy } from '@/lib/policy/versions';
import type { Section } from './section';

export const policy: Section<Policy> = {
  schema: policySchema,

  async apply(tx, wanted) {
    const version = await savePolicy(tx, wanted, theOperator, 'From the workspace file');
    return version === null ? [] : [{ name: `version ${version}`, change: 'added' }];
  },

  export: async (tx) => (await loadPolicy(tx)).policy,
};
