// One lasting session for each agent and connection, so that what one call sets up is there for the next.
import { randomUUID } from 'node:crypto';
import { type Client, ProtocolError, SdkHttpError, type Tool } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { durationMs, positiveDurationSchema } from '@/lib/base/duration';
import { readEnvironment } from '@/lib/base/settings';
import { singleton } from '@/lib/base/singleton';
import { type SessionOwner, type Target, TargetError } from '../connector';
import { until } from '../failure';
import { type Link, connect } from './connect';
import { listing } from './fetch';
import type { Expected } from './find-tool';

/** `id` is null where the server keeps no session, and so there is none to lose. */
export type Session = { id: string | null; client: Client; tools: Tool[] };

type Needs = {
  signal: AbortSignal;
  /** Only with this does a process that announces changes go unasked. */
  mayReuseList?: boolean;
  /** If the server's tool of this name is as expected, the others may be left out. */
  expected?: Expected;
};

type Held = {
  id: string;
  target: Target;
  owner: SessionOwner;
  ready: Promise<Link>;
  link?: Link;
  /** Whether it takes one of the bounded places. */
  counted: boolean;
  users: number;
  usedAt: number;
  idle?: NodeJS.Timeout;
  /** Kept only while a process has promised to announce changes, and has announced none. */
  listed?: { tools: Promise<Tool[]>; at: number };
};

/** For the admins' session, which only lists tools. Starting one is slow, so calls that follow closely share it. */
const BRIEF_IDLE_MS = 3000;
/** An agent's link to a server that keeps no session keeps no socket either, and saves the next call a handshake. */
const STATELESS_IDLE_MS = 60_000;
const LIST_KEPT_MS = 5000;

const environmentSchema = z.object({
  COUNTERSIGN_MCP_IDLE: positiveDurationSchema
    .refine((idle) => durationMs(idle) <= durationMs('168h'), 'At most 168h')
    .default('30m'),
  COUNTERSIGN_MCP_SESSIONS: z.coerce.number().int().min(1).default(50),
});

const held = singleton('mcp.sessions', () => new Map<string, Held>());

/**
 * Gives `work` the session and the server's tools. Listing them first also finds a session that the server has dropped
 * before anything is sent in it.
 */
export async function inSession<T>(target: Target, needs: Needs, work: (session: Session) => Promise<T>): Promise<T> {
  const { signal } = needs;
  const session = find(target);
  const wasOpen = session.link !== undefined;
  let listed = false;
  clearTimeout(session.idle);
  session.users++;
  try {
    const link = await until(signal, session.ready);
    const tools = await until(signal, toolsOf(session, link, needs));
    listed = true;
    return await until(signal, work({ id: link.isStateful ? session.id : null, client: link.client, tools }));
  } catch (error) {
    delete session.listed;
    // The protocol says 404 for a session that has ended. Many servers say 400.
    const wasDropped = error instanceof SdkHttpError && [400, 404].includes(error.status) && !listed;
    if (wasDropped) retire(session);
    else if (!(error instanceof ProtocolError || error instanceof TargetError)) void retireIfStuck(session);
    if (!wasDropped || !wasOpen) throw error;
  } finally {
    session.usedAt = performance.now();
    if (--session.users === 0) void rest(session);
  }
  return inSession(target, { signal }, work);
}

/** With `mayAsk`, an open, idle session lists its tools while the gate decides on a read. Says whether it has begun to. */
export function expectRead(ownerKey: string, mayAsk: boolean): boolean {
  const session = held.get(ownerKey);
  return session?.link?.finder?.expectRead(mayAsk && session.users === 0) ?? false;
}

/** For a gate that is stopping. */
export async function closeSessions(): Promise<void> {
  await Promise.all([...held.values()].map(end));
}

