import { Module } from '@nestjs/common';
import { EndpointsModule } from '../endpoints';
import { ImportController } from './import.controller';
import { Importer } from './importer';

@Module({ imports: [EndpointsModule], controllers: [ImportController], providers: [Importer] })
export class ImportModule {}
