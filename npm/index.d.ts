/** An engine that runs on a thread of its own. */
export interface Engine {
  /** Sends a command of the text protocol, or several on separate lines. It throws once the engine has quit. */
  send(command: string): void;
  /**
   * Ends the input: searches with a limit finish and others stop, so send `stop` first to end them all at once.
   * The promise is fulfilled after the last answer, when the thread and its memory are gone.
   */
  quit(): Promise<void>;
}

/** Starts an engine. `onLine` gets each line that it writes, without the line end. */
export function start(onLine: (line: string) => void): Promise<Engine>;
