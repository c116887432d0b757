lint: (\S+?)(?::\d+:\d+)? (lint/\S+|assist/\S+|format|organizeImports|parse) +(?:FIXABLE +)?━
cut_short rank=hint: The number of diagnostics exceeds

== sample, written
src/cart.ts:3:7 lint/style/useConst  FIXABLE  ━━━━━━━━━━
  × This let declares a variable that is only assigned once.
Found 1 error.
== reading
line: src/cart.ts:3:7 lint/style/useConst  FIXABLE  ━━━━━━━━━━
error: src/cart.ts: lint/style/useConst
