import express, { type ErrorRequestHandler, type Express, type RequestHandler } from 'express';
import { bankRoutes } from './bank/bank.routes';
import { controlRoutes } from './control/control.routes';
import { SANDBOX_SECRET_KEY } from './credentials';
import { send } from './faults/network';
import { gatewayRoutes } from './gateway/gateway.routes';
import { errorReply, Refusal } from './reply';
import type { Sandbox } from './sandbox';

const authenticate: RequestHandler = (request, _response, next) => {
  if (request.get('Authorization') === `Bearer ${SANDBOX_SECRET_KEY}`) return next();
  throw new Refusal(401, 'api_key_invalid', `The sandbox's key is ${SANDBOX_SECRET_KEY}.`);
};

const notFound: RequestHandler = ({ method, path }) => {
  throw new Refusal(404, 'url_invalid', `The sandbox has no route ${method} ${path}.`);
};

// The body parsers' errors carry a status too.
const refuse: ErrorRequestHandler = (error: Partial<Refusal>, _request, response, next) => {
  const { status, message = '', code } = error;
  if (!status) return next(error);
  send(response, errorReply(status, 'invalid_request_error', message, { code }));
};

/** The sandbox over HTTP. */
export function createApp(sandbox: Sandbox): Express {
  return express()
    .disable('etag')
    .use('/v1', authenticate, gatewayRoutes(sandbox))
    .use('/bank', authenticate, bankRoutes(sandbox))
    .use('/sandbox', controlRoutes(sandbox))
    .use(notFound, refuse);
}
