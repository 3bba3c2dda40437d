import type { ReactNode } from 'react';
import { AuthorName } from '@/components/editor/author';
import { OperationState } from '@/components/operations/operation-state';
import { ChangeForm } from '@/components/settings/change-form';
import { SubmitButton } from '@/components/ui/form';
import { PageHeader } from '@/components/ui/page-header';
import { Tabs } from '@/components/ui/tabs';
import { Time } from '@/components/ui/time';
import { Untrusted } from '@/components/ui/untrusted';
import { titleOf } from '@/lib/operations/definition';
import type { DescribedOperation } from '@/lib/workspace/operations/describe-operations';
import { removeOperationAction } from '../actions';

type Props = { slug: string; operation: DescribedOperation; tab: 'definition' | 'versions' };

export function OperationHeader({ slug, operation, tab }: Props): ReactNode {
  const { id, definition, status, version, author, changedAt, tier } = operation;
  const list = `/w/${slug}/settings/operations`;
  return (
    <>
      <PageHeader
        back={{ href: list, label: 'Operations' }}
        title={
          <span className="flex flex-wrap items-center gap-x-3">
            <Untrusted text={titleOf(definition)} /> <OperationState operation={operation} />
          </span>
        }
        description={
          <>
            Version {version}, by <AuthorName author={author} /> on <Time value={changedAt} format="date" />. It starts
            in the tier {tier}.
          </>
        }
        actions={
          status !== 'inactive' && (
            <ChangeForm action={removeOperationAction} hidden={{ name: definition.name }}>
              <SubmitButton
                variant="secondary"
                title={status === 'active' ? 'This also revokes its open proposals' : undefined}
              >
                {status === 'draft' ? 'Discard draft' : 'Deactivate'}
              </SubmitButton>
            </ChangeForm>
          )
        }
      />
      <Tabs
        label="Operation"
        tabs={[
          { href: `${list}/${id}`, label: 'Definition', current: tab === 'definition' },
          { href: `${list}/${id}/versions`, label: 'Versions', current: tab === 'versions' },
        ]}
      />
    </>
  );
}
