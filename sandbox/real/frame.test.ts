import fc from "fast-check";
import { expect, test } from "vitest";
import { Frame } from "./frame";

const TOKEN = "0b1c2d3e-token";
const piece = fc.oneof(
  fc.string({ unit: "binary" }).map((text) => Buffer.from(text)),
  fc.uint8Array({ maxLength: 4 }).map((bytes) => Buffer.from(bytes)),
  fc.constant(Buffer.from(TOKEN.slice(0, -1))),
);

test("any bytes, however they are split into chunks, read as if decoded at once", () => {
  fc.assert(
    fc.property(fc.array(piece), fc.integer({ min: 1, max: 30 }), fc.nat(60), (pieces, size, maxChars) => {
      const stream = Buffer.concat([...pieces, Buffer.from(`${TOKEN}042`)]);
      const frame = new Frame(TOKEN, maxChars);
      for (let at = 0; at < stream.length; at += size) {
        expect(frame.status).toBeNull();
        frame.add(stream.subarray(at, at + size));
      }
      const characters = [...Buffer.concat(pieces).toString()];
      expect(frame.status).toBe(42);
      expect(frame.text).toMatchObject({
        output: characters.slice(0, maxChars).join(""),
        totalChars: characters.length,
      });
    }),
  );
});
