import type { Task } from './task';

/** Tasks waiting in memory, first come first served. */
export class Line {
  private tasks: Task[] = [];
  bytes = 0;

  get length(): number {
    return this.tasks.length;
  }

  get head(): Task | undefined {
    return this.tasks[0];
  }

  push(task: Task): void {
    this.tasks.push(task);
    this.bytes += task.bytes;
  }

  unshift(task: Task): void {
    this.tasks.unshift(task);
    this.bytes += task.bytes;
  }

  /** Goes ahead of every task but those that pass `test`. */
  cutIn(task: Task, test: (task: Task) => boolean): void {
    this.tasks.splice(this.tasks.findLastIndex(test) + 1, 0, task);
    this.bytes += task.bytes;
  }

  shift(): Task | undefined {
    const task = this.tasks.shift();
    this.bytes -= task?.bytes ?? 0;
    return task;
  }

  find(test: (task: Task) => boolean): Task | undefined {
    return this.tasks.find(test);
  }

  /** Takes out the tasks that pass `test`, in order. */
  extract(test: (task: Task) => boolean): Task[] {
    const taken = this.tasks.filter(test);
    this.tasks = this.tasks.filter((task) => !test(task));
    for (const task of taken) this.bytes -= task.bytes;
    return taken;
  }
}
