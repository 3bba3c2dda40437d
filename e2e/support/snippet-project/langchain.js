import { FakeToolCallingModel, tool } from 'langchain';
import { z } from 'zod';
import { deployService } from './tools.js';

export const deploy = tool(deployService, {
  name: 'deploy',
  description: 'Deploys a service',
  schema: z.object({ service: z.string() }),
});

export const model = new FakeToolCallingModel({
  toolCalls: [[{ id: 'call_1', name: 'deploy', args: { service: 'web' } }], []],
});
