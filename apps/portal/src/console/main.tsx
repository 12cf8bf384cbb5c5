import { Branded, mount } from '../shell/root';
import { Gate } from './session/gate';
import { watchSession } from './session/signing-in';
import { CONSOLE } from './site';

mount(CONSOLE, <Branded>{(branding) => <Gate branding={branding} />}</Branded>);
watchSession();
