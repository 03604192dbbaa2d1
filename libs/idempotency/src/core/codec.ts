import { type Class, Classes } from './classes';
import { type Converter, Packer, Refusal, TooLarge, type Vocabulary } from './packer';
import { Unpacker } from './unpacker';

/** The first byte of an encoded value. JSON follows, with `{ $: type, v: value }` for what it lacks. */
const FORMAT = 1;

/** The largest phase result, list of arguments or message payload. */
export const MAX_RECORD_BYTES = 1024 * 1024;

/** The shares of a record that one part may take, tried in turn until the rest fits. */
const PART_SHARES = [1, 1 / 4, 1 / 32, 1 / 256];

/** How to treat one value. */
export interface CodecOptions {
  maxBytes?: number;
  /**
   * More classes, for this value only, in an order that is the same when it is read. Any class
   * without getters, methods or private state is then accepted too, and comes back as a plain object.
   * With an empty list, so does every class that `decode` does not know.
   */
  dataClasses?: readonly Class[];
  /**
   * `encode` never throws. It leaves out credentials, and what it cannot store or has no room for.
   * Reading such a part of the decoded value throws an error that names it.
   */
  lenient?: boolean;
  /** `decode` gives plain data for an operator's eyes, with a note in place of each part left out. */
  display?: boolean;
}

/** Turns values into stored bytes and back, with their types. It changes none silently. */
export class Codec {
  private readonly vocabulary: Vocabulary = { classes: new Classes(), converters: new Map() };

  /**
   * Lets instances of a class be stored.
   *
   * @param name Stored in place of the class's own name.
   * @param id What the class is to the application. It finds the class when its name has changed.
   */
  register(type: Class, name?: string, id?: string): void {
    this.vocabulary.classes.add(type, name, id);
  }

  /** Lets what a converter makes be stored, though its class cannot be named. The id is stored. */
  registerConverter(id: string, converter: Converter): void {
    this.vocabulary.converters.set(id, converter);
  }

  /** Throws, naming the place in the value, if the value would not come back as it is. */
  encode(value: unknown, options: CodecOptions = {}): Buffer {
    const { maxBytes = MAX_RECORD_BYTES, dataClasses, lenient = false } = options;
    for (const share of lenient ? PART_SHARES : [1]) {
      const limitsEveryPart = share === PART_SHARES.at(-1);
      const limits = { maxBytes, maxPartBytes: maxBytes * share, limitsEveryPart };
      try {
        const bytes = toBytes(
          new Packer(this.vocabulary, limits, lenient, dataClasses).pack(value),
        );
        if (bytes.length <= maxBytes) return bytes;
      } catch (error) {
        if (error instanceof TooLarge) continue;
        if (!lenient) throw error;
        return toBytes({ $: 'omitted', why: Refusal.reasonOf(error) });
      }
    }
    if (lenient) return toBytes({ $: 'omitted', why: TooLarge.REASON });
    throw new Error(`it is larger than ${maxBytes} bytes: store the data, and pass on its id`);
  }

  /** Throws if the bytes are damaged or name a class that is no longer known. */
  decode(bytes: Buffer, { dataClasses, display = false }: CodecOptions = {}): unknown {
    if (bytes[0] !== FORMAT) throw new Error(`it has the unknown format ${bytes[0]}`);
    const json = bytes.toString('utf8', 1);
    // Most values are plain JSON, and need no second pass.
    if (!json.includes('"$":')) return parse(json);
    return new Unpacker(this.vocabulary, display, dataClasses).unpack(parse(json));
  }
}

function toBytes(packed: unknown): Buffer {
  return Buffer.from(String.fromCharCode(FORMAT) + JSON.stringify(packed));
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    // The parser's own message quotes the content, which must stay out of logs.
    throw new Error('it is damaged');
  }
}
