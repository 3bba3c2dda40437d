import { existsSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

export type ToolInput = Record<string, unknown>;

/** Where a call is made. It is part of the arguments, so it is hashed and shown. */
export type CallContext = {
  folder: string;
  project: string;
  home: string;
  branch?: string;
  /** Where the call's file really is, when a symbolic link is on the way. */
  leadsTo?: string;
  /** What a write would replace: its text, or only its digest if it is large, binary or may be a secret. */
  replaces?: { text: string } | { digest: string; bytes: number };
};

const LONGEST_TEXT = 200_000;
const MAY_BE_SECRET =
  /env\b|secret|credential|token|passw|shadow|\.(pem|key|p12|pfx|tfvars|tfstate|vars|cnf)\b|\/id_|\.(ssh|aws|azure|gnupg|kube|docker|config|claude|mcp|netrc|npmrc|pypirc|pgpass|countersign)|kubeconfig|service.?account/i;

export function contextOf(tool: string, input: ToolInput, folder: string = process.cwd()): CallContext {
  const repository = findRepository(folder);
  const project = process.env.CLAUDE_PROJECT_DIR || repository || folder;
  const branch = repository && branchOf(repository);
  const context = { folder, project, home: homedir(), ...(branch && { branch }) };
  const named = input.file_path ?? input.notebook_path ?? input.path;
  if (typeof named !== 'string' || tool.startsWith('mcp__')) return context;

  const file = path.resolve(folder, named.replace(/^~(?=\/|$)/, context.home));
  const [real, realProject] = [realPathOf(file), realPathOf(project)];
  // The project itself may be behind a link, as /tmp is on macOS.
  const leadsTo = real.startsWith(realProject + path.sep) ? path.join(project, real.slice(realProject.length)) : real;
  const replaces =
    tool === 'Write' &&
    contentsOf(
      real,
      [file, leadsTo].map((one) => path.relative(project, one)),
    );
  return { ...context, ...(leadsTo !== file && real !== realProject && { leadsTo }), ...(replaces && { replaces }) };
}

function findRepository(folder: string): string | undefined {
  if (existsSync(path.join(folder, '.git'))) return folder;
  return folder === path.dirname(folder) ? undefined : findRepository(path.dirname(folder));
}

/** Read from the files, because starting git would take longer than all the rest. */
function branchOf(repository: string): string | undefined {
  const dotGit = path.join(repository, '.git');
  const linked = statSync(dotGit).isFile() && /^gitdir: (.+)/.exec(readFileSync(dotGit, 'utf8'))?.[1];
  const head = path.join(linked ? path.resolve(repository, linked) : dotGit, 'HEAD');
  return existsSync(head) ? /^ref: refs\/heads\/(.+)/.exec(readFileSync(head, 'utf8'))?.[1] : undefined;
}

/** Follows links even where the file, or a link's target, does not exist yet. */
function realPathOf(file: string, hops = 0): string {
  if (existsSync(file)) return realpathSync(file);
  if (file === path.dirname(file)) return file;
  const folder = realPathOf(path.dirname(file), hops);
  const within = path.join(folder, path.basename(file));
  let target: string;
  try {
    target = readlinkSync(within);
  } catch {
    return within;
  }
  if (hops > 40) throw new Error(`${file} is a loop of symbolic links.`);
  return realPathOf(path.resolve(folder, target), hops + 1);
}

function contentsOf(file: string, names: string[]): CallContext['replaces'] {
  if (!existsSync(file) || !statSync(file).isFile()) return undefined;
  const bytes = readFileSync(file);
  const shown =
    bytes.length <= LONGEST_TEXT && !bytes.includes(0) && !names.some((name) => MAY_BE_SECRET.test(`/${name}`));
  if (shown) return { text: bytes.toString() };
  // Not imported, since the hook starts for every call and few need it.
  return { digest: `sha256:${process.getBuiltinModule('node:crypto').hash('sha256', bytes)}`, bytes: bytes.length };
}
