lint: (\S+\.(?:rst|md|py)(?::docstring of [\w.]+)?):\d*:? ((?:WARNING|ERROR|CRITICAL): .*)

== sample, written
/src/docs/cart.rst:12: WARNING: undefined label: 'tax' [ref.ref]
build finished with problems, 1 warning (with warnings treated as errors).
== reading
line: /src/docs/cart.rst:12: WARNING: undefined label: 'tax' [ref.ref]
error: /src/docs/cart.rst: WARNING: undefined label: 'tax' [ref.ref]
