import type { ReactNode } from 'react';
import { Editing } from '@/components/editor/document';
import { SaveBar } from '@/components/editor/layout';
import { OperationFields } from '@/components/operations/operation-fields';
import { TryIt } from '@/components/operations/try-it';
import { ChangeForm } from '@/components/settings/change-form';
import { buttonClass } from '@/components/ui/button';
import { SubmitButton } from '@/components/ui/form';
import type { SeenOperation } from '@/lib/workspace/operations/configure-operation';
import type { OperationChoices } from '@/lib/workspace/operations/describe-operations';
import { saveOperationAction, tryOperationAction } from './actions';

const wording = {
  new: { button: 'Create operation', note: 'Values between {{ and }} are CEL expressions.' },
  draft: { button: 'Confirm and activate', note: 'Once confirmed, agents with its grant can propose it.' },
  active: { button: 'Save new version', note: 'A change to more than wording re-issues its open proposals.' },
  inactive: { button: 'Save and reactivate', note: 'Agents with its grant can then propose it again.' },
};

type Props = { definition: object; seen: SeenOperation | null; choices: OperationChoices };

export function OperationEditor({ definition, seen, choices }: Props): ReactNode {
  const state = seen?.status ?? 'new';
  const hidden: Record<string, string> = seen ? { seen: JSON.stringify(seen) } : {};
  return (
    // A form must never go on showing one version while it claims to have seen another.
    <Editing key={JSON.stringify([seen, definition])} initial={definition}>
      <ChangeForm action={saveOperationAction} hidden={hidden} quiet className="space-y-6">
        <OperationFields isNew={!seen} connections={choices.connections} />
        <SaveBar note={wording[state].note}>
          <a href="#try" className={buttonClass({ variant: 'ghost' })}>
            Try it
          </a>
          {(state === 'new' || state === 'draft') && (
            <SubmitButton name="saveAs" value="draft" variant="secondary">
              Save as draft
            </SubmitButton>
          )}
          <SubmitButton name="saveAs" value="active">
            {wording[state].button}
          </SubmitButton>
        </SaveBar>
      </ChangeForm>
      <TryIt action={tryOperationAction} agents={choices.agents} />
    </Editing>
  );
}
