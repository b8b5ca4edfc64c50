/** The few distributions that we use. The package ships no types. */
declare module "jstat" {
  const jStat: {
    normal: {
      cdf(x: number, mean: number, sd: number): number;
      inv(p: number, mean: number, sd: number): number;
    };
    chisquare: { cdf(x: number, degrees: number): number; inv(p: number, degrees: number): number };
    studentt: { inv(p: number, degrees: number): number };
    ibeta(x: number, a: number, b: number): number;
  };
  export default jStat;
}
