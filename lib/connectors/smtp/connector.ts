import type { Connector, Target } from '../connector';
import { envelopeOf, renderMail } from './render';
import { send } from './send';
import { inSession } from './session';

export const smtpConnector: Connector = { renderEffect: renderMail, recipients: envelopeOf, send, test };

function test(target: Target, signal: AbortSignal): Promise<string> {
  return inSession(
    target,
    signal,
    async ({ secure, authenticated }) =>
      `${authenticated ? 'Signed in to' : 'Reached'} the mail server ${secure ? 'over' : 'without'} TLS`,
  );
}
