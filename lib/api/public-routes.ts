import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import { publicKeys } from '@/lib/audit/signing-keys';
import { json, newRoutes } from './routes';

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
    path: '/.well-known/jwks.json',
    operationId: 'publicKeys',
    tags: ['Public'],
    security: [],
    summary: 'Every public key that the gate has signed with',
    responses: { 200: json(z.object({ keys: z.array(z.record(z.string(), z.unknown())) }), 'A JWK Set') },
  }),
  async (context) => context.json({ keys: (await publicKeys()).keys.map((key) => ({ ...key })) }, 200),
);
