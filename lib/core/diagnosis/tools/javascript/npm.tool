echo flush: > [a-z]
# npm goes on to the next workspace, which may fail without a word.
generic tells wraps: npm (?:ERR!|error) +(?:in )?(workspace):? (@?[^@\s]+)
generic: npm (?:ERR!|error) (?:code (?:\d+|ELIFECYCLE)$|Lifecycle script|command |path |errno |Exit status|Failed at|Test failed|A complete log|location |workspace |This is probably|\s+(?:/\S+\.log|in workspace|at location))
error: npm (?:ERR!|error) ((?:Missing|Invalid): .*|Missing script: .*|notarget No matching .*|40\d +\w.*|peer .* from .*|`npm ci` can only install)
detail rank=hint: npm (?:ERR!|error) code \w+
generic: npm (?:ERR!|error)\b

== sample, written
npm error code ETARGET
npm error notarget No matching version found for cart@9.1.0.
npm error A complete log of this run can be found in: /root/.npm/_logs/2026-01-31T09_30_00_000Z-debug-0.log
== reading
line: npm error notarget No matching version found for cart@9.1.0.
error: notarget No matching version found for cart@9.1.0.
