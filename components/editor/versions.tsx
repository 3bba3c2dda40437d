import Link from 'next/link';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { TextField } from '@/components/ui/field';
import { Table, Td, Th } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import type { Author } from '@/lib/workspace/authors';
import { AuthorName } from './author';

type Version = { version: number; createdAt: Date; author: Author; note?: string | null };

type Props = { versions: Version[]; latest: number; latestWords: string; here: string };

/** Each row links to what that version changed. */
export function VersionTable({ versions, latest, latestWords, here }: Props): ReactNode {
  const noted = versions.some(({ note }) => note);
  return (
    <Table label="Versions">
      <thead>
        <tr>
          <Th>Version</Th>
          {noted && <Th>Note</Th>}
          <Th>By</Th>
          <Th>When</Th>
        </tr>
      </thead>
      <tbody>
        {versions.map(({ version, note, author, createdAt }) => (
          <tr key={version} className="relative hover:bg-sunken">
            <Td className="whitespace-nowrap">
              <Link
                href={`${here}?to=${version}`}
                prefetch={false}
                className="mr-2 font-medium after:absolute after:inset-0"
              >
                Version {version}
              </Link>
              {version === latest && <Badge tone="ok">{latestWords}</Badge>}
            </Td>
            {noted && (
              <Td className="min-w-48">
                <p className="line-clamp-2">{note}</p>
              </Td>
            )}
            <Td className="whitespace-nowrap">
              <AuthorName author={author} />
            </Td>
            <Td className="text-muted">
              <Time value={createdAt} />
            </Td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

export function CompareForm({ from, to, latest }: { from: number; to: number; latest: number }): ReactNode {
  const field = {
    type: 'number',
    min: 1,
    max: latest,
    required: true,
    className: 'flex items-center gap-2 [&_input]:w-18 [&_label]:mb-0',
  };
  return (
    <form key={`${from} ${to}`} className="flex flex-wrap items-center gap-2">
      <TextField label="From" name="from" defaultValue={from} {...field} />
      <TextField label="To" name="to" defaultValue={to} {...field} />
      <Button type="submit">Compare</Button>
    </form>
  );
}
