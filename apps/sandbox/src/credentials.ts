/** What the service presents to the sandbox's gateway and bank. It opens nothing else. */
export const SANDBOX_SECRET_KEY = 'sk_test_sandbox';

/** What the sandbox signs its webhooks with. */
export const SANDBOX_WEBHOOK_SECRET = 'whsec_sandbox';
