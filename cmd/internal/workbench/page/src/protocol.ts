// What the page and its server say to each other. A Go test holds this file to the server's types.
//
// The page is at /?token=TOKEN, and keeps its view after the #. Every request carries ?token=TOKEN.
// Each route is a POST of JSON to /api/NAME, and a failure is a status of 400 or more with a Failure.
// A Link is fetched with GET, and has the token already. Lists are never null.
// The server estimates, judges and formats every figure. Numbers are for sorting and drawing only.

/** Routes that answer with one JSON value. */
export interface Routes {
  /** Also looks for files that changed on disk, so ask every second or so. */
  state: [Nothing, State];
  open: [OpenRequest, State];
  /** The body is the file itself, and the address has &name=FILE. Nothing changes until `import`. */
  upload: [Blob, Upload];
  /** Shows an upload again, as another tab or with other columns. */
  preview: [ImportRequest, Upload];
  /** Adds the upload and its `sheets` entry to the draft, or to a new game if none is open. */
  import: [ImportRequest, State];
  table: [TableRequest, Table];
  /** All or none. A value that breaks the rules is refused, with its problems. */
  edit: [EditRequest, State];
  text: [TextRequest, Text];
  /** Text that breaks the rules is kept, and the state has its problems. */
  write: [WriteRequest, State];
  words: [Nothing, Words];
  undo: [UndoRequest, State];
  /** Makes the draft the baseline. Until then that is the game as it was opened. */
  pin: [Nothing, State];
  save: [Nothing, State];
  resolve: [ResolveRequest, State];
  fight: [FightRequest, Fight];
  /** Adds a study to the draft's `studies`. */
  keep: [KeepRequest, State];
  /** Makes a party of a match the monsters of its encounter, in the draft. */
  take: [TakeRequest, State];
}

/**
 * Routes that answer with one JSON value a line, until one is `done` or has a `failure`. Abort the request to stop
 * the work. An edit ends a grid by itself, without a last frame; a study goes on, and its result names its revision.
 */
export interface Streams {
  grid: [GridRequest, GridFrame];
  study: [StudyRequest, StudyFrame];
}

export type Nothing = Record<string, never>;
export type Link = string;

export interface Failure {
  message: string;
  problems: Problem[];
}

export interface Problem {
  message: string;
  /** One of Game.files, or empty. */
  file: string;
  /** From 1, or 0 if it has no place. Columns count characters. */
  line: number;
  column: number;
}

// Starting, and the draft.

export interface State {
  /**
   * Rises with each change to the draft or the baseline, and on `open`.
   * Tables, text and figures are of one revision.
   */
  revision: number;
  folder: string;
  /** The rules files in the folder. */
  files: string[];
  starters: Entry[];
  /** The most bytes of an upload. */
  uploadLimit: number;
  commands: Command[];
  game?: Game;
}

export interface Entry {
  name: string;
  about: string;
}

/** Give one. A starter becomes a draft whose files Save creates. The game that was open keeps its unsaved edits. */
export interface OpenRequest {
  file?: string;
  starter?: string;
}

export interface Game {
  file: string;
  /** Whether Save has anything to write. */
  unsaved: boolean;
  files: GameFile[];
  /** If there are any, the rules are broken: `outline` and the tables are the last good ones, and nothing fights. */
  problems: Problem[];
  warnings: Problem[];
  /** The unsaved changes, the oldest first. */
  changes: Change[];
  /** Files that changed on disk under unsaved edits. Save is refused until `resolve`. */
  conflicts: string[];
  /** What the last request or reload did, if that needs saying: "Kept the other version as game.mine.yaml." */
  notice: string;
  /** Says what the baseline is: "the game as it was opened". */
  baseline: string;
  differsFromBaseline: boolean;
  outline: Outline;
}

export interface GameFile {
  name: string;
  /** Whether `text` and `write` take it. A workbook is not text. */
  text: boolean;
  /** Whether it is YAML, and not a sheet. */
  rules: boolean;
  edited: boolean;
}

export interface Outline {
  name: string;
  about: string;
  encounters: Entry[];
  params: Param[];
  /** The built-in figures, then the game's measures. `about` is a label. */
  figures: Entry[];
  units: string[];
  stats: string[];
  tags: string[];
  groups: Group[];
  /** Each UNIT.GROUP that `run --by` takes, in any encounter. */
  choices: string[];
  variants: string[];
  goals: Entry[];
  /** The paths that tune may change. */
  knobs: string[];
  studies: KeptStudy[];
}

export interface Param {
  name: string;
  value: string;
  /** A range that suits it, for the grid: "1..20". */
  range: string;
}

export interface Group {
  name: string;
  options: string[];
}

export interface KeptStudy {
  title: string;
  about: string;
  study: StudyRequest;
}

export interface Change {
  id: number;
  /** A path, or words such as "game.yaml, line 12". */
  label: string;
  /** In full, as a cell's is. Empty unless one value changed. */
  path: string;
  file: string;
  before: string;
  after: string;
  /** As in the EditRequest that made it. */
  everywhere: boolean;
}

