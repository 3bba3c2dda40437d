import { LRUCache } from 'lru-cache';
import { durationMs } from '@/lib/base/duration';
import type { Reader, SqlTx } from '@/lib/db/sql-tx';
import type { Tx } from '@/lib/db/transaction';
import type { StoredConnection } from './connections/connection';
import type { OperationDefinition } from './definition/definition';
import { fingerprintOf } from './definition/fingerprint';

export type OperationStatus = 'active' | 'draft' | 'inactive';

export type LoadedOperation = {
  id: string;
  name: string;
  /** Also `inactive` when its connection is. */
  status: OperationStatus;
  version: number;
  definition: OperationDefinition;
  /** Of this version, with the connection as it is now. */
  fingerprint: string;
  connection: StoredConnection | null;
  timeoutMs: number;
};

export type OperationRow = Omit<LoadedOperation, 'fingerprint' | 'timeoutMs'>;
export type OperationKey = { name: string } | { id: string; version?: number };

const DEFAULT_TIMEOUT = '10s';
const CACHED_CHARACTERS = 20_000_000;

/** A version's row never changes. Its stamp names the transaction that wrote it, so one that rolled back never matches. */
const STAMP = `concat_ws(' ', o.id, v.version, v.xmin)`;
const CONNECTION = `(SELECT json_build_object(
    'id', c.id, 'workspaceId', c.workspace_id, 'name', c.name, 'kind', c.kind, 'config', c.config,
    'encryptedSecrets', c.encrypted_secrets, 'revision', c.revision, 'active', c.active)
  FROM connections c
  WHERE c.workspace_id = o.workspace_id AND c.name = v.definition ->> 'connection') AS connection`;
const VERSIONS = `operations o
  JOIN operation_versions v ON v.workspace_id = o.workspace_id AND v.operation_id = o.id
    AND v.version = coalesce($2::int, o.version)`;

type Known = { stamp: string; definition: OperationDefinition; connection: string; fingerprint: string };
type StampedRow = Omit<OperationRow, 'definition'> & { stamp: string; text: string | null };

const known = new LRUCache<string, Known>({ max: 2000, maxSize: CACHED_CHARACTERS });

/** Its definition is shared between callers, who must not change it. */
export async function loadOperation(tx: Reader, key: OperationKey): Promise<LoadedOperation | null> {
  const [column, value, version = null] = 'id' in key ? ['id', key.id, key.version] : ['name', key.name];
  const cacheKey = JSON.stringify([tx.workspace.id, column, value, version]);
  const last = known.get(cacheKey);
  const [found] = await tx.sql<StampedRow>(
    `SELECT o.id, o.name, o.status, v.version, ${CONNECTION}, ${STAMP} AS stamp,
      CASE WHEN ${STAMP} <> $4::text THEN v.definition::text END AS text
    FROM ${VERSIONS} WHERE o.workspace_id = $1 AND o.${column} = $3`,
    tx.workspace.id,
    version,
    value,
    last?.stamp ?? '',
  );
  if (!found) return null;

  const { stamp, text, ...row } = found;
  const connection = `${row.connection?.id} ${row.connection?.revision}`;
  const definition = text === null ? last!.definition : (JSON.parse(text) as OperationDefinition);
  if (text === null && last?.connection === connection)
    return withFingerprint({ ...row, definition }, last.fingerprint);
  const loaded = asLoaded({ ...row, definition });
  const size = (text ?? JSON.stringify(definition)).length;
  known.set(cacheKey, { stamp, definition, connection, fingerprint: loaded.fingerprint }, { size });
  return loaded;
}

/** The operations that can be proposed. */
export async function listOperations(tx: SqlTx): Promise<LoadedOperation[]> {
  return (await listAllOperations(tx)).filter(({ status }) => status === 'active');
}

/** Drafts and inactive ones too, by name. */
export async function listAllOperations(tx: SqlTx): Promise<LoadedOperation[]> {
  return (await selectOperations(tx)).map(asLoaded);
}

/** The definitions for a workspace file, less those of packs. One whose connection is inactive is still there. */
export async function exportOperations(tx: Tx): Promise<OperationDefinition[]> {
  const own = await tx.db.operation.findMany({ where: { status: 'active', pack: null }, select: { id: true } });
  const ids = new Set(own.map(({ id }) => id));
  return (await selectOperations(tx)).filter(({ id }) => ids.has(id)).map(({ definition }) => definition);
}

export function asLoaded(row: OperationRow): LoadedOperation {
  return withFingerprint(row, fingerprintOf(row.definition, row.connection));
}

function withFingerprint(row: OperationRow, fingerprint: string): LoadedOperation {
  const { status, definition, connection } = row;
  return {
    ...row,
    status: status === 'active' && definition.connection && !connection?.active ? 'inactive' : status,
    fingerprint,
    timeoutMs: durationMs(connection?.config.timeout ?? DEFAULT_TIMEOUT),
  };
}

/** Rows as they are stored: `status` is the operation's own. */
export function selectOperations(tx: SqlTx, key?: OperationKey): Promise<OperationRow[]> {
  const version = key && 'id' in key ? key.version : undefined;
  const filter = !key ? '' : 'id' in key ? 'AND o.id = $3' : 'AND o.name = $3';
  return tx.sql<OperationRow>(
    `SELECT o.id, o.name, o.status, v.version, v.definition, ${CONNECTION} FROM ${VERSIONS}
    WHERE o.workspace_id = $1 ${filter} ORDER BY o.name`,
    tx.workspace.id,
    version ?? null,
    ...(key ? ['id' in key ? key.id : key.name] : []),
  );
}
