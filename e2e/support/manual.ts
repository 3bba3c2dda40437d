import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import type { Scene } from './scene';
import type { WorkspaceFile } from './workspace';

/** The worked example under a heading of the manual, with its `${env:NAME}` filled in. */
export function example(page: string, heading: string, env: Record<string, string> = {}) {
  const text = readFileSync(new URL(`../../docs/${page}.md`, import.meta.url), 'utf8');
  const yaml = text.split(`# ${heading}\n`)[1].split('```yaml')[1].split('```')[0];
  return parse(yaml.replace(/\$\{env:(\w+)\}/g, (_, name) => env[name]));
}

/** Adds connections and operations to the usual workspace, which its agents may propose and its reviewers approve. */
export function adding({ connections = [], operations = [] }) {
  return (file: WorkspaceFile) => {
    file.connections.push(...connections.map((connection) => ({ timeout: '60s', ...connection })));
    file.operations.push(...operations);
    for (const holder of [...file.agents, ...file.members]) holder.grants = holder.grants.length > 0 ? ['*'] : [];
  };
}

/** Approves and executes, and gives the execution once it has ended or is unknown. */
export async function carryOut({ ben, agent }: Scene, proposal) {
  await ben.approve(proposal);
  const { status, body } = await agent.execute(proposal, { wait: 60 });
  if (status !== 202) throw new Error(`Executing gave ${status}: ${JSON.stringify(body)}`);
  return body.execution;
}
