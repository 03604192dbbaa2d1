import { createHash, hash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { NotDataError } from '../../core/fingerprint';

interface MulterFile {
  fieldname: string;
  originalname: string;
  mimetype: string;
  buffer?: Buffer;
  path?: string;
}

interface FastifyPart {
  type?: 'field' | 'file';
  value?: unknown;
  filename?: string;
  mimetype?: string;
  file?: { bytesRead: number };
  toBuffer: () => Promise<Buffer>;
}

/** What counts of multer's uploads: one file, a list, or lists by field. */
export function multerFiles(given: unknown): Promise<unknown[]> {
  const isOne = typeof (given as Partial<MulterFile>).fieldname === 'string';
  const files = (isOne ? [given] : Object.values(given as object).flat()) as MulterFile[];
  return Promise.all(
    files
      .toSorted((a, b) => Number(a.fieldname > b.fieldname) - Number(a.fieldname < b.fieldname))
      .map(async (file) => [file.fieldname, file.originalname, file.mimetype, await digest(file)]),
  );
}

/** What counts of the parts that `@fastify/multipart` has attached to the body. */
export async function fastifyFields(body: unknown): Promise<unknown> {
  const fields = Object.entries(body ?? {}).map(async ([name, parts]) => [
    name,
    await Promise.all([parts].flat().map(fastifyPart)),
  ]);
  return Object.fromEntries(await Promise.all(fields));
}

async function fastifyPart(given: unknown): Promise<unknown> {
  const part = given as FastifyPart | null;
  if (part?.type === 'field' && 'fields' in part) return part.value;
  if (typeof part?.toBuffer !== 'function') return part;
  const bytes = await part.toBuffer();
  // An `onFile` hook has taken it elsewhere, and every upload would look empty.
  if (bytes.length === 0 && part.file?.bytesRead) throw outOfReach();
  return [part.filename, part.mimetype, bytes];
}

async function digest({ buffer, path }: MulterFile): Promise<string> {
  if (buffer) return hash('sha256', buffer);
  if (!path) throw outOfReach();
  const sha256 = createHash('sha256');
  await pipeline(createReadStream(path), sha256);
  return sha256.digest('hex');
}

function outOfReach(): NotDataError {
  return new NotDataError(
    'its upload has been stored elsewhere; the route needs a "fingerprint" option',
  );
}
