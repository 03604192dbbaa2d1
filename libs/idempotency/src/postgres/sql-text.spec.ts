import fc from 'fast-check';
import {
  type Control,
  controlOf,
  isolationOf,
  mayChangeRole,
  mayCommit,
  mayWrite,
  rollbackTargetOf,
  savepointsOf,
} from './sql-text';

const RUNS = { seed: 20_260_701, numRuns: 2000 };

/** Each `?` stands for a string, and each space for anything that separates words. */
const STATEMENTS: [text: string, writes: boolean, control?: Control][] = [
  ['SELECT ? , "update" FROM "a;b" WHERE id IN ( ? , $1 )', false],
  ['( SELECT count ( * ) FROM t ) UNION ( SELECT coalesce ( ? , 1 ) )', false],
  ['SELECT ? FROM t FOR UPDATE', false],
  ['SELECT ? FROM t FOR NO KEY UPDATE', false],
  ['WITH a AS ( SELECT ? ) TABLE a', false],
  ['SET application_name = ?', false],
  ['SAVEPOINT a', false],
  ['ROLLBACK TO SAVEPOINT a', false],
  ['INSERT INTO t VALUES ( ? )', true],
  ['UPDATE t SET a = ?', true],
  ['WITH a AS ( UPDATE t SET a = ? RETURNING * ) TABLE a', true],
  ['WITH a AS ( SELECT ? ) DELETE FROM t', true],
  ['SELECT ? , book ( ? )', true],
  ['SELECT ? , "count" ( 1 )', true],
  ['SELECT ? , shop . count ( 1 )', true],
  ['SELECT ? , éin ( 1 )', true],
  ['SELECT ? AS a$b$ , book ( 1 ) AS c$b$', true],
  ['SELECT ? INTO t', true],
  ['EXPLAIN ANALYZE EXECUTE booking', true],
  ['DO ?', true],
  ['CALL book ( ? )', true],
  ['BEGIN', false, 'begin'],
  ['START TRANSACTION', false, 'begin'],
  ['COMMIT', false, 'commit'],
  ['END', false, 'commit'],
  ['ROLLBACK', false, 'rollback'],
  ['ABORT', false, 'rollback'],
  ['PREPARE TRANSACTION ?', true, 'script'],
  ['COMMIT PREPARED ?', true, 'script'],
];

const decoy = fc
  .array(
    fc.constantFrom(
      ...['; commit', ' to ', 'for ', 'in', 'insert', 'select', 'f(', 'é'],
      ...["'", '"', '\\', '--', '/*', '*/', '$$', '$a$', '\n', '\r'],
    ),
    { maxLength: 5 },
  )
  .map((parts) => parts.join(''));
const literal = fc.oneof(
  decoy.map((text) => `'${text.replaceAll("'", "''")}'`),
  decoy.map((text) => `E'${text.replace(/['\\]/g, '\\$&')}'`),
  decoy.map((text) => `$Tag$${text}$tag$ $Tag$`),
);
const gap = fc.oneof(
  fc.constantFrom(' ', '\t', '\r\n'),
  fc
    .tuple(decoy, fc.constantFrom('\n', '\r\n'))
    .map(([text, end]) => `--${text.replace(/[\r\n]/g, '')}${end}`),
  decoy.map((text) => `/* /* nested */ ${text.replaceAll('*', '')} */`),
);
const statement = fc
  .tuple(
    fc.constantFrom(...STATEMENTS),
    fc.infiniteStream(gap),
    fc.infiniteStream(literal),
    fc.boolean(),
  )
  .map(([[template, writes, control], gaps, literals, isLowerCase]) => ({
    text: ` ${isLowerCase ? template.toLowerCase() : template} `.replace(/[ ?]/g, (place) =>
      String((place === '?' ? literals : gaps).next().value),
    ),
    writes,
    control,
  }));

describe('the text of a statement', () => {
  it('is read the same whatever its comments, strings and spacing hold', () => {
    const property = fc.property(statement, fc.constantFrom('', ';', '; -- end'), (given, end) => {
      const text = given.text + end;
      expect([mayWrite(text), controlOf(text)]).toEqual([given.writes, given.control]);
    });
    fc.assert(property, RUNS);
  });

  it('hides no write and no commit in a script', () => {
    const property = fc.property(fc.array(statement, { minLength: 2, maxLength: 4 }), (parts) => {
      const text = parts.map((part) => part.text).join(';');
      expect(mayWrite(text)).toBe(parts.some(({ writes }) => writes));
      expect(controlOf(text)).toBe(parts.some(({ control }) => control) ? 'script' : undefined);
    });
    fc.assert(property, RUNS);
  });

  it('names a savepoint alike however it is spelt', () => {
    expect(savepointsOf('SAVEPOINT A; SELECT 1; savepoint "b c"')).toEqual(['a', 'b_c']);
    expect(rollbackTargetOf('ROLLBACK WORK TO "a";')).toBe('a');
    expect(rollbackTargetOf('ROLLBACK TO SAVEPOINT a; INSERT INTO t VALUES (1)')).toBeUndefined();
  });

  it('is read in linear time, however long and odd', () => {
    const pieces = [
      ...[' ', '\n', ';', '(', '.', 'a', '$', '$a$', "'", "e'", '\\', '"', '--', '/*', '*/', '*'],
      ...['set ', 'for ', 'select ', 'rollback ', 'savepoint ', 'isolation level '],
    ];
    const piece = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 3 });
    const readers = [controlOf, mayWrite, mayCommit, mayChangeRole, isolationOf, savepointsOf];
    // At this length, quadratic time is some ten seconds, and linear time some ten milliseconds.
    const isQuick = (start: string[], repeated: string[]): boolean => {
      const unit = repeated.join('');
      const text = `select ${start.join('')}${unit.repeat(200_000 / unit.length)}`;
      const before = process.cpuUsage();
      for (const read of readers) read(text);
      return process.cpuUsage(before).user < 1_000_000;
    };
    const examples = pieces.map((each): [string[], string[]] => [[], [each]]);
    examples.push([[], ['/*', ' ']]);
    fc.assert(fc.property(piece, piece, isQuick), { ...RUNS, numRuns: 100, examples });
  });
});
