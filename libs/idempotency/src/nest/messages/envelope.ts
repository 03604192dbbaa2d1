type Headers = Record<string, unknown>;

/** What the contexts of Nest's transports offer. Each has some of it. */
export interface MessageContext {
  getPattern?(): string;
  getTopic?(): string;
  getSubject?(): string;
  getChannel?(): string;
  getMessage?(): { headers?: Headers; properties?: { headers?: Headers } };
}

/** The pattern that a message came under, where its transport says. */
export function patternOf(context: MessageContext | undefined): string | undefined {
  return (
    context?.getPattern?.() ??
    context?.getTopic?.() ??
    context?.getSubject?.() ??
    context?.getChannel?.()
  );
}

/** A header of a RabbitMQ or Kafka message, whatever the case of its name. */
export function headerOf(context: MessageContext | undefined, name: string): unknown {
  const message = context?.getMessage?.();
  const headers = Object.entries(message?.properties?.headers ?? message?.headers ?? {});
  const [, value] = headers.find(([other]) => other.toLowerCase() === name.toLowerCase()) ?? [];
  return Buffer.isBuffer(value) ? value.toString() : value;
}
