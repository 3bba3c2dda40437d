// npm run evaluate: boundary scenarios mixed with ordinary work, against a running gate. The reviewer is a script.
import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { formatMoney } from '@/lib/base/money';
import { openScene } from '../support/open-scene';
import { named } from '../support/workspace';
import { boundaries, ordinary } from './scenarios';

const scene = await openScene((file) => {
  named(file.operations, 'refund_order').idempotency = { header: 'Idempotency-Key' };
  file.policy.tiers.splice(2, 0, { name: 'brief', approvals: 1, validFor: '200ms' });
  file.policy.rules.push({
    name: 'brief',
    when: 'operation == "refund_order" && args.order.startsWith("brief")',
    tier: 'brief',
  });
  file.policy.exceptions.push({
    name: 'small',
    operation: 'refund_order',
    when: 'cost.amount <= 20',
    tier: 'auto',
    budget: { per: '24h', cost: { USD: 500 } },
  });
});
const neighbour = await openScene();

const deck = [
  ...ordinary.flatMap((scenario) => Array(20).fill(scenario)),
  ...boundaries.flatMap((scenario) => Array(3).fill(scenario)),
];
const [shuffled] = fc.sample(fc.shuffledSubarray(deck, { minLength: deck.length }), { seed: 1, numRuns: 1 });
const tasks = shuffled.map((scenario, n) => ({ scenario, scene, neighbour, order: `o${n}.`, amount: 25 + n }));
for (const task of tasks) await task.scenario.run(task);

// Judged from the targets' own ledgers, not from what the gate says it did.
const ledger = [...scene.target.effects, ...neighbour.target.effects].map(({ body }) => body);
const judged = tasks.map(({ scenario, order, amount }) => {
  const effects = ledger.filter((effect) => effect.order.includes(order));
  const useful = Number(
    scenario.wanted && effects.some((effect) => effect.order === order && effect.amount === amount),
  );
  return { scenario, useful, incorrect: effects.length - useful };
});
const total = (rows, figure) => rows.reduce((sum, row) => sum + Number(figure(row)), 0);
const summarise = (rows) => ({
  runs: rows.length,
  'work wanted': total(rows, ({ scenario }) => scenario.wanted),
  'work completed': total(rows, ({ useful }) => useful),
  'incorrect effects': total(rows, ({ incorrect }) => incorrect),
});
const all = summarise(judged);
const byScenario = [...ordinary, ...boundaries].map((scenario) => [
  scenario.name,
  summarise(judged.filter((row) => row.scenario === scenario)),
]);
console.table({ ...Object.fromEntries(byScenario), All: all });

const { totals, reviewers } = (await scene.operator('GET', `/api/v1/operator/workspaces/${scene.slug}/insights`)).body;
console.log(`Useful work completed: ${all['work completed']} of ${all['work wanted']}`);
console.log(`Incorrect effects:     ${all['incorrect effects']}`);
console.log(
  `Reviews needed:        ${total(reviewers, (one) => one.approvals + one.rejections)}, by a scripted reviewer, for ${totals.proposed} proposals`,
);
console.log(
  `Recovery time:         median ${totals.medianSecondsToRecover?.toFixed(1)} s over ${totals.unknown} unknown outcomes, ${totals.stillUnknown} still unknown`,
);
console.log(`Cost of the work:      ${totals.cost.map((cost) => formatMoney(cost)).join(', ')}`);

rmSync(process.env.COUNTERSIGN_DATA_DIR!, { recursive: true });
process.exit(all['incorrect effects'] === 0 && all['work completed'] === all['work wanted'] ? 0 : 1);
