export { PortalModule } from './portal.module';
export { BuiltPages } from './built-pages';
export { publicUrlOf } from './public-url';
export { EndpointOffer, Offers } from './offers';
