export type { Outcome, SendOnceOptions, SendOnceResult } from './options';
export { sendOnce } from './send-once';
