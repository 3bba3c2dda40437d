import { appendFileSync, cpSync, mkdtempSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { schemaDrift } from './schema-drift';

// A planted difference shows in the same run that the comparison can see one.
test('the migrations and the Prisma schema agree', async () => {
  const folder = mkdtempSync(path.join(os.tmpdir(), 'drift-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync('prisma', folder, { recursive: true });
  appendFileSync(path.join(folder, 'schema.prisma'), '\nmodel Planted {\n  id String @id\n}\n');
  expect(await schemaDrift(folder)).toEqual([expect.stringMatching(/^CREATE TABLE "Planted"/)]);
});
