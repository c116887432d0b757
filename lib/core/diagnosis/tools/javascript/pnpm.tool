context begins: Scope: (?:all )?\d+ (?:of \d+ )?workspace projects
prefix inside flush: ([\w.@-]+(?:/[\w.@-]+)*) [\w:.-]+:(?: |$)
generic: \W*(?:ERR_PNPM_RECURSIVE_\w+|ELIFECYCLE)\b|Exit status \d+$
error: \W*(ERR_PNPM_\w+)\W+(.*)

== sample, produced
$ pnpm install --frozen-lockfile --offline
 ERR_PNPM_OUTDATED_LOCKFILE  Cannot install with "frozen-lockfile" because pnpm-lock.yaml is not up to date with <ROOT>/package.json
Note that in CI environments this setting is true by default. If you still need to run install in such cases, use "pnpm install --no-frozen-lockfile"
    Failure reason:
    specifiers in the lockfile ({}) don't match specs in package.json ({"ms":"2.1.3"})
== reading
line:  ERR_PNPM_OUTDATED_LOCKFILE  Cannot install with "frozen-lockfile" because pnpm-lock.yaml is not up to date with <ROOT>/package.json
error: ERR_PNPM_OUTDATED_LOCKFILE: Cannot install with "frozen-lockfile" because pnpm-lock.yaml is not up to date with <ROOT>/package.json
