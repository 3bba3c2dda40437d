import { describe, expect, test } from 'vitest';
import { formatWorkspaceText, parseWorkspaceText } from './workspace-text';

const clean = `format: 1
slug: acme
name: Café Müller
members:
  - email: zoe@example.com
    name: Zoë
    grants: ["*"]
agents:
  - name: janitor
    description: |
      Tidies up.
      Every night.
`;

const read = (text: string, env = {}) => parseWorkspaceText('acme.yaml', text, env);

test.each([
  ['CRLF', clean.replaceAll('\n', '\r\n')],
  ['CR', clean.replaceAll('\n', '\r')],
  ['a byte order mark', `\uFEFF${clean}`],
  ['comments', `# Acme\n${clean.replace('slug: acme', 'slug: acme # its address')}# The end`],
  ['a document marker', `---\n${clean}`],
  ['JSON', JSON.stringify(read(clean).file, null, '\t')],
])('a file with %s reads like a clean one', (_variant, text) => {
  expect(read(text).file).toEqual({
    format: 1,
    slug: 'acme',
    name: 'Café Müller',
    members: [{ email: 'zoe@example.com', name: 'Zoë', grants: ['*'] }],
    agents: [{ name: 'janitor', description: 'Tidies up.\nEvery night.\n' }],
  });
});

test.each([
  ['a repeated key', 'slug: acme\nname: A\nname: B', /^acme.yaml:3: .*unique/],
  ['a tab', 'members:\n\t- email: a', /^acme.yaml:2: Tabs/],
  ['an unquoted star', 'slug: acme\ngrants:\n  - *@p_42', /^acme.yaml:3: .*must be in quotes/],
  ['an alias inside its own anchor', 'members: &all\n  - *all', /^acme.yaml:2: /],
  ['a second document', 'slug: acme\n---\nslug: other', /^acme.yaml:2: A file holds one workspace/],
  ['an unknown tag', 'slug: acme\nname: !env NAME', /^acme.yaml:2: .*!env/],
  ['a number too large for JSON', 'slug: acme\nid: 12345678901234567890', /^acme.yaml:2: .*exactly/],
  ['not a number', 'slug: acme\nlimit: .nan', /^acme.yaml:2: .*exactly/],
  ['a Markdown fence', '```yaml\nslug: acme\n```', /^acme.yaml:1: .*Markdown/],
  ['a no-break space', 'format: 1\nslug:\u00a0acme\nname: Acme', /^acme.yaml:2: .*no-break space/],
  ['an unquoted variable in braces', 'slug: acme\nkeys: [{value: ${env:KEY}}]', /^acme.yaml:2: .*in quotes/],
  ['no content', '', /^acme.yaml:1: A workspace file starts/],
])('%s is refused with its line', (_mistake, text, message) => {
  expect(() => read(text)).toThrow(message);
});

test("the gate's refusal gets each field's line, or its parent's if it is missing", () => {
  const refusal = read(clean).refusal([
    { path: 'members[0].grants[0]', message: 'Wrong' },
    { path: 'agents[0].owner', message: 'Missing' },
  ]);
  expect(refusal.message).toBe('acme.yaml:7: members[0].grants[0]: Wrong\nacme.yaml:9: agents[0].owner: Missing');
});

describe('${env:NAME}', () => {
  test('is filled in as text, whatever it holds', () => {
    const TOKEN = `a"b: $& \${env:OTHER}\n- c`;
    expect(read('key: Bearer ${env:TOKEN}', { TOKEN, OTHER: 'x' }).file).toEqual({ key: `Bearer ${TOKEN}` });
  });

  test('never reaches operations or policy, even through an alias', () => {
    const text = 'connections: &secret ["${env:TOKEN}"]\noperations: *secret\npolicy: {when: "${env:TOKEN}"}';
    expect(read(text, { TOKEN: 'secret' }).file).toEqual({
      connections: ['secret'],
      operations: ['${env:TOKEN}'],
      policy: { when: '${env:TOKEN}' },
    });
  });

  test('is refused, each with its line, when unset or empty', () => {
    expect(() => read('a: ${env:MISSING}\nb: ${env:EMPTY}', { EMPTY: '' })).toThrow(
      /:1: a: .*MISSING is not set\n.*:2: b: .*EMPTY is not set/,
    );
  });

  test('stays text when an admin typed it and the operator exports and applies it', () => {
    const file = { name: '${env:SECRET} $${env:SECRET}', operations: [{ title: '${env:SECRET}' }] };
    expect(read(formatWorkspaceText(file), { SECRET: 'leaked' }).file).toEqual(file);
  });
});
