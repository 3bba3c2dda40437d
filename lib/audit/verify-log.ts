import { type Json, type JsonObject, isJsonObject } from '@/lib/base/json';
import { type Checkpoint, type End, LOG_FORMAT, type Line, hashLine, linkAfter } from './chain';
import { parseExactJson } from './exact-json';
import { Fault, at, quote } from './fault';
import { type KeySet, signatureHolds } from './signature';

export type VerifiedLog = { end: End; checkpoints: number; lastCheckpoint: Checkpoint | null };

/** All that is remembered of the lines so far. */
type Progress = {
  workspaceId: string;
  link: string;
  sequence: number;
  /** The first line that no signature has covered yet. */
  unsignedFrom: number;
  checkpoints: number;
  lastCheckpoint: Checkpoint | null;
  end: End | null;
};

/** Checks an export a line at a time, and throws its first fault. Each of `held` must be part of its history. */
export async function verifyLog(
  lines: AsyncIterable<string> | Iterable<string>,
  keys: KeySet,
  held: Checkpoint[] = [],
): Promise<VerifiedLog> {
  let progress: Progress | undefined;
  let number = 0;
  for await (const raw of lines) {
    number++;
    const text = raw.trim();
    if (text === '' && progress?.end) continue;
    progress = at(`line ${number}`, () => {
      const line = readLine(text);
      const next = progress ? follow(progress, line, number, keys) : begin(line);
      for (const checkpoint of held) holdAgainst(checkpoint, next, line as Line);
      return next;
    });
  }
  if (!progress) throw new Fault('line 1: the file is empty');
  const { end, sequence, checkpoints, lastCheckpoint } = progress;
  if (!end) throw new Fault(`line ${number + 1}: the export is cut off after event ${sequence}, with no signed end`);
  return { end, checkpoints, lastCheckpoint };
}

/** A checkpoint that was kept elsewhere, by itself or in the webhook that brought it. */
export function verifyCheckpoint(document: JsonObject, keys: KeySet): Checkpoint {
  const checkpoint = isJsonObject(document.data) ? document.data : document;
  if (checkpoint.kind !== 'checkpoint') throw new Fault(`its kind is ${quote(checkpoint.kind)}, not a checkpoint`);
  if (!signatureHolds(checkpoint, keys)) throw new Fault('the checkpoint does not match its signature');
  return checkpoint as Checkpoint;
}

function readLine(text: string): JsonObject {
  if (text === '') throw new Fault('it is empty. An export has one JSON object on every line');
  const line: Json = parseExactJson(text);
  if (!isJsonObject(line)) throw new Fault('it is not a JSON object');
  return line;
}

function begin({ hash, ...header }: JsonObject): Progress {
  if (header.kind !== 'header') {
    throw new Fault('the header is missing. Only a whole export can be verified, not a filtered one or a part');
  }
  if (hash !== hashLine(null, header)) throw new Fault('the header was changed');
  if (header.format !== LOG_FORMAT) throw new Fault(`format ${quote(header.format)} needs a newer Countersign`);
  const workspaceId = String(header.workspaceId);
  return { workspaceId, link: hash, sequence: 0, unsignedFrom: 1, checkpoints: 0, lastCheckpoint: null, end: null };
}

function follow(progress: Progress, line: JsonObject, number: number, keys: KeySet): Progress {
  if (progress.end) throw new Fault('it comes after the signed end of the export');
  if (line.kind === 'event') return followEvent(progress, line);
  if (line.kind !== 'checkpoint' && line.kind !== 'end')
    throw new Fault(`kind ${quote(line.kind)} does not belong here`);

  if (!signatureHolds(line, keys)) throw new Fault(`this ${line.kind} was changed: it does not match its signature`);
  const signed = line as Checkpoint | End;
  if (signed.workspaceId !== progress.workspaceId) throw new Fault(`this ${signed.kind} is another workspace's`);
  if (signed.sequence !== progress.sequence) {
    throw new Fault(
      `this ${signed.kind} belongs after event ${signed.sequence}, but follows event ${progress.sequence}`,
    );
  }
  if (signed.head !== progress.link) {
    const stretch = progress.unsignedFrom < number ? `from line ${progress.unsignedFrom} to here` : 'here';
    throw new Fault(
      `this ${signed.kind} was signed for another history: lines were rewritten, added or removed ${stretch}`,
    );
  }
  const covered = { ...progress, link: linkAfter(signed), unsignedFrom: number + 1 };
  if (signed.kind === 'end') return { ...covered, end: signed };
  return { ...covered, checkpoints: progress.checkpoints + 1, lastCheckpoint: signed };
}

function followEvent(progress: Progress, { hash, ...event }: JsonObject): Progress {
  const sequence = progress.sequence + 1;
  if (event.sequence !== sequence) {
    throw new Fault(
      `expected event ${sequence} but found ${quote(event.sequence)}: a line was removed, added or moved`,
    );
  }
  if (hash !== hashLine(progress.link, event)) {
    const misread = JSON.stringify(event).includes('\uFFFD') ? ', or the file was not saved as UTF-8' : '';
    throw new Fault(`event ${sequence} was changed, or a checkpoint before it was removed${misread}`);
  }
  return { ...progress, sequence, link: hash };
}

function holdAgainst(held: Checkpoint, progress: Progress, line: Line): void {
  const name = `the checkpoint of ${held.at}`;
  if (held.workspaceId !== progress.workspaceId) throw new Fault(`${name} is another workspace's`);
  if (line.kind === 'event' && line.sequence === held.sequence && line.hash !== held.head) {
    throw new Fault(`history up to event ${held.sequence} was rewritten after ${name}`);
  }
  if (line.kind === 'end' && line.sequence < held.sequence) {
    throw new Fault(`the export ends at event ${line.sequence}, but ${name} covers ${held.sequence}`);
  }
}
