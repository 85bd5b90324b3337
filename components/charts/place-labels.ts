interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

export interface Mark {
  label: string;
  x: number;
  y: number;
}

const CHARACTER_WIDTH = 6.2;
const LINE_HEIGHT = 12;
const DOT = 10;

function overlap(a: Box, b: Box): boolean {
  return (
    a.left < b.left + b.width &&
    b.left < a.left + a.width &&
    a.top < b.top + b.height &&
    b.top < a.top + a.height
  );
}

function contains(outer: Box, inner: Box): boolean {
  return (
    inner.left >= outer.left &&
    inner.top >= outer.top &&
    inner.left + inner.width <= outer.left + outer.width &&
    inner.top + inner.height <= outer.top + outer.height
  );
}

/** The centre of each label that fits beside its dot and covers nothing. Earlier marks choose first. */
export function placeLabels(marks: Mark[], area: Box): Mark[] {
  const taken = marks.map(({ x, y }) => ({ left: x - DOT / 2, top: y - DOT / 2, width: DOT, height: DOT }));
  return marks.flatMap(({ label, x, y }) => {
    const width = label.length * CHARACTER_WIDTH;
    const box = [
      { left: x + DOT * 0.7, top: y - LINE_HEIGHT / 2 },
      { left: x - DOT * 0.7 - width, top: y - LINE_HEIGHT / 2 },
      { left: x - width / 2, top: y - DOT * 0.6 - LINE_HEIGHT },
      { left: x - width / 2, top: y + DOT * 0.6 },
      ...[x, x - width].flatMap((left) => [
        { left, top: y - DOT * 0.6 - LINE_HEIGHT },
        { left, top: y + DOT * 0.6 },
      ]),
    ]
      .map((corner) => ({ ...corner, width, height: LINE_HEIGHT }))
      .find((candidate) => contains(area, candidate) && !taken.some((other) => overlap(candidate, other)));
    if (!box) return [];
    taken.push(box);
    return [{ label, x: box.left + width / 2, y: box.top + LINE_HEIGHT / 2 }];
  });
}
