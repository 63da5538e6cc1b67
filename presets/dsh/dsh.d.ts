// The part of DSH that the plugin relies on, as of 0.2.1-rc.2.
// It is declared here because a linked plugin cannot import DSH's packages.

/** A preset's view of DSH. What is registered on it applies to that preset's chats alone. */
export interface Context {
  tools: {
    register(tool: Tool): void;
    /** Adds a veto that runs after every hook. A string denies the call. */
    guard(veto: (call: ToolCall) => string | undefined): void;
  };
  shell: {
    resolve(request: ShellRequest): ShellRequest;
    execute(request: ShellRequest): Promise<{ result(): Promise<ShellResult> }>;
  };
  sandboxPolicy: { resolve(request: { session: Session }): SandboxPolicy };
  userQuestions: {
    ask(request: {
      agent: Agent;
      signal: AbortSignal;
      questions: Question[];
    }): Promise<{ answers: Answer[] }>;
  };
  workingDirectory: { ensure(agent: Agent, signal: AbortSignal): Promise<string> };
  logger: { warn(message: string): void };

  on(
    event: "tools/pre-execute",
    hook: (call: ToolCall, next: () => Promise<Decision>) => Promise<Decision>,
    options: { prepend: boolean },
  ): void;
  on(event: "agent/disposed", listener: (event: { agent: Agent }) => void): void;
  /** Runs `start` now, and the function that it returns when the plugin is unloaded. */
  effect(start: () => () => void): void;
  /** Returns a service that was not injected, if the profile has it. */
  get(service: "jobs"): Jobs | undefined;
  provide(service: string, value: unknown): void;
}

/** One chat. */
export interface Agent {
  id: string;
  session: Session;
}

export interface Session {
  deriveMessages(): { source?: { kind: string }; content: { text?: string }[] }[];
}

export interface ToolCall {
  name: string;
  /** Deeply frozen, and not checked against the tool's schema. */
  arguments: unknown;
  agent: Agent;
  signal: AbortSignal;
}

export type Decision = { kind: "allow" | "ask" | "cancel" } | { kind: "deny"; reason: string };

export interface Tool {
  name: string;
  description: string;
  parameters: object;
  output: {
    schema: object;
    render(input: unknown, value: string): { type: "text"; text: string }[];
  };
  execute(input: Record<string, unknown>, call: ToolCall): Promise<string>;
}

export interface Question {
  id: string;
  /** Plain text. */
  header: string;
  /** Plain text. */
  question: string;
  /** Markdown. */
  detail?: string;
  /** The labels are plain text. */
  options: { label: string }[];
  /** The options are boxes to tick, and all start out empty. */
  multiSelect?: boolean;
}

export interface Answer {
  id: string;
  selected: string[];
  /** What the person typed. */
  custom?: string;
}

/** The work that a chat's list of jobs shows. `owner` and `caller` are the id of that chat. */
export interface Jobs {
  /** No job starts in a preset that has no controller. The function that it returns detaches it. */
  attachController(name: string): () => void;
  start(job: {
    kind: string;
    label: string;
    owner: string;
    run(handle: JobHandle): { cancel(): void; done: Promise<JobOutcome> };
  }): string;
  wait(id: string, timeoutMs: number, caller: string): Promise<unknown>;
  /** The job has to have ended. */
  remove(id: string, caller: string): void;
}

export interface JobHandle {
  id: string;
  updateProgress(line: string): void;
}

export interface JobOutcome {
  status: "completed" | "killed" | "failed";
}

export interface SandboxPolicy {
  mode: "read-only" | "workspace-write" | "danger-full-access";
}

export interface ShellRequest {
  command: string;
  workdir: string;
  sandboxPolicy: SandboxPolicy;
  signal: AbortSignal;
}

export interface ShellResult {
  stdout: { text: string; truncated: boolean };
  stderr: { text: string; truncated: boolean };
  exitCode: number | null;
  signal: string | null;
  timedOut: boolean;
  sandbox?: { mode: string; denied: boolean };
}
