// For each triple of ranges on the standard input, what npm's own semver package says of them.
import { readFileSync } from "node:fs";
import semver from "semver";

const facts = JSON.parse(readFileSync(0, "utf8")).map((ranges) => {
  const [base, left, right] = ranges.map((range) => semver.coerce(range, { includePrerelease: true }));
  return {
    // Ranges meet if a version is in both. Their lowest, or the release that it leads to, then is.
    meet: [left, right]
      .flatMap((lowest) => [lowest.version, `${lowest.major}.${lowest.minor}.${lowest.patch}`])
      .some((version) => ranges.slice(1).every((range) => semver.satisfies(version, range))),
    upgrades: semver.gt(left, base) && semver.gt(right, base),
    higher: ranges[semver.gt(left, right) ? 1 : 2],
  };
});
console.log(JSON.stringify(facts));
