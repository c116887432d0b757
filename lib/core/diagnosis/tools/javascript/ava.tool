test: ✘ \[fail\]: (.+)
count indented: (\d+) (?:tests?|hooks?) failed$
# These belong to no test.
cut_short indented rank=hint: \d+ (?:uncaught exceptions?|unhandled rejections?|tests? remained pending after a timeout)$
cut_short indented rank=hint: `--fail-fast` is on
cut_short indented rank=tool: ✘ (?:Timed out while running tests|No tests found in |\S+ exited (?:with|due to) )

== sample, produced
  ✘ [fail]: merges carts
  ✘ [fail]: splits carts
  ─
  2 tests failed
== reading
line: ✘ [fail]: merges carts
test: merges carts
test: splits carts
only tests
