import { Choice } from '../../http';

export class ForceQuery {
  @Choice(['true', 'false'], {
    optional: true,
    description:
      'Needed where the profile is in use and the change alters its signature, headers or envelope, shortens its retention, drops a type that endpoints name, makes a type that patterns take `explicit`, starts its catalog with one entry, or lifts a safeguard by leaving it out. Otherwise 409 `PROFILE_IN_USE` lists those `changes`',
  })
  force?: string;
}
