import type { ConnectionKind } from '@/lib/connectors/shapes';

export const kindWording: Record<ConnectionKind, { name: string; example: string; hint: string }> = {
  http: {
    name: 'HTTP API',
    example: 'https://api.example.com/v1',
    hint: "An operation's paths are added to it.",
  },
  postgres: {
    name: 'PostgreSQL',
    example: 'postgres://gate@db.example.com:5432/shop?sslmode=verify-full',
    hint: 'Name a role that can do only what the operations need.',
  },
  smtp: {
    name: 'Mail server',
    example: 'smtps://gate@mail.example.com:465',
    hint: 'The user name goes before the @.',
  },
  mcp: {
    name: 'MCP server',
    example: 'https://tools.example.com/mcp',
    hint: 'A Streamable HTTP endpoint.',
  },
};
