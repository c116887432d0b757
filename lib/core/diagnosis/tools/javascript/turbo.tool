context begins: • (?:Packages in scope|Running \S+ in \d+ packages)
prefix inside flush: ((?:@[\w.-]+/)?[\w.-]+:[a-z][\w:-]*):(?: |$)
aside wraps: ERROR: command finished with error: command \((\S+)\)
generic: ERROR +run failed|\S+#\S+: command .* exited \(\d+\)|Failed: +\S+#

== sample, written
• Packages in scope: cart, tax
cart:check: src/cart.ts(1,7): error TS2322: Type 'string' is not assignable to type 'number'.
cart:check: ERROR: command finished with error: command (/src/cart) pnpm run check exited (2)
 ERROR  run failed: command  exited (2)
== reading
line: src/cart.ts(1,7): error TS2322: Type 'string' is not assignable to type 'number'.
error: cart:check: src/cart.ts: error TS2322: Type 'string' is not assignable to type 'number'.
