/** Every text is in the person's language already, and is only ever put into the page as text. */
export interface Page {
  lang: string;
  words: Record<string, string>;
  /** Without one, the page asks its server. */
  view?: View;
  session?: string | null;
}

export interface View {
  title: string;
  figures: string[];
  disk?: { label: string; used: number; total: number }[];
  /** What the rows share. */
  items: Item[];
  rows: Row[];
  refused?: string[];
  canApply?: boolean;
}

export interface Item {
  tier?: string;
  /** Why it is here, and what it costs. */
  notes: string[];
}

export interface Row {
  item: number;
  target?: number;
  /** Its place in the map. */
  names: string[];
  label: string;
  /** With all that is in it. `null` is unknown. */
  bytes: number | null;
  result?: string;
  /** The copy that stays. */
  keeper?: string;
  canTick?: boolean;
}

export interface Work {
  question?: { number: number; text: string; isIrreversible: boolean };
  progress?: string;
  isOver: boolean;
  message?: string;
}

/** The rows that the person has ticked, on a page that can act. */
export interface Selection {
  ticked: Set<Row>;
  onChange: () => void;
  /** Adds a row to the protected list. It is offered only before a run. */
  protect?: (row: Row) => Promise<unknown>;
}
