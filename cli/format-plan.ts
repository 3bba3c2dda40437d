import { type Backtest, describeBacktest } from '@/lib/policy/backtest';
import type { Applied, SectionChange } from '@/lib/workspace/apply-workspace';

const signs: Record<SectionChange['change'], string> = {
  added: '+',
  reactivated: '+',
  changed: '~',
  deactivated: '-',
  revoked: '-',
};

/** What applying did, or in a dry run would do. */
export function formatPlan(slug: string, applied: Applied, dryRun: boolean): string {
  const { changes, revoked, kept = [], backtest, warnings, invitations } = applied;
  const sections = [...new Set(changes.map(({ section }) => section))];
  const blocks = [
    ...sections.map((name) => block(name, changes.filter(({ section }) => section === name).map(changeLine))),
    block(dryRun ? 'Open proposals that would be revoked' : 'Open proposals revoked', revoked.map(revokedLine)),
    block(
      'Open proposals that would be kept',
      changes.length > 0 ? kept.map(({ id, summary }) => `= ${id} ${summary}`) : [],
    ),
    block('Backtest', backtest ? backtestLines(backtest) : []),
    block(
      'Invitations, shown once and good for 7 days',
      invitations.map(({ email, url }) => `${email} ${url}`),
    ),
    block(
      'Warnings',
      warnings.map((warning) => `! ${warning}`),
    ),
    `${conclusion(slug, changes.length, dryRun)}\n`,
  ];
  return blocks.filter(Boolean).join('\n');
}

function changeLine({ name, change, fields = [] }: SectionChange): string {
  return `${signs[change]} ${name}: ${change}${fields.length > 0 ? ` (${fields.join(', ')})` : ''}`;
}

function revokedLine({ id, summary, reason, reissued, successor }: Applied['revoked'][number]): string {
  const next = successor?.denial ? ` (now denied: ${successor.denial})` : reissued ? ' (re-issued)' : '';
  return `- ${id} ${summary}: ${reason}${next}`;
}

function backtestLines(backtest: Backtest): string[] {
  const examples = backtest.shifts.flatMap((shift) => shift.examples);
  return [
    describeBacktest(backtest),
    ...examples.map(({ id, summary, from, to, why }) => `~ ${id} ${summary}: ${from} -> ${to}. ${why}`),
  ];
}

function block(title: string, lines: string[]): string {
  // A summary holds an agent's values, which must not steer the terminal.
  const body = lines.map((line) => `  ${line.replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\uFFFD')}\n`).join('');
  return body && `${title}\n${body}`;
}

function conclusion(slug: string, count: number, dryRun: boolean): string {
  if (count === 0) return `No changes: ${slug} already matches the file.`;
  const changes = count === 1 ? '1 change' : `${count} changes`;
  return dryRun ? `Dry run: ${changes} to ${slug}, none applied.` : `Applied ${changes} to ${slug}.`;
}
