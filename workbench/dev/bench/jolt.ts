import loadJolt from "jolt-physics";
import { GRAVITY, type Constants } from "../../../engine/constants.ts";
import { flightAtTime, type Launch } from "../../../engine/laws/flight.ts";
import type { AimedLaunch } from "../../../engine/physics/release.ts";
import { STILL_DISTANCE, STILL_TIME } from "../../../engine/physics/stillness.ts";
import { tumbled } from "../../../engine/pose.ts";
import { outerRadiusAt, potOf } from "../../../engine/pot.ts";
import type { PlacedWink, Pose, Scene, Vector } from "../../../engine/scene.ts";
import { winkOf, type Wink } from "../../../engine/wink.ts";

const Jolt = await loadJolt();
type Body = InstanceType<typeof Jolt.Body>;
type Shape = InstanceType<typeof Jolt.Shape>;

/** Jolt's tolerances suit bodies about one unit across, so it works in centimetres and grams. */
const CM = 100;
const GRAMS = 1000;
/** Seconds that one call into Jolt covers, roughly. Calls cost time, and Jolt stops early once everything sleeps. */
const CALL = 0.012;
/** Seconds. A shot that is still moving then is counted as finished, which can only favour Jolt. */
const LONGEST_SHOT = 3;
/** Per second. Jolt has no rolling resistance; without this its winks roll on and on. */
const ANGULAR_DAMPING = 5;
/** Jolt's piles tremble by more than our rest test allows, so its winks may stray this many times as far. */
const REST_ALLOWANCE = 50;
/** The pot's wall is this many boxes round, in two tiers. */
const POT_STAVES = 16;
const [FIXED, MOVING] = [0, 1];

/** The same scene in Jolt's single-threaded WASM build. Its bodies are made once, and put back before each shot. */
export class JoltScene {
  private readonly constants: Constants;
  private readonly scene: Scene;
  private readonly jolt = createJolt();
  private readonly system = this.jolt.GetPhysicsSystem();
  private readonly bodies = this.system.GetBodyInterface();
  private readonly winks: Body[];
  private readonly position = new Jolt.RVec3();
  private readonly rotation = new Jolt.Quat();
  private readonly velocity = new Jolt.Vec3();
  private readonly spin = new Jolt.Vec3();

  constructor(constants: Constants, scene: Scene) {
    this.constants = constants;
    this.scene = scene;
    this.tune();
    const mat = new Jolt.BoxShape(new Jolt.Vec3(1000, 1000, 5), 0.05);
    this.addFixed(mat, -5, constants.matFriction, 0);
    if (scene.pot) this.addFixed(potShape(constants), 0, constants.potFriction, constants.potRestitution);
    this.winks = scene.winks.map((wink) => this.addWink(wink));
    this.system.OptimizeBroadPhase();
  }

  /** Plays wink 0 in steps of `step` seconds until everything sleeps. False if it was cut short. */
  play(launch: AimedLaunch, step: number): boolean {
    const stepsACall = Math.max(1, Math.round(CALL / step));
    for (const [index, body] of this.winks.entries()) this.put(body, this.scene.winks[index]!);
    const played = this.winks[0]!;
    const flight = this.release(played, launch);
    let time = 0;
    for (
      ;
      time < LONGEST_SHOT && this.system.GetNumActiveBodies(Jolt.EBodyType_RigidBody) > 0;
      time += step * stepsACall
    ) {
      played.GetMotionProperties().SetAngularDamping(time < flight ? 0 : ANGULAR_DAMPING);
      this.jolt.Step(step * stepsACall, stepsACall);
    }
    if (time < LONGEST_SHOT) return true;
    for (const body of this.winks) this.bodies.DeactivateBody(body.GetID());
    return false;
  }

  /** Where each wink is, in metres. */
  positions(): Vector[] {
    return this.winks.map((body) => {
      const position = body.GetPosition();
      return { x: position.GetX() / CM, y: position.GetY() / CM, z: position.GetZ() / CM };
    });
  }

