'use client';

import { FlaskConical } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ActionView } from '@/components/action/action-view';
import { DocumentInput, useField } from '@/components/editor/document';
import { Columns, Group, ModeButton, Refusal, Topic, reveal } from '@/components/editor/layout';
import { ValueInput } from '@/components/editor/value-input';
import { approvalWords } from '@/components/policy/wording';
import { Card } from '@/components/ui/card';
import { Select, TextField } from '@/components/ui/field';
import { Form, SubmitButton } from '@/components/ui/form';
import type { FormAction } from '@/components/ui/form-state';
import { Notice } from '@/components/ui/notice';
import { type Json, type JsonObject, isJsonObject } from '@/lib/base/json';
import type { OperationChoices } from '@/lib/workspace/operations/describe-operations';
import type { Trial } from '@/lib/workspace/operations/try-operation';
import { type Argument, argumentsOf } from './arguments';

/** Resolves the definition as it stands in the form, saved or not. */
export function TryIt({
  action,
  agents,
}: {
  action: FormAction<Trial>;
  agents: OperationChoices['agents'];
}): ReactNode {
  return (
    <Form action={action} quiet id="try" className="mt-8 scroll-mt-16 space-y-6">
      {(state) => (
        <>
          <Topic
            title="Try it"
            about="Runs the look-ups above, saved or not, against the real target. It proposes nothing and sends no request."
          >
            <SampleArguments />
            {agents.length > 0 && (
              <Select
                label="As the agent"
                name="agentId"

                hint="Its grants, budgets and last 24 hours are taken into account."
              >
                {agents.map(({ id, name }) => (
                  <option key={id} value={id}>
                    {name}
                  </option>
                ))}
              </Select>
            )}
            <DocumentInput />
            <SubmitButton variant="secondary">
              <FlaskConical /> Show the review screen
            </SubmitButton>
            <Refusal />
          </Topic>
          {state.status === 'done' && state.data && <Outcome trial={state.data} />}
        </>
      )}
    </Form>
  );
}

function Outcome({ trial: { action, summaryParts, decision, refusal } }: { trial: Trial }): ReactNode {
  const { denial, tier, approvalsRequired, steps, policyVersion } = decision;
  return (
    <Card ref={reveal} role="region" aria-label="Review screen" className="sm:p-6">
      <ActionView {...{ action, summaryParts, decision }} heading="h2">
        <Notice
          role="status"
          tone={denial ? 'danger' : 'accent'}
          title={
            denial ? 'Policy would deny it' : `Tier ${tier}: ${approvalWords(approvalsRequired).toLowerCase()} needed`
          }
        >
          {steps.join(' ')} This is policy version {policyVersion}. Nothing was proposed.
        </Notice>
        {refusal && (
          <Notice tone="warn" title="This agent could not propose it">
            {refusal}
          </Notice>
        )}
      </ActionView>
    </Card>
  );
}

function SampleArguments(): ReactNode {
  const [input] = useField<JsonObject>('input');
  const [sample, setSample] = useState<Json | undefined>({});
  const [wantsJson, setWantsJson] = useState(false);
  const rows = argumentsOf(input).filter(({ name }) => name !== '');
  const values = isJsonObject(sample) ? sample : {};
  const asJson = wantsJson || rows.length === 0;
  // An argument that has been removed or renamed above has no field left to clear it in.
  const sent = asJson ? (sample ?? {}) : Object.fromEntries(rows.map(({ name }) => [name, values[name]]));
  const aside = rows.length > 0 && (
    <ModeButton onClick={() => setWantsJson(!asJson)}>{asJson ? 'Edit as fields' : 'Edit as JSON'}</ModeButton>
  );
  return (
    <Group label="Sample arguments" aside={aside}>
      {asJson ? (
        <ValueInput label="Sample arguments, as JSON" hideLabel value={sample} onChange={setSample} />
      ) : (
        <Columns>
          {rows.map((row, index) => (
            <SampleField
              key={index}
              argument={row}
              value={values[row.name]}
              onChange={(value) => setSample({ ...values, [row.name]: value } as JsonObject)}
            />
          ))}
        </Columns>
      )}
      <input type="hidden" name="arguments" value={JSON.stringify(sent)} />
    </Group>
  );
}

type SampleProps = { argument: Argument; value: Json | undefined; onChange: (value: Json | undefined) => void };

function SampleField({ argument: { name, required, schema }, value, onChange }: SampleProps): ReactNode {
  const field = {
    label: <code className="text-[13px] font-normal">{name}</code>,
    required: required && schema.default === undefined,
  };
  const choices = schema.type === 'boolean' ? [true, false] : schema.enum;
  if (Array.isArray(choices)) {
    return (
      <Select
        {...field}
        value={JSON.stringify(value) ?? ''}
        onChange={({ target }) => onChange(target.value ? (JSON.parse(target.value) as Json) : undefined)}
      >
        <option value="">{field.required ? 'Choose…' : 'Left out'}</option>
        {choices.map((choice, index) => (
          <option key={index} value={JSON.stringify(choice)}>
            {String(choice)}
          </option>
        ))}
      </Select>
    );
  }
  if (schema.type !== 'string') {
    const placeholder = { array: '["a", "b"]', object: '{"field": "value"}' }[String(schema.type)];
    return <ValueInput {...field} placeholder={placeholder} value={value} onChange={onChange} />;
  }
  return (
    <TextField
      {...field}
      type={schema.writeOnly ? 'password' : 'text'}
      autoComplete="off"
      value={String(value ?? '')}
      onChange={({ target }) => onChange(target.value || undefined)}
    />
  );
}
