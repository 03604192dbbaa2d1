import { applyDecorators } from '@nestjs/common';
import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { IsIn, IsISO8601, IsOptional, Matches, ValidateIf } from 'class-validator';

const DECIMAL_MARKS = ['point', 'comma'] as const;
const DATE_ORDERS = ['day-first', 'month-first'] as const;

function IsDay(): PropertyDecorator {
  const options = { message: '$property must be a day, such as 2026-06-30' };
  return applyDecorators(
    Matches(/^[1-9]\d{3}-\d\d-\d\d$/, options),
    IsISO8601({ strict: true }, options),
  );
}

const hasPeriod = ({ from, to }: UploadQuery): boolean => from !== undefined || to !== undefined;

/** The query of `POST /reconciliations`. */
export class UploadQuery {
  @ApiPropertyOptional({ format: 'date', description: "In UTC. Default: the file's first date" })
  @ValidateIf(hasPeriod)
  @IsDay()
  from?: string;

  @ApiPropertyOptional({ format: 'date', description: "In UTC. Default: the file's last date" })
  @ValidateIf(hasPeriod)
  @IsDay()
  to?: string;

  @ApiPropertyOptional({ enum: DECIMAL_MARKS, description: 'For a file that does not show it' })
  @IsOptional()
  @IsIn(DECIMAL_MARKS)
  decimalMark?: (typeof DECIMAL_MARKS)[number];

  @ApiPropertyOptional({ enum: DATE_ORDERS, description: 'For a file that does not show it' })
  @IsOptional()
  @IsIn(DATE_ORDERS)
  dateOrder?: (typeof DATE_ORDERS)[number];
}

/** The path of `GET /reconciliations/:day`. */
export class DayParams {
  @ApiProperty({ format: 'date' })
  @IsDay()
  day!: string;
}
