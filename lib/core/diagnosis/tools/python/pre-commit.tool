detail wraps rank=build_step flush: (\S.*?)\.{3,}Failed$
lint flush: Fixing \S+$
generic: - (?:hook id: |exit code: |files were modified by this hook)

== sample, written
check yaml...............................................................Passed
trim trailing whitespace.................................................Failed
- hook id: trailing-whitespace
- exit code: 1
- files were modified by this hook
Fixing docs/cart.md
== reading
line: Fixing docs/cart.md
error: Fixing docs/cart.md
