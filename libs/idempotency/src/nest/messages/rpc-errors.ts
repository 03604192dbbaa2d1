import { nestMicroservices } from '../optional-packages';
import type { ErrorDialect } from '../value-handlers';

/** An `RpcException` names its status in the `statusCode` or `status` of its object. */
export const RPC_ERRORS: ErrorDialect = {
  read(error) {
    if (!(error instanceof nestMicroservices().RpcException)) return undefined;
    const data = error.getError();
    const { statusCode, status } = (data ?? {}) as { statusCode?: unknown; status?: unknown };
    return { status: statusCode ?? status, data };
  },
  rebuild: (data: string | object) => new (nestMicroservices().RpcException)(data),
  // Of any other exception, Nest tells the caller only "Internal server error".
  refuse(refusal) {
    const { retryAfterSeconds } = refusal;
    const body = { ...(refusal.getResponse() as object), retryAfterSeconds };
    return Object.assign(new (nestMicroservices().RpcException)(body), { cause: refusal });
  },
};
