import pg, { type CustomTypesConfig } from 'pg';
import type { Json } from '@/lib/base/json';
import { parseJson } from '@/lib/expressions/values';

const { builtins, getTypeParser } = pg.types;
const arrayTypes = { bool: 1000, int2: 1005, int4: 1007, text: 1009, varchar: 1015, int8: 1016, uuid: 2951 };
const readByPg = new Set<number>([builtins.BOOL, builtins.INT2, builtins.INT4, ...Object.values(arrayTypes)]);

const finite = (text: string): Json => (Number.isFinite(Number(text)) ? Number(text) : text);
const rfc3339 = (text: string): Json => text.replace(' ', 'T').replace(/\+00$/, 'Z');

const readers: Record<number, (text: string) => Json> = {
  [builtins.INT8]: parseJson,
  [builtins.JSON]: parseJson,
  [builtins.JSONB]: parseJson,
  [builtins.FLOAT4]: finite,
  [builtins.FLOAT8]: finite,
  [builtins.TIMESTAMP]: rfc3339,
  [builtins.TIMESTAMPTZ]: rfc3339,
};

/** Columns as JSON, with nothing rounded: a Date would lose the microseconds of a timestamp that serves as a version. */
export const columnTypes: CustomTypesConfig = {
  getTypeParser: (type: number) => readers[type] ?? (readByPg.has(type) ? getTypeParser(type) : String),
};
