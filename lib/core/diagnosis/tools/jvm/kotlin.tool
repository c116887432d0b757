diagnostic repeats: e: (\S+\.kts?)(?::\d+:\d+|: \(\d+, \d+\):) (.*)

== sample, written
e: file:///src/Cart.kt:3:12 Unresolved reference: tax
== reading
line: e: file:///src/Cart.kt:3:12 Unresolved reference: tax
error: file:///src/Cart.kt: Unresolved reference: tax
