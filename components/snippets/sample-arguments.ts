import { type Json, type JsonObject, isJsonObject } from '@/lib/base/json';

const byFormat: Record<string, string> = {
  email: 'ada@example.com',
  date: '2030-01-31',
  'date-time': '2030-01-31T09:00:00Z',
  uri: 'https://example.com',
  uuid: '00000000-0000-4000-8000-000000000000',
};

/** Placeholders for the arguments that a schema requires, from its own examples where it has them. */
export function sampleArguments(schema: JsonObject): JsonObject {
  const properties = isJsonObject(schema.properties) ? schema.properties : {};
  const required = Array.isArray(schema.required) ? schema.required.map(String) : [];
  return Object.fromEntries(required.map((name) => [name, sample(properties[name])]));
}

function sample(schema: Json | undefined): Json {
  if (!isJsonObject(schema)) return 'example';
  const given = [schema.const, first(schema.examples), schema.default, first(schema.enum)].find(
    (value) => value !== undefined,
  );
  if (given !== undefined) return given;

  switch (first(schema.type) ?? schema.type) {
    case 'object':
      return sampleArguments(schema);
    case 'array':
      return [sample(schema.items)];
    case 'boolean':
      return false;
    case 'integer':
    case 'number':
      return Math.min(
        Number(schema.minimum ?? Number(schema.exclusiveMinimum ?? 0) + 1),
        Number(schema.maximum ?? Infinity),
      );
    default: {
      const option = first(schema.anyOf ?? schema.oneOf);
      return option ? sample(option) : (byFormat[String(schema.format)] ?? 'example');
    }
  }
}

function first(list: Json | undefined): Json | undefined {
  return Array.isArray(list) ? list[0] : undefined;
}
