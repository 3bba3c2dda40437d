import Form from 'next/form';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Select } from '@/components/ui/field';
import { type InsightsQuery, periodDays } from '@/lib/insights/insights';

type Props = { path: string; query: InsightsQuery; agents: string[]; operations: string[] };

export function InsightsFilters({ path, query, agents, operations }: Props): ReactNode {
  const options = (names: string[]): ReactNode => names.map((name) => <option key={name}>{name}</option>);
  return (
    <Form
      action={path}
      prefetch={false}
      className="grid grid-cols-2 items-end gap-3 sm:max-w-2xl sm:grid-cols-[1fr_1fr_1fr_auto]"
    >
      <Select label="Period" name="days" defaultValue={query.days}>
        {[...new Set([...periodDays, query.days])].map((days) => (
          <option key={days} value={days}>
            {days === 1 ? 'Last 24 hours' : `Last ${days} days`}
          </option>
        ))}
      </Select>
      <Select label="Agent" name="agent" defaultValue={query.agent}>
        <option value="">All agents</option>
        {options(agents)}
      </Select>
      <Select label="Operation" name="operation" defaultValue={query.operation}>
        <option value="">All operations</option>
        {options(operations)}
      </Select>
      <Button type="submit">Show</Button>
    </Form>
  );
}