  close(): void {
    Jolt.destroy(this.jolt);
  }

  /** Starts the wink where its launch phase ends, so that its rim does not strike the mat. Returns the flight left. */
  private release(body: Body, launch: AimedLaunch): number {
    const { position, size } = this.scene.winks[0]!;
    const wink = winkOf(this.constants, size);
    const state = flightAtTime(this.constants, wink, launch, clearTime(wink, launch));
    const [cosine, sine] = [Math.cos(launch.aim), Math.sin(launch.aim)];
    const lean = Math.abs(Math.sin(state.rotation));
    const z = Math.max(position.z + state.height, wink.radius * lean + wink.thickness / 2);
    this.put(body, {
      position: { x: position.x + state.distance * cosine, y: position.y + state.distance * sine, z },
      orientation: tumbled(launch.aim, state.rotation),
    });
    this.velocity.Set(
      CM * state.forwardSpeed * cosine,
      CM * state.forwardSpeed * sine,
      CM * state.upwardSpeed,
    );
    this.spin.Set(-launch.spin * sine, launch.spin * cosine, 0);
    this.bodies.ActivateBody(body.GetID());
    this.bodies.SetLinearAndAngularVelocity(body.GetID(), this.velocity, this.spin);
    return (2 * state.upwardSpeed) / GRAVITY;
  }

  /** Jolt's cylinders stand along y, so the orientation is followed by a quarter turn about x. */
  private put(body: Body, { position, orientation: { x, y, z, w } }: Pose): void {
    const half = Math.SQRT1_2;
    this.position.Set(CM * position.x, CM * position.y, CM * position.z);
    this.rotation.Set(half * (x + w), half * (y + z), half * (z - y), half * (w - x));
    this.bodies.SetPositionAndRotationWhenChanged(
      body.GetID(),
      this.position,
      this.rotation,
      Jolt.EActivation_DontActivate,
    );
  }

  private tune(): void {
    this.system.SetGravity(new Jolt.Vec3(0, 0, -CM * GRAVITY));
    const settings = this.system.GetPhysicsSettings();
    settings.mPenetrationSlop = 0.002;
    settings.mSpeculativeContactDistance = 0.02;
    settings.mMinVelocityForRestitution = 6;
    settings.mUseBodyPairContactCache = this.scene.winks.length === 1;
    // Jolt sleeps by our own rest test: no point has strayed this far for this long.
    settings.mTimeBeforeSleep = STILL_TIME;
    settings.mPointVelocitySleepThreshold = (CM * REST_ALLOWANCE * STILL_DISTANCE) / STILL_TIME;
    this.system.SetPhysicsSettings(settings);
  }

  /** Jolt takes the geometric mean of two frictions, and the greater of two restitutions. */
  private addFixed(shape: Shape, height: number, friction: number, restitution: number): void {
    const at = new Jolt.RVec3(0, 0, height);
    const settings = new Jolt.BodyCreationSettings(
      shape,
      at,
      Jolt.Quat.prototype.sIdentity(),
      Jolt.EMotionType_Static,
      FIXED,
    );
    settings.mFriction = friction ** 2 / this.constants.winkFriction;
    settings.mRestitution = restitution;
    this.bodies.CreateAndAddBody(settings, Jolt.EActivation_DontActivate);
  }

