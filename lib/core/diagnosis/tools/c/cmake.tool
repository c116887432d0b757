context heading rank=tool: (CMake Error (?:at|in) .*?):?$
error under=1: (.+)

== sample, written
CMake Error at CMakeLists.txt:4 (message):
  zlib is too old
== reading
line: CMake Error at CMakeLists.txt:4 (message):
error: CMake Error at CMakeLists.txt (message): zlib is too old
