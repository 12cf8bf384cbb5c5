import { Module } from '@nestjs/common';
import { StorageModule } from '@hookjet/storage';
import { LogEraser } from './log-eraser';
import { LogQueries } from './log-queries';

/** What the management of endpoints and workspaces needs of the log. */
@Module({
  imports: [StorageModule],
  providers: [LogQueries, LogEraser],
  exports: [LogQueries, LogEraser],
})
export class LogModule {}
