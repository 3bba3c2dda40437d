import type { CallToolResult } from '@modelcontextprotocol/server';
import type { GateError } from '@/lib/base/errors';
import { SESSION_LOST } from '@/lib/operations/connections/upstream-sessions';
import type { ShortProposal } from '@/lib/proposals/public-form';
import { unsettledStatuses } from '@/lib/proposals/status';
import type { Followed } from './follow';
import { planAccount } from './plan-account';
import { CANCEL_TOOL, STATUS_TOOL, UNDO_TOOL } from './tools';

export const text = (content: string): { type: 'text'; text: string } => ({ type: 'text', text: content });

const asText = (result: unknown): string => (typeof result === 'string' ? result : JSON.stringify(result));

const asSentence = (detail: string | null): string => detail?.replace(/(?<![.!?])$/, '.') ?? '';

/** Whether nothing more will come of this proposal. */
export function isOver({ ended, execution }: ShortProposal): boolean {
  if (ended) return !ended.successorDue;
  return execution !== null && !unsettledStatuses.some((status) => status === execution.status);
}

/** What the model must know besides how the call stands. */
export function notesOn({ proposal, editedArguments, sessionLost, notUndone }: Followed, isEarlier: boolean): string[] {
  const again = proposal.undoes ? 'An undo happens once.' : 'To do it again on purpose, send a new countersign_key.';
  return [
    isEarlier && `This is the result of an earlier call, which was not run again. ${again}`,
    notUndone.length > 0 && `This undo does not take back: ${notUndone.join(' ')}`,
    editedArguments && `A reviewer changed your arguments. They are now: ${JSON.stringify(editedArguments)}`,
    sessionLost && `${SESSION_LOST} This call ran in a new session.`,
  ].filter((note) => typeof note === 'string');
}

/** Says what happened and what to do next, twice: some clients show the model only the text, and some only the rest. */
export function resultOf(followed: Followed, isEarlier = false): CallToolResult {
  const { proposal, editedArguments } = followed;
  const { execution } = proposal;
  const notes = notesOn(followed, isEarlier);
  const said = account(proposal);
  const isDone = execution?.status === 'succeeded' && !execution.steps;
  const message = [isDone ? 'Done. The result is in execution.result.' : said, ...notes].join(' ');
  const results = execution?.steps && execution.result ? [`Each step's result: ${asText(execution.result)}`] : [];
  return {
    content: [said, ...results, ...notes].map(text),
    structuredContent: { message, ...(editedArguments && { editedArguments }), ...proposal },
    isError: execution?.status === 'unknown' || (isOver(proposal) && execution?.status !== 'succeeded'),
  };
}

const inToolTerms = (message: string): string =>
  message
    .replace('an Idempotency-Key', 'a new countersign_key')
    .replace('no such operation. GET /api/v1/operations lists yours.', 'no such tool.');

export function refusalOf({ code, message: own }: GateError, proposal?: ShortProposal): CallToolResult {
  const message = `Refused (${code}). ${inToolTerms(own)}`;
  return { content: [text(message)], ...(proposal && { structuredContent: { message, ...proposal } }), isError: true };
}

export function account(proposal: ShortProposal): string {
  const { id, status, ended, execution, reviewUrl } = proposal;
  const askAgain = `Call ${STATUS_TOOL} with {"id": "${id}"} to wait for the result.`;
  const tryAgain = proposal.undoes
    ? `To try it again, call ${UNDO_TOOL} again.`
    : 'To try it again, call the tool again, with a new countersign_key if you gave one.';
  if (execution?.steps)
    return planAccount(execution, executionAccount({ ...execution, result: null }, askAgain, tryAgain));
  if (execution) return executionAccount(execution, askAgain, tryAgain);
  if (ended?.successorDue)
    return `Nothing has been done yet. The operation changed, and the gate is proposing it again. ${askAgain}`;
  if (ended) return endAccount(ended, proposal.decision.denial);
  if (status === 'pending') {
    return `Pending: nothing has been done yet. This needs approval at ${reviewUrl}; give the user that link. ${askAgain} Do not call the tool again, and do not try another way. To take it back, call ${CANCEL_TOOL}.`;
  }
  if (!proposal.executeOnApproval)
    return 'Approved, but not made to execute on approval. Call the tool again to carry it out.';
  return `Approved. The gate will carry it out from ${proposal.notBefore}. ${askAgain}`;
}

function executionAccount(
  { status, result, detail }: NonNullable<ShortProposal['execution']>,
  askAgain: string,
  tryAgain: string,
): string {
  switch (status) {
    case 'succeeded':
      return result === null ? 'Done.' : asText(result);
    case 'queued':
    case 'running':
      return `Approved, and being carried out. ${askAgain}`;
    case 'unknown':
      return `The outcome is unknown: this may or may not have taken effect. Do not repeat it. Tell the user. ${askAgain}`;
    case 'errored':
      return `This ran and reported an error, and may have done part of its work. ${result === null ? (detail ?? '') : `It said: ${asText(result)}`}`.trim();
    case 'started':
      return 'This was started, and how it ended is not known.';
    case 'partial':
      return `Only part of this took effect, and the rest was not sent. ${asSentence(detail)} What was done: ${JSON.stringify(result)}`;
    default:
      return `This had no effect (${status}). ${asSentence(detail)} ${tryAgain}`;
  }
}

function endAccount(
  { cause, comment, noSuccessor }: NonNullable<ShortProposal['ended']>,
  denial: string | null,
): string {
  switch (cause) {
    case 'rejected':
      return `A reviewer rejected this, and nothing was done. Do not send it again unchanged.${comment ? ` The reviewer said: ${comment}` : ''}`;
    case 'denied':
    case 'no_eligible_approvers':
      return `Policy denied this, and nothing was done. Do not try another way. ${comment ?? denial ?? ''}`.trim();
    case 'cancelled':
      return 'This was cancelled, and nothing was done.';
    case 'expired':
      return 'This expired, and nothing was done. Ask the user before you propose it again.';
    default:
      return `This was revoked (${cause}), and nothing was done. ${comment ?? ''} ${noSuccessor ? `It could not be proposed again. ${noSuccessor}` : ''}`.trim();
  }
}
