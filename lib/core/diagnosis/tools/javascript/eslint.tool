context heading: ((?:/|\./|[A-Z]:\\)\S+\.(?:[cm]?[jt]sx?|vue|svelte|astro|json|md|html|ya?ml))$
lint under: \d+:\d+ +(?:error|Error:) +(.*)
aside under rank=tool: \d+:\d+ +(?:warning|Warning:) +(.*)
count: ✖ \d+ problems? \((\d+) errors?, \d+ warnings?\)$
error rank=hint: ESLint found too many warnings

== sample, produced
$ eslint --no-eslintrc --rule no-unused-vars:2 --rule semi:1 cart.js
/src/cart.js
  1:5   error    'x' is assigned a value but never used  no-unused-vars
  2:15  warning  Missing semicolon                       semi
✖ 2 problems (1 error, 1 warning)
  0 errors and 1 warning potentially fixable with the `--fix` option.
== reading
line: /src/cart.js 1:5   error    'x' is assigned a value but never used  no-unused-vars
error: /src/cart.js: 'x' is assigned a value but never used no-unused-vars
