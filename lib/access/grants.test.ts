import { expect, test } from 'vitest';
import { allows, allowsSomewhere, grantSchema } from './grants';

test.each([
  ['*', 'billing.refund', null, true],
  ['billing.refund', 'billing.refund', 'eu', true],
  ['billing.refund', 'billing.refund_all', null, false],
  ['billing.*', 'billing.refund', null, true],
  ['billing.*', 'billingx.refund', null, false],
  ['project.*@p_4', 'project.delete', 'p_42', false],
  ['project.*@p_4*', 'project.delete', 'p_42', true],
  ['project.*@p_42', 'project.delete', null, false],
  ['project.*@p_42', 'project.delete', '*', false],
  ['mail.send@ada@example.com', 'mail.send', 'ada@example.com', true],
])('%s for %s in area %s: %s', (grant, scope, area, allowed) => {
  expect(allows([grant], scope, area)).toBe(allowed);
});

test('a grant for one area allows its scope somewhere', () => {
  expect(allowsSomewhere(['project.*@p_42'], 'project.delete')).toBe(true);
  expect(allowsSomewhere(['project.*@p_42'], 'billing.refund')).toBe(false);
});

test.each(['', '@p_42', 'billing.refund@', '*.refund', 'billing refund', 'a@*b'])('"%s" is not a grant', (grant) => {
  expect(grantSchema.safeParse(grant).success).toBe(false);
});
