command: \bprettier\b
generic: \[warn\] Code style issues found
lint: \[warn\] \S+\.\w+$
error: \[error\] (\S+: \w*Error: .*?)(?: \(\d+:\d+\))?$
lint inside flush: [\w@./\[\]()-]+\.\w+$

== sample, produced
$ prettier --check cart.js
Checking formatting...
[warn] cart.js
[warn] Code style issues found in the above file. Run Prettier with --write to fix.
== reading
line: [warn] cart.js
error: [warn] cart.js
