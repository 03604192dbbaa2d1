import type { Type } from '@nestjs/common';
import { describeError, IdempotencySetupError, IdempotencyUsageError } from '../core/errors';
import { type AttemptContext, attemptContext } from '../core/attempt-context';

/** The metadata key under which a method carries its entry's name, and a property that method. */
const RESUMABLE = 'payonce:resumable';

type Method = (this: unknown, ...values: unknown[]) => unknown;

/**
 * Marks the method that the completer calls to finish an operation whose client has gone. All the
 * operation's phases lie inside it. Its arguments are recorded with the first phase, and every
 * later attempt gets those, so they must be data and never a request or a credential.
 *
 * @param name Stored with open operations: keep it when the method is renamed.
 */
export function Resumable(name: string): MethodDecorator {
  if (typeof name !== 'string' || !/^[\x20-\x7e]{1,200}$/.test(name)) {
    throw new IdempotencySetupError(
      `@Resumable needs a name of 1 to 200 printable ASCII characters, as in @Resumable('pay').`,
    );
  }
  return (target, property, descriptor: PropertyDescriptor) => {
    const method = descriptor.value as Method;
    const types = (Reflect.getMetadata('design:paramtypes', target, property) ?? []) as Type[];
    const dataClasses = types.filter((type) => typeof type === 'function');

    const resumable: Method = async function (...given) {
      const context = attemptContext.getStore();
      if (!context) return method.apply(this, given);
      const recorded = enter(context, name, given, dataClasses);
      return await attemptContext.run({ ...context, inEntry: true }, () =>
        method.apply(this, recorded),
      );
    };

    // Decorators below this one have put their metadata on the method that it replaces.
    for (const key of Reflect.getOwnMetadataKeys(method)) {
      Reflect.defineMetadata(key, Reflect.getOwnMetadata(key, method), resumable);
    }
    Reflect.defineMetadata(RESUMABLE, name, resumable);
    Reflect.defineMetadata(RESUMABLE, resumable, target, property);
    descriptor.value = Object.defineProperty(resumable, 'name', { value: method.name });
  };
}

/** The entry behind a property, also if an override or another decorator has hidden its method. */
export function entryAt(
  prototype: Record<string, unknown>,
  property: string,
): { name: string; method: Method } | undefined {
  const hidden = Reflect.getMetadata(RESUMABLE, prototype, property) as Method | undefined;
  for (const method of [prototype[property] as Method, hidden]) {
    const name = method && (Reflect.getMetadata(RESUMABLE, method) as string | undefined);
    if (method && name !== undefined) return { name, method };
  }
  return undefined;
}

/** Makes this the operation's entry, and returns the arguments as every attempt gets them. */
function enter(
  { attempt }: AttemptContext,
  name: string,
  given: unknown[],
  dataClasses: Type[],
): unknown[] {
  const { progress, journal } = attempt;
  const refuse = (problem: string, parks = false): unknown =>
    progress.note({ error: new IdempotencyUsageError(`@Resumable('${name}') ${problem}`), parks });

  if (progress.entered) {
    throw refuse('is the second entry of one operation. Mark only the outermost method.');
  }
  if (progress.started.size > 0) {
    const [phase] = progress.started;
    throw refuse(`was entered after phase "${phase}". Move all the operation's phases inside it.`);
  }
  const recorded = journal.entry?.name;
  if (recorded !== undefined && recorded !== name) {
    throw refuse(`was entered by an operation that began in '${recorded}'. Keep that name.`, true);
  }

  progress.entered = true;
  try {
    return journal.enter(name, given, { dataClasses });
  } catch (error) {
    throw recorded
      ? refuse(`has recorded arguments that cannot be read. ${describeError(error)}`, true)
      : refuse(`has arguments that cannot be recorded: ${(error as Error).message}.`);
  }
}
