import { setTimeout as sleep } from 'node:timers/promises';
import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import { publicKeys } from '@/lib/audit/signing-keys';
import { phase } from '@/lib/base/drain';
import { GateError } from '@/lib/base/errors';
import { database } from '@/lib/db/database';
import { json, newRoutes, problems } from './routes';

const DATABASE_ANSWERS_WITHIN_MS = 3000;

function databaseAnswers(): Promise<boolean> {
  const answer = database()
    .pool.query('SELECT 1')
    .then(
      () => true,
      () => false,
    );
  return Promise.race([answer, sleep(DATABASE_ANSWERS_WITHIN_MS, false, { ref: false })]);
}

export const publicRoutes = newRoutes();

publicRoutes.openapi(
  createRoute({
    method: 'get',
    path: '/api/health',
    operationId: 'health',
    tags: ['Public'],
    security: [],
    summary: 'Answers once the gate is migrated and serving',
    responses: { 200: json(z.object({ status: z.literal('ok') }), 'Serving') },
  }),
  (context) => context.json({ status: 'ok' as const }, 200),
);

publicRoutes.openapi(
  createRoute({
    method: 'get',
    path: '/api/ready',
    operationId: 'ready',
    tags: ['Public'],
    security: [],
    summary: 'Whether a load balancer should send requests to this instance',
    responses: { 200: json(z.object({ status: z.literal('ready') }), 'Ready'), ...problems('unavailable') },
  }),
  async (context) => {
    if (phase() !== 'serving') throw new GateError('unavailable', 'This instance is stopping.');
    if (!(await databaseAnswers())) throw new GateError('unavailable', 'The database does not answer.');
    return context.json({ status: 'ready' as const }, 200);
  },
);

publicRoutes.openapi(
  createRoute({
    method: 'get',
    path: '/.well-known/jwks.json',
    operationId: 'publicKeys',
    tags: ['Public'],
    security: [],
    summary: 'Every public key that the gate has signed with',
    responses: { 200: json(z.object({ keys: z.array(z.record(z.string(), z.unknown())) }), 'A JWK Set') },
  }),
  async (context) => context.json({ keys: (await publicKeys()).keys.map((key) => ({ ...key })) }, 200),
);
