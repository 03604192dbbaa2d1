import { Reflector } from '@nestjs/core';

/** Lets a route or a controller be called without an API key. */
export const Public = Reflector.createDecorator<void, true>({ transform: () => true });
