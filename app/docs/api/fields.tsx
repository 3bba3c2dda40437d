import { Fragment, type ReactNode } from 'react';
import { Disclosure } from '@/components/ui/disclosure';
import type { Schema } from './openapi';
import { Prose } from './prose';

/** An object's fields. One that is an object itself opens in place; a named one links to its entry. */
export function Fields({ schema, input = false }: { schema: Schema; input?: boolean }): ReactNode {
  return (
    <ul className="divide-y">
      {Object.entries(schema.properties ?? {}).map(([name, field]) => {
        const required = schema.required?.includes(name) ?? false;
        const inner = [field, field.items, ...(field.anyOf ?? [])].find((option) => option?.properties);
        return (
          <li key={name} className="space-y-1 py-2 first:pt-0 last:pb-0">
            <p className="flex flex-wrap items-baseline gap-x-2 text-xs text-muted">
              <code className="font-semibold text-ink">{name}</code>
              <span className="min-w-0">
                <TypeOf schema={field} />
              </span>
              {input && required && <span className="font-medium text-warn">required</span>}
              {field.default !== undefined && <span>default {JSON.stringify(field.default)}</span>}
              {input && field.maximum !== undefined && <span>at most {field.maximum}</span>}
            </p>
            {field.description && (
              <p className="text-muted">
                <Prose text={field.description} />
              </p>
            )}
            {inner && (
              <Disclosure summary={`Fields of ${name}`} className="text-xs [&>div]:border-l [&>div]:pl-4">
                <Fields schema={inner} input={input} />
              </Disclosure>
            )}
          </li>
        );
      })}
    </ul>
  );
}

export function TypeOf({ schema }: { schema: Schema }): ReactNode {
  const name = schema.$ref?.split('/').at(-1);
  if (name) {
    return (
      <a href={`#${name}`} className="link">
        {name}
      </a>
    );
  }
  if (schema.enum) return <code>{schema.enum.map((value) => JSON.stringify(value)).join(' | ')}</code>;

  const options =
    schema.anyOf ??
    schema.oneOf ??
    schema.allOf?.slice(0, 1) ??
    (Array.isArray(schema.type) && schema.type.map((type) => ({ ...schema, type })));
  if (options) {
    return options.map((option, index) => (
      <Fragment key={index}>
        {index > 0 && ' or '}
        <TypeOf schema={option} />
      </Fragment>
    ));
  }
  if (schema.type === 'array') {
    return (
      <>
        list of <TypeOf schema={schema.items ?? {}} />
      </>
    );
  }
  return schema.type === 'string' && schema.format === 'date-time' ? 'time' : (schema.type ?? 'any JSON');
}
