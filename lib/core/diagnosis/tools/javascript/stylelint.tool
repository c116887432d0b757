context heading flush: (\S+\.(?:s?css|less))$
lint under: \d+:\d+ +✖ +(.*)

== sample, written
src/cart.css
  3:10  ✖  Unexpected invalid hex color "#12"  color-no-invalid-hex
== reading
line: src/cart.css 3:10  ✖  Unexpected invalid hex color "#12"  color-no-invalid-hex
error: src/cart.css: Unexpected invalid hex color "#12" color-no-invalid-hex
