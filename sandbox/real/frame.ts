import { OutputCollector } from "../output";

const STATUS_DIGITS = 3;

/** Reads one command's stdout or stderr, up to the token and exit status that the supervisor adds. */
export class Frame {
  readonly text: OutputCollector;
  bytes = 0;
  /** Null until the frame has ended. */
  status: number | null = null;
  private held: Buffer = Buffer.alloc(0);

  constructor(
    private readonly token: string,
    maxChars: number,
  ) {
    this.text = new OutputCollector(maxChars);
  }

  add(chunk: Buffer): void {
    this.bytes += chunk.length;
    // Nothing follows the ending, so only the last bytes can be it.
    const bytes = Buffer.concat([this.held, chunk]);
    const endingLength = this.token.length + STATUS_DIGITS;
    const cut = Math.max(0, bytes.length - endingLength);
    this.held = bytes.subarray(cut);
    const ending = this.held.toString("latin1");
    const last = ending.length === endingLength && ending.startsWith(this.token);
    this.text.add(bytes.subarray(0, cut), { last });
    if (last) this.status = Number(ending.slice(-STATUS_DIGITS));
  }
}
