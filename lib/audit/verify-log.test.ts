import { generateKeyPairSync } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { eventLine, formatLine, hashLine, headerOf, linkAfter } from './chain';
import { signDocument } from './signature';
import { verifyLog } from './verify-log';

const { publicKey, privateKey } = generateKeyPairSync('ed25519');
const signer = { kid: 'k1', key: privateKey };
const keys = new Map([['k1', publicKey]]);
const at = new Date('2026-03-01T09:30:00Z');
const seeded = { seed: 7, numRuns: 200 };

/** An export with one event for each comment, and a checkpoint after each batch. */
function exportOf(batches, workspaceId = 'wsp_1', by = signer) {
  const lines = [headerOf(workspaceId)];
  let sequence = 0;
  const sign = (kind) =>
    lines.push(signDocument(by, { kind, workspaceId, sequence, head: linkAfter(lines.at(-1)), at: at.toISOString() }));
  for (const comments of batches) {
    for (const comment of comments) {
      const row = { id: `evt_${++sequence}`, at, type: 'approval.given', actorKind: 'member', actorId: 'mem_1' };
      const line = eventLine(sequence, { ...row, proposalId: null, data: { comment } });
      lines.push({ ...line, hash: hashLine(linkAfter(lines.at(-1)), line) });
    }
    sign('checkpoint');
  }
  sign('end');
  return lines.map((line) => formatLine(line).trimEnd());
}

const exports = fc
  .array(fc.array(fc.string({ unit: 'grapheme', maxLength: 5 }), { minLength: 1, maxLength: 4 }), { maxLength: 4 })
  .map((batches) => exportOf(batches));

/** For any export and any of its lines: `tamper` returns what it made of them, and the line that must be named. */
function faultIsPlaced(tamper) {
  return fc.assert(
    fc.asyncProperty(exports, fc.nat(), fc.nat(), async (lines, one, other) => {
      const [tampered, place] = tamper(lines, one % lines.length, other);
      await expect(verifyLog(tampered, keys)).rejects.toThrow(new RegExp(`^line ${place}: `));
    }),
    seeded,
  );
}

describe('Verifying an export', () => {
  it('accepts any that is untouched', () =>
    fc.assert(
      fc.asyncProperty(exports, async (lines) => {
        const { end, checkpoints } = await verifyLog(lines, keys);
        expect(end.sequence + checkpoints + 2).toBe(lines.length);
      }),
      seeded,
    ));

  it('names the line in which any character was changed', () =>
    faultIsPlaced((lines, index, other) => {
      const characters = [...lines[index]];
      const position = other % characters.length;
      const changed = characters.with(position, characters[position] === '7' ? '8' : '7').join('');
      return [lines.with(index, changed), index + 1];
    }));

  it('names the line that has gained a field, or a second value for one', () =>
    faultIsPlaced((lines, index, other) => {
      const field = ['added', 'kind', '__proto__', 'previous'][other % 4];
      return [lines.with(index, `{"${field}":"x",${lines[index].slice(1)}`), index + 1];
    }));

  it('names the place of a removed line', () =>
    faultIsPlaced((lines, index) => [lines.toSpliced(index, 1), index + 1]));

  it('names an inserted line', () =>
    faultIsPlaced((lines, index, other) => {
      const line = [...lines, '{}', 'null', 'text'][other % (lines.length + 3)];
      return [lines.toSpliced(index + 1, 0, line), index + (line === lines[index + 1] ? 3 : 2)];
    }));

  it('names the first of two lines that were swapped', () =>
    faultIsPlaced((lines, index, other) => {
      const second = other % lines.length;
      fc.pre(second !== index);
      return [lines.with(index, lines[second]).with(second, lines[index]), Math.min(index, second) + 1];
    }));

  it('names where the tail was cut off, at a checkpoint too', () =>
    faultIsPlaced((lines, index) => [lines.slice(0, index), index + 1]));

  it('names the stretch that was rewritten with fresh hashes', async () => {
    const [real, forged] = [exportOf([['a'], ['b', 'c']]), exportOf([['a'], ['B', 'c']])];
    await expect(verifyLog([...forged.slice(0, 5), ...real.slice(5)], keys)).rejects.toThrow(
      /^line 6: .* from line 4 to here/,
    );
  });

  it('refuses a history signed by another key, under any kid', async () => {
    const { privateKey: key } = generateKeyPairSync('ed25519');
    await expect(verifyLog(exportOf([['a']], 'wsp_1', { kid: 'k1', key }), keys)).rejects.toThrow(
      'does not match its signature',
    );
    await expect(verifyLog(exportOf([['a']], 'wsp_1', { kid: 'k2', key }), keys)).rejects.toThrow(
      'is not among the keys',
    );
  });

  it('refuses another spelling of a signature, and digits that parsing would drop', async () => {
    const lines = exportOf([['a']]);
    await expect(verifyLog(lines.with(2, lines[2].replace(/"}$/, '=="}')), keys)).rejects.toThrow(/^line 3/);
    const rounded = lines[1].replace('"sequence":1', '"sequence":1.00000000000000000001');
    await expect(verifyLog(lines.with(1, rounded), keys)).rejects.toThrow(/^line 2: the field "sequence"/);
  });
});

describe('Holding an export against a checkpoint', () => {
  const held = [JSON.parse(exportOf([['a', 'b']])[3])];

  it('accepts a log that has only grown', async () => {
    expect((await verifyLog(exportOf([['a', 'b'], ['c']]), keys, held)).end.sequence).toBe(3);
  });

  it.each([
    ['was rewritten and signed again', exportOf([['A', 'b'], ['c']]), /^line 3: history up to event 2 was rewritten/],
    ['was rolled back', exportOf([['a']]), /^line 4: the export ends at event 1/],
    ["is another workspace's", exportOf([['a', 'b']], 'wsp_2'), /^line 1: .* another workspace's/],
  ])('refuses one that verifies by itself but %s', async (_how, lines, fault) => {
    await verifyLog(lines, keys);
    await expect(verifyLog(lines, keys, held)).rejects.toThrow(fault);
  });
});
