import { setTracingDisabled } from '@openai/agents';
import { ScriptedModel, assistantMessage, functionCall, modelResponder } from '@openai/agents/testing';
import { z } from 'zod';
import { deployService } from './tools.js';

setTracingDisabled(true);

export const definition = {
  name: 'deploy',
  description: 'Deploys a service',
  parameters: z.object({ service: z.string() }),
  execute: deployService,
};

export const model = new ScriptedModel([
  [functionCall('deploy', { service: 'web' }, { callId: 'call_1' })],
  modelResponder(({ request }) => [assistantMessage(JSON.stringify(request.input.at(-1)))]),
]);
