const USUAL_SHAPE = 3 / 2;
const [NARROWEST, WIDEST] = [0.5, 3];

function shapeOf({ width, height }) {
  return width && height ? Math.min(Math.max(width / height, NARROWEST), WIDEST) : USUAL_SHAPE;
}

/** A box for each photo, in rows that fill `width` and come as near to `rowHeight` as they can. */
export function justify(photos, width, rowHeight, gap) {
  const shapes = photos.map(shapeOf);
  const boxes = [];
  let top = 0;
  for (let start = 0, end; start < shapes.length; start = end) {
    const heightFor = (sum, count) => (width - gap * (count - 1)) / sum;
    let sum = shapes[start];
    for (end = start + 1; end < shapes.length; end++) {
      const [now, next] = [
        heightFor(sum, end - start),
        heightFor(sum + shapes[end], end - start + 1),
      ];
      if (now * next < rowHeight ** 2) break;
      sum += shapes[end];
    }
    const filled = heightFor(sum, end - start);
    const height = Math.round(
      end === shapes.length && filled > 1.25 * rowHeight ? rowHeight : filled,
    );
    const scale = height === Math.round(filled) ? filled : height;
    let left = 0;
    for (const shape of shapes.slice(start, end)) {
      const right = left + shape * scale;
      boxes.push({
        left: Math.round(left),
        top,
        width: Math.round(right) - Math.round(left),
        height,
      });
      left = right + gap;
    }
    top += height + gap;
  }
  return boxes;
}
