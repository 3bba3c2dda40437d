import { digest } from '@/lib/base/canonical';
import type { JsonObject } from '@/lib/base/json';
import type { Signed } from './signature';

// The lines of an export. Outside verifiers and stored hashes depend on every field: see docs/evidence.md.

export const LOG_FORMAT = 1;

export type Header = { kind: 'header'; format: typeof LOG_FORMAT; workspaceId: string; hash: string };

export type SealedEvent = {
  kind: 'event';
  sequence: number;
  id: string;
  at: string;
  type: string;
  actor: { kind: string; id: string | null };
  proposalId: string | null;
  data: JsonObject;
  hash: string;
};

/** The gate's word that, at this time, the chain held `sequence` events and ended in `head`. */
type Statement<Kind> = Signed<{ kind: Kind; workspaceId: string; sequence: number; head: string; at: string }>;

export type Checkpoint = Statement<'checkpoint'>;

/** Closes an export, so that one cut off at a checkpoint does not pass for whole. */
export type End = Statement<'end'>;

export type Line = Header | SealedEvent | Checkpoint | End;

export type EventRow = {
  id: string;
  at: Date;
  type: string;
  actorKind: string;
  actorId: string | null;
  proposalId: string | null;
  data: JsonObject;
};

/** The hash of a header or an event, given less its `hash`. */
export function hashLine(previous: string | null, line: object): string {
  return digest({ previous, line });
}

/** What the next line is chained to. Checkpoints are links too, so none can be dropped unnoticed. */
export function linkAfter(line: Line): string {
  return line.kind === 'header' || line.kind === 'event' ? line.hash : digest(line);
}

export function headerOf(workspaceId: string): Header {
  const line = { kind: 'header', format: LOG_FORMAT, workspaceId } as const;
  return { ...line, hash: hashLine(null, line) };
}

export function eventLine(sequence: number, row: EventRow): Omit<SealedEvent, 'hash'> {
  const { id, type, proposalId, data } = row;
  const actor = { kind: row.actorKind, id: row.actorId };
  return { kind: 'event', sequence, id, at: row.at.toISOString(), type, actor, proposalId, data };
}

/** Some readers end a line at these three characters, which JSON leaves bare. */
export function formatLine(line: Line): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `${JSON.stringify(line).replace(/[\u0085\u2028\u2029]/g, escape)}\n`;
}
