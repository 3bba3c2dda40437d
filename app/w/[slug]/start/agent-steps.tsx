'use client';

import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { CodeBlock } from '@/components/ui/code-block';
import { TextField } from '@/components/ui/field';
import { Form, SubmitButton } from '@/components/ui/form';
import type { Progress } from '@/lib/workspace/start/load-progress';
import { createFirstAgentAction } from './actions';
import { Step } from './step';

type Props = Pick<Progress, 'agent'> & { slug: string; url: string; operation: string; proposed: boolean };

/** The two steps that share the new key, which lives only in this component's memory. */
export function AgentSteps({ agent, slug, url, operation, proposed }: Props): ReactNode {
  const [key, setKey] = useState<string>();
  return (
    <>
      <Step number={2} title="Create an agent" done={agent !== null}>
        {agent ? (
          <p className="text-muted">
            <Link href={`/w/${slug}/settings/agents/${agent.id}`} prefetch={false} className="link">
              {agent.name}
            </Link>{' '}
            may propose a sample refund, which moves no money.
          </p>
        ) : (
          <Form
            action={createFirstAgentAction}
            onResult={(state) => state.status === 'done' && setKey(state.data?.key)}
            className="flex flex-wrap items-end gap-2"
          >
            <TextField
              label="Agent name"
              name="name"
              defaultValue="my-agent"
              autoComplete="off"
              required
              className="w-64"
            />
            <SubmitButton>Create agent</SubmitButton>
          </Form>
        )}
      </Step>
      <Step number={3} title="Propose something as that agent" done={proposed}>
        {agent ? (
          <>
            <p className="text-muted">
              {key
                ? "Run this in a terminal. It holds the agent's key, which is not shown again."
                : "Set COUNTERSIGN_KEY to the agent's key, or to a new one from its page. Then run this in a terminal."}
            </p>
            <CodeBlock label="Command" code={curlCommand(url, key ?? '$COUNTERSIGN_KEY', operation)} />
          </>
        ) : (
          <p className="text-muted">A command to copy will appear here.</p>
        )}
      </Step>
    </>
  );
}

function curlCommand(url: string, key: string, operation: string): string {
  const proposal = { operation, arguments: { order: 'A-1001', amount: 42.5 }, reason: 'The parcel arrived damaged.' };
  return [
    `curl ${url}/api/v1/proposals`,
    `-H "Authorization: Bearer ${key}"`,
    `-H "Content-Type: application/json"`,
    `-d '${JSON.stringify(proposal)}'`,
  ].join(' \\\n  ');
}
