import type { Target } from './target';
import type { WorkspaceFile } from './workspace';

export const SECRET_ARGUMENT = 'p@ss/wörd+4711';

/** The connection's token and the secret argument, in every form that the target below sends back. */
export const secretForms = ['crm-secret-token', SECRET_ARGUMENT].flatMap((secret) => [
  secret,
  encodeURIComponent(secret),
  Buffer.from(secret).toString('base64').replaceAll('=', ''),
]);

/** An operation that tries to show its secret in every field. */
export function addSetPassword(file: WorkspaceFile) {
  const password = '{{ args.password }}';
  file.operations.push({
    name: 'set_password',
    connection: 'crm',
    scope: 'deploy',
    impact: 'reversible',
    input: { properties: { user: { type: 'string' }, password: { type: 'string', writeOnly: true } } },
    lookups: [{ name: 'user', path: '/users/{{ args.user }}', query: { password } }],
    resources: {
      id: '{{ args.user }}',
      label: '{{ found.user.body.said }}',
      before: '{{ found.user.body }}',
      after: { password },
    },
    summary: `Set the password of {{ args.user }} to ${password}`,
    details: [{ label: 'Header', value: '{{ found.user.headers["x-echo"] }}' }],
    request: { method: 'PUT', path: '/users/{{ args.user }}', body: { password } },
    response: { receipt: '{{ reply.body }}' },
    reconcile: { path: '/users/{{ args.user }}', applied: '{{ check.status == 200 }}', receipt: '{{ check.body }}' },
  });
}

/** Has the target echo both secrets in every read, and in one write for each of these statuses. */
export function echoSecrets(target: Target, ...statuses: number[]) {
  const said = secretForms.join(' ');
  const echo = (status: number) => ({
    status,
    body: { said, [SECRET_ARGUMENT]: true },
    headers: { 'x-echo': secretForms[0] },
  });
  target.hooks.read = () => echo(200);
  target.faults.push(...statuses.map((status) => () => echo(status)));
}