export interface UndoRequest {
  /** Any changes, in any order. */
  ids: number[];
}

export interface ResolveRequest {
  /**
   * "mine" keeps the draft's version and "disk" takes the disk's; the other is written beside it as a copy.
   * "both" makes the unsaved changes again on the disk's version, and is refused if they no longer fit.
   */
  keep: "mine" | "disk" | "both";
}

// Dropped files.

export interface Upload {
  id: string;
  name: string;
  /** A workbook's tabs, and the one that is shown. */
  tabs: string[];
  tab: string;
  /** Where the rows go: one of `intos`. */
  into: string;
  intos: string[];
  columns: UploadColumn[];
  /** The first rows, of `rowCount`. */
  rows: string[][];
  rowCount: number;
  /** What a column may be: "name", the game's stats and so on. Any other word makes a new stat. */
  keys: string[];
  /** The entry as it would be written, and what would then be wrong with the game. */
  entry: string;
  problems: Problem[];
}

export interface UploadColumn {
  title: string;
  /** Empty leaves the column out. */
  key: string;
}

export interface ImportRequest {
  id: string;
  tab: string;
  into: string;
  /** Empty asks for suggestions, as after a change of tab. */
  columns: UploadColumn[];
}

// Editing.

export interface TableRequest {
  kind: "units" | "traits" | "actions" | "params";
}

/** The whole table: the page sorts, filters and shows a window of it. */
export interface Table {
  revision: number;
  columns: string[];
  rows: Row[];
  csv: Link;
}

export interface Row {
  name: string;
  /** An option's trait group, the encounter that has its own value of a param, or empty. */
  group: string;
  /** A cell's path is this, a dot and its column. In `params` the one column is "value", and this is its path. */
  path: string;
  file: string;
  /** As written, and empty where the row does not set it. An empty cell can be edited too. */
  cells: string[];
  /** By column: what an empty cell comes to, by `like` or by default. Show it dimmed. */
  inherited?: Record<string, string>;
}

export interface Setting {
  path: string;
  /** As a designer types it: "12", "+10%", "2d6 + 1". In `edit`, an empty one clears the cell. */
  value: string;
}

/** Edits of one path make one Change, so a slider can send each value. */
export interface EditRequest {
  set: Setting[];
  /** Also changes each encounter and member that has its own value there, as --set does. Tune's proposals need it. */
  everywhere?: boolean;
}

export interface TextRequest {
  file: string;
}

export interface Text {
  revision: number;
  /** Each line ends in "\n". The program keeps the file's own line ends, and its encoding. */
  text: string;
  /** Names this content. */
  version: string;
}

export interface WriteRequest {
  file: string;
  text: string;
  /**
   * The version that was edited: Text.version, or after a write the SHA-256 of the text sent, in hex. If the file has
   * changed since, as from another tab, the status is 409.
   */
  version: string;
}

export interface Words {
  words: Word[];
}

export interface Word {
  text: string;
  /** "key", "function", "stat", "param", "formula", "unit", "action", "status", "option", "encounter" and so on. */
  kind: string;
  about: string;
}

// Figures.

export interface Estimate {
  value: number;
  low: number;
  high: number;
  /** "75.7%", and for a difference "+2.1". */
  text: string;
  /** "±0.4" */
  margin: string;
  /** "75.3% to 76.1%" */
  interval: string;
}

export interface CommandLine {
  text: string;
  /** Unless empty, what to do first: "Save first: ...". */
  note: string;
}

export interface GridRequest {
  /** Empty is all. */
  encounters: string[];
  /** A param or any other path, and its range: "1..20". With no path, each encounter has one cell. */
  path: string;
  range: string;
  /** Empty is "win". */
  figure: string;
  /** "random", "tactics" or "search". Empty is "tactics". */
  skill: string;
  /** For each cell. 0 sharpens for a few seconds. */
  fights: number;
  /** 0 is 1. */
  seed: number;
}

/** Each frame is the whole grid, sharper than the last. The first may have only its first cell. */
export interface GridFrame {
  revision: number;
  done: boolean;
  /** From 0 to 1. */
  progress: number;
  failure?: Failure;
  label: string;
  /** Whether the figure is a share, from 0 to 1. */
  rate: boolean;
  /** The columns' values. With no path there is one, which is empty. */
  values: string[];
  rows: GridRow[];
  /** Every goal of the game, once they have been judged, which is after the cells. */
  goals: GoalVerdict[];
  command: CommandLine;
  /** In the last frame. */
  downloads: Download[];
}

export interface GridRow {
  encounter: string;
  /** The value that the encounter itself has at the path, or empty. */
  own: string;
  cells: GridCell[];
}

export interface GridCell {
  fights: number;
  /** Absent until the cell has been fought, and for a measure that no fight counted towards. */
  figure?: Estimate;
  /** From the baseline, on the same dice. Absent if the baseline is the draft, or lacks the cell. */
  difference?: Estimate;
  /** Whether that difference is more than noise, allowing for the number of cells. */
  real: boolean;
  /** A goal that bounds this figure in this encounter. */
  band?: Band;
}

