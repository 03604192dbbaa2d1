import { type INestApplication, ValidationPipe } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { DocumentBuilder, SwaggerModule } from '@nestjs/swagger';
import { AppModule } from './app.module';
import { brokerOf } from './events/broker';
import type { Settings } from './settings';

/** Builds the service, ready to listen. */
export async function createApp(settings: Settings): Promise<INestApplication> {
  const app = await NestFactory.create(AppModule.forRoot(settings), {
    // A webhook's signature is over its exact bytes.
    rawBody: true,
    logger: ['warn', 'error', 'fatal'],
  });
  app.useGlobalPipes(
    new ValidationPipe({ transform: true, whitelist: true, forbidNonWhitelisted: true }),
  );

  const broker = brokerOf(settings);
  if (broker) app.connectMicroservice(broker.consumer);

  const api = new DocumentBuilder()
    .setTitle('Payments')
    .setDescription('The sample service of PayOnce.')
    .addBearerAuth()
    .addSecurityRequirements('bearer')
    .build();
  SwaggerModule.setup('docs', app, () => SwaggerModule.createDocument(app, api));
  return app;
}
