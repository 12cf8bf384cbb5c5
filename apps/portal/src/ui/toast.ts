import { notifications } from '@mantine/notifications';

export function toast(message: string): void {
  notifications.show({ message, withBorder: true, role: 'status' });
}

export function toastError({ message }: { message: string }): void {
  notifications.show({ message, withBorder: true, color: 'danger', autoClose: 10_000 });
}
