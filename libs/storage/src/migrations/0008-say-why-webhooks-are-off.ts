import { Migration } from '@mikro-orm/migrations';

export class SayWhyWebhooksAreOff extends Migration {
  override up(): void {
    this.addSql(
      `alter table workspaces add webhooks_disabled_reason text not null default 'manual'`,
    );
  }
}
