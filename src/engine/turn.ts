// What passes between the engine and an agent in one turn.

export type Attachment =
  | { kind: 'text' /** The path, with its line range if it has one. */; name: string; text: string }
  | { kind: 'image'; name: string; mimeType: 'image/png' | 'image/jpeg'; base64: string }

export interface Reply {
  /** The text after the turn's last tool call, edit, thought or plan update. */
  closing: string
  /** All of the turn's message text. */
  whole: string
  /** Whether a tool was called after the turn's last text. */
  workedLast: boolean
}

/** Only what the agent reported: a missing figure is unknown, never zero. */
export interface Usage {
  inputTokens?: number
  outputTokens?: number
  /** In US dollars. */
  cost?: number
}

export interface Failure {
  /** `rate_limit` passes by itself, so the run retries it unasked. */
  kind: 'launch' | 'login' | 'model' | 'rate_limit' | 'timeout' | 'error'
  /** For a person: the cause, in the agent's words where it gave any, and the next step. */
  message: string
}

/** What an agent or a command is doing, for transcripts and the live view. */
export type Activity =
  /** Pieces of a stream. `output` is a command's. */
  | { kind: 'message' | 'thought' | 'output'; text: string }
  /** One line per tool call, such as "Edit src/sum.js". */
  | { kind: 'tool'; text: string }
  /** Kept for diagnosis: stderr, stray stdout, tool output, permissions decided by policy. */
  | { kind: 'log'; text: string }

/** Something an agent wants to do that only a person can allow. */
export interface PermissionRequest {
  /** Equal for the same request in any session or process. */
  key: string
  /** The whole command or every path, as the person must see it to decide. */
  text: string
}
