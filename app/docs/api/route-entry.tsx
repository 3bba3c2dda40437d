import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Disclosure } from '@/components/ui/disclosure';
import { Fields, TypeOf } from './fields';
import { type OpenApiDocument, type Payload, type PlacedRoute, type Schema, schemaOf } from './openapi';
import { Prose } from './prose';

const credentials: Record<string, string> = { agentKey: "Agent's key", operatorToken: 'Operator token' };

type Props = { route: PlacedRoute; schemas: OpenApiDocument['components']['schemas'] };

export function RouteEntry({ route, schemas }: Props): ReactNode {
  const { operationId, summary, description, method, path, security, parameters = [], requestBody, responses } = route;
  const body = requestBody && schemaOf(requestBody);
  const credential = credentials[Object.keys(security?.[0] ?? {})[0] ?? ''];
  return (
    <article id={operationId} className="scroll-mt-6 space-y-3">
      <h3 className="text-base font-semibold">{summary}</h3>
      {description && (
        <p className="text-muted">
          <Prose text={description} />
        </p>
      )}
      <Card flush className="divide-y">
        <p className="flex flex-wrap items-center gap-2 bg-sunken px-4 py-2.5">
          <Badge tone="accent">{method}</Badge>
          <code className="min-w-0 flex-1 basis-48 text-xs font-medium">{path}</code>
          {credential && <span className="text-xs text-muted">{credential}</span>}
        </p>
        {(['query', 'header'] as const).map((place) => {
          const here = parameters.filter((parameter) => parameter.in === place);
          const schema: Schema = {
            properties: Object.fromEntries(
              here.map(({ name, description, schema }) => [name, { description, ...schema }]),
            ),
            required: here.filter(({ required }) => required).map(({ name }) => name),
          };
          return (
            here.length > 0 && (
              <Part key={place} title={place === 'query' ? 'Query' : 'Headers'}>
                <Fields schema={schema} input />
              </Part>
            )
          );
        })}
        {body && (
          <Part title="Body">
            <p className="text-muted">
              <Prose text={requestBody.description ?? ''} />
            </p>
            <Fields schema={schemas[body.$ref?.split('/').at(-1) ?? ''] ?? body} input />
          </Part>
        )}
        <Part title="Replies">
          {Object.entries(responses).map(([status, reply]) => (
            <div key={status} className="flex items-baseline gap-3">
              <Badge tone={Number(status) < 300 ? 'ok' : 'neutral'} className="shrink-0">
                {status}
              </Badge>
              {Number(status) < 400 ? <Reply reply={reply} /> : <Codes list={reply.description ?? ''} />}
            </div>
          ))}
        </Part>
      </Card>
    </article>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="space-y-2 p-4">
      <h4 className="text-xs font-medium text-muted">{title}</h4>
      {children}
    </div>
  );
}

function Reply({ reply }: { reply: Payload }): ReactNode {
  const schema = schemaOf(reply);
  return (
    <div className="min-w-0 flex-1">
      <Prose text={reply.description ?? ''} />
      {schema?.$ref && (
        <>
          {' · '}
          <TypeOf schema={schema} />
        </>
      )}
      {schema?.properties && (
        <Disclosure summary="Fields" className="text-xs">
          <Fields schema={schema} />
        </Disclosure>
      )}
    </div>
  );
}

function Codes({ list }: { list: string }): ReactNode {
  return (
    <p className="flex flex-wrap gap-x-3 font-mono text-xs/6">
      {list.match(/\w+/g)?.map((code) => (
        <a key={code} href={`#${code}`} className="link">
          {code}
        </a>
      ))}
    </p>
  );
}
