import { z } from 'zod';
import type { Change } from '@/lib/access/change';
import { theOperator } from '@/lib/audit/record-event';
import { type EndpointFields, MOST_ENDPOINTS, activeEndpoints, endpointSchema } from '../webhooks/endpoint';
import { deactivateEndpoint, saveEndpoint } from '../webhooks/save-endpoint';
import { type Section, distinct } from './section';

export const webhooks: Section<EndpointFields[]> = {
  schema: z.array(endpointSchema).max(MOST_ENDPOINTS).superRefine(distinct('name')),

  async apply(tx, entries, { warnings }) {
    const changes: Change[] = [];
    for (const entry of entries) {
      const { change } = await saveEndpoint(tx, entry, theOperator);
      if (change) changes.push(change);
      if (change?.change === 'added' && !entry.secret) {
        warnings.push(`The webhook ${entry.name} was given no secret. Rotate it in the settings to get one.`);
      }
    }
    for (const endpoint of await activeEndpoints(tx)) {
      if (!entries.some(({ name }) => name === endpoint.name))
        changes.push(await deactivateEndpoint(tx, endpoint, theOperator));
      else if (endpoint.goneAt)
        warnings.push(`The webhook ${endpoint.name} answered 410 and is disabled. Resume it in the settings.`);
    }
    return changes;
  },

  async export(tx) {
    const endpoints = await activeEndpoints(tx);
    return endpoints.length > 0 ? endpoints.map(({ name, url, events }) => ({ name, url, events })) : undefined;
  },
};
