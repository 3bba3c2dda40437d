import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button';
import { RemarkFields } from '@/components/review/remark-fields';
import { Form, SubmitButton } from '@/components/ui/form';
import type { FormAction } from '@/components/ui/form-state';
import { plural } from '@/components/ui/format';

type Props = { slug: string; action: FormAction; shown: { id: string; actionHash: string }[]; support: boolean };

export function TogetherForm({ slug, action, shown, support }: Props): ReactNode {
  return (
    <Form action={action} className="max-w-xl space-y-4">
      {shown.map(({ id, actionHash }) => (
        <input key={id} type="hidden" name="shown[]" value={`${id} ${actionHash}`} />
      ))}
      {shown.length > 0 && <RemarkFields support={support} />}
      <div className="flex gap-2">
        {shown.length > 0 && <SubmitButton size="lg">Approve {plural(shown.length, 'proposal')}</SubmitButton>}
        <ButtonLink size="lg" href={`/w/${slug}`}>
          Back to the inbox
        </ButtonLink>
      </div>
    </Form>
  );
}
