import type { MigrationInterface, QueryRunner } from 'typeorm';

/** What the daily reconciliation found, and the index by which it reads a period's payments. */
export class AddReconciliation1782950400000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE INDEX payments_by_time ON payments (created_at, id);

      CREATE TABLE reconciled_days (day date PRIMARY KEY, counts json NOT NULL);

      CREATE TABLE discrepancies (
        day date REFERENCES reconciled_days,
        position integer,
        account_id text, -- null where the provider names an order that does not exist
        details json NOT NULL,
        PRIMARY KEY (day, position)
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE discrepancies, reconciled_days; DROP INDEX payments_by_time');
  }
}
