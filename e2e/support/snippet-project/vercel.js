import { tool } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { z } from 'zod';
import { deployService } from './tools.js';

export const deploy = tool({ inputSchema: z.object({ service: z.string() }), execute: deployService });

const call = { type: 'tool-call', toolCallId: 'call_1', toolName: 'deploy', input: '{"service":"web"}' };

export const model = new MockLanguageModelV3({
  doGenerate: async ({ prompt }) => ({
    content: [prompt.length === 1 ? call : { type: 'text', text: JSON.stringify(prompt.at(-1)) }],
    finishReason: { unified: prompt.length === 1 ? 'tool-calls' : 'stop' },
    usage: { inputTokens: {}, outputTokens: {} },
    warnings: [],
  }),
});
