import path from 'node:path';
import { expect, test } from 'vitest';
import { isolateDemo } from './demo-settings';

test("the demo keeps the port and takes none of a real gate's settings", () => {
  const env = {
    PORT: '4000',
    DATABASE_URL: 'postgres://db.example.com/gate',
    COUNTERSIGN_DATA_DIR: '/var/lib/countersign/',
    COUNTERSIGN_HOST: '0.0.0.0',
    COUNTERSIGN_URL: 'https://gate.example.com',
    COUNTERSIGN_SECRET: 'the real secret',
  };
  isolateDemo(env);
  expect(env).toEqual({
    PORT: '4000',
    DATABASE_URL: '',
    COUNTERSIGN_DATA_DIR: '/var/lib/countersign-demo',
    COUNTERSIGN_HOST: '127.0.0.1',
  });
});

test('with no data folder set, the demo lives beside the default one', () => {
  const env = { COUNTERSIGN_DATA_DIR: '' };
  isolateDemo(env);
  expect(env.COUNTERSIGN_DATA_DIR).toBe(path.resolve('.countersign-demo'));
});
