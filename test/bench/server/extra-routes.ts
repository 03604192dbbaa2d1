import { Controller, Post, type Type } from '@nestjs/common';

/** As many controllers as `EXTRA_ROUTES` says, which only make the application larger. */
export function extraRoutes(Protected: () => MethodDecorator): Type[] {
  return Array.from({ length: Number(process.env.EXTRA_ROUTES ?? 0) }, (_, index) => {
    @Controller(`extra-${index}`)
    class ExtraRoute {
      @Post()
      @Protected()
      create(): void {}
    }
    return ExtraRoute;
  });
}
