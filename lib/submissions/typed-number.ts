/** A number or a price as it is typed, or NaN. A comma fails: 1,250 is a thousand to some and one to others. */
export function typedNumber(text: string): number {
  return Number(/^(?:\$\s*)?(\d+(?:\.\d*)?|\.\d+)$/.exec(text.trim())?.[1]);
}
