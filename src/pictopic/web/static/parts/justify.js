// The arithmetic of a justified grid. A shape is a width divided by a height.

const USUAL_SHAPE = 3 / 2;
const [NARROWEST, WIDEST] = [0.5, 3];
const MOST_STRETCH = 1.3; // of the last row

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

function shapeOf({ width, height }) {
  return width && height ? Math.min(Math.max(width / height, NARROWEST), WIDEST) : USUAL_SHAPE;
}

/** Rows of about one shape. Those of a complete list share it out, so that none is left short. */
function* inRows(shapes, rowShape, isComplete) {
  let remaining = sum(shapes);
  for (let next = 0; next < shapes.length; ) {
    const aim = isComplete ? remaining / Math.max(Math.round(remaining / rowShape), 1) : rowShape;
    const row = [shapes[next++]];
    while (next < shapes.length && sum(row) + shapes[next] / 2 < aim) row.push(shapes[next++]);
    remaining -= sum(row);
    yield row;
  }
}

/** A box for each photo, in rows that fill `width` and come as near to `rowHeight` as they can. */
export function justify(photos, { width, rowHeight, gap, isComplete }) {
  const boxes = [];
  let top = 0;
  for (const row of inRows(photos.map(shapeOf), width / rowHeight, isComplete)) {
    const filling = (width - gap * (row.length - 1)) / sum(row);
    const isLast = boxes.length + row.length === photos.length;
    const scale = isLast && filling > MOST_STRETCH * rowHeight ? rowHeight : filling;
    const height = Math.round(scale);
    let edge = 0;
    for (const shape of row) {
      const [left, right] = [edge, edge + shape * scale].map(Math.round);
      boxes.push({ left, top, width: right - left, height });
      edge += shape * scale + gap;
    }
    top += height + gap;
  }
  return boxes;
}