  private addWink(placed: PlacedWink): Body {
    const { radius, thickness, mass } = winkOf(this.constants, placed.size);
    const shape = new Jolt.CylinderShape((CM * thickness) / 2, CM * radius, 0.05);
    const settings = new Jolt.BodyCreationSettings(
      shape,
      this.position,
      Jolt.Quat.prototype.sIdentity(),
      Jolt.EMotionType_Dynamic,
      MOVING,
    );
    settings.mOverrideMassProperties = Jolt.EOverrideMassProperties_CalculateInertia;
    settings.mMassPropertiesOverride.mMass = GRAMS * mass;
    settings.mFriction = this.constants.winkFriction;
    // With the greater of two restitutions used, this gives the played wink the right one against everything.
    const played = placed === this.scene.winks[0];
    settings.mRestitution = played ? this.constants.matRestitution : this.constants.winkRestitution;
    settings.mLinearDamping = 0;
    settings.mAngularDamping = ANGULAR_DAMPING;
    settings.mMaxLinearVelocity = 5000;
    settings.mMaxAngularVelocity = 5000;
    settings.mApplyGyroscopicForce = true;
    settings.mMotionQuality = Jolt.EMotionQuality_LinearCast;
    const body = this.bodies.CreateBody(settings);
    this.bodies.AddBody(body.GetID(), Jolt.EActivation_DontActivate);
    this.put(body, placed);
    return body;
  }
}

/** When the centre has risen by the radius, or else its apex. */
function clearTime(wink: Wink, { speed, elevation }: Launch): number {
  const upward = speed * Math.sin(elevation);
  return (upward - Math.sqrt(Math.max(0, upward ** 2 - 2 * GRAVITY * wink.radius))) / GRAVITY;
}

function createJolt(): InstanceType<typeof Jolt.JoltInterface> {
  const pairs = new Jolt.ObjectLayerPairFilterTable(2);
  pairs.EnableCollision(FIXED, MOVING);
  pairs.EnableCollision(MOVING, MOVING);
  const layers = new Jolt.BroadPhaseLayerInterfaceTable(2, 2);
  for (const layer of [FIXED, MOVING])
    layers.MapObjectToBroadPhaseLayer(layer, new Jolt.BroadPhaseLayer(layer));
  const settings = new Jolt.JoltSettings();
  // Jolt clears tables of these sizes in every step, so its defaults would slow it.
  settings.mMaxBodies = 64;
  settings.mMaxBodyPairs = 256;
  settings.mMaxContactConstraints = 256;
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 2, pairs, 2);
  return new Jolt.JoltInterface(settings);
}

function potShape(constants: Constants): Shape {
  const pot = potOf(constants);
  const wall = CM * pot.wall;
  const compound = new Jolt.StaticCompoundShapeSettings();
  const turn = (x: number, y: number, z: number, angle: number): InstanceType<typeof Jolt.Quat> =>
    Jolt.Quat.prototype.sRotation(new Jolt.Vec3(x, y, z), angle);
  const floor = new Jolt.CylinderShapeSettings(wall / 2, CM * pot.baseRadius, 0.02);
  compound.AddShape(new Jolt.Vec3(0, 0, wall / 2), turn(1, 0, 0, Math.PI / 2), floor, 0);
  for (const tier of [0, 1]) {
    const [low, high] = [(tier * pot.height) / 2, ((tier + 1) * pot.height) / 2];
    const [inner, outer] = [CM * outerRadiusAt(pot, low), CM * outerRadiusAt(pot, high)];
    const rise = CM * (high - low);
    const half = new Jolt.Vec3(
      wall / 2,
      outer * Math.tan(Math.PI / POT_STAVES),
      Math.hypot(rise, outer - inner) / 2,
    );
    const out = (inner + outer - wall) / 2;
    for (let stave = 0; stave < POT_STAVES; stave++) {
      const bearing = (2 * Math.PI * stave) / POT_STAVES;
      const centre = new Jolt.Vec3(out * Math.cos(bearing), out * Math.sin(bearing), (CM * (low + high)) / 2);
      const lean = turn(0, 1, 0, Math.atan2(outer - inner, rise));
      const leaning = new Jolt.Quat(lean.GetX(), lean.GetY(), lean.GetZ(), lean.GetW());
      compound.AddShape(
        centre,
        turn(0, 0, 1, bearing).MulQuat(leaning),
        new Jolt.BoxShapeSettings(half, 0.02),
        0,
      );
    }
  }
  return compound.Create().Get();
}