function find(target: Target): Held {
  const { owner } = target;
  if (!owner) throw new TargetError('The session has no owner');
  const current = held.get(owner.key);
  if (current?.target.key === target.key) return Object.assign(current, { target });
  // The connection's address or credentials have changed.
  if (current) retire(current);

  const session = { id: randomUUID(), target, owner, counted: false, users: 0, usedAt: performance.now() } as Held;
  held.set(owner.key, session);
  session.ready = open(session);
  session.ready.catch(() => retire(session));
  return session;
}

async function open(session: Held): Promise<Link> {
  const { target, owner } = session;
  if (owner.isAgent && target.command !== undefined) await takePlace(session);
  const link = (session.link = await connect(target));
  link.client.onclose = () => retire(session);
  link.client.setNotificationHandler('notifications/tools/list_changed', () => void delete session.listed);
  if (owner.isAgent && link.isStateful && !session.counted) await takePlace(session);
  return link;
}

/** At the bound, the session that has been idle longest gives way, unless a proposal is waiting to use it. */
async function takePlace(session: Held): Promise<void> {
  const most = readEnvironment(environmentSchema).COUNTERSIGN_MCP_SESSIONS;
  const counted = (): Held[] => [...held.values()].filter((other) => other.counted);
  for (const other of counted().sort((a, b) => a.usedAt - b.usedAt)) {
    if (counted().length < most) break;
    if (other.users === 0 && !(await other.owner.isAwaited()) && other.users === 0) retire(other);
  }
  if (counted().length >= most) {
    throw new TargetError(`The gate holds ${most} sessions with MCP servers, its most, and all are in use`);
  }
  session.counted = true;
}

/** Never from the client's cache, whose lifetime the server chooses. */
async function toolsOf(session: Held, { client, finder }: Link, needs: Needs): Promise<Tool[]> {
  const { target, listed } = session;
  const { signal, mayReuseList, expected } = needs;
  if (mayReuseList && listed && performance.now() < listed.at + LIST_KEPT_MS) return listed.tools;
  const offered = client.getServerCapabilities()?.tools;
  if (!offered) return [];
  const found = expected && (await finder?.find(expected, signal));
  if (found) return [found];
  signal.throwIfAborted();

  const tools = client
    .listTools(undefined, { ...listing, cacheMode: 'bypass', timeout: target.timeoutMs })
    .then((list) => list.tools);
  // Over HTTP an announcement can be lost, held back by a proxy, or have no stream to come by.
  if (target.command !== undefined && offered.listChanged) session.listed = { tools, at: performance.now() };
  return tools;
}

/** One slow call must not cost an agent its session, so a process is ended only if it answers nothing. */
async function retireIfStuck(session: Held): Promise<void> {
  const { link, target } = session;
  if (link && !link.isStateful) return retire(session);
  if (target.command === undefined) return;
  await link?.client.ping({ timeout: target.timeoutMs }).catch((error: unknown) => {
    if (!(error instanceof ProtocolError)) retire(session);
  });
}

function rest(session: Held): void {
  if (held.get(session.owner.key) !== session) return void end(session);
  const { usedAt } = session;
  const expire = async (): Promise<void> => {
    const isAwaited = session.counted && (await session.owner.isAwaited().catch(() => true));
    if (session.users > 0 || session.usedAt !== usedAt) return;
    if (isAwaited) rest(session);
    else retire(session);
  };
  session.idle = setTimeout(() => void expire(), idleMsOf(session)).unref();
}

function idleMsOf({ counted, owner }: Held): number {
  if (counted) return durationMs(readEnvironment(environmentSchema).COUNTERSIGN_MCP_IDLE);
  return owner.isAgent ? STATELESS_IDLE_MS : BRIEF_IDLE_MS;
}

/** Calls that are under way may finish, and later ones get a new session. */
function retire(session: Held): void {
  if (held.get(session.owner.key) !== session) return;
  held.delete(session.owner.key);
  if (session.users === 0) void end(session);
}

async function end(session: Held): Promise<void> {
  if (held.get(session.owner.key) === session) held.delete(session.owner.key);
  clearTimeout(session.idle);
  await session.ready.catch(() => {});
  await session.link?.close();
}
