export type * from './api.js';
export { Countersign, type CallOptions, type PlanStep, type ResumeOptions, type UndoOptions } from './client.js';
export type { ClientOptions } from './connection.js';
export * from './errors.js';
export type { Edit, FollowOptions } from './follow.js';
export type { Outcome, Perform, Permitted } from './perform.js';
export { verifyPermit, type PermitClaims, type PermitOptions } from './verify-permit.js';
export { verifyWebhook, type WebhookMessage } from './verify-webhook.js';
