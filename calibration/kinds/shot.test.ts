import { expect, test } from "vitest";
import { fitRows, madeRows, typedRows, warningsWith } from "../../workbench/dev/fitting.ts";

const presses = madeRows({ presses: 3 });

test.each([
  ["flight_time_ms,rotation_deg", "200,900", /Add its elevation or range\./],
  ["apex_mm,flight_time_ms,spin_rad_s", "49,200,80", /Add its elevation or range\./],
  ["force_N,spin_rad_s", "8,80", /Add its /],
  ["force_N,range_mm,rotation_deg", "8,150,900", /Add its elevation or flight time\./],
  ["speed_m_s,range_mm,rotation_deg", "1.3,150,900", /Add its elevation or flight time/],
])("a shot with only %s cannot show its offset, and is told what to add", (header, cells, cure) => {
  const shots = typedRows(
    `id,note,wink,tilt,${header}`,
    ...["a", "b", "c"].map((id) => `${id},try ${id},large,pot,${cells}`),
  );
  const result = fitRows([...shots, ...presses]);
  expect(result.constants.potOffset).toMatchObject({ status: "undetermined", origin: "profile" });
  expect(result.constants.energyReturn.origin).toBe("profile");
  const [warning] = warningsWith(result, "uninformative");
  expect(warning.rows).toEqual(["a", "b", "c"]);
  expect(warning.message).toMatch(cure);
});

// A large wink, k² = 30.4375 mm², leaves at 1.5 m/s and 60° with an offset of 1.5 mm.
const [spin, upward] = [(1.5 * 1.5e-3) / 30.4375e-6, 1.5 * Math.sin(Math.PI / 3)];
const time = (2 * upward) / 9.80665;
const [range, apex, rotation] = [0.75 * time, (upward * time) / 4, spin * time];

test.each([
  ["speed_m_s,spin_rad_s", [1.5, spin]],
  ["range_m,apex_m,rotation_rad", [range, apex, rotation]],
  ["range_m,flight_time_s,rotation_rad", [range, time, rotation]],
  ["speed_m_s,elevation_deg,rotation_rad", [1.5, 60, rotation]],
])("%s give the offset", (header, cells) => {
  const shots = typedRows(`wink,tilt,${header}`, ...Array(3).fill(`large,pot,${cells.join()}`));
  expect(fitRows(shots).constants.potOffset.value / 1.5e-3).toBeCloseTo(1, 2);
});
