generic: collect2: error|\S+: error: linker command failed
diagnostic: .*: (undefined reference to .*|multiple definition of [^;]*)
diagnostic: (?:\S*[/.-]|= note: \S*)?(?:ld(?:64)?(?:\.\w+)?|lld|lld-link|mold): (error: .*|cannot find .*|library .*not found.*)
diagnostic repeats: .* : (?:fatal )?(error LNK(?:200[15]|2019|1104|1181): .*)
diagnostic indented: (".+"), referenced from:

== sample, produced
$ gcc l.c
/usr/bin/ld: /tmp/cc8LmlwR.o: in function `main':
l.c:(.text+0x5): undefined reference to `tax'
collect2: error: ld returned 1 exit status
== reading
line: l.c:(.text+0x5): undefined reference to `tax'
error: undefined reference to `tax'

== sample, written
mold: error: undefined symbol: tax()
cart.obj : error LNK2019: unresolved external symbol rate
== reading
line: mold: error: undefined symbol: tax()
error: error LNK2019: unresolved external symbol rate
error: error: undefined symbol: tax()
