# webpack, esbuild, Rollup and Next.js
context heading: ERROR in (\S+)
diagnostic under=1: (\S.*)
diagnostic: Module not found: .*|(?:✘|X) \[ERROR\] .*|(?:\[vite\]: )?Rollup failed to resolve import .*
context heading flush: (\./\S+\.[cm]?[jt]sx?):\d+:\d+$

== sample, written
ERROR in ./src/cart.js 1:0-24
Module not found: Error: Can't resolve './tax' in '/src/src'
webpack 5.90.0 compiled with 1 error in 412 ms
== reading
line: ./src/cart.js Module not found: Error: Can't resolve './tax' in '/src/src'
error: ./src/cart.js: Module not found: Error: Can't resolve './tax' in '/src/src'
