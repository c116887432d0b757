# Warnings, sanitizers, and the compiler cache and fast linker where they are installed.

# Designated initializers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # g++ 12 reports both wrongly inside std::string and std::optional when it optimises.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
endif()
if(MERGEBOT_WERROR)
  add_compile_options(-Werror)
endif()

if(MERGEBOT_SANITIZE)
  add_compile_options(-fsanitize=${MERGEBOT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${MERGEBOT_SANITIZE})
  # GCC warns that TSan cannot see Asio's fences. That could only cause a false report, not hide a race.
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-tsan>)
endif()

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()
