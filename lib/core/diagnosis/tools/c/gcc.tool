# Clang, clang-tidy, clang-format and many others have its form, so it is asked after those that have an entry.
order: 1
cut_short rank=hint: (?:\S+: )?fatal error: too many errors emitted|compilation terminated due to -fmax-errors
diagnostic repeats heading: ((?:[A-Za-z]:)?[^\s:][^:]*):\d+(?::\d+)?: (?:fatal |internal compiler )?(error: .*)
# The quoted code tells apart two errors with the same words.
aside under=1 rank=never: \d+ \| +(\S.*)
noise: \S+: (?:In \w|At global scope|warning: |note: )

== sample, produced
$ gcc -c cart.c
cart.c: In function ‘total’:
cart.c:1:26: error: ‘tax’ undeclared (first use in this function)
    1 | int total(void) { return tax; }
      |                          ^~~
cart.c:1:26: note: each undeclared identifier is reported only once for each function it appears in
== reading
line: cart.c:1:26: error: ‘tax’ undeclared (first use in this function)
error: cart.c: error: ‘tax’ undeclared (first use in this function)

== sample, produced
$ clang-format-16 --dry-run -Werror l.c
l.c:1:15: error: code should be clang-formatted [-Wclang-format-violations]
int tax(void); int main(void){return tax();}
              ^
l.c:1:30: error: code should be clang-formatted [-Wclang-format-violations]
int tax(void); int main(void){return tax();}
                             ^
l.c:1:31: error: code should be clang-formatted [-Wclang-format-violations]
int tax(void); int main(void){return tax();}
                              ^
l.c:1:44: error: code should be clang-formatted [-Wclang-format-violations]
int tax(void); int main(void){return tax();}
                                           ^
== reading
line: l.c:1:15: error: code should be clang-formatted [-Wclang-format-violations]
error: l.c: error: code should be clang-formatted [-Wclang-format-violations]
