import type { Money } from '@/lib/base/money';

type Facts = { resourceCount: number; recipientCount: number; cost: Money | null };

export type TypedConfirmation = { fact: 'count' | 'cost' | 'recipients'; answer: string; label: string };

/** What a typed confirmation asks for: the figure that says most about this action. */
export function typedConfirmation({ resourceCount, recipientCount, cost }: Facts): TypedConfirmation {
  const ask = (fact: TypedConfirmation['fact'], answer: string, what: string): TypedConfirmation => ({
    fact,
    answer,
    label: `Type ${answer} to confirm ${what}`,
  });
  if (resourceCount <= 1 && cost && Number(cost.amount) > 0)
    return ask('cost', cost.amount, `the cost in ${cost.currency}`);
  if (resourceCount <= 1 && recipientCount > 1)
    return ask('recipients', String(recipientCount), 'the number of recipients');
  return ask('count', String(resourceCount), 'the number of resources');
}

/** Forgives a currency sign, thousands set apart by commas or spaces, and trailing zeros. */
export function isConfirmed(typed: string | undefined, { answer }: TypedConfirmation): boolean {
  const figure = (typed ?? '')
    .replace(/\p{Sc}/u, '')
    .trim()
    .replace(/[, ](?=\d{3}(\D|$))/g, '');
  return /^\d+(\.\d+)?$/.test(figure) && Number(figure) === Number(answer);
}
