import { readFile, readdir } from 'node:fs/promises';
import { createRequire } from 'node:module';
import path from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg';
import { PrismaPGlite } from 'pglite-prisma-adapter';

type SourceFile = { path: string; content: string };

async function readAll(folder: string, ending: string): Promise<SourceFile[]> {
  const names = (await readdir(folder)).filter((name) => name.endsWith(ending)).sort();
  return Promise.all(
    names.map(async (name) => ({ path: name, content: await readFile(path.join(folder, name), 'utf8') })),
  );
}

/** The package imports its WebAssembly as a module, which Node 20 cannot. */
async function loadEngine(): Promise<void> {
  const entry = createRequire(import.meta.url).resolve('@prisma/schema-engine-wasm');
  const bytes = await readFile(path.join(path.dirname(entry), 'schema_engine_bg.wasm'));
  const imports = { './schema_engine_bg.js': bindings } as unknown as WebAssembly.Imports;
  const { instance } = await WebAssembly.instantiate(bytes, imports);
  (bindings as unknown as { __wbg_set_wasm: (exports: unknown) => void }).__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();
}

/**
 * The SQL statements that would take the migrations' result to the Prisma schema: none when they agree.
 * A foreign key may exist in SQL alone. Prisma sees no policy, trigger, CHECK or partial index.
 */
export async function schemaDrift(folder = 'prisma'): Promise<string[]> {
  await loadEngine();
  const database = await PGlite.create();
  try {
    for (const { content } of await readAll(path.join(folder, 'migrations'), '.sql')) await database.exec(content);
    const files = await readAll(folder, '.prisma');
    const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaPGlite(database) as never);
    const datamodels = files.map(({ path, content }): [string, string] => [path, content]);
    const engine = await bindings.SchemaEngine.new({ datamodels }, () => {}, adapter);
    const { stdout } = await engine.diff({
      from: { tag: 'schemaDatasource', files, configDir: folder },
      to: { tag: 'schemaDatamodel', files },
      script: true,
      exitCode: null,
      filters: { externalTables: [], externalEnums: [] },
    });
    const statements = (stdout ?? '').replace(/^--.*$/gm, '').split(';');
    return statements.map((sql) => sql.trim()).filter((sql) => sql && !/DROP CONSTRAINT "\w+_fkey"$/.test(sql));
  } finally {
    if (!database.closed) await database.close();
  }
}
