import { Header } from '@nestjs/common';

/** For a route that writes its own JSON, so that a catalog's numbers stay as they were written. */
export const AnswersJsonText = (): MethodDecorator =>
  Header('content-type', 'application/json; charset=utf-8');
