export type Residuals = (parameters: readonly number[]) => ArrayLike<number>;

/** One array for each parameter, holding every residual's slope. */
export type Jacobian = readonly ArrayLike<number>[];

export interface Differencing {
  readonly lower: readonly number[];
  readonly upper: readonly number[];
  /** How far to move each parameter. */
  readonly steps: readonly number[];
  readonly central: boolean;
}

/** Slopes by finite differences. Every probe stays inside the bounds, where the model is known to make sense. */
export function differentiate(
  residuals: Residuals,
  point: readonly number[],
  atPoint: ArrayLike<number>,
  { lower, upper, steps, central }: Differencing,
): Jacobian {
  return point.map((value, index) => {
    const above = Math.min(value + steps[index]!, upper[index]!);
    const oneSided = !central && above - value >= steps[index]! / 2;
    const below = oneSided ? value : Math.max(value - steps[index]!, lower[index]!);
    const [high, low] = [above, below].map((end) =>
      end === value ? atPoint : residuals(point.with(index, end)),
    );
    return Float64Array.from(atPoint, (_, row) =>
      above > below ? (high![row]! - low![row]!) / (above - below) : 0,
    );
  });
}
