/** Turns an instance's clock. Neither Node nor Nest has a use for this signal. */
export const CLOCK_SIGNAL = 'SIGURG';
