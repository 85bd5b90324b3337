import type { ReactNode } from "react";
import { OptionalLink } from "@/components/ui/link";
import { Cell, HeaderCell, Row, Table, TableHead } from "@/components/ui/table";
import { type Caption, Figure } from "./figure";
import { LazyPlot } from "./lazy-plot";
import { FORMATS, type ScatterData } from "./types";

export function ScatterChart({ title, description, ...data }: Caption & ScatterData): ReactNode {
  const { x, y, points, line } = data;
  const legend = [...new Map(points.map(({ series }) => [series.name, series])).values()];
  const table = (
    <Table label={title} className="max-h-80">
      <TableHead>
        <HeaderCell>Name</HeaderCell>
        <HeaderCell numeric>{y.label}</HeaderCell>
        <HeaderCell numeric>{x.label}</HeaderCell>
      </TableHead>
      <tbody>
        {points.map((point, index) => (
          <Row key={index}>
            <Cell>
              <OptionalLink href={point.href}>{point.label}</OptionalLink>
            </Cell>
            <Cell numeric>{FORMATS[y.format](point.y)}</Cell>
            <Cell numeric>{FORMATS[x.format](point.x)}</Cell>
          </Row>
        ))}
      </tbody>
    </Table>
  );
  return (
    <Figure {...{ title, description, legend, table }} lineName={line?.name}>
      <LazyPlot label={title} height={320} plot={{ kind: "scatter", data }} />
    </Figure>
  );
}
