# The planner is compiled again, so that the figures come quickly in any kind of build.
mergebot_sources(sources)
set(planner line.cpp pace.cpp planner.cpp strands.cpp)
list(TRANSFORM planner PREPEND ${PROJECT_SOURCE_DIR}/lib/core/queue/)
add_executable(bench_queue ${sources} ${planner})
target_include_directories(bench_queue PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_compile_options(bench_queue PRIVATE -O2)
target_link_libraries(bench_queue PRIVATE fmt::fmt)
