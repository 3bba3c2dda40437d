/** How the audit pages group events. */
export const categories = {
  review: 'Proposals and decisions',
  execution: 'Executions',
  refusal: 'Refused attempts',
  'sign-in': 'Sign-ins',
  admin: 'Admin changes',
  evidence: 'Exports and purges',
} as const;

export type Category = keyof typeof categories;

export function categoryOf(type: string): Category {
  if (type.endsWith('refused') || type === 'proposal.denied') return 'refusal';
  if (/^(proposal|approval)\./.test(type)) return 'review';
  if (/^(execution|effect|attempt)\./.test(type)) return 'execution';
  if (type.startsWith('member.signed_')) return 'sign-in';
  return type === 'audit.exported' || type === 'retention.purged' ? 'evidence' : 'admin';
}
