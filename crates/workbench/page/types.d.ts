// The page's own types. Those of the server's JSON are generated, in `shapes.d.ts`.

import type { Draft, FightAnswer, HexReplay, Json, MudReplay, RealTimeReplay, Report, Step } from "./shapes.js";

export type Pair = [number, number];
export type ReportOf<Answer> = Report & { answer: Answer };
export type FightOf<Replay = RealTimeReplay | MudReplay | HexReplay | null> = Omit<FightAnswer, "replay"> & {
  replay: Replay;
};

/** `revision` is that of the file on disk, and `saved` its text, or a new scenario's first text. */
export interface Work extends Draft {
  revision: string | null;
  saved: string;
  /** The user chose to leave it unsaved. */
  isGivenUp?: boolean;
}
/** One scenario of this tab. `opened` numbers it, and `from` the one that it was opened from. */
export interface Visit {
  opened: number;
  from: number;
  view: string;
  work: Work;
  past: Work[];
  future: Work[];
}
/** A JSON Schema, as far as the forms read it. */
export interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  type?: string | string[];
  description?: string;
  default?: Json;
  const?: Json;
  enum?: Json[];
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema;
  maxItems?: number;
  required?: string[];
  /** The section whose definitions it names, as in `items`; or `items.weapon` for those with that field. */
  "x-names"?: string;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
}
/** Draws one kind of battle. Its clock runs from 0 to `length`, in seconds of play at normal speed. */
export interface Stage {
  element: HTMLElement;
  length: number;
  draw(now: number, selected: number | null): void;
  /** When a line of the log happens. */
  when(line: number): number;
  clock(now: number): string;
  /** It is narrow, and leaves most of the room to the log. */
  isBesideLog?: boolean;
  /** The key: how each kind of unit is drawn. */
  kinds?: { name: string; sign: Element }[];
  /** Narrows the log to the unit of this name. */
  follow?(name: string): void;
  /** Works out the figures of a line that has no arithmetic of its own, if it has any. */
  explanation?(line: number): (() => Step[]) | undefined;
  /** Takes up a change of theme, if CSS does not. */
  restyle?(): void;
  /** Where a time of the battle's own clock lies on this one. */
  moment(time: number): number;
}
/** Shows one line's arithmetic, or narrows the log to some lines. */
export interface Picker {
  line(index: number): void;
  unit(name: string | null, lines: number[]): void;
}
/** One line of the answer to a call. It has just one of these keys. */
export interface Message {
  progress?: import("./shapes.js").Progress;
  interim?: unknown;
  result?: unknown;
  problems?: { message: string; help?: string | null }[];
  /** Why the host could not be reached. */
  lost?: { message: string; help: string };
}