export type Verdict = "pass" | "fail" | "undecided";

export interface Band {
  goal: string;
  low: number;
  high: number;
  /** "50% to 85%" */
  text: string;
  /** Where the cell's interval lies. */
  side: "below" | "inside" | "above" | "unsure";
  /** Whether the goal asks for this very cell. Elsewhere its band is only a guide. */
  binding: boolean;
}

export interface GoalVerdict {
  name: string;
  verdict: Verdict;
  text: string;
}

// One fight.

export interface FightRequest {
  encounter: string;
  /** The cell's path and value, if it has them. */
  set: Setting[];
  skill: string;
  /** "win" or "loss" for a typical one, "longest", "closest", or a condition: "won and round > 8". */
  find: string;
  seed: number;
}

export interface Fight {
  revision: number;
  found: boolean;
  /** How it ended, or that no such fight was found among how many. */
  summary: string;
  command: CommandLine;
  board?: Board;
  fighters: Fighter[];
  /** The first is the start. */
  steps: Step[];
}

export interface Board {
  width: number;
  height: number;
  /** Squares count from 0, 0 at the top left. */
  obstacles: Square[];
  terrain: Terrain[];
}

export interface Square {
  x: number;
  y: number;
}

export interface Terrain {
  letter: string;
  about: string;
  squares: Square[];
}

export interface Fighter {
  name: string;
  side: "players" | "monsters";
  traits: string[];
}

export interface Step {
  /** "Round 3" */
  label: string;
  sentences: string[];
  /** Places in Fight.fighters, or -1. */
  actor: number;
  target: number;
  /** After the step, in the order of Fight.fighters. Those that have yet to join are missing from its end. */
  units: UnitState[];
}

export interface UnitState {
  hp: number;
  maxHp: number;
  state: "standing" | "fallen" | "left";
  /** "poisoned (2 turns)" */
  statuses: string[];
  /** The other stats that change in this fight: "mp 12". */
  stats: string[];
  square?: Square;
}

// Studies: every command that fights, match, tune, check and report among them.

export interface Command {
  name: string;
  summary: string;
  /** Its own, and then the shared ones, less those that write, open or watch a file. */
  flags: Flag[];
}

export interface Flag {
  name: string;
  /** "PATH=RANGE", "SET", "N" and so on; empty for a switch, whose value is "true". */
  kind: string;
  usage: string;
  repeatable: boolean;
  shared: boolean;
}

/**
 * A command line. The goals under some of tune's proposals are `check` with a "set" for each: PATH=VALUE.
 * The patch notes are `compare` with `baseline`, and the report is `report`.
 */
export interface StudyRequest {
  command: string;
  /** Empty is the command's default. */
  encounter: string;
  flags: FlagValue[];
  /** Gives `compare` or `report` the baseline as --against. */
  baseline?: boolean;
}

export interface FlagValue {
  name: string;
  value: string;
}

export interface StudyFrame {
  done: boolean;
  /** The fights so far, and the share of the present batch that is done. A search has many batches. */
  fights: number;
  progress: number;
  failure?: Failure;
  result?: Result;
}

export interface Result {
  id: string;
  revision: number;
  title: string;
  subtitle: string;
  /** False if a goal or a target was missed. */
  reached: boolean;
  blocks: Block[];
  warnings: Problem[];
  command: CommandLine;
  /** The page as HTML, the text, the JSON, and each tidy CSV. */
  downloads: Download[];
  /** Of `match`. */
  parties: Party[];
  /** Of `tune`. Accept one with `edit`, and `everywhere`. */
  proposals: Proposal[];
  /** Of `check`, and of `tune` under all of its proposals. */
  goals: GoalVerdict[];
}

export interface Download {
  label: string;
  link: Link;
}

/** A part of a document. Its kind says which of the other keys it has. */
export interface Block {
  kind: "heading" | "paragraph" | "note" | "finding" | "lines" | "table" | "chart" | "folded";
  /** Of a heading, paragraph, note or finding; lines with their breaks; a chart's description; a fold's summary. */
  text?: string;
  /** Of a heading; absent at the top level. */
  depth?: number;
  level?: "problem" | "warning" | "remark" | "fine";
  columns?: string[];
  rows?: Cell[][];
  csv?: Link;
  /** For an img, or to download. A chart has its own light background. */
  svg?: Link;
  png?: Link;
  /** The SVG in the inks of a dark page. */
  dark?: Link;
  blocks?: Block[];
}

export interface Cell {
  text: string;
  /** "±0.4" */
  margin?: string;
  interval?: string;
  /** What a figure sorts by. Words have none. */
  order?: number;
}

export interface Party {
  encounter: string;
  /** "3 goblin, ogre" */
  text: string;
  win: Estimate;
  /** Whether it meets the goals. */
  reached: boolean;
}

export interface Proposal {
  path: string;
  from: string;
  to: string;
}

export interface TakeRequest {
  /** Result.id, and a place in its parties. */
  result: string;
  party: number;
}

export interface KeepRequest {
  title: string;
  about: string;
  study: StudyRequest;
}
