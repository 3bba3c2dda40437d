import type { Metadata } from 'next';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { serveApi } from '@/app/_server/serve-api';
import { Logo } from '@/components/shell/logo';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { type ErrorCode, errorStatuses } from '@/lib/base/errors';
import { settings } from '@/lib/base/settings';
import { errorAdvice } from './error-advice';
import { Fields } from './fields';
import { type OpenApiDocument, type PlacedRoute, routesByTag } from './openapi';
import { Prose } from './prose';
import { RouteEntry } from './route-entry';

export const metadata: Metadata = { title: 'API reference' };

const DOCUMENT_PATH = '/api/v1/openapi.json';

/** Public, like the document that it shows. */
export default async function ApiReferencePage(): Promise<ReactNode> {
  const document = (await (await serveApi(new Request(settings().url + DOCUMENT_PATH))).json()) as OpenApiDocument;
  const groups = routesByTag(document);
  const { schemas } = document.components;
  return (
    <div className="mx-auto flex max-w-6xl gap-12 px-4 py-8 sm:px-8">
      <Contents groups={groups} />
      <main className="max-w-3xl min-w-0 flex-1 space-y-14">
        <Introduction document={document} />
        {groups.map(([tag, routes]) => (
          <Chapter key={tag} title={tag}>
            {routes.map((route) => (
              <RouteEntry key={route.operationId} route={route} schemas={schemas} />
            ))}
          </Chapter>
        ))}
        <Chapter title="Objects">
          {Object.entries(schemas).map(([name, schema]) => (
            <article key={name} id={name} className="scroll-mt-6 space-y-3">
              <h3 className="text-base font-semibold">{name}</h3>
              {schema.description && (
                <p className="text-muted">
                  <Prose text={schema.description} />
                </p>
              )}
              <Card>
                <Fields schema={schema} />
              </Card>
            </article>
          ))}
        </Chapter>
        <Chapter title="Errors">
          <Card flush className="divide-y">
            {Object.entries(errorStatuses).map(([code, status]) => (
              <div key={code} id={code} className="scroll-mt-24 space-y-1 p-4 target:bg-accent-soft">
                <h3 className="flex items-center gap-2 font-mono text-xs font-semibold">
                  <Badge>{status}</Badge> {code}
                </h3>
                <p>
                  <Prose text={errorAdvice[code as ErrorCode]} />
                </p>
              </div>
            ))}
          </Card>
        </Chapter>
      </main>
    </div>
  );
}

function Introduction({ document: { info, servers } }: { document: OpenApiDocument }): ReactNode {
  return (
    <div className="space-y-3">
      <h1 className="text-2xl font-semibold tracking-tight">API reference</h1>
      <p className="text-base">{info.description}</p>
      <p className="text-muted">
        <Prose
          text={`Send JSON to \`${servers[0]?.url}\` with \`Authorization: Bearer KEY\`. The key alone decides the agent and the workspace. Times are RFC 3339, in UTC. A refusal is an RFC 9457 problem with a stable \`code\`. MCP clients connect to \`/api/mcp\` with the same key.`}
        />
      </p>
      <p className="flex flex-wrap gap-x-4 gap-y-2">
        <a href={DOCUMENT_PATH} className="link">
          OpenAPI document, version {info.version}
        </a>
        <a href="#Errors" className="link">
          Every error code
        </a>
      </p>
    </div>
  );
}

function Chapter({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section id={title} className="scroll-mt-6 space-y-8">
      <h2 className="border-b pb-2 text-xl font-semibold tracking-tight">{title}</h2>
      {children}
    </section>
  );
}

function Contents({ groups }: { groups: [string, PlacedRoute[]][] }): ReactNode {
  const heading = 'block py-1 font-medium hover:text-accent';
  return (
    <nav
      aria-label="Contents"
      className="sticky top-8 hidden max-h-[calc(100dvh-4rem)] w-48 shrink-0 space-y-3 self-start overflow-y-auto lg:block"
    >
      <Link href="/" prefetch={false} className="mb-5 flex items-center gap-2 font-semibold">
        <Logo className="size-6" /> Countersign
      </Link>
      {groups.map(([tag, routes]) => (
        <div key={tag}>
          <a href={`#${tag}`} className={heading}>
            {tag}
          </a>
          {routes.map(({ operationId, summary }) => (
            <a
              key={operationId}
              href={`#${operationId}`}
              title={summary}
              className="block py-0.5 text-muted first-letter:uppercase hover:text-ink"
            >
              {operationId.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)}
            </a>
          ))}
        </div>
      ))}
      {['Objects', 'Errors'].map((title) => (
        <a key={title} href={`#${title}`} className={heading}>
          {title}
        </a>
      ))}
    </nav>
  );
}
