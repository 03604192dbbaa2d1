import { Controller, Get, HttpCode, Post } from '@nestjs/common';
import {
  ApiCreatedResponse,
  ApiHeader,
  ApiResponse,
  DocumentBuilder,
  SwaggerModule,
} from '@nestjs/swagger';
import { Idempotent } from 'payonce';
import { useSuite } from './suite';

const REFUSALS = ['400', '409', '410', '415', '422', '503'];

@Controller()
@Idempotent()
class DocumentedController {
  @Get('plain')
  read() {}

  @Post('plain')
  plain() {}

  @Post('paypal')
  @HttpCode(202)
  @Idempotent({ header: 'PayPal-Request-Id', required: false })
  paypal() {}

  @Post('in-body')
  @Idempotent({ key: (request) => request.body.reference })
  inBody() {}

  @Post('own')
  @ApiHeader({ name: 'idempotency-key', description: 'The order’s key' })
  @ApiCreatedResponse({ description: 'Paid' })
  @ApiResponse({ status: 409, description: 'Paid already' })
  own() {}
}

@Controller('shared')
@Idempotent()
@ApiHeader({ name: 'Idempotency-Key', description: 'The order’s key' })
@ApiResponse({ status: 409, description: 'Paid already' })
class SharedDocsController {
  @Post()
  post() {}
}

describe('the OpenAPI document', () => {
  const suite = useSuite({ controllers: [DocumentedController, SharedDocsController] });
  const operation = (path: string, method = 'post') =>
    SwaggerModule.createDocument(suite.app.nest, new DocumentBuilder().build()).paths[path][method];

  it('names the header, the success and the refusals of a route', () => {
    const { parameters, responses } = operation('/plain');
    const schema = { type: 'string', minLength: 8, maxLength: 255 };
    expect(parameters).toMatchObject([
      { name: 'Idempotency-Key', in: 'header', required: true, schema },
    ]);
    expect(Object.keys(responses)).toEqual(['201', ...REFUSALS]);
    expect(responses[422].description).toContain('idempotency_key_reused');
    expect(responses[409].headers).toHaveProperty('Retry-After');
  });

  it('follows the route’s options', () => {
    const { parameters, responses } = operation('/paypal');
    expect(parameters).toMatchObject([{ name: 'PayPal-Request-Id', required: false }]);
    expect(Object.keys(responses)).toEqual(['202', ...REFUSALS]);
    expect(operation('/in-body').parameters).toEqual([]);
  });

  it.each(['/own', '/shared'])('keeps what the application says itself at %s', (path) => {
    const { parameters, responses } = operation(path);
    expect(parameters).toMatchObject([{ description: 'The order’s key' }]);
    expect(responses[409].description).toBe('Paid already');
    expect(Object.keys(responses)).toEqual(['201', ...REFUSALS]);
  });

  it('says nothing about a GET route', () => {
    const { parameters, responses } = operation('/plain', 'get');
    expect([parameters, Object.keys(responses)]).toEqual([[], ['200']]);
  });
});
