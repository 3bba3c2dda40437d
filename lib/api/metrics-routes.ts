import { createRoute } from '@hono/zod-openapi';
import { Gauge, Registry, collectDefaultMetrics } from 'prom-client';
import { z } from 'zod';
import { singleton } from '@/lib/base/singleton';
import { readVitalSigns } from '@/lib/insights/vital-signs';
import { newRoutes, operatorOnly, operatorSecurity, problems } from './routes';

const workspaceGauges = [
  ['pending', 'pending_proposals', 'Proposals that wait for approval'],
  ['unknownEffects', 'unknown_effects', 'Effects whose outcome is unknown'],
  ['needingPeople', 'executions_needing_people', 'Executions that only a person can settle'],
  ['overdueSeconds', 'execution_overdue_seconds', 'How long the oldest due execution has waited for a worker'],
  ['sealingLagSeconds', 'sealing_lag_seconds', 'The age of the oldest event that is not sealed'],
] as const;

/** Started by the first scrape, so that a gate which nobody watches does not sample itself. */
function processMetrics(): Registry {
  return singleton('process metrics', () => {
    const register = new Registry();
    collectDefaultMetrics({ register });
    return register;
  });
}

async function gateMetrics(): Promise<Registry> {
  const { queueAgeSeconds, workspaces } = await readVitalSigns();
  const registry = new Registry();
  const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
    new Gauge({ name: `countersign_${name}`, help, labelNames, registers: [registry] });

  gauge('queue_age_seconds', 'How long the oldest due job has waited for a worker').set(queueAgeSeconds);
  for (const [sign, name, help] of workspaceGauges) {
    const metric = gauge(name, help, 'workspace');
    for (const signs of workspaces) metric.labels(signs.slug).set(signs[sign]);
  }
  const toDecide = gauge('time_to_decide_seconds', "From proposal to people's decision", 'workspace', 'quantile');
  for (const { slug, secondsToDecide } of workspaces) {
    if (!secondsToDecide) continue;
    toDecide.labels(slug, '0.5').set(secondsToDecide[0]);
    toDecide.labels(slug, '0.95').set(secondsToDecide[1]);
  }
  return registry;
}

export const metricsRoutes = newRoutes();

metricsRoutes.openapi(
  createRoute({
    tags: ['Operator'],
    security: operatorSecurity,
    middleware: [operatorOnly],
    method: 'get',
    path: '/api/v1/operator/metrics',
    operationId: 'metrics',
    summary: 'Metrics for Prometheus',
    responses: {
      200: { description: "Prometheus's text format", content: { 'text/plain': { schema: z.string() } } },
      ...problems('unauthenticated', 'not_found'),
    },
  }),
  async (context) => {
    const registry = Registry.merge([await gateMetrics(), processMetrics()]);
    return context.text(await registry.metrics(), 200, { 'content-type': registry.contentType });
  },
);
