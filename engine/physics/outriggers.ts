import type { Body } from "./body.ts";
import type { Contact } from "./contact.ts";
import { FeltContact } from "./felt-contact.ts";
import type { Felt } from "./felt.ts";
import type { Underside } from "./underside.ts";

/** Degrees round the rim from its lowest point. The last two are needed only under a load at the very edge. */
const BEARINGS = [60, -60, 20, -20];
const ALWAYS_NEEDED = 2;
/** Soft enough to change the wink's depth by a fraction of a micrometre. */
const SHARE = 1 / 20;

/**
 * A flat wink that another presses near its rim would rock on the narrow base of its three felt points.
 * So under a steady load it also stands on these points of the rim.
 */
export class Outriggers {
  private readonly points: FeltContact[];

  constructor(body: Body, felt: Felt, friction: number) {
    this.points = BEARINGS.map((degrees) => {
      const bearing = (degrees * Math.PI) / 180;
      return new FeltContact(body, felt, friction, {
        down: Math.cos(bearing),
        across: Math.sin(bearing),
        share: SHARE,
      });
    });
  }

  addContacts(contacts: Contact[], underside: Underside, duration: number, tipping: boolean): void {
    for (let index = 0; index < this.points.length; index++) {
      const point = this.points[index]!;
      if (index >= ALWAYS_NEEDED && !tipping) {
        point.unload();
        continue;
      }
      underside.place(point, point.down, point.across, 0);
      point.beginBearing(duration, point.gap / duration, 0);
      contacts.push(point);
    }
  }

  unload(): void {
    for (const point of this.points) point.unload();
  }
}
