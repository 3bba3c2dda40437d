import Form from 'next/form';
import type { ReactNode } from 'react';
import { Button, ButtonLink } from '@/components/ui/button';
import { Select, TextField } from '@/components/ui/field';
import { categories } from '@/lib/audit/categories';
import type { FieldError } from '@/lib/base/errors';
import type { LogChoices } from '@/lib/workspace/evidence/browse-log';

type Props = { path: string; values: Record<string, string>; errors: FieldError[]; choices: LogChoices };

type Wiring = { name: string; defaultValue: string; error?: string };

/** A plain GET form, so that every view of the log has an address to share. */
export function LogFilters({ path, values, errors, choices }: Props): ReactNode {
  const field = (name: string): Wiring => ({
    name,
    defaultValue: values[name] ?? '',
    error: errors.find((error) => error.path === name)?.message,
  });
  const people = choices.people.map(({ id, name, email, supportUntil }): Option => [
    id,
    `${name} (${supportUntil ? 'outside support, ' : ''}${email})`,
  ]);
  return (
    <Form
      action={path}
      prefetch={false}
      aria-label="Filters"
      className="grid grid-cols-2 gap-3 md:grid-cols-4 xl:grid-cols-[5fr_5fr_6fr_6fr_5fr]"
    >
      <Choice label="Person" any="Anyone" options={people} {...field('person')} />
      <Choice label="Agent" any="Any agent" options={choices.agents.map(same)} {...field('agent')} />
      <Choice label="Operation" any="Any operation" options={choices.operations.map(same)} {...field('operation')} />
      <Choice label="Events" any="All events" options={Object.entries(categories)} {...field('category')} />
      <TextField label="Resource" placeholder="Its exact id" {...field('resource')} />
      <TextField label="Run" placeholder="Its exact id" {...field('run')} />
      <TextField label="Proposal" placeholder="prp_…" className="max-md:col-span-2" {...field('proposal')} />
      <TextField label="From (UTC)" type="datetime-local" step="any" className="max-sm:col-span-2" {...field('from')} />
      <TextField
        label="Until (UTC)"
        type="datetime-local"
        step="any"
        className="max-sm:col-span-2"
        {...field('until')}
      />
      <div className="flex items-end gap-2">
        <Button type="submit" variant="primary">
          Filter
        </Button>
        {Object.keys(values).length > 0 && (
          <ButtonLink href={path} variant="ghost">
            Clear
          </ButtonLink>
        )}
      </div>
    </Form>
  );
}

type Option = [value: string, label: string];

const same = (name: string): Option => [name, name];

function Choice({ any, options, ...field }: Wiring & { label: string; any: string; options: Option[] }): ReactNode {
  // A value from the address that is not on the list still filters, so it is shown.
  const listed = !field.defaultValue || options.some(([value]) => value === field.defaultValue);
  return (
    <Select {...field}>
      <option value="">{any}</option>
      {[...options, ...(listed ? [] : [same(field.defaultValue)])].map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </Select>
  );
}
