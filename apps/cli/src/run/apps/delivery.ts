export { DeliveryModule } from '@hookjet/delivery';
