/** The parts of an OpenAPI 3.1 document that the reference shows. */
export type Schema = {
  $ref?: string;
  type?: string | string[];
  format?: string;
  description?: string;
  enum?: unknown[];
  default?: unknown;
  maximum?: number;
  required?: string[];
  properties?: Record<string, Schema>;
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
};

export type Payload = { description?: string; content?: Record<string, { schema?: Schema }> };

export type Route = {
  operationId: string;
  tags?: string[];
  summary?: string;
  description?: string;
  security?: Record<string, unknown>[];
  parameters?: { name: string; in: string; required?: boolean; description?: string; schema?: Schema }[];
  requestBody?: Payload;
  responses: Record<string, Payload>;
};

export type OpenApiDocument = {
  info: { version: string; description: string };
  servers: { url: string }[];
  paths: Record<string, Record<string, Route>>;
  components: { schemas: Record<string, Schema> };
};

export type PlacedRoute = Route & { method: string; path: string };

/** Agents come first, since most readers are writing one. */
export function routesByTag({ paths }: OpenApiDocument): [string, PlacedRoute[]][] {
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, route]) => ({ ...route, method: method.toUpperCase(), path })),
  );
  const tagOf = ({ tags }: Route): string => tags?.[0] ?? 'Other';
  return [...new Set(routes.map(tagOf))].sort().map((tag) => [tag, routes.filter((route) => tagOf(route) === tag)]);
}

export function schemaOf({ content = {} }: Payload): Schema | undefined {
  return Object.values(content)[0]?.schema;
}
