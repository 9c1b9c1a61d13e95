// The places that the panel has shown, to go back and forward through. It outlives a reload.
import type { Memento } from "vscode";

const MAX_VISITS = 50;
const KEY = "history";

export interface Visit {
  link: string;
  project: string | undefined; // The URI of one of its files.
  scroll: number;
}

export class History {
  private visits: Visit[];
  private index: number;

  constructor(private readonly store: Memento) {
    [this.visits, this.index] = store.get<[Visit[], number]>(KEY, [[], -1]);
  }

  at(step: number): Visit | undefined {
    return this.visits[this.index + step];
  }

  add(visit: Visit): void {
    this.visits = [...this.visits.slice(0, this.index + 1), visit].slice(-MAX_VISITS);
    this.index = this.visits.length - 1;
    this.save();
  }

  move(step: number): void {
    this.index += step;
    this.save();
  }

  scrolled(scroll: number): void {
    Object.assign(this.at(0) ?? {}, { scroll });
    this.save();
  }

  clear(): void {
    [this.visits, this.index] = [[], -1];
    this.save();
  }

  private save(): void {
    void this.store.update(KEY, [this.visits, this.index]);
  }
}
