context heading flush: (\S+\.(?:s?css|less))$
lint under: \d+:\d+ +✖ +(.*)
# ESLint's count has the same form.
count under closes: (?:✖|⚠) \d+ problems? \((\d+) errors?, \d+ warnings?\)$

== sample, written
src/cart.css
  3:10  ✖  Unexpected invalid hex color "#12"  color-no-invalid-hex
✖ 1 problem (1 error, 0 warnings)
== reading
line: src/cart.css 3:10  ✖  Unexpected invalid hex color "#12"  color-no-invalid-hex
error: src/cart.css: Unexpected invalid hex color "#12" color-no-invalid-hex
